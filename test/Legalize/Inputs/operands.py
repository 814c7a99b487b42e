"""Usage: operands.py SEED COUNT WIDTH...

Prints a program of COUNT operations whose operands are constants or extensions
of shorter values, since those have expansions of their own. It returns 0 if each
gives what Python computes, and otherwise the number of the first that does not.
"""

import random
import sys
from collections.abc import Callable

INPUTS = 24


def signed(x: int, bits: int) -> int:
    return x - (x >> bits - 1 << bits)


def truncating(x: int, y: int) -> int:
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def evaluate(op: str, x: int, y: int, bits: int) -> int | None:
    """The result, or None where it is poison or undefined."""
    sx, sy, name = signed(x, bits), signed(y, bits), op.split()[0]
    if name in ("udiv", "urem", "sdiv", "srem"):
        x, y = (sx, sy) if name[0] == "s" else (x, y)
        if y == 0 or (x, y) == (-1 << bits - 1, -1) or ("exact" in op and x % y):
            return None
        return truncating(x, y) if "div" in name else x - truncating(x, y) * y
    if name in ("shl", "lshr", "ashr"):
        if y >= bits:
            return None
        return {"shl": x << y, "lshr": x >> y, "ashr": sx >> y}[name]
    if name == "umul":
        return int(x * y >> bits != 0)
    if name == "smul":
        return int(sx * sy != signed(sx * sy % (1 << bits), bits))
    x, y = (sx, sy) if "nsw" in op else (x, y)
    exact = {"add": x + y, "sub": x - y, "mul": x * y}[name]
    low = exact % (1 << bits)
    if " " in op and exact != (signed(low, bits) if "nsw" in op else low):
        return None
    return exact


def draw(bits: int) -> int:
    """Runs of zeros, ones and noise, so that carries travel and guesses miss."""
    x = length = 0
    while length < bits:
        run = random.randint(1, random.choice([4, 16, bits]))
        x |= random.choice([0, (1 << run) - 1, random.getrandbits(run)]) << length
        length += run
    return x % (1 << bits)


def operand(name: str, bits: int) -> tuple[str, Callable[[int], int]]:
    """The IR that makes an operand of a loaded value, and what that makes."""
    short = random.randint(1, bits - 1)
    if random.random() < 0.4:
        short = min(bits - 1, random.choice([8, 16, 24, 32, 64]))
    kind = random.choice(["zext", "sext", None])
    if not kind:
        return f"%{name} = add i{bits} %{name}.in, 0", lambda x: x
    text = f"""%{name}.short = trunc i{bits} %{name}.in to i{short}
  %{name} = {kind} i{short} %{name}.short to i{bits}"""
    if kind == "zext":
        return text, lambda x: x % (1 << short)
    return text, lambda x: signed(x % (1 << short), short) % (1 << bits)


def case(number: int, bits: int) -> None:
    op = random.choice(
        ["mul", "udiv", "urem", "sdiv", "srem"] * 4
        + ["udiv exact", "sdiv exact", "umul", "smul", "shl", "lshr", "ashr"]
        + [f"{o}{f}" for o in ("add", "sub", "mul") for f in ("", " nsw", " nuw")]
    )
    make_x, left = operand("x", bits)
    make_y, right = operand("y", bits)
    second, mask, wide = "%y", (1 << bits) - 1, f"i{bits + 9}"
    if random.random() < 0.6:
        small = random.choice([3, 5, 6, 7, 10, 12, 255, 641, 1000, 65535, 10**9])
        constant = random.choice([small, draw(random.randint(1, bits))])
        constant = constant * random.choice([1, 1, -1]) & mask
        second, right = str(constant), lambda _: constant

    # The result is extended, to show whether its spare bits are as claimed.
    kind, rows = random.choice(["zext", "sext"]), []
    for _ in range(INPUTS):
        y = random.randrange(bits) if "sh" in op else draw(random.randint(1, bits))
        near = draw(bits) // (right(y) or 1) * right(y) - random.randint(0, 1)
        x = random.choice([draw(bits), near & mask])
        if (result := evaluate(op, left(x), right(y), bits)) is not None:
            result = signed(result & mask, bits) if kind == "sext" else result & mask
            rows.append(f"[3 x {wide}] [{wide} {x}, {wide} {y}, {wide} {result}]")
    compute = f"%r = {op} i{bits} %x, {second}"
    if op in ("umul", "smul"):
        pair = f"{{i{bits}, i1}}"
        compute = f"""%pair = call {pair} @llvm.{op}.with.overflow(i{bits} %x, i{bits} {second})
  %flag = extractvalue {pair} %pair, 1
  %r = zext i1 %flag to i{bits}"""
    print(
        f"""@rows{number} = constant [{len(rows)} x [3 x {wide}]] [{", ".join(rows)}]
define i1 @case{number}() {random.choice(["", "", "", "optsize"])} {{
entry:
  br label %next
next:
  %i = phi i32 [0, %entry], [%more, %try]
  %done = icmp eq i32 %i, {len(rows)}
  br i1 %done, label %end, label %try
try:"""
    )
    for column, name in enumerate(["x", "y", "want"]):
        print(
            f"""  %{name}.at = getelementptr [3 x {wide}], ptr @rows{number}, i32 %i, i32 {column}
  %{name}.wide = load {wide}, ptr %{name}.at
  %{name}.in = trunc {wide} %{name}.wide to i{bits}"""
        )
    print(
        f"""  {make_x}
  {make_y}
  {compute}
  %got = {kind} i{bits} %r to {wide}
  %same = icmp eq {wide} %got, %want.wide
  %more = add i32 %i, 1
  br i1 %same, label %next, label %end
end:
  ret i1 %done
}}"""
    )


seed, count, *widths = map(int, sys.argv[1:])
assert count < 256, "an exit status has 8 bits"
random.seed(seed)
print('target datalayout = "e-p:32:32"')
for number in range(1, count + 1):
    case(number, random.choice(widths))
print(f"define i32 @main() {{\n  %status{count + 1} = add i32 0, 0")
for number in range(count, 0, -1):
    print(f"  %ok{number} = call i1 @case{number}()")
    print(
        f"  %status{number} = select i1 %ok{number}, i32 %status{number + 1}, i32 {number}"
    )
print("  ret i32 %status1\n}")
