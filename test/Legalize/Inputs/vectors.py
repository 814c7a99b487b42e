#!/usr/bin/env python3
"""Usage: vectors.py TYPE... [-- CASE...]

Prints a program that does many operations on each vector type, such as nxv3i32
or v7i8, and compares every lane with a scalar loop. It holds for any vscale. Its
main returns the number of the first case that fails.
"""

import re
import sys

FLOATS = {"f16": "half", "f32": "float", "f64": "double"}

# Each case has vector code that leaves %r, and scalar code that leaves lane %i of
# it. V is the vector, E its element, and M its mask. Both see %a, %b, the mask %m,
# the lane count %n and a lane number %k. The scalar code has the lanes at %i, and
# finds others with @lane(%pa, index).
INTEGER_CASES = {
    "add": "%r = add V %a, %b",
    "mul": "%r = mul V %a, %b",
    "sdiv": "%h = lshr V %b, K(1)\n%d = or V %h, K(1)\n%r = sdiv V %a, %d",
    "urem": "%r = urem V %a, K(7)",
    "shl": "%d = and V %b, K(3)\n%r = shl V %a, %d",
    "ashr": "%r = ashr V %a, K(3)",
    "select": "%c = icmp slt V %a, %b\n%d = xor M %c, %m\n%r = select M %d, V %a, V %b",
    "ctpop": "%r = call V @llvm.ctpop(V %a)",
    "ctlz": "%r = call V @llvm.ctlz(V %a, i1 false)",
    "fshl": "%r = call V @llvm.fshl(V %a, V %b, V %a)",
    "sadd_sat": "%r = call V @llvm.sadd.sat(V %a, V %b)",
    "umulo": "%p = call {V, M} @llvm.umul.with.overflow(V %a, V %b)\n"
    "%o = extractvalue {V, M} %p, 1\n%r = sext M %o to V",
    "widen": "%w = sext V %a to W(i150)\n%s = lshr W(i150) %w, splat_i150(3)\n"
    "%r = trunc W(i150) %s to V",
    "narrow": "%w = trunc V %a to W(i3)\n%r = sext W(i3) %w to V",
    "to_float": "%t = trunc V %a to W(i3)\n%w = sitofp W(i3) %t to W(double)\n"
    "%c = fcmp olt W(double) %w, zeroinitializer\n%r = select M %c, V %a, V %b",
}
FLOAT_CASES = {
    "fadd": "%r = fadd V %a, %b",
    "fdiv": "%r = fdiv V %a, %b",
    "fcmp": "%c = fcmp olt V %a, %b\n%r = select M %c, V %a, V %b",
    "fneg": "%r = fneg V %a",
    "to_int": "%w = fptosi V %a to W(i32)\n%c = icmp sgt W(i32) %w, splat_i32(2)\n"
    "%r = select M %c, V %a, V %b",
}
MOVE_CASES = {
    "reverse": (
        "%r = call V @llvm.vector.reverse(V %a)",
        "%l = sub i32 %n, 1\n%j = sub i32 %l, %i\n%r = call E @lane(ptr %pa, i32 %j)",
    ),
    "splice": (
        "%r = call V @llvm.vector.splice.right(V %a, V %b, i32 1)",
        "%f = icmp eq i32 %i, 0\n%p = select i1 %f, ptr %pa, ptr %pb\n"
        "%l = select i1 %f, i32 %n, i32 %i\n%j = sub i32 %l, 1\n"
        "%r = call E @lane(ptr %p, i32 %j)",
    ),
    "insert": (
        "%e = extractelement V %b, i32 %k\n%r = insertelement V %a, E %e, i32 %k",
        "%c = icmp eq i32 %i, %k\n%r = select i1 %c, E %b, E %a",
    ),
    "splat": (
        "%e = extractelement V %b, i32 %k\n%o = insertelement V poison, E %e, i32 0\n"
        "%r = shufflevector V %o, V poison, W(i32) zeroinitializer",
        "%r = call E @lane(ptr %pb, i32 %k)",
    ),
    "interleave": (
        "%w = call D @llvm.vector.interleave2(V %a, V %b)\n"
        "%p = call {V, V} @llvm.vector.deinterleave2(D %w)\n"
        "%r = extractvalue {V, V} %p, 1",
        "%r = select i1 true, E %b, E %b",
    ),
    "active": (
        "%c = call M @llvm.get.active.lane.mask(i32 0, i32 %k)\n"
        "%r = select M %c, V %a, V %b",
        "%c = icmp ult i32 %i, %k\n%r = select i1 %c, E %a, E %b",
    ),
    "masked_load": (
        "%r = call V @llvm.masked.load(ptr align 16 %pa, M %m, V %b)",
        "%r = select i1 %m, E %a, E %b",
    ),
    "masked_store": (
        "store V %b, ptr %out, align 16\n"
        "call void @llvm.masked.store(V %a, ptr align 16 %out, M %m)\n"
        "%r = load V, ptr %out, align 16",
        "%r = select i1 %m, E %a, E %b",
    ),
    "merge": (
        "%r = call V @llvm.vp.merge(M %m, V %a, V %b, i32 %k)",
        "%c = icmp ult i32 %i, %k\n%d = and i1 %c, %m\n%r = select i1 %d, E %a, E %b",
    ),
}
SUM_CASES = {
    "step": (
        "%s = call W(i32) @llvm.stepvector()\n%c = icmp ult W(i32) %s, splat_i32(2)\n"
        "%r = select M %c, V %a, V %b",
        "%c = icmp ult i32 %i, 2\n%r = select i1 %c, E %a, E %b",
    ),
    "reduce_add": (
        "%e = call E @llvm.vector.reduce.add(V %a)\n"
        "%r = insertelement V %b, E %e, i32 0",
        "%s = call E @sum(ptr %pa, i32 %n)\n%c = icmp eq i32 %i, 0\n"
        "%r = select i1 %c, E %s, E %b",
    ),
}

