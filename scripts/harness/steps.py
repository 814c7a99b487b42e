"""Runs one tool within a limit of time, and remembers what came of it."""

import hashlib
import json
import os
import re
import resource
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from signal import SIGXCPU, strsignal

ROOT = Path(__file__).resolve().parent.parent.parent
BUILD = Path(os.environ.get("BUILD_DIR", ROOT / "build")).resolve()
CACHE = BUILD / "platforms"
LLVM = Path("/usr/lib/llvm-22/bin")
MVT = BUILD / "bin/mvt"

TOOL_SECONDS = 20
ENVIRONMENT = dict(os.environ, LLVM_DISABLE_SYMBOLIZATION="1")

Command = Sequence[str | Path]


class Failure(Exception):
    """The step that gave up, what it said, and its exit status.

    The status is negative for a signal, and zero if the step slept for too long.
    """

    def __init__(self, step: str, message: str, status: int) -> None:
        super().__init__(step, message, status)
        self.step, self.message, self.status = step, message, status

    def is_refusal(self) -> bool:
        """Whether this is the legalizer's own error, which names a function."""
        located = re.search(r"error: .*in function '[^']*': ", self.message)
        return self.step in ("legalize", "clang") and self.status == 1 and bool(located)

    def is_emulator_fault(self) -> bool:
        """Whether QEMU broke, as 7.2 does on RISC-V's `vfcvt.rtz`."""
        own = re.search(r"(?m)^qemu-\w+: \S+\.c:\d+: \w+: Assertion", self.message)
        return self.step == "run" and bool(own)

    def is_too_large(self) -> bool:
        """Whether the program does not fit in the machine's memory."""
        full = re.search("(not within|will not fit in) region", self.message)
        return self.step == "link" and bool(full)

    def __str__(self) -> str:
        lines = self.message.splitlines()
        telling = re.compile("(?i)error|undefined|libbpf")
        errors = [line for line in lines if telling.search(line)]
        said = "".join((errors or lines)[:1])[:240]
        if self.status in (0, -SIGXCPU):
            return f"{self.step}: out of time"
        if self.status < 0:
            return f"{self.step}: {strsignal(-self.status)}: {said}".rstrip(": ")
        if self.step == "run" or not said:
            return f"{self.step}: status {self.status}: {said}".rstrip(": ")
        return f"{self.step}: {said}"


def execute(
    command: Command,
    data: bytes = b"",
    seconds: int = TOOL_SECONDS,
    folder: Path | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """Runs `command` on `data`. The limit is on processor time, so that a busy
    machine gives the same verdicts."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, env=ENVIRONMENT, cwd=folder
    ) as process:
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds + 1))
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        try:
            output, errors = process.communicate(data, timeout=20 * seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            raise Failure(Path(command[0]).name, "", 0) from None
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def step(
    name: str,
    command: Command,
    data: bytes = b"",
    seconds: int = TOOL_SECONDS,
    folder: Path | None = None,
) -> bytes:
    """The output of `command`. Raises a Failure unless it exits with 0."""
    result = execute(command, data, seconds, folder)
    if result.returncode:
        said = result.stderr or (result.stdout if result.stdout.isascii() else b"")
        raise Failure(name, said[:50000].decode(errors="replace"), result.returncode)
    return result.stdout


def attempt(action: Callable[[], object]) -> Failure | None:
    """The Failure that `action` raises, if any."""
    try:
        action()
    except Failure as failure:
        return failure
    return None


def digest(*parts: object) -> str:
    """A name for `parts`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def stamp(*commands: Command) -> str:
    """A name that changes with the commands, and with each file that they name."""
    words = [str(word) for command in commands for word in command]
    return digest(words, [os.stat(w).st_mtime_ns for w in words if os.path.isfile(w)])


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The file `name` of the cache. If it is missing, `make` writes it."""
    path = CACHE / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{threading.get_native_id()}-{path.name}")
        make(draft)
        draft.replace(path)
    return path


def remembered(key: str, action: Callable[[], object]) -> None:
    """Does `action` once for each `key`, and later raises what it raised."""

    def record(path: Path) -> None:
        failure = attempt(action)
        # A sleep, or a kill from outside, says nothing of the program.
        if failure and failure.status in (0, -2, -9, -15):
            raise failure
        path.write_text(json.dumps(failure.args if failure else []))

    verdict = json.loads(cached(f"verdicts/{key[:2]}/{key}", record).read_text())
    if verdict:
        raise Failure(*verdict)


def legalized(module: bytes, table: str, flags: Command = ()) -> bytes:
    """The module after `mvt legalize`, once `mvt check` has found it legal."""
    arguments = ["--target", table, *flags, "-"]
    module = step("legalize", [MVT, "legalize", *arguments, "-o", "-"], module)
    step("check", [MVT, "check", *arguments], module)
    return module
