"""GCC's gcc.c-torture/execute, whose programs check themselves."""

import re
import shutil
from functools import cache, partial
from pathlib import Path

from .machines import RUNTIME
from .steps import CACHE, Failure, attempt, cached, step
from .suite import Job, Result, Selection, scratch
from .toolchain import Toolchain, install

PACKAGES = "gcc-12-source xz-utils"
LEVELS = ("-O0", "-O2")
# What the level "-Of" of the programs in `ieee` stands for. clang would ignore the model
# on most machines.
STRICT = ["-O2", "-ffp-model=strict", "-Xclang", "-fexperimental-strict-floating-point"]
# The programs are written in the C of their day.
FLAGS = ["-std=gnu17", "-w", "-Wno-implicit-int", "-Wno-int-conversion"]
FLAGS += ["-Wno-implicit-function-declaration", "-Wno-incompatible-pointer-types"]
FLAGS += ["-Wno-incompatible-function-pointer-types", "-Wno-return-mismatch"]
# The options that a program may ask for, of those that clang has too.
HONOURED = re.compile(
    r"-std=\w+|-f(wrapv|gnu89-inline|no-strict-(overflow|aliasing)|no-inline|no-common"
    r"|no-builtin\S*|instrument-functions|fast-math|omit-frame-pointer)"
)


@cache
def sources() -> Path:
    """The folder of the programs, unpacked from Debian's source of GCC."""

    def unpack(folder: Path) -> None:
        install(PACKAGES)
        folder.mkdir()
        archive = max(Path("/usr/src/gcc-12").glob("gcc-12*.tar.xz"))
        command = ["tar", "-xf", str(archive), "--strip-components=3", "--wildcards"]
        wanted = ["*/gcc.c-torture/execute/*", "*/gcc.dg/*.h"]
        step("unpack", [*command, *wanted], seconds=120, folder=folder)

    try:
        cached("gcc", unpack)
    except OSError:
        # Another run may have been the first to finish.
        if not (CACHE / "gcc").is_dir():
            raise
    return CACHE / "gcc/gcc.c-torture/execute"


def flags_for(source: Path, level: str) -> list[str]:
    """clang's options, with what the program's directives ask for on every target."""
    pattern = r'dg-(?:additional-)?options\s+\{?\s*"([^"]*)"\s*\}'
    asked = " ".join(re.findall(pattern, source.read_text(errors="replace"))).split()
    inlining = ["-fno-inline"] if source.parent.name == "ieee" else []
    model = STRICT if level == "-Of" else [level]
    return [*model, *FLAGS, *filter(HONOURED.fullmatch, asked), *inlining]


def declined(failure: Failure) -> bool:
    """Whether clang stopped with an error of its own, and not with a crash."""
    return failure.step == "clang" and "PLEASE submit a bug" not in failure.message


def is_own_fault(failure: Failure, source: Path) -> bool:
    """Whether bpftool refuses what the program itself has: a pointer in its data, or
    a call of a built-in function, which clang does not describe."""
    extern = re.search(r"BTF info for global/extern symbol '(\w+)'", failure.message)
    if extern:
        complex_arithmetic = re.fullmatch("__(mul|div).c3", extern[1])
        return bool(complex_arithmetic) or extern[1] in source.read_text("latin-1")
    return "STT_SECTION in non-exec section" in failure.message


def judge(tools: Toolchain, selection: Selection, name: str) -> list[Result]:
    """Builds and runs one program, named as in `ieee/rbug-O2`."""
    source = sources() / f"{name[:-3]}.c"
    flags = flags_for(source, name[-3:])
    if "linux" not in tools.machine.triple:
        flags.append("-DSIGNAL_SUPPRESS")
    if tools.name == "avr":
        flags.append("-DSTACK_SIZE=2048")
    if tools.name == "bpf":
        flags += ["-include", str(RUNTIME / "bpf.h")]

    with scratch() as folder:

        def check(legalize: bool) -> None:
            code = tools.compile_c(source, flags, legalize)
            if selection.keep:
                (folder / ("ours.o" if legalize else "stock.o")).write_bytes(code)
            tools.check_object(code, folder)

        ours = attempt(partial(check, True))
        if not ours:
            return [Result(name)]
        stock = attempt(partial(check, False))
        # With nothing to run, what stock LLVM declines must be well formed too.
        if tools.runner is None and stock and declined(stock):
            if not declined(ours) and not is_own_fault(ours, source):
                stock = None
        result = Result(name, ours, stock)
        shutil.copy(source, folder)
        selection.save(tools.name, result, folder)
        return [result]


def names(strict: bool = False) -> list[str]:
    """A name for each program and level."""
    files = sorted([*sources().glob("*.c"), *sources().glob("ieee/*.c")])
    stems = [str(file.relative_to(sources()).with_suffix("")) for file in files]
    more = [stem + "-Of" for stem in stems if strict and stem.startswith("ieee/")]
    return [stem + level for stem in stems for level in LEVELS] + more


def jobs(tools: Toolchain, selection: Selection) -> list[Job]:
    """One job for each of those."""
    chosen = selection.choose(tools.name, names(strict=True))
    return [partial(judge, tools, selection, name) for name in chosen]
