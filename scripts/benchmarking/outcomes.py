"""Builds and runs a program as LLVM lowers it and as we do, and remembers both.

Each has a folder, BUILD_DIR/benchmark/MACHINE/PROGRAM, with `theirs` and `ours`
in it. A side is built again only if its inputs have changed; for ours, those
are what `mvt legalize` writes.
"""

import json
import re
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

from .common import BUILD, CODE, ROOT, Word, run
from .programs import Program

# Where stock LLVM's code gives a wrong result, and a machine of the same byte order
# that gives the right one.
MISCOMPILED = {("mips", "mix `_BitInt(2080)`"): "powerpc"}


@dataclass
class Outcome:
    printed: str
    instructions: int
    # Bytes in the linked program, less the harness's C library.
    code: int
    constants: int


def digest(files: Iterable[Path], *words: str) -> str:
    contents = b"".join(file.read_bytes() for file in files)
    return sha256(contents + repr(words).encode()).hexdigest()


@cache
def harness() -> str:
    """Stands for all that a side depends on but its own files and flags."""
    runtime = ROOT.glob("test/Inputs/runtime/**/*.[ch]")
    files = sorted([ROOT / "scripts/run-on", *runtime, *CODE.glob("*.h")])
    return digest(files, run("llvm-config", "--version").stdout)


def sizes(file: Path) -> tuple[int, int]:
    table = run("llvm-size", "-A", file).stdout
    code, constants = (
        sum(map(int, re.findall(rf"^\.{name}\S* +(\d+)", table, re.M)))
        for name in ("text", "s?rodata")
    )
    return code, constants


@cache
def harness_sizes(machine: str) -> tuple[int, int]:
    library = BUILD / "runtime" / f"{machine}.o"
    return sizes(library) if library.exists() else (0, 0)


def outcome(folder: Path, machine: str, files: list[Path], *flags: str) -> Outcome:
    record, key = folder / "outcome.json", digest(files, harness(), *flags)
    if record.exists() and key in (known := json.loads(record.read_text())):
        return Outcome(**known[key])
    record.unlink(missing_ok=True)
    options = ["--count", "--timeout=600", f"--save={folder}", *flags]
    done = run("run-on", machine, *options, *files)
    instructions = int(re.findall(r"(\d+) instructions", done.stderr)[-1])
    linked = zip(sizes(folder / f"{machine}-"), harness_sizes(machine))
    result = Outcome(done.stdout, instructions, *(whole - c for whole, c in linked))
    record.write_text(json.dumps({key: asdict(result)}))
    return result


def folder_of(machine: str, program: Program) -> Path:
    return BUILD / "benchmark" / machine / "-".join(re.findall(r"\w+", program.name))


def theirs(machine: str, program: Program) -> Outcome:
    flags = ["--libgcc", "-w", "-idirafter/usr/include", *program.flags]
    folder = folder_of(machine, program) / "theirs"
    return outcome(folder, machine, program.sources, *flags)


def both(machine: str, table: list[Word], program: Program) -> tuple[Outcome, Outcome]:
    """Their outcome and ours. `table` is a table and any options for it."""
    before = theirs(machine, program)
    folder = folder_of(machine, program)
    files = [folder / f"legal.{n}.bc" for n in range(len(program.sources))]
    for n, legal in enumerate(files):
        source = folder / "theirs" / f"{machine}.{n}.bc"
        run("mvt", "legalize", "--target", *table, source, "-o", legal)
        run("mvt", "check", "--target", *table, legal)
    after = outcome(folder / "ours", machine, files)
    reference = MISCOMPILED.get((machine, program.name))
    if after.printed != (theirs(reference, program) if reference else before).printed:
        sys.exit(f"benchmark: error: the two sides in {folder} print different results")
    return before, after
