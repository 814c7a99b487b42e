"""The rows of the report, and running commands."""

import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve()
CODE = ROOT / "benchmarks/Code"
TABLES = ROOT / "benchmarks/Tables"

Word = str | Path


@dataclass
class Row:
    """Two figures for one job. Smaller is better on both sides."""

    name: str
    theirs: float
    ours: float
    unit: str
    # A target is either how many times faster we are, or a limit on ours/theirs.
    faster: float = 0
    limit: float = 0
    note: str = ""

    def __str__(self) -> str:
        if self.faster:
            ratio = self.theirs / self.ours
            shown, target = f"{ratio:.1f}x", f"≥ {self.faster:g}x"
            met = round(ratio, 1) >= self.faster
        else:
            ratio = self.ours / self.theirs
            shown = f"{ratio:.2f}" if ratio >= 0.01 else f"{ratio:.1g}"
            target = f"≤ {self.limit:g}" if self.limit else ""
            met = not self.limit or ratio <= self.limit
        sides = [amount(side, self.unit) for side in (self.theirs, self.ours)]
        cells = [self.name, *sides, shown, target + ("" if met else " **missed**")]
        return "| " + " | ".join([*cells, self.note]) + " |"


def amount(value: float, unit: str) -> str:
    steps = {
        "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
        "B": [(1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1, "B")],
        "": [(1e9, "G"), (1e6, "M"), (1e3, "k"), (1, "")],
    }[unit]
    scale, name = next((s for s in steps if value >= s[0] * 0.9995), steps[-1])
    return f"{value / scale:.3g} {name}".strip()


def mean(name: str, rows: list[Row], faster: float = 0, limit: float = 0) -> Row:
    theirs = geometric_mean(row.theirs for row in rows)
    ours = geometric_mean(row.ours for row in rows)
    ratios = [r.theirs / r.ours if faster else r.ours / r.theirs for r in rows]
    middle = f"{median(ratios):.1f}x" if faster else f"{median(ratios):.2f}"
    unit, note = rows[0].unit, f"median {middle}"
    return Row(f"{name}, geometric mean", theirs, ours, unit, faster, limit, note)


def run(*command: Word, allow: Iterable[int] = ()) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode not in (0, *allow):
        sys.exit(f"benchmark: error: {' '.join(map(str, command))}\n{done.stderr}")
    return done


def prepare(targets: list[str], packages: list[str]) -> None:
    # The tests build with assertions, which users go without.
    more = os.environ.get("CMAKE_ARGS", "")
    env = os.environ | {"CMAKE_ARGS": f"-DMVTKIT_ASSERTIONS=OFF {more}"}
    for script, names in ("install-packages", packages), ("build", targets):
        command: list[Word] = [ROOT / "scripts" / script, *names]
        if names and subprocess.run(command, stdout=sys.stderr, env=env).returncode:
            sys.exit(1)
