"""Builds and runs programs for one machine, with the legalizer or without."""

import os
import shutil
import subprocess
from pathlib import Path

from .machines import MACHINES
from .steps import BUILD, LLVM, MVT, ROOT, Command
from .steps import cached, digest, remembered, stamp, step

PLUGIN = BUILD / "lib/MVTKitPlugin.so"
TBLGEN = BUILD / "bin/mvt-tblgen"
RUN_SECONDS = 5


def install(packages: str) -> None:
    """Installs the Debian packages that are missing."""
    if subprocess.call([ROOT / "scripts/install-packages", *packages.split()]):
        raise SystemExit(1)


def install_for(names: list[str], others: str = "") -> None:
    """Installs what these machines need, and `others`."""
    packages = [MACHINES[name].libraries.packages for name in names] + [others]
    if "wasm32" in names and not shutil.which("node"):
        packages.append("nodejs")
    install(" ".join(packages))


def built(suffix: str, command: Command) -> Path:
    """The file that `command` writes, which is run only if its inputs changed."""
    return cached(
        f"tools/{stamp(command)}{suffix}",
        lambda path: step("setup", [*command, "-o", path]),
    )


class Toolchain:
    """The tools for one machine and table."""

    def __init__(self, name: str, table: str = "") -> None:
        self.name = name
        self.machine = machine = MACHINES[name]
        libraries = machine.libraries
        self.clang: Command = [
            *(LLVM / "clang", f"--target={machine.triple}", "-c", "-nostdlibinc"),
            *(f"-idirafter{folder}" for folder in libraries.headers),
            *machine.cflags.split(),
            "-fno-crash-diagnostics",
        ]
        backend = [f"-mtriple={machine.triple}", f"-mcpu={machine.cpu}"]
        backend.append(f"-mattr={machine.features}")
        self.llc: Command = [LLVM / "llc", *backend, *machine.llc_flags.split()]

        self.table = (
            table or machine.table or str(built(".td", [MVT, "import", *backend]))
        )
        if self.table.endswith(".td"):
            # The plugin reads only JSON.
            text = step("table", [TBLGEN, "-gen-json", self.table])
            path = cached(f"tools/{digest(text)}.json", lambda p: p.write_bytes(text))
            self.table = str(path)
        # A table that cannot be read is no verdict on any case.
        step("table", [MVT, "check", "--target", self.table, "-"], b"; Empty.\n")

        self.last = list(libraries.last)
        if libraries.runtime:
            self.last.insert(0, built(".o", [*self.clang, "-O2", libraries.runtime]))
        self.runner = machine.runner
        if machine.simulator:
            self.runner = [built("", [LLVM / "clang", "-O2", *machine.simulator])]
        self.identity = stamp(self.llc, libraries.linker, self.last, self.runner or [])

    def compile_c(self, source: Path, flags: Command, legalize: bool) -> bytes:
        """The object file for C or C++, through the plugin as a user calls it."""
        plugin = [f"-fpass-plugin={PLUGIN}", "-Xclang", "-mllvm"]
        plugin += ["-Xclang", f"-mvt-target={self.table}"]
        command = [*self.clang, *plugin * legalize, *flags, source, "-o", "-"]
        return step("clang", command)

    def read_ir(self, source: Path) -> bytes:
        """Text or bitcode as text, with the machine's triple."""
        triple = f"-mtriple={self.machine.triple}"
        return step("opt", [LLVM / "opt", "-S", triple, source])

    def compile_ir(self, module: bytes) -> bytes:
        """The object file for a module."""
        return step("llc", [*self.llc, "-filetype=obj"], module)

    def link(self, objects: list[bytes], folder: Path, flags: Command = ()) -> Path:
        """Writes a program into `folder`."""
        paths = [folder / f"{index}.o" for index in range(len(objects))]
        for path, contents in zip(paths, objects):
            path.write_bytes(contents)
        program = folder / "program"
        output: Command = [program] if self.runner is None else ["-o", program]
        linker = self.machine.libraries.linker
        step("link", [*linker, *output, *paths, *flags, *self.last])
        return program

    def check_object(self, code: bytes, folder: Path) -> None:
        """Raises a Failure unless `code` links, and exits with 0."""

        def link_and_run() -> None:
            program = self.link([code], folder)
            if self.runner is not None:
                step("run", [*self.runner, program], seconds=RUN_SECONDS, folder=folder)
            os.remove(program)

        remembered(digest(self.identity, code), link_and_run)

    def check_ir(self, module: bytes, folder: Path) -> None:
        """The same for a module."""
        remembered(
            digest(self.identity, module),
            lambda: self.check_object(self.compile_ir(module), folder),
        )
