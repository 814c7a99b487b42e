"""Tries many of `mvt programs`' cases at once, and finds those that fail."""

import re
from collections.abc import Callable

from .steps import MVT, Command, Failure, attempt, step

# Cases that fail only together stay together; any other group has one.
Group = tuple[str, ...]


def programs(*arguments: Command) -> bytes:
    """The output of `mvt programs`."""
    words = [word for part in arguments for word in part]
    return step("programs", [MVT, "programs", *words], seconds=120)


def batches(cases: list[str], size: int) -> list[Group]:
    """`cases` in groups of `size`."""
    return [tuple(cases[at : at + size]) for at in range(0, len(cases), size)]


def suspects(cases: Group, failure: Failure) -> Group:
    """The cases that a program's status or a tool's message points at."""
    if failure.step == "run" and 0 < failure.status <= len(cases):
        return (cases[failure.status - 1],)
    words = set(re.findall(r"\w+(?:\.\w+)+", failure.message))
    return tuple(case for case in cases if case in words)


def narrow(cases: Group, check: Callable[[Group], object]) -> dict[Group, Failure]:
    """Finds the cases that `check` raises a Failure for, by name or by halving."""
    failure = attempt(lambda: check(cases)) if cases else None
    if not failure:
        return {}
    if failure.step == "programs":
        raise failure
    if len(cases) == 1:
        return {cases: failure}
    named = suspects(cases, failure)
    if named:
        parts = batches(list(named), 1)
        parts.append(tuple(case for case in cases if case not in named))
    else:
        parts = [cases[: len(cases) // 2], cases[len(cases) // 2 :]]
    found = {group: why for p in parts for group, why in narrow(p, check).items()}
    return found or ({} if failure.is_too_large() else {cases: failure})
