"""Functions that load their operands, do one operation and store the result.

An operation is a line of IR in which each type is a capital letter, derived
from the type T under test. `%T` is an operand of type T that is loaded.
"""

import re
from dataclasses import dataclass, replace

FLOATS = {
    "f16": ("half", 16),
    "bf16": ("bfloat", 16),
    "f32": ("float", 32),
    "f64": ("double", 64),
    "f128": ("fp128", 128),
}


@dataclass(frozen=True)
class Type:
    """A scalar (no lanes) or a vector."""

    element: str
    lanes: int = 0
    scalable: bool = False

    @staticmethod
    def parse(name: str) -> "Type":
        """Reads a name such as `nxv3i32`."""
        pattern = rf"(?:(nx)?v([1-9]\d*))?(i[1-9]\d*|{'|'.join(FLOATS)})"
        match = re.fullmatch(pattern, name)
        if not match:
            raise ValueError(f"'{name}' is not an integer, float or vector type")
        return Type(match[3], int(match[2] or 0), bool(match[1]))

    @property
    def bits(self) -> int:
        """The width of a lane."""
        if self.element in FLOATS:
            return FLOATS[self.element][1]
        return int(self.element[1:])

    def of(self, element: str) -> "Type":
        """The same shape with another element."""
        return replace(self, element=element)

    def reinterpreted(self) -> "Type":
        """Another type of the same size."""
        total = self.bits * (self.lanes or 1)
        if self.element in FLOATS or (self.lanes and not self.scalable):
            return self.of(f"i{self.bits}") if self.scalable else Type(f"i{total}")
        lane = 8 if total % 8 == 0 and self.bits != 8 else 1
        return Type(f"i{lane}", total // lane, self.scalable)

    def traits(self) -> set[str]:
        """What an operation can ask of the type."""
        is_float = self.element in FLOATS
        tests = {
            "float" if is_float else "int": True,
            "vector" if self.lanes else "scalar": True,
            "scalable" if self.scalable else "fixed": True,
            "wide": self.bits > (32 if is_float else 8),
            "widens": self.bits < 64 or not is_float,
            "single": self.bits >= 32,
            "several": self.lanes > 1,
            "pairs": self.bits % 16 == 0,
            "round": self.bits >= 8 and self.bits.bit_count() == 1,
        }
        return {trait for trait, holds in tests.items() if holds}

    def __str__(self) -> str:
        name = FLOATS[self.element][0] if self.element in FLOATS else self.element
        if not self.lanes:
            return name
        return f"<{'vscale x ' * self.scalable}{self.lanes} x {name}>"


@dataclass(frozen=True)
class Operation:
    """`results` has a letter for each value that `text` yields."""

    needs: frozenset[str]
    results: str
    text: str
    may_be_refused: bool


CATALOGUE: dict[str, Operation] = {}


def define(
    names: str, needs: str, results: str, text: str, refusable: bool = False
) -> None:
    """Adds operations. In `text`, `$` is the IR name. A text in parentheses is
    the arguments of the intrinsic of that name."""
    for name in names.split():
        line = text
        if text.startswith("("):
            result = f"{{{', '.join(results)}}}" if results[1:] else results or "void"
            line = f"call {result} @llvm.${text}"
        short = re.sub(r"experimental\.|vector\.(?=(partial\.)?reduce)", "", name)
        key = "ftrunc" if short == "trunc" and line != text else short
        CATALOGUE[key.replace(".", "_")] = Operation(
            frozenset(needs.split()), results, line.replace("$", name), refusable
        )


def each(pattern: str, names: str) -> str:
    """Puts each of `names` for the `*` in `pattern`."""
    return " ".join(pattern.replace("*", name) for name in names.split())


INT_BINARY = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
FLOAT_BINARY = "fadd fsub fmul fdiv frem"
MIN_MAX = "smin smax umin umax"
SATURATING = each("*.sat", "sadd uadd ssub usub")
FLOAT_MIN_MAX = "minnum maxnum minimum maximum"
ROUNDING = "floor ceil round roundeven"
TRANSCENDENTAL = "sin cos tan asin acos atan sinh cosh tanh exp exp2 log log2 log10"
INT_REDUCTIONS = "add mul and or xor " + MIN_MAX
FLOAT_REDUCTIONS = "fmin fmax fminimum fmaximum"
VP = "M %M, i32 %S)"
EXCEPT = 'metadata !"fpexcept.ignore")'
ROUND = 'metadata !"round.tonearest", ' + EXCEPT


def define_instructions() -> None:
    """Instructions, with each predicate and kind of atomicrmw."""
    define(INT_BINARY, "int", "T", "$ T %T, %T")
    define(FLOAT_BINARY, "float", "T", "$ T %T, %T")
    define("fneg", "float", "T", "$ T %T")
    define("freeze", "", "T", "$ T %T")
    define("select", "", "T", "$ M %M, T %T, T %T")
    define("load", "", "T", "$ volatile T, P %p0")
    define("store", "", "", "$ volatile T %T, P %out")
    define("icmp", "int", "M", "$ slt T %T, %T")
    define("fcmp", "float", "M", "$ olt T %T, %T")
    for p in "eq ne ugt uge ult ule sgt sge slt sle".split():
        define(f"icmp_{p}", "int", "M", f"icmp {p} T %T, %T")
    for (
        p
    ) in "false true ord uno oeq ogt oge olt ole one ueq ugt uge ult ule une".split():
        define(f"fcmp_{p}", "float", "M", f"fcmp {p} T %T, %T")
    define("trunc", "int wide", "N", "$ T %T to N")
    define("zext sext", "int", "W", "$ T %T to W")
    define("fptrunc", "float wide", "N", "$ T %T to N")
    define("fpext", "float widens", "W", "$ T %T to W")
    define("sitofp uitofp", "", "F", "$ I %I to F")
    define("fptosi fptoui", "", "I", "$ F %F to I")
    # The other pairs of types that a conversion can have.
    define("fptrunc_f16", "float single", "H", "fptrunc T %T to H")
    define("fptrunc_bf16", "float single", "G", "fptrunc T %T to G")
    define("fpext_f128", "float widens", "O", "fpext T %T to O")
    for s in "su":
        for name, letter in ("i8", "Y"), ("i64", "J"):
            define(
                f"{s}itofp_{name}", "float", "T", f"{s}itofp {letter} %{letter} to T"
            )
            define(f"fpto{s}i_{name}", "float", letter, f"fpto{s}i T %T to {letter}")
    define("bitcast", "", "B", "$ T %T to B")
    define("ptrtoint", "int scalar", "T", "$ P %p0 to T")
    define("inttoptr", "int scalar", "P", "$ T %T to P")
    define("getelementptr", "int scalar", "P", "$ [3 x i32], P %p1, T %T")
    arm = "\nb:\n  store i8 1, P %p2\n  br label %c\nc:"
    define("switch", "int scalar", "", "$ T %T, label %c [T 1, label %b]" + arm)
    define("extractelement", "vector", "E", "$ T %T, i32 %S")
    define("insertelement", "vector", "T", "$ T %T, E %E, i32 %S")
    define("shufflevector", "vector", "T", "$ T %T, T %T, L X")
    define(
        "atomic_load",
        "scalar round",
        "T",
        "load atomic T, P %p0 monotonic, align Z",
        True,
    )
    define(
        "atomic_store",
        "scalar round",
        "",
        "store atomic T %T, P %out monotonic, align Z",
        True,
    )
    update = "P %p3, T %T monotonic"
    for kinds, needs in (
        ("xchg", ""),
        ("add sub and nand or xor max min umax umin", "int"),
        ("uinc_wrap udec_wrap usub_cond usub_sat", "int"),
        ("fadd fsub fmax fmin fmaximum fminimum", "float"),
    ):
        for kind in kinds.split():
            text = f"atomicrmw {kind} {update}"
            define(f"atomicrmw_{kind}", f"{needs} scalar round", "T", text, True)
    text = "$ P %p3, T %T, T %T monotonic monotonic"
    define("cmpxchg", "int scalar round", "TM", text, True)


def define_scalar_intrinsics() -> None:
    """The intrinsics that work on each lane alone."""
    define("ctpop bitreverse", "int", "T", "(T %T)")
    define("bswap", "int pairs", "T", "(T %T)")
    define("abs ctlz cttz", "int", "T", "(T %T, i1 false)")
    binary = f"{MIN_MAX} {SATURATING} sshl.sat ushl.sat clmul"
    define(binary, "int", "T", "(T %T, T %T)")
    define("scmp ucmp", "int", "L", "(T %T, T %T)")
    define("fshl fshr", "int", "T", "(T %T, T %T, T %T)")
    overflow = each("*.with.overflow", "sadd uadd ssub usub smul umul")
    define(overflow, "int", "TM", "(T %T, T %T)")
    fixed = each("*.fix *.fix.sat", "smul umul sdiv udiv")
    define(fixed, "int wide", "T", "(T %T, T %T, i32 5)")
    define("memcpy memmove", "int scalar", "", "(P %out, P %p1, T %T, i1 false)")
    define("memcpy.inline", "int scalar", "", "(P %out, P %p1, T %T, i1 false)")
    define("experimental.memset.pattern", "fixed", "", "(P %out, T %T, i32 %S, i1 0)")
    define("memset memset.inline", "int scalar", "", "(P %out, i8 7, T %T, i1 false)")

    unary = f"{ROUNDING} trunc rint nearbyint fabs sqrt canonicalize arithmetic.fence"
    define(unary, "float", "T", "(T %T)")
    binary = f"{FLOAT_MIN_MAX} minimumnum maximumnum copysign"
    define(binary, "float", "T", "(T %T, T %T)")
    define("fma fmuladd", "float", "T", "(T %T, T %T, T %T)")
    define("is.fpclass", "float", "M", "(T %T, i32 411)")
    define("ldexp", "float", "T", "(T %T, L %L)")
    define("powi", "float", "T", "(T %T, i32 %S)")
    define("frexp", "float", "TL", "(T %T)")
    define("modf", "float", "TT", "(T %T)")
    define("fptosi.sat fptoui.sat", "", "I", "(F %F)")
    define("lround lrint llrint", "float", "I", "(T %T)")
    define("llround", "float scalar", "I", "(T %T)")
    define("fptrunc.round", "float wide", "N", '(T %T, metadata !"round.upward")')
    define(f"{TRANSCENDENTAL} exp10", "float", "T", "(T %T)", True)
    define("pow atan2", "float", "T", "(T %T, T %T)", True)
    define("sincos sincospi", "float", "TT", "(T %T)", True)


def define_vector_intrinsics() -> None:
    """Reductions, permutations and masked accesses."""
    define(each("vector.reduce.*", INT_REDUCTIONS), "int vector", "E", "(T %T)")
    define(each("vector.reduce.*", FLOAT_REDUCTIONS), "float vector", "E", "(T %T)")
    define(each("vector.reduce.*", "fadd fmul"), "float vector", "E", "(E %E, T %T)")
    define("vector.partial.reduce.add", "int vector", "T", "(T %T, D %D)")
    define("vector.partial.reduce.fadd", "float vector", "T", "(T %T, D %D)")
    define("stepvector", "int vector wide", "T", "()")
    define("vector.reverse", "vector", "T", "(T %T)")
    splices = each("vector.splice.*", "left right")
    define(splices, "several", "T", "(T %T, T %T, i32 1)")
    define("vector.insert", "vector", "D", "(D %D, T %T, i64 0)")
    define("vector.extract", "vector", "T", "(D %D, i64 0)")
    define("vector.interleave2", "vector", "D", "(T %T, T %T)")
    define("vector.deinterleave2", "vector", "TT", "(D %D)")
    define("vector.interleave3", "vector", "Q", "(T %T, T %T, T %T)")
    define("vector.deinterleave3", "vector", "TTT", "(Q %Q)")
    define("matrix.transpose", "vector fixed", "D", "(D %D, i32 K, i32 2)")
    product = "(D %D, U %U, i32 K, i32 2, i32 1)"
    define("matrix.multiply", "vector fixed", "T", product)
    define("vscale", "int scalar", "T", "()")
    length = "(T %T, i32 4, i1 true)"
    define("experimental.get.vector.length", "int scalar", "S", length)
    masks = each("loop.dependence.*.mask", "raw war")
    define(masks, "vector flat", "M", "(P %p0, P %p1, i64 4)")
    define("experimental.vector.match", "int vector", "M", "(T %T, U %U, M %M)")
    histograms = each("experimental.vector.histogram.*", "add uadd.sat umax umin")
    define(histograms, "int vector", "", "(A %A, E %E, M %M)")
    define("get.active.lane.mask", "int vector", "M", "(E %E, E %E)")
    define("experimental.vector.compress", "vector", "T", "(T %T, M %M, T %T)")
    define("experimental.cttz.elts", "int vector", "S", "(T %T, i1 false)")
    last = "experimental.vector.extract.last.active"
    define(last, "vector", "E", "(T %T, M %M, E %E)")
    define("masked.load", "vector", "T", "(P %p3, M %M, T %T)")
    define("masked.expandload", "vector flat", "T", "(P %p3, M %M, T %T)")
    define("masked.store", "vector", "", "(T %T, P %out, M %M)")
    define("masked.compressstore", "vector flat", "", "(T %T, P %out, M %M)")
    define("masked.gather", "vector", "T", "(A %A, M %M, T %T)")
    define("masked.scatter", "vector", "", "(T %T, A %A, M %M)")


def define_forms() -> None:
    """The predicated and constrained forms."""

    def vp(names: str, needs: str, result: str, operands: str) -> None:
        define(each("vp.*", names), f"{needs} vector", result, f"({operands}, {VP}")

    vp(f"{INT_BINARY} {MIN_MAX} {SATURATING}", "int", "T", "T %T, T %T")
    vp("ctpop bitreverse", "int", "T", "T %T")
    vp("bswap", "int pairs", "T", "T %T")
    vp("abs ctlz cttz", "int", "T", "T %T, i1 false")
    vp("fshl fshr", "int", "T", "T %T, T %T, T %T")
    vp(f"{FLOAT_BINARY} {FLOAT_MIN_MAX} copysign", "float", "T", "T %T, T %T")
    vp(f"{ROUNDING} roundtozero rint nearbyint fneg fabs sqrt", "float", "T", "T %T")
    vp("fma fmuladd", "float", "T", "T %T, T %T, T %T")
    vp("icmp", "int", "M", 'T %T, T %T, metadata !"slt"')
    vp("fcmp", "float", "M", 'T %T, T %T, metadata !"olt"')
    vp("trunc", "int wide", "N", "T %T")
    vp("zext sext", "int", "W", "T %T")
    vp("fpext", "float widens", "W", "T %T")
    vp("fptrunc", "float wide", "N", "T %T")
    vp("sitofp uitofp", "", "F", "I %I")
    vp("fptosi fptoui", "", "I", "F %F")
    vp("lrint llrint", "float", "I", "T %T")
    vp("is.fpclass", "float", "M", "T %T, i32 411")
    vp("cttz.elts", "int", "S", "T %T, i1 false")
    vp("load.ff", "", "TS", "P %p3")
    vp("load", "", "T", "P %p3")
    vp("store", "", "", "T %T, P %out")
    vp("gather", "", "T", "A %A")
    vp("scatter", "", "", "T %T, A %A")
    vp(each("reduce.*", INT_REDUCTIONS), "int", "E", "E %E, T %T")
    vp(each("reduce.*", f"fadd fmul {FLOAT_REDUCTIONS}"), "float", "E", "E %E, T %T")
    define("vp.select vp.merge", "vector", "T", "(M %M, T %T, T %T, i32 %S)")
    define("experimental.vp.reverse", "vector", "T", f"(T %T, {VP}")

    splice = "(T %T, T %T, i32 0, M %M, i32 %S, i32 %S)"
    define("experimental.vp.splice", "vector", "T", splice)
    define("experimental.vp.strided.load", "vector", "T", f"(P %p3, i32 %S, {VP}")
    strided = f"(T %T, P %out, i32 %S, {VP}"
    define("experimental.vp.strided.store", "vector", "", strided)

    def strict(
        names: str, needs: str, result: str, rest: str, refusable: bool = False
    ) -> None:
        names = each("experimental.constrained.*", names)
        define(names, needs, result, f"({rest} strictfp", refusable)

    strict(FLOAT_BINARY, "float", "T", f"T %T, T %T, {ROUND}")
    strict("fma fmuladd", "float", "T", f"T %T, T %T, T %T, {ROUND}")
    strict("sqrt rint nearbyint", "float", "T", f"T %T, {ROUND}")
    strict(f"{ROUNDING} trunc", "float", "T", f"T %T, {EXCEPT}")
    strict(FLOAT_MIN_MAX, "float", "T", f"T %T, T %T, {EXCEPT}")
    strict("fcmp fcmps", "float", "M", f'T %T, T %T, metadata !"olt", {EXCEPT}')
    strict("sitofp uitofp", "", "F", f"I %I, {ROUND}")
    strict("fptosi fptoui", "", "I", f"F %F, {EXCEPT}")
    strict("lrint llrint", "float scalar", "I", f"T %T, {ROUND}")
    strict("lround llround", "float scalar", "I", f"T %T, {EXCEPT}")
    strict("ldexp", "float", "T", f"T %T, L %L, {ROUND}")
    strict("powi", "float", "T", f"T %T, i32 %S, {ROUND}")
    strict("fptrunc", "float wide", "N", f"T %T, {ROUND}")
    strict("fpext", "float widens", "W", f"T %T, {EXCEPT}")
    strict(TRANSCENDENTAL, "float", "T", f"T %T, {ROUND}", True)
    strict("pow atan2", "float", "T", f"T %T, T %T, {ROUND}", True)


define_instructions()
define_scalar_intrinsics()
define_vector_intrinsics()
define_forms()

SAMPLE = """add mul sdiv urem shl icmp select fadd fdiv sitofp fptosi bitcast load store
    shufflevector ctpop fshl sadd_sat umul_with_overflow reduce_add""".split()


def letters(t: Type, pointer: str) -> dict[str, str]:
    """What each capital letter stands for when T is `t`."""
    is_float = t.element in FLOATS
    picks = ", ".join(f"i32 {(3 * i + 1) % (2 * t.lanes)}" for i in range(t.lanes))
    meanings = {
        "T": t,
        "E": Type(t.element),
        "M": t.of("i1"),
        "L": t.of("i32"),
        "S": "i32",
        "I": t.of("i32") if is_float else t,
        "F": t if is_float else t.of("f32"),
        "N": t.of("f32" if is_float else "i8"),
        "W": t.of("f64" if is_float else f"i{2 * t.bits}"),
        "D": replace(t, lanes=2 * t.lanes),
        "H": t.of("f16"),
        "G": t.of("bf16"),
        "O": t.of("f128"),
        "Y": t.of("i8"),
        "J": t.of("i64"),
        "Q": replace(t, lanes=3 * t.lanes),
        "U": Type(t.element, 2),
        "K": t.lanes,
        "B": t.reinterpreted(),
        "Z": t.bits // 8,
        "P": pointer,
        "A": t.of(pointer),
        "X": "zeroinitializer" if t.scalable else f"<{picks}>",
    }
    return {letter: str(meaning) for letter, meaning in meanings.items()}


@dataclass(frozen=True)
class Case:
    """One operation on one type."""

    op: str
    type: str

    @property
    def name(self) -> str:
        """The function's name."""
        return f"{self.op}.{self.type}"

    @property
    def may_be_refused(self) -> bool:
        """Whether some targets have no way at all to do this."""
        return CATALOGUE[self.op].may_be_refused

    def function(self, pointer: str, convention: str) -> str:
        """The function's IR. It has five arguments, the most that BPF takes."""
        operation = CATALOGUE[self.op]
        body: list[str] = []

        def load(match: re.Match[str]) -> str:
            n = len(body)
            if match[1] == "A":
                body.append(f"%i{n} = load L, P %p{n % 4}")
                body.append(f"%v{n} = getelementptr E, P %p3, L %i{n}")
            else:
                body.append(f"%v{n} = load {match[1]}, P %p{n % 4}")
            return f"%v{n}"

        line = re.sub(r"%([A-Z])\b", load, operation.text)
        results = operation.results
        body.append(f"%r = {line}" if results else line)
        if len(results) == 1:
            body.append(f"store {results} %r, P %out")
        for n, place in enumerate(
            ["%out", "%p2", "%p1"][: len(results)] if results[1:] else []
        ):
            body.append(f"%r{n} = extractvalue {{{', '.join(results)}}} %r, {n}")
            body.append(f"store {results[n]} %r{n}, P {place}")
        text = (
            f'define {convention} void @"{self.name}"'
            "(P %out, P %p0, P %p1, P %p2, P %p3)"
            + " strictfp" * line.endswith("strictfp")
            + " {\n  "
            + "\n  ".join(body + ["ret void"])
            + "\n}\n"
        )
        meanings = letters(Type.parse(self.type), pointer)
        return re.sub(r"\b[A-Z]\b", lambda match: meanings[match[0]], text)


def make_cases(ops: list[str], types: list[str], pointer: str) -> list[Case]:
    """Each operation on each of the types that it exists for."""
    # IR has some intrinsics only for address space 0.
    space = {"flat"} if pointer == "ptr" else set()
    return [
        Case(op, name)
        for op in ops
        for name in types
        if CATALOGUE[op].needs <= Type.parse(name).traits() | space
    ]
