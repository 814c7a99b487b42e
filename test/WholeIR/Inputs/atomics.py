"""Prints a program that tries each atomic operation on the named types.

Each is tried at every aligned place in 16 bytes, which are shown whole.
"""

import sys

BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "<2 x half>": 32}
INTEGER = "add sub and nand or xor max min umax umin"
INTEGER += " uinc_wrap udec_wrap usub_cond usub_sat"
FLOAT = "fadd fsub fmax fmin fmaximum fminimum"
START = 0x3C01B9A1_41F2C5D3_C0123456_3F80BE77

print("declare void @show(i128)\n@cell = global i128 0, align 16")
tests: list[tuple[str, int]] = []
for name in sys.argv[1:]:
    bits = BITS.get(name) or int(name[1:])
    word = f"i{bits}"
    steps = [
        f"%r = atomicrmw {kind} ptr %p, {name} %v acq_rel"
        for kind in ["xchg"] * ("<" not in name)
        + (FLOAT if name in BITS else INTEGER).split()
    ]
    align = f"align {bits // 8}"
    load = f"%r = load atomic {name}, ptr %p acquire, {align}"
    if "<" not in name:  # llc, the reference, cannot load a vector atomically.
        steps.append(f"store atomic {name} %v, ptr %p release, {align}\n{load}")
    if name == word:
        for expected in ["%v", "%present"]:
            steps.append(
                f"%present = load {word}, ptr %p\n"
                f"%pair = cmpxchg ptr %p, {word} {expected}, {word} -3 release acquire\n"
                f"%old = extractvalue {{{word}, i1}} %pair, 0\n"
                f"%ok = extractvalue {{{word}, i1}} %pair, 1\n"
                f"%r = select i1 %ok, {word} %v, {word} %old"
            )
    for step in steps:
        test = f"@test{len(tests)}"
        print(
            f"define internal void {test}(ptr %p, {word} %bits) {{\n"
            f"%v = bitcast {word} %bits to {name}\n"
            f"store i128 {START}, ptr @cell\n{step}\n"
            f"%result = bitcast {name} %r to {word}\n"
            f"%wide = {'zext' if bits < 128 else 'bitcast'} {word} %result to i128\n"
            "call void @show(i128 %wide)\n"
            "%after = load i128, ptr @cell\n"
            "call void @show(i128 %after)\nret void\n}"
        )
        tests.append((test, bits))

print("define i32 @main() {")
for test, bits in tests:
    for offset in range(0, min(16, 4 * bits // 8), bits // 8):
        value = (START * (offset + 1) >> 7) % (1 << bits) & ~(1 << bits - 3)
        place = f"getelementptr (i8, ptr @cell, i32 {offset})"
        print(f"call void {test}(ptr {place}, i{bits} {value})")
print("ret i32 0\n}")
