"""How to compile for each platform, link with its libraries, and run."""

from dataclasses import dataclass
from pathlib import Path

from .steps import LLVM, ROOT, Command

RUNTIME = Path(__file__).resolve().parent / "runtime"


@dataclass(frozen=True)
class Libraries:
    """A link is `linker`, the program's objects, `runtime`, then `last`."""

    packages: str
    headers: list[str]
    linker: Command
    last: Command = ()
    runtime: Path | None = None


@dataclass(frozen=True)
class Machine:
    """`cflags` tell clang what `cpu`, `features` and `llc_flags` tell llc."""

    triple: str
    libraries: Libraries
    # What runs a program; None if programs are only linked.
    runner: Command | None
    # A built-in table. Without one, `mvt import` writes it.
    table: str = ""
    cpu: str = ""
    features: str = ""
    cflags: str = ""
    llc_flags: str = ""
    vscale: int = 0
    # For `mvt programs`.
    program_flags: str = ""
    # Types that only this machine has.
    extra_types: str = ""
    # The source of the runner, if it is ours, and the libraries that it needs.
    simulator: Command = ()
    # How many operations to put in one program.
    batch: int = 60


def glibc(
    packages: str, headers: list[str], libc: str, gcc: str, *flags: str
) -> Libraries:
    """A static link with the GNU libraries in the folders `libc` and `gcc`."""
    first = [f"{libc}/crt1.o", f"{libc}/crti.o", f"{gcc}/crtbeginT.o"]
    archives = [f"{gcc}/lib{name}.a" for name in ("atomic", "gcc", "gcc_eh")]
    last = [f"{libc}/libm.a", *archives, f"{libc}/libc.a"]
    return Libraries(
        packages,
        headers,
        [LLVM / "ld.lld", "-static", "--threads=1", *flags, *first],
        [*last, f"{gcc}/crtend.o", f"{libc}/crtn.o"],
    )


def cross(debian: str, gnu: str, *flags: str) -> Libraries:
    """Debian's libraries for another architecture."""
    return glibc(
        f"qemu-user libc6-dev-{debian}-cross libgcc-12-dev-{debian}-cross",
        [f"/usr/{gnu}/include"],
        f"/usr/{gnu}/lib",
        f"/usr/lib/gcc-cross/{gnu}/12",
        *flags,
    )


HOST_HEADERS = ["/usr/include/x86_64-linux-gnu", "/usr/include"]
HOST_GCC = "/usr/lib/gcc/x86_64-linux-gnu/12"
AVR_LIBC = "/usr/lib/avr/lib/avr51"
WASI_LIBC = "/usr/lib/wasm32-wasi"
PICOLIBC = "/usr/lib/picolibc/riscv64-unknown-elf"

