"""Compares the routines that we call with those that llc calls, on every
architecture of this LLVM and on the systems that change their conventions.

A table asks for a routine wherever one could exist. Where both sides then make
a call, it must be to the same routine and, unless the backend chose other
registers for the glue, in the same instructions."""

import collections
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

SYSTEMS = """
x86_64-unknown-linux-gnu x86_64-unknown-linux-musl x86_64-apple-macosx
x86_64-unknown-windows-gnu x86_64-unknown-windows-msvc i686-unknown-linux-gnu
i686-unknown-windows-msvc i686-unknown-windows-gnu aarch64-unknown-linux-gnu
aarch64-apple-macosx aarch64-unknown-windows-msvc arm64ec-unknown-windows-msvc
armv7-unknown-linux-gnueabihf armv6-unknown-linux-gnueabi thumbv6m-unknown-none-eabi
armv7-unknown-linux-androideabi armv7-apple-ios thumbv7-unknown-windows-msvc
thumbv7m-apple-macho powerpc-unknown-none-eabi powerpc64le-unknown-linux-gnu
powerpc64-ibm-aix mips64-unknown-linux-gnuabi64 riscv64-unknown-linux-gnu
s390x-unknown-linux-gnu wasm32-unknown-wasi
""".split()
# llc's names for a backend that are not architectures of a triple.
ARCHITECTURE = {"x86": "i386", "x86-64": "x86_64", "arm64": "aarch64"}
# Nothing is linked into their code.
WITHOUT_LIBRARIES = re.compile("amdgcn|r600|nvptx|spirv|bpf")

INTS = ["i16", "i32", "i64", "i128"]
FLOATS = ["float", "double", "fp128"]


def make_cases() -> dict[str, str]:
    """One function for each operation and type, by its name."""
    cases = {}

    def add(name: str, result: str, params: list[str], text: str) -> None:
        listed = ", ".join(f"{p} noundef %{n}" for p, n in zip(params, "abc"))
        cases[name] = (
            f"define {result} @case_{name}({listed}) #0 {{\n"
            f"  %r = {text}\n  ret {result} %r\n}}\n"
        )

    for t in INTS:
        for op in "mul udiv sdiv urem srem shl lshr ashr".split():
            add(f"{op}_{t}", t, [t, t], f"{op} {t} %a, %b")
    for t in FLOATS:
        for op in "fadd fsub fmul fdiv frem".split():
            add(f"{op}_{t}", t, [t, t], f"{op} {t} %a, %b")
        for p in "oeq une olt ole ogt oge uno ord ueq one ult uge".split():
            add(f"fcmp_{p}_{t}", "i1", [t, t], f"fcmp {p} {t} %a, %b")
        for op in "sqrt sin cos tan exp exp2 exp10 log floor round".split():
            add(f"{op}_{t}", t, [t], f"call {t} @llvm.{op}({t} %a)")
        add(f"pow_{t}", t, [t, t], f"call {t} @llvm.pow({t} %a, {t} %b)")
        add(f"fma_{t}", t, [t] * 3, f"call {t} @llvm.fma({t} %a, {t} %b, {t} %c)")
        for op in "powi", "ldexp":
            add(f"{op}_{t}", t, [t, "INT"], f"call {t} @llvm.{op}({t} %a, INT %b)")
        add(f"llround_{t}", "i64", [t], f"call i64 @llvm.llround({t} %a)")
        for n in INTS[1:]:
            for op in "fptosi", "fptoui":
                add(f"{op}_{t}_{n}", n, [t], f"{op} {t} %a to {n}")
            for op in "sitofp", "uitofp":
                add(f"{op}_{n}_{t}", t, [n], f"{op} {n} %a to {t}")
    formats = ["half"] + FLOATS
    for index, t in enumerate(formats):
        for wide in formats[index + 1 :]:
            add(f"fpext_{t}_{wide}", wide, [t], f"fpext {t} %a to {wide}")
            add(f"fptrunc_{wide}_{t}", t, [wide], f"fptrunc {wide} %a to {t}")
    return cases