# Lanes are bit-packed, so a lane is read from the bytes around it.
PER_TYPE = """
define E @lane(ptr %p, i32 %i) noinline {
  %bit = mul i32 %i, BITS
  %byte = lshr i32 %bit, 3
  %at = getelementptr i8, ptr %p, i32 %byte
  %around = load WIDE, ptr %at, align 1
  %odd = and i32 %bit, 7
  %shift = zext i32 %odd to WIDE
  %low = lshr WIDE %around, %shift
  %bits = trunc WIDE %low to INT
  %lane = bitcast INT %bits to E
  ret E %lane
}
"""
SUM = """
define E @sum(ptr %p, i32 %n) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %s = phi E [0, %entry], [%t, %loop]
  %x = call E @lane(ptr %p, i32 %i)
  %t = add E %s, %x
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret E %t
}
"""
PER_CASE = """
define void @vector.NAME(ptr %pa, ptr %pb, ptr %out, i32 %k) noinline {
  %a = load V, ptr %pa, align 16
  %b = load V, ptr %pb, align 16
  %m = load M, ptr @masks, align 16
VECTOR
  store V %r, ptr %out, align 16
  ret void
}

define i1 @case.NAME(ptr %pa, ptr %pb) noinline {
entry:
  COUNT
  %k = lshr i32 %n, 1
  call void @llvm.memset(ptr @out, i8 90, i32 4096, i1 false)
  call void @vector.NAME(ptr %pa, ptr %pb, ptr @out, i32 %k)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %same]
  %a = call E @lane(ptr %pa, i32 %i)
  %b = call E @lane(ptr %pb, i32 %i)
  %m = call i1 @mask(i32 %i)
SCALAR
  %got = call E @lane(ptr @out, i32 %i)
  %want.bits = bitcast E %r to INT
  %got.bits = bitcast E %got to INT
  %equal = icmp eq INT %got.bits, %want.bits
  br i1 %equal, label %same, label %differs
same:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
differs:
  ret i1 false
done:
  %bits = mul i32 %n, BITS
  %intact = call i1 @intact(i32 %bits)
  ret i1 %intact
}
"""
COMMON = """
@out = global [4096 x i8] zeroinitializer, align 16

define i1 @mask(i32 %i) {
  %byte = lshr i32 %i, 3
  %at = getelementptr i8, ptr @masks, i32 %byte
  %around = load i8, ptr %at
  %odd = trunc i32 %i to i3
  %shift = zext i3 %odd to i8
  %low = lshr i8 %around, %shift
  %bit = trunc i8 %low to i1
  ret i1 %bit
}

; Whether the bytes after the first %bits of the output are as they were.
define i1 @intact(i32 %bits) {
  %up = add i32 %bits, 7
  %bytes = lshr i32 %up, 3
  %at = getelementptr i8, ptr @out, i32 %bytes
  %after = load i64, ptr %at, align 1
  %same = icmp eq i64 %after, u0x5A5A5A5A5A5A5A5A
  ret i1 %same
}
"""


