"""Holds `mvt op --json`, on standard input, against LLVM's own list of which
generic opcode is which SelectionDAG node. Usage: LLVM_INCLUDE_FOLDER"""

import json
import re
import sys
from pathlib import Path

folder = Path(sys.argv[1]) / "llvm/Target"
nodes = dict(
    re.findall(
        r'def (\w+)\s*:\s*SDNode<"ISD::(\w+)"',
        (folder / "TargetSelectionDAG.td").read_text(),
    )
)
equivalents: dict[str, set[str]] = {}
for opcode, node in re.findall(
    r"GINodeEquiv<(\w+),\s*(\w+)>",
    (folder / "GlobalISel/SelectionDAGCompat.td").read_text(),
):
    if node in nodes:
        equivalents.setdefault(opcode, set()).add(nodes[node])

agreed = 0
for row in json.load(sys.stdin):
    if row["isd"] in equivalents.get(row["gisel"], ()):
        agreed += 1
    elif row["isd"] and row["gisel"] in equivalents:
        print("differs:", row["name"])
print("agree:", agreed)
