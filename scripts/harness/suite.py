"""What the suites of scripts/platforms share: choosing cases and judging them."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .steps import Failure, digest


@dataclass(frozen=True)
class Result:
    """How a case failed after legalizing, and how it fails on stock LLVM."""

    name: str
    ours: Failure | None = None
    stock: Failure | None = None
    # Whether the evaluator could say what the case must give.
    answered: bool = True

    def verdict(self) -> str:
        """The heading of the column in which this is counted."""
        if not self.answered or (self.ours and self.ours.is_emulator_fault()):
            return "No verdict"
        if not self.ours:
            return "Pass"
        if not self.stock:
            return "Fail"
        if self.ours.is_refusal():
            return "Refused"
        # Nothing excuses a crash of the legalizer, or illegal output.
        return "Fail" if self.ours.step in ("legalize", "check") else "Stock fails too"


# A piece of work that can run beside any other.
Job = Callable[[], list[Result]]


@dataclass(frozen=True)
class Selection:
    """Which cases to run, and where to keep the files of those that fail."""

    only: re.Pattern[str]
    sample: int | None
    keep: Path | None

    def choose(self, platform: str, names: list[str]) -> list[str]:
        """A sample differs between platforms, and is the same at each run."""
        names = [name for name in names if self.only.search(name)]
        chosen = set(sorted(names, key=lambda n: digest(platform, n))[: self.sample])
        return [name for name in names if name in chosen]

    def save(self, platform: str, result: Result, folder: Path) -> None:
        """Keeps the files in `folder`, with what the failing steps said."""
        if not self.keep:
            return
        for side, failure in ("ours", result.ours), ("stock", result.stock):
            if failure:
                (folder / f"{side}.log").write_text(f"{failure}\n{failure.message}")
        shutil.copytree(folder, self.keep / platform / result.name, dirs_exist_ok=True)


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that lasts for a `with` block."""
    with tempfile.TemporaryDirectory(prefix="mvt-platforms-") as folder:
        yield Path(folder)
