"""Each operation of the catalogue on awkward types, with the evaluator's values."""

import re
from functools import partial

from .batches import Group, batches, narrow, programs
from .steps import attempt, legalized
from .suite import Job, Result, Selection, scratch
from .toolchain import Toolchain

TYPES = """i8 i16 i24 i32 i33 i64 i128 i256 f16 bf16 f32 f64 f128 p0
    v9i1 v3i8 v7i16 v3i33 v5f32""".split()
SCALABLE_TYPES = "nxv1i64 nxv3i32 nxv2i128 nxv3f32".split()
STRICT = re.compile(r"constrained_\w+\.f(32|64)(\.[if](32|64))?")


def judge(
    tools: Toolchain, selection: Selection, strict: bool, batch: Group
) -> list[Result]:
    """Runs a batch as one program, and each case that fails in it alone."""
    machine = tools.machine
    flags = ["--target", tools.table, "--mtriple", machine.triple]
    flags += ["--vscale", str(machine.vscale or 1), *["--strict"] * strict]
    flags += machine.program_flags.split()
    cases = tuple(programs(flags, ["--list"], batch).decode().split())
    results = [Result(case, answered=False) for case in batch if case not in cases]

    with scratch() as folder:
        failures = narrow(
            cases,
            lambda group: tools.check_ir(
                legalized(programs(flags, group), tools.table), folder
            ),
        )
    failed = {case for group in failures for case in group}
    results += [Result(case) for case in cases if case not in failed]
    for group, ours in failures.items():
        program = programs(flags, group)
        with scratch() as folder:
            stock = attempt(partial(tools.check_ir, program, folder))
            (folder / "program.ll").write_bytes(program)
            together = f" with {len(group) - 1} others" if group[1:] else ""
            results += [Result(case + together, ours, stock) for case in group]
            name = group[0] + ".strict" * strict
            selection.save(tools.name, Result(name, ours, stock), folder)
    return results


def jobs(tools: Toolchain, selection: Selection, strict: bool = False) -> list[Job]:
    """One job for each batch. If `strict`, of what C's strict floats need."""
    machine = tools.machine
    if tools.runner is None:
        return []
    types = TYPES + machine.extra_types.split() + SCALABLE_TYPES * bool(machine.vscale)
    flags = ["--compile-only", "--list", "--mtriple", machine.triple]
    names = programs(flags, ["--types", ",".join(types)]).decode().split()
    if strict:
        names = [name for name in names if STRICT.fullmatch(name)]
    chosen = selection.choose(tools.name, names)
    return [
        partial(judge, tools, selection, strict, batch)
        for batch in batches(chosen, machine.batch)
    ]