def data(name: str, seed: int, floats: bool = False) -> str:
    """Arbitrary bytes; with floats, ones that are moderate in every format."""
    text = ""
    for _ in range(4096):
        seed = (seed * 1103515245 + 12345) % 2**31
        text += "\\%02X" % (seed >> 16 & 0x81 | 0x40 if floats else seed >> 16 & 0xFF)
    return f'@{name} = global [4096 x i8] c"{text}", align 16'


def spell(text: str, name: str, scalar: bool = False) -> str:
    """Fills in the types of the vector called name, or of one of its lanes."""
    match = re.fullmatch(r"(nx)?v(\d+)([if](\d+))", name)
    assert match, name
    prefix = "vscale x " if match[1] else ""
    lanes, bits = int(match[2]), int(match[4])
    element = FLOATS.get(match[3], match[3])

    def vector(of: str, count: int = lanes) -> str:
        return of if scalar else f"<{prefix}{count} x {of}>"

    def constant(of: str, value: str) -> str:
        return value if scalar else f"splat ({of} {value})"

    text = re.sub(r"\bW\((\w+)\)", lambda m: vector(m[1]), text)
    text = re.sub(r"\bK\((\d+)\)", lambda m: constant(element, m[1]), text)
    text = re.sub(r"splat_(\w+)\((\d+)\)", lambda m: constant(m[1], m[2]), text)
    scale = "call i32 @llvm.vscale.i32()" if prefix else "add i32 0, 1"
    words = {
        "V": vector(element),
        "D": vector(element, 2 * lanes),
        "M": vector("i1"),
        "E": element,
        "INT": f"i{bits}",
        "WIDE": f"i{max(bits + 15 & -8, 40)}",
        "BITS": str(bits),
        "COUNT": f"%scale = {scale}\n%n = mul i32 %scale, {lanes}",
    }
    text = re.sub(r"\b[A-Z]+\b", lambda m: words.get(m[0], m[0]), text)
    return re.sub(r"@(lane|sum)\b", rf"@\1.{name}", text)


def main() -> None:
    arguments = sys.argv[1:] + ["--"]
    end = arguments.index("--")
    wanted = arguments[end + 1 : -1]
    print(data("masks", 1), data("a", 2), data("b", 3), sep="\n")
    print(data("x", 4, True), data("y", 5, True), COMMON, sep="\n")
    calls = []
    for name in arguments[:end]:
        floats = "f" in name
        cases = {
            case: (code, code)
            for case, code in (FLOAT_CASES if floats else INTEGER_CASES).items()
        }
        cases |= MOVE_CASES if floats else MOVE_CASES | SUM_CASES
        print(spell(PER_TYPE if floats else PER_TYPE + SUM, name))
        for case, (vector, scalar) in cases.items():
            if wanted and case not in wanted:
                continue
            text = spell(PER_CASE, name).replace("NAME", f"{case}.{name}")
            text = text.replace("VECTOR", spell(vector, name))
            print(text.replace("SCALAR", spell(scalar, name, scalar=True)))
            inputs = "ptr @x, ptr @y" if floats else "ptr @a, ptr @b"
            calls.append(f"@case.{case}.{name}({inputs})")

    print("define i32 @main() {\nbr label %case1")
    for number, call in enumerate(calls, 1):
        print(f"case{number}:\n%ok{number} = call i1 {call}")
        print(f"br i1 %ok{number}, label %case{number + 1}, label %bad{number}")
        print(f"bad{number}:\nret i32 {min(number, 255)}")
    print(f"case{len(calls) + 1}:\nret i32 0\n}}")


main()