# Each feature asks for one kind of routine, so that no other is called on the way.
TABLE = """include "mvtkit/Target.td"
def Ints : Feature<"ints">;
def Floats : Feature<"floats">;
def Casts : Feature<"casts">;
defvar Formats = [f16, f32, f64, f128];
def T : Target<"calls"> {
  let Registers = [RegisterFile<"R", [i8, i16, i32, i64, i128, f16, f32, f64, f128]>];
  let Rules = [
    LibCall<[mul, udiv, sdiv, urem, srem, shl, lshr], [i16, i32, i64, i128], when = [Ints]>,
    LibCall<[fadd, fsub, fmul, fdiv, frem, fcmp, sqrt, sin, cos, tan, exp, exp2, exp10, log,
             floor, round, pow, fma, powi, ldexp, llround], Formats, when = [Floats]>,
    LibCall<[fptosi, fptoui, sitofp, uitofp, fpext, fptrunc], Formats, when = [Casts]>
  ];
}
"""
# A transcendental is refused where C has no such type.
REFUSABLE = re.compile(r".* (sin|cos|tan|exp.*|log|pow)_fp128|avr \w+_double")

# Where llc's call is wrong or cannot be linked: the triple, the case, and why.
DELIBERATE = [
    ("avr", "(tan|exp|exp2|log|floor|round|pow|fma|ldexp|frem|sqrt|llround)_float",
     "avr-libc's float functions have no suffix"),
    ("avr", "(floor|round|llround)_double", "its double has 32 bits"),
    (".*", "(llround|floor|round)_fp128", "llc calls floorl whatever long double is"),
    ("sparcv9", "sqrt_fp128", "llc's _Qp_sqrt takes pointers"),
    ("sparc.*", "[su]itofp_i(32|64)_fp128", "we add floats, and llc calls for that"),
    (".*", "fpext_half_(double|fp128)", "we go through float, which may be hardware"),
    ("(?:riscv|loongarch|mips)64.*", "[su](div|rem)_i32|fpto.i_fp128_i32",
     "llc widens these, and the rule asks for the routine on 32 bits"),
]  # fmt: skip


def run(command: list[str], text: str) -> subprocess.CompletedProcess[str]:
    """Runs a tool on `text`."""
    return subprocess.run(command, input=text, capture_output=True, text=True)


