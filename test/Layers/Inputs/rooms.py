"""Prints the includes under a lib folder that go the wrong way."""

import re
import sys
from pathlib import Path

ROOMS = ["Legality"] + [
    f"Legalize/{room}" for room in ("Core", "Select", "Runtime", "Rules", "Driver")
]


def room(path):
    return next(i for i, name in enumerate(ROOMS) if path.startswith(name + "/"))


def family(path):
    return re.findall(r"^Legalize/Rules/(\w+)/", path)


lib = Path(sys.argv[1])
wrong = 0
for file in sorted(lib.glob("Legal*/**/*.[ch]*")):
    source = file.relative_to(lib).as_posix()
    for header in re.findall(r'#include "(Legal.*)"', file.read_text()):
        across = family(header) not in ([], family(source))
        if room(header) > room(source) or (across and room(header) == room(source)):
            print(source, "includes", header)
            wrong += 1
sys.exit(wrong != 0)