MACHINES = {
    "avr": Machine(
        "avr",
        Libraries(
            "gcc-avr binutils-avr avr-libc libsimavr-dev libelf-dev",
            ["/usr/lib/avr/include"],
            # Of the 16 KiB of memory, 3 are left to the stack.
            ["avr-ld", "-mavr51", "-Tdata", "0x800100", "-u", "vfprintf"]
            + ["--defsym=__DATA_REGION_LENGTH__=13K", f"{AVR_LIBC}/crtatmega1284p.o"],
            ["--start-group", "/usr/lib/gcc/avr/5.4.0/avr51/libgcc.a"]
            + [f"{AVR_LIBC}/lib{n}.a" for n in ("printf_flt", "m", "c", "atmega1284p")]
            + ["--end-group"],
            RUNTIME / "avr.c",
        ),
        runner=[],
        simulator=[RUNTIME / "simavr.c", "-lsimavr"],
        table="avr",
        cpu="atmega1284p",
        cflags="-mmcu=atmega1284p",
        batch=8,
    ),
    "wasm32": Machine(
        "wasm32-unknown-wasi",
        Libraries(
            "wasi-libc libclang-rt-22-dev-wasm32",
            ["/usr/include/wasm32-wasi"],
            [f"{LLVM}/wasm-ld", "--threads=1", "-z", "stack-size=8388608"]
            + [f"{WASI_LIBC}/crt1-command.o"],
            [f"{WASI_LIBC}/libc-printscan-long-double.a", f"{WASI_LIBC}/libc.a"]
            + [LLVM.parent / "lib/clang/22/lib/wasi/libclang_rt.builtins-wasm32.a"],
        ),
        ["node", "--no-warnings", "--experimental-wasi-unstable-preview1"]
        + [RUNTIME / "wasi.js"],
        table="wasm32",
    ),
    "thumbv6m": Machine(
        "thumbv6m-none-eabi",
        cross("armel", "arm-linux-gnueabi", "--target2=got-rel"),
        ["qemu-arm"],
    ),
    "armhf": Machine(
        "armv7a-unknown-linux-gnueabihf",
        cross("armhf", "arm-linux-gnueabihf"),
        ["qemu-arm"],
        features="+neon",
        cflags="-mfpu=neon",
    ),
    "mips": Machine(
        "mips-unknown-linux-gnu",
        cross("mips", "mips-linux-gnu", "-z", "execstack"),
        ["qemu-mips"],
        cpu="mips32r2",
        cflags="-march=mips32r2",
        llc_flags="-relocation-model=pic",
        # A quiet NaN has its top fraction bit clear.
        program_flags="--any-nan",
    ),
    "powerpc": Machine(
        "powerpc-unknown-linux-gnu",
        cross("powerpc", "powerpc-linux-gnu"),
        ["qemu-ppc"],
        cflags="-fno-pic",
    ),
    "i386": Machine(
        "i386-unknown-linux-gnu",
        glibc("gcc-multilib", HOST_HEADERS, "/usr/lib32", f"{HOST_GCC}/32"),
        [],
        cpu="i686",
        cflags="-march=i686",
        extra_types="f80",
    ),
    "x86-64": Machine(
        "x86_64-unknown-linux-gnu",
        glibc("gcc libc6-dev", HOST_HEADERS, "/usr/lib/x86_64-linux-gnu", HOST_GCC),
        [],
        table="x86-64",
        extra_types="f80",
    ),
    "aarch64-sve": Machine(
        "aarch64-unknown-linux-gnu",
        cross("arm64", "aarch64-linux-gnu"),
        ["qemu-aarch64", "-cpu", "max,pauth=off,sve-default-vector-length=32"],
        table="aarch64-sve",
        features="+sve",
        cflags="-march=armv8-a+sve",
        vscale=2,
    ),
    "riscv64-v": Machine(
        "riscv64-unknown-linux-gnu",
        cross("riscv64", "riscv64-linux-gnu"),
        ["qemu-riscv64", "-cpu", "rv64,v=true,vext_spec=v1.0,vlen=128"],
        table="riscv64-v",
        features="+m,+a,+f,+d,+c,+v",
        cflags="-march=rv64gcv",
        llc_flags="-target-abi=lp64d",
        vscale=2,
    ),
    "rv32i": Machine(
        "riscv32-unknown-elf",
        Libraries(
            "qemu-user picolibc-riscv64-unknown-elf gcc-riscv64-unknown-elf",
            [f"{PICOLIBC}/include"],
            [LLVM / "ld.lld", "--threads=1"],
            [f"{PICOLIBC}/lib/rv32i/ilp32/libc.a"]
            + ["/usr/lib/gcc/riscv64-unknown-elf/12.2.0/rv32i/ilp32/libgcc.a"],
            RUNTIME / "rv32i.c",
        ),
        ["qemu-riscv32"],
        table="tiny32",
        cflags="-march=rv32i -mabi=ilp32",
    ),
    "bpf": Machine(
        "bpfel",
        Libraries(
            "bpftool",
            [str(ROOT / "test/Inputs/runtime/include")],
            ["/usr/sbin/bpftool", "gen", "object"],
        ),
        None,
        table="bpf",
        cflags="-g",
    ),
}