def compile_all(
    triple: str, cases: dict[str, str], table: list[str] | None
) -> dict[str, list[str]]:
    """The instructions of each case that compiles."""
    narrow = triple in ("avr", "msp430")
    text = f'target triple = "{triple}"\n'
    text += 'attributes #0 = { nounwind "disable-tail-calls"="true" }\n'
    text += "".join(cases.values()).replace("INT", "i16" if narrow else "i32")
    if table:
        result = run(["mvt", "legalize", *table, "-S", "-"], text)
        if not result.returncode:
            result = run(["llvm-extract", "--rfunc=^case_", "-S"], result.stdout)
        text = result.stdout
    if not table or not result.returncode:
        result = run(["llc", "-O1", "-disable-symbolication", "-asm-verbose=0"], text)
    if result.returncode:
        culprit = re.search(r"case_(\w+)", result.stderr)
        names = list(cases)
        if len(names) <= 1:
            return {}
        parts = [names[: len(names) // 2], names[len(names) // 2 :]]
        if culprit:
            parts = [[name for name in names if name != culprit[1]]]
        elif "no libcall available for fexp10" in result.stderr:
            parts = [[name for name in names if "exp10" not in name]]
        found = (compile_all(triple, {n: cases[n] for n in p}, table) for p in parts)
        return {name: body for part in found for name, body in part.items()}
    bodies: dict[str, list[str]] = {}
    body: list[str] = []
    # Xtensa loads the address of what it calls from a literal.
    literals = dict(re.findall(r"\.literal (\S+), (\S+)", result.stdout))
    for line in result.stdout.splitlines():
        line = re.sub(r"\.LCPI\w+", lambda m: literals.get(m[0], m[0]), line)
        if label := re.match(r'"?[_.#]*case_(\w+)"?:', line):
            body = bodies.setdefault(label[1], [])
        elif re.match(r'"?[_.#$]*(mvt\.|i?e(ntry|xit)_thunk)', line):
            body = []
        elif re.match(r"\t+[a-z]", line):
            # Only a call in IR goes through the PLT in static code for i386.
            line = line.replace("@PLT", "")
            body.append(re.sub(r"\.?L\w+|\$\w*\d+_\d+", "label", line.strip()))
    return bodies


ROUTINE = re.compile(
    r"__(?!real|xmm|stack|GLOBAL|memory|sync|gnu_local)[a-z]\w+|\b_+(?:Qp?_|a(?:u?ll))\w+|(?<!\w)\.u?(?:mul|div|rem)\b"
    r"|(?<![a-z.])_?(?:sqrt|sin|cos|tan|exp(?:2|10)?|log|floor|(?:ll)?round|pow|fma|fmod|ldexp)"
    r"(?:f128|f|l)?(?![\w.])"
)


def find_calls(body: list[str]) -> set[str]:
    """The routines that the operands of these instructions name."""
    operands = (line.split(None, 1)[-1] for line in body if len(line.split()) > 1)
    operands = (text for text in operands if "mvt." not in text)
    return {name for text in operands for name in ROUTINE.findall(text)}


def kind(name: str) -> str:
    """The feature of the table that asks for the routine of this case."""
    if re.match("fp|[su]itofp", name):
        return "casts"
    return "ints" if re.search(r"_i\d", name) else "floats"


def compare(triple: str, table: str) -> tuple[collections.Counter[str], list[str]]:
    """Counts how each case compares, and lists those that must not."""
    cases = make_cases()
    stock = compile_all(triple, cases, None)
    calling = {n: ir for n, ir in cases.items() if find_calls(stock.get(n, []))}
    ours: dict[str, list[str]] = {}
    for feature in "ints", "floats", "casts":
        some = {name: ir for name, ir in calling.items() if kind(name) == feature}
        ours |= compile_all(triple, some, ["--target", table, f"--features=+{feature}"])
    counts: collections.Counter[str] = collections.Counter()
    wrong = []
    for name in calling:
        theirs, own = find_calls(stock[name]), find_calls(ours.get(name, []))
        if name not in ours:
            verdict = "refused"
            if not REFUSABLE.fullmatch(f"{triple} {name}"):
                wrong.append(f"{triple}: {name}: llc calls {theirs}, we fail")
        elif not own:
            verdict = "done without it"
        elif own == theirs:
            same = sorted(ours[name]) == sorted(stock[name])
            verdict = "same code" if same else "same routine"
        elif any(
            re.fullmatch(f"{t} ({c})", f"{triple} {name}") for t, c, _ in DELIBERATE
        ):
            verdict = "deliberate"
        else:
            verdict = "wrong"
            wrong.append(f"{triple}: {name}: llc calls {theirs}, we call {own}")
        counts[verdict] += 1
        if "--list" in sys.argv and verdict != "same code":
            print(triple, name, verdict)
    return counts, wrong


def main() -> int:
    """Prints a line for each triple."""
    version = run(["llc", "--version"], "").stdout
    backends = re.findall(r"^    (\S+) +- ", version, re.M)
    triples = sorted({ARCHITECTURE.get(name, name) for name in backends}) + SYSTEMS
    triples = [t for t in triples if not WITHOUT_LIBRARIES.match(t)]
    triples = [a for a in sys.argv[1:] if a != "--list"] or triples
    status = 0
    with tempfile.NamedTemporaryFile("w", suffix=".json") as table:
        table.write(run(["mvt-tblgen", "-gen-json"], TABLE).stdout)
        table.flush()
        results = ThreadPoolExecutor(2).map(lambda t: compare(t, table.name), triples)
        for triple, (counts, wrong) in zip(triples, results):
            print(
                f"{triple}:", ", ".join(f"{n} {v}" for v, n in sorted(counts.items()))
            )
            print(*wrong, sep="\n", end="\n" * bool(wrong))
            status |= bool(wrong) or not counts["same code"]
    return status


if __name__ == "__main__":
    sys.exit(main())
