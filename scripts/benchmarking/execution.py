"""The groups that run programs under qemu: our output, against LLVM's and libgcc."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TypeVar

from . import outcomes, programs
from .common import CODE, TABLES, Row, Word, mean, prepare
from .programs import Kind, Program

MACHINES: dict[str, list[Word]] = {
    "armv6": [TABLES / "armv6.td"],
    "mips": [TABLES / "mips.td"],
    "powerpc": [TABLES / "powerpc.td"],
    "rv32im": [TABLES / "rv32im.td"],
    "rv32i": ["tiny32"],
}
WITHOUT_FLOAT_UNIT = ["armv6", "rv32im", "rv32i"]
# Their integer units stand in for machines that have compiler-rt and no more.
X86: dict[str, list[Word]] = {
    "host": [TABLES / "integer-core.td", "--features=+wide,+bit-scan"],
    "i386": [TABLES / "integer-core.td", "--features=+bit-scan"],
}
PACKAGES = ["qemu-user", "gcc-riscv64-unknown-elf", "gcc-multilib"]
PACKAGES += [f"libgcc-12-dev-{name}-cross" for name in ("armel", "mips", "powerpc")]
PACKAGES += ["libclang-rt-22-dev"]

Job = TypeVar("Job")


@dataclass
class Filter:
    """Regular expressions for the machines and the programs to measure."""

    machine: str
    program: str

    def machines(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if re.search(self.machine, name)]

    def programs(self, jobs: Iterable[Program]) -> list[Program]:
        return [job for job in jobs if re.search(self.program, job.name)]


def in_parallel(measure: Callable[[Job], Row], jobs: list[Job]) -> list[Row]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(measure, jobs))


def whole_program(machine: str, program: Program) -> Row:
    theirs, ours = outcomes.both(machine, MACHINES[machine], program)
    limit = 1 if program.kind == Kind.IN_MEMORY else 1.02
    name, note = (
        f"{program.name} on {machine}",
        f"code size {ours.code / theirs.code:.2f}",
    )
    return Row(name, theirs.instructions, ours.instructions, "", 0, limit, note)


def code(wanted: Filter) -> Iterator[Row]:
    """Instructions executed"""
    inputs = ["libxxhash-dev", "libstb-dev", "csmith", "libcsmith-dev"]
    prepare(["mvt"], [*PACKAGES, *inputs])
    jobs = wanted.programs([*programs.written(), *islice(programs.generated(), 8)])
    for machine in wanted.machines(MACHINES):
        rows = in_parallel(partial(whole_program, machine), jobs)
        yield from rows
        kinds = [Kind.ILLEGAL, Kind.IN_MEMORY]
        kinds += [Kind.FLOATS] if machine in WITHOUT_FLOAT_UNIT else []
        illegal = [row for row, job in zip(rows, jobs) if job.kind in kinds]
        if illegal:
            name = f"illegal types but wide division on {machine}"
            yield mean(name, illegal, limit=0.8)
        if rows:
            yield mean(f"all programs on {machine}", rows, limit=1)


OPERANDS = 2000
COMPILER_RT = {"add": "add", "multiply": "mul", "divide": "div"}
OPERATIONS = "add subtract multiply divide less equal to_int from_int to_other".split()


def float_loop(bits: int, work: str, *flags: str) -> Program:
    kind, other = ("float", "double") if bits == 32 else ("double", "float")
    name = f"{kind} {work.replace('_', ' ').replace('other', other)}"
    options = [f"-DCOUNT={OPERANDS}", f"-DBITS={bits}", f"-DWORK={work}", *flags]
    return Program(" ".join([name, *flags]), [CODE / "soft-float.c"], options)


def one_operation(machine: str, job: tuple[int, str]) -> Row:
    """What an operation adds to a loop that only copies, call and operands included."""
    bits, work = job
    table, program = (MACHINES | X86)[machine], float_loop(*job)
    sides = outcomes.both(machine, table, program)
    limit, note = 0.6, ""
    if machine in X86:
        routine = f"-DROUTINE=__{COMPILER_RT[work]}{'sf' if bits == 32 else 'df'}3"
        called = outcomes.theirs(machine, float_loop(bits, "call", routine))
        if called.printed != sides[0].printed:
            sys.exit(f"benchmark: error: {routine} differs from the float unit")
        sides = called, sides[1]
        limit, note = 0, "against compiler-rt"
    # Each side has its own loop, for that too works on 64-bit integers.
    idle = outcomes.both(machine, table, float_loop(bits, "copy"))
    theirs, ours = (
        (busy.instructions - empty.instructions) / OPERANDS
        for busy, empty in zip(sides, idle)
    )
    return Row(f"{program.name} on {machine}", theirs, ours, "", 0, limit, note)


def soft_float(wanted: Filter) -> Iterator[Row]:
    """Soft float, instructions for one operation"""
    prepare(["mvt"], PACKAGES)
    for machine in wanted.machines([*WITHOUT_FLOAT_UNIT, *X86]):
        works = COMPILER_RT if machine in X86 else OPERATIONS
        jobs = [(bits, work) for bits in (32, 64) for work in works]
        jobs = [job for job in jobs if wanted.programs([float_loop(*job)])]
        rows = [one_operation(machine, job) for job in jobs]
        yield from rows
        if rows:
            yield mean(f"soft float on {machine}", rows, limit=rows[0].limit)


def size(wanted: Filter) -> Iterator[Row]:
    """Sixteen small files at `-Os`, linked size"""
    prepare(["mvt"], PACKAGES)
    program = programs.firmware()

    def measure(machine: str) -> Row:
        sides = outcomes.both(machine, MACHINES[machine], program)
        theirs, ours = (side.code + side.constants for side in sides)
        note = f"instructions {sides[1].instructions / sides[0].instructions:.2f}"
        return Row(f"firmware on {machine}", theirs, ours, "B", 0, 1, note)

    yield from in_parallel(measure, wanted.machines(MACHINES))
