"""Usage: passes.py SEED COUNT WORD LAYOUT

Prints COUNT random functions on integers of more than 64 limbs of WORD bits,
and a main that returns a hash of all that they compute. They load and store
where they overlap, and keep variables in allocas, for mem2reg to make phis of.
"""

import random
import sys

SEED, COUNT, WORD = map(int, sys.argv[1:4])
rng = random.Random(SEED)
ROOM = 20 * WORD  # The bytes for one value.
ARENA = 4 * ROOM


class Function:
    def __init__(self, name: str) -> None:
        self.name, self.names = name, 0
        self.lines: list[str] = []
        bits = rng.choice([65, 66, 73, 81, 127, 128]) * WORD + rng.choice([0, 0, 3, 8])
        padded = -(-bits // 64) * 64
        self.widths = [bits, bits, bits, padded, rng.choice([padded, bits + 9 * WORD])]
        self.variables = [(f"%x{i}", rng.choice(self.widths)) for i in range(4)]
        self.recent: list[tuple[str, int]] = []

    def fresh(self) -> str:
        self.names += 1
        return f"n{self.names}"

    def emit(self, text: str) -> str:
        name = "%" + self.fresh()
        self.lines.append(f"{name} = {text}")
        return name

    def cast(self, value: str, have: int, want: int) -> str:
        if have == want:
            return value
        how = "trunc" if want < have else rng.choice(["zext", "sext"])
        return self.emit(f"{how} i{have} {value} to i{want}")

    def place(self, near: bool = False) -> str:
        """An address in the arena, which the function may or may not know."""
        base = rng.choice(["@arena", "@arena", "%arena"])
        offset = rng.choice([0, 0, 0, ROOM, ROOM, 2 * ROOM, 16, 8, 4, 1])
        if near:
            offset = rng.choice([0, 0, 4, 16])
        pointer = self.emit(f"getelementptr i8, ptr {base}, i32 {offset}")
        return f"ptr {pointer}, align {min(offset & -offset or 16, 16)}"

    def constant(self, bits: int) -> str:
        some = rng.randrange(bits)
        simple = [0, 1, -1, 1 << some, (1 << some) - 1, -1 << some]
        dense = [rng.getrandbits(n) for n in (WORD, 3 * WORD, bits - 1)]
        return str(rng.choice(simple + dense) % (1 << bits))

    def amount(self, bits: int) -> int:
        edges = [0, 1, WORD, 9 * WORD, bits - 1]
        return rng.choice(edges + [rng.randrange(n) for n in (4 * WORD, bits, bits)])

    def condition(self, depth: int) -> str:
        bits = rng.choice(self.widths)
        left = self.value(bits, depth)
        near = self.emit(f"xor i{bits} {left}, {1 << self.amount(bits)}")
        right = rng.choice(["0", "-1", left, near, "", ""])
        right = right or self.value(bits, depth)
        how = rng.choice("eq ne ult ule ugt uge slt sle sgt sge".split())
        return self.emit(f"icmp {how} i{bits} {left}, {right}")

    def leaf(self, bits: int) -> str:
        way = rng.randrange(10)
        if way < 2 and self.recent:
            return self.cast(*rng.choice(self.recent), bits)
        if way < 6:
            name, have = rng.choice(self.variables)
            return self.cast(self.emit(f"load i{have}, ptr {name}"), have, bits)
        if way < 9:
            have = -(-rng.choice(self.widths) // 8) * 8
            loaded = self.emit(f"load i{have}, {self.place()}")
            self.recent.append((loaded, have))
            return self.cast(loaded, have, bits)
        return self.constant(bits)

    def value(self, bits: int, depth: int) -> str:
        if depth <= 0 or rng.random() < 0.2:
            return self.leaf(bits)
        kind, x = f"i{bits}", self.value(bits, depth - 1)
        shift = rng.choice(["shl", "lshr", "ashr"])
        way = rng.randrange(18)
        if way < 5:
            how = rng.choice(["add", "add", "sub", "sub", "xor", "xor", "and", "or"])
            text = f"{how} {kind} {self.value(bits, depth - 1)}, {x}"
        elif way < 8:
            text = f"{shift} {kind} {x}, {self.amount(bits)}"
        elif way == 8:
            amount = self.emit(f"urem i32 %number, {rng.choice([bits, 3 * WORD])}")
            amount = self.emit(f"zext i32 {amount} to {kind}")
            text = f"{shift} {kind} {x}, {amount}"
        elif way == 9:
            how, y = rng.choice(["fshl", "fshr"]), rng.choice([x, self.leaf(bits)])
            amount = str(self.amount(bits))
            text = f"call {kind} @llvm.{how}({kind} {x}, {kind} {y}, {kind} {amount})"
        elif way == 10:
            short = rng.choice([1, WORD, WORD + 1, 4 * WORD, 5 * WORD, 9 * WORD])
            factor = self.cast(self.value(bits, depth - 1), bits, short)
            factor = self.cast(factor, short, bits)
            number = str(rng.choice([1, -1]) * rng.getrandbits(short))
            text = f"mul {kind} {x}, {rng.choice([factor, number])}"
        elif way == 11:
            y, condition = self.value(bits, depth - 1), self.condition(depth - 2)
            text = f"select i1 {condition}, {kind} {x}, {kind} {y}"
        elif way == 12:
            other = rng.choice([*self.widths, 1, WORD + 5, 70 * WORD])
            return self.cast(self.cast(x, bits, other), other, bits)
        elif way == 13:
            how = rng.choice(["umin", "umax", "smin", "smax", "uadd.sat", "ssub.sat"])
            text = f"call {kind} @llvm.{how}({kind} {x}, {kind} {self.leaf(bits)})"
        elif way == 15:
            how, y = rng.choice(["uadd", "usub", "sadd", "ssub"]), self.value(bits, 1)
            both = f"{{{kind}, i1}}"
            pair = f"call {both} @llvm.{how}.with.overflow({kind} {x}, {kind} {y})"
            pair = f"extractvalue {both} {self.emit(pair)}"
            flag = self.cast(self.emit(f"{pair}, 1"), 1, bits)
            text = f"xor {kind} {self.emit(f'{pair}, 0')}, {flag}"
        elif way == 14:
            pair = self.emit(f"insertvalue {{{kind}, i8}} poison, {kind} {x}, 0")
            text = f"extractvalue {{{kind}, i8}} {pair}, 0"
        else:
            count = rng.choice(["ctlz", "cttz", "abs", "abs"])
            count = f"call {kind} @llvm.{count}({kind} {x}, i1 0)"
            ones = f"call {kind} @llvm.ctpop({kind} {x})"
            same = [f"freeze {kind} {x}", f"udiv {kind} {x}, 1"]
            text = rng.choice([*same, ones, count, count, count])
        result = self.emit(text)
        self.recent.append((result, bits))
        return result

    def block(self, label: str, depth: int, then: str) -> None:
        """Statements whose values are not seen afterwards."""
        seen = len(self.recent)
        self.lines.append(f"{label}:")
        for _ in range(rng.randrange(4)):
            self.statement(depth)
        del self.recent[seen:]
        self.lines.append(then)

    def statement(self, depth: int) -> None:
        way = rng.randrange(13 if depth else 9) - 1
        first, second, end = self.fresh(), self.fresh(), self.fresh()
        if way < 0:
            # A few steps from one place to another that is likely to overlap it.
            bits = -(-rng.choice(self.widths) // 32) * 32
            value = first = self.emit(f"load i{bits}, {self.place(near=True)}")
            for _ in range(rng.randrange(3)):
                how = rng.choice(["shl", "shl", "lshr", "ashr", "add", "xor"])
                by = first if how in ("add", "xor") else rng.randrange(4 * WORD)
                value = self.emit(f"{how} i{bits} {value}, {by}")
            self.lines.append(f"store i{bits} {value}, {self.place(near=True)}")
        elif way < 4:
            chosen = rng.sample(self.variables, rng.choice([1, 1, 2, 3]))
            values = [self.value(bits, rng.randrange(-2, 4)) for _, bits in chosen]
            for (name, bits), value in zip(chosen, values):
                self.lines.append(f"store i{bits} {value}, ptr {name}")
        elif way < 7:
            bits = -(-rng.choice(self.widths) // 8) * 8
            have = rng.choice([bits, bits, bits - 5])
            value = self.value(have, rng.randrange(4))
            stored = self.cast(value, have, bits)
            self.lines.append(f"store i{bits} {stored}, {self.place()}")
            if rng.random() < 0.3:
                name, bits = rng.choice(self.variables)
                value = self.cast(value, have, bits)
                value = self.emit(f"xor i{bits} {value}, {self.leaf(bits)}")
                self.lines.append(f"store i{bits} {value}, ptr {name}")
        elif way == 7:
            self.lines.append("call void @disturb()")
        elif way < 10:
            condition = self.condition(1)
            other = rng.choice([second, end])
            self.lines.append(f"br i1 {condition}, label %{first}, label %{other}")
            leave = f"invoke void @disturb() to label %{end} unwind label %pad"
            self.block(first, depth - 1, leave if way == 9 else f"br label %{end}")
            if other == second:
                self.block(second, depth - 1, f"br label %{end}")
            self.lines.append(f"{end}:")
        else:
            # A loop of three trips, which a switch leaves.
            self.lines.insert(0, f"%count.{end} = alloca i32")
            self.lines += [f"store i32 0, ptr %count.{end}", f"br label %{first}"]
            self.block(first, depth - 1, "")
            trip = self.emit(f"load i32, ptr %count.{end}")
            self.lines.append(
                f"store i32 {self.emit(f'add i32 {trip}, 1')}, ptr %count.{end}\n"
                f"switch i32 {trip}, label %{end} "
                f"[i32 0, label %{first} i32 1, label %{rng.choice([first, second])}]"
            )
            self.block(second, 0, f"br label %{first}")
            self.lines.append(f"{end}:")

    def text(self) -> str:
        for name, bits in self.variables:
            self.lines.append(f"{name} = alloca i{bits}")
        for name, bits in self.variables:
            have = -(-bits // 8) * 8
            value = self.cast(self.emit(f"load i{have}, {self.place()}"), have, bits)
            self.lines.append(f"store i{bits} {value}, ptr {name}")
        for _ in range(4):
            self.statement(2)
        self.lines.append("call void @absorb()")
        for index, (name, bits) in enumerate(self.variables[: rng.randrange(1, 5)]):
            value = self.cast(self.emit(f"load i{bits}, ptr {name}"), bits, 8 * ROOM)
            at = f"getelementptr (i8, ptr @arena, i32 {index * ROOM})"
            self.lines.append(f"store i{8 * ROOM} {value}, ptr {at}, align 4")
        body = "\n".join(self.lines)
        return f"""
define void @{self.name}(ptr %arena, i32 %number) personality ptr @disturb {{
{body}
  call void @absorb()
  ret void
pad:
  %caught = landingpad i32 cleanup
  unreachable
}}"""


calls = "\n".join(
    f"call void @f{n}(ptr @arena, i32 {rng.getrandbits(31)})" for n in range(COUNT)
)
print(
    f"""
target datalayout = "{sys.argv[4]}"
@arena = global [{ARENA} x i8] zeroinitializer, align 16
@hash = global i32 1

define void @disturb() {{
  %old = load i32, ptr getelementptr (i8, ptr @arena, i32 32)
  %new = add i32 %old, 77
  store i32 %new, ptr getelementptr (i8, ptr @arena, i32 32)
  ret void
}}

; Adds the arena to the hash, and fills it anew.
define void @absorb() {{
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i32, ptr @arena, i32 %i
  %word = load i32, ptr %at
  %old = load i32, ptr @hash
  %turned = call i32 @llvm.fshl(i32 %old, i32 %old, i32 5)
  %mixed = xor i32 %turned, %i
  %sum = add i32 %mixed, %old
  %new = add i32 %sum, %word
  store i32 %new, ptr @hash
  store i32 %new, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, {ARENA // 4}
  br i1 %more, label %loop, label %done
done:
  ret void
}}

define i32 @main() {{
  call void @absorb()
{calls}
  %hash = load i32, ptr @hash
  ret i32 %hash
}}"""
)
for n in range(COUNT):
    print(Function(f"f{n}").text())
