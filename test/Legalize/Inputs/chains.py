"""Prints a program with many huge values, of which few are live at once.

Each of its steps adds one, in one of several shapes of control flow, and main
returns 0 if the sum is right.
"""

STEPS = 14
TYPE = "i4096"


def straight(n):
    return f"""
  br label %b{n}
b{n}:
  %v{n + 1} = add T %v{n}, 1"""


def diamond(n):
    return f"""
  br i1 %yes, label %then{n}, label %else{n}
then{n}:
  %sum{n} = add T %v{n}, 1
  br label %join{n}
else{n}:
  br label %join{n}
join{n}:
  %v{n + 1} = phi T [ %sum{n}, %then{n} ], [ {n}, %else{n} ]"""


def loop(n):
    """Two phis swap three times, and a value from outside is used on each trip."""
    return f"""
  %more{n} = add T %v{n}, 1
  br label %enter{n}
enter{n}:
  br label %loop{n}
loop{n}:
  %a{n} = phi T [ %more{n}, %enter{n} ], [ %b{n}, %latch{n} ]
  %b{n} = phi T [ {n}, %enter{n} ], [ %same{n}, %latch{n} ]
  %trip{n} = phi i32 [ 0, %enter{n} ], [ %next{n}, %latch{n} ]
  %less{n} = sub T %a{n}, %v{n}
  %same{n} = add T %less{n}, %v{n}
  br label %latch{n}
latch{n}:
  %v{n + 1} = add T %b{n}, 0
  %next{n} = add i32 %trip{n}, 1
  %again{n} = icmp ult i32 %next{n}, 4
  br i1 %again{n}, label %loop{n}, label %exit{n}
exit{n}:"""


def irreducible(n):
    """A loop with two entries, in part of which a value is live but not used."""
    return f"""
  br label %from{n}
from{n}:
  br i1 %yes, label %first{n}, label %second{n}
first{n}:
  %trip{n} = phi i32 [ 0, %from{n} ], [ 1, %second{n} ]
  %v{n + 1} = add T %v{n}, 1
  %again{n} = icmp eq i32 %trip{n}, 0
  br i1 %again{n}, label %second{n}, label %exit{n}
second{n}:
  %x{n} = load T, ptr @scratch
  %y{n} = xor T %x{n}, -1
  store T %y{n}, ptr @scratch
  br label %first{n}
exit{n}:"""


def early_return(n):
    return f"""
  %v{n + 1} = add T %v{n}, 1
  %never{n} = xor i1 %yes, true
  br i1 %never{n}, label %leave{n}, label %stay{n}
leave{n}:
  store T %v{n}, ptr @scratch
  ret i32 2
stay{n}:"""


def wider(n):
    wide = f"i{int(TYPE[1:]) + 64 * (n + 1)}"
    return f"""
  %wide{n} = zext T %v{n} to {wide}
  %sum{n} = add {wide} %wide{n}, 1
  %v{n + 1} = trunc {wide} %sum{n} to T"""


def fan(n):
    """One phi with an input from each of many arms."""
    arms = range(STEPS)
    cases = " ".join(f"i32 {i}, label %arm{i}" for i in arms[1:])
    bodies = "".join(
        f"\narm{i}:\n  %in{i} = add T %v{n}, {i}\n  br label %fan" for i in arms
    )
    inputs = ", ".join(f"[ %in{i}, %arm{i} ]" for i in arms)
    return f"""
  switch i32 %one, label %arm0 [ {cases} ]{bodies}
fan:
  %v{n + 1} = phi T {inputs}"""


steps = [straight, diamond, loop, irreducible, early_return, wider] * STEPS + [fan]
program = f"""
@scratch = global T 0
@one = global i32 1
define i32 @main() {{
  %one = load volatile i32, ptr @one
  %yes = icmp ne i32 %one, 0
  %v0 = load T, ptr @scratch{"".join(step(n) for n, step in enumerate(steps))}
  %wrong = icmp ne T %v{len(steps)}, {len(steps)}
  %status = zext i1 %wrong to i32
  ret i32 %status
}}"""
print(program.replace(" T", " " + TYPE))
