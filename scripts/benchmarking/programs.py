"""The programs whose instructions are counted."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from pathlib import Path

from .common import BUILD, CODE, run


class Kind(Enum):
    """What a program mostly works on, which decides its target and its mean."""

    LEGAL = auto()
    ILLEGAL = auto()
    FLOATS = auto()  # Illegal on the machines that have no float unit.
    IN_MEMORY = auto()
    WIDE_DIVISION = auto()  # Which LLVM does a bit at a time.


@dataclass
class Program:
    name: str
    sources: list[Path]
    flags: list[str]
    kind: Kind = Kind.ILLEGAL


WIDE = "-Xclang=-fexperimental-max-bitint-width=4096"

# The functions that WORK can name in each file.
KERNELS = [
    ("stb", Kind.LEGAL, "png"),
    ("stb", Kind.FLOATS, "jpeg dxt"),
    ("stb", Kind.ILLEGAL, "format"),
    ("loops", Kind.ILLEGAL, "fnv mixed_product bit_scan decimal power sha512"),
    ("hashes", Kind.ILLEGAL, "splitmix xoshiro shuffle folded_product siphash"),
    ("hashes", Kind.ILLEGAL, "crc64 fletcher"),
    ("numbers", Kind.ILLEGAL, "fixed_point biquad timestamps timers varint parse"),
    ("numbers", Kind.ILLEGAL, "square_root montgomery set_members bitboard sort_keys"),
    ("floats", Kind.FLOATS, "filter determinant mandelbrot variance logistic"),
    ("big", Kind.IN_MEMORY, "fibonacci factorial feedback"),
    ("pixels", Kind.ILLEGAL, "blend echo two_streams normals"),
]


def integers(work: str, bits: int, kind: Kind) -> Program:
    flags = [f"-DWORK={work}", f"-DBITS={bits}", WIDE]
    return Program(f"{work} `_BitInt({bits})`", [CODE / "integers.c"], flags, kind)


def written() -> Iterator[Program]:
    for name in "XXH32", "XXH64", "XXH3_64bits_withSeed", "XXH3_128bits_withSeed":
        kind = Kind.LEGAL if name == "XXH32" else Kind.ILLEGAL
        short = name.removesuffix("bits_withSeed")
        yield Program(short, [CODE / "xxhash.c"], [f"-DHASH={name}"], kind)
    for file, kind, works in KERNELS:
        for work in works.split():
            name = f"{file}: {work.replace('_', ' ')}"
            yield Program(name, [CODE / f"{file}.c"], [f"-DWORK={work}", WIDE], kind)
    for work in "mix", "multiply", "divide", "digits":
        for bits in 24, 64, 128, 200, 1024:
            slow = work in ("divide", "digits") and bits > 64
            yield integers(work, bits, Kind.WIDE_DIVISION if slow else Kind.ILLEGAL)
    # Either side of the width at which values move to memory.
    yield integers("mix", 2048, Kind.ILLEGAL)
    yield integers("mix", 2080, Kind.IN_MEMORY)
    for lanes, bits in (3, 32), (5, 16), (7, 8), (3, 64), (24, 32):
        flags = [f"-DLANES={lanes}", f"-DELEMENT=__UINT{bits}_TYPE__"]
        yield Program(f"`v{lanes}i{bits}`", [CODE / "vectors.c"], flags)


def generated() -> Iterator[Program]:
    """Those of Csmith's programs that end, which it does not promise."""
    folder = BUILD / "benchmark/csmith"
    folder.mkdir(parents=True, exist_ok=True)
    flags = ["-w", "-I/usr/include/csmith"]
    for seed in count(1):
        source, status = folder / f"{seed}.c", folder / f"{seed}.status"
        if not status.exists():
            run("csmith", "--seed", str(seed), "--no-argc", "-o", source)
            done = run(
                "run-on", "i386", "-O0", "--timeout=2", source, *flags, allow=[1]
            )
            status.write_text(str(done.returncode))
        if status.read_text() == "0":
            yield Program(f"Csmith seed {seed}", [source], flags, Kind.LEGAL)


def firmware() -> Program:
    """Sixteen files, compiled apart and for size."""
    folder = BUILD / "benchmark/firmware"
    folder.mkdir(parents=True, exist_ok=True)
    sources = [folder / f"{part}.c" for part in range(16)]
    text = (CODE / "firmware.c").read_text()
    for part, source in enumerate(sources):
        source.write_text(f"#define PART {part}\n{text}")
    return Program("sixteen files", sources, ["-Os"])
