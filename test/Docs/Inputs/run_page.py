"""Runs the commands and code of one Markdown page. Usage: PAGE ROOT BUILD FOLDER

A `console` block is a session: each "$ " line must succeed, unless the page
shows an error after it, and must print the lines shown, in order. "..." stands
for any text. A block after `<!-- file: NAME -->` is saved under that name. Any
other `cpp` or `tablegen` block that has an include is compiled. `sh` blocks, and
blocks after `<!-- not run -->`, are left alone.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

page, root, build, folder = (Path(argument) for argument in sys.argv[1:])
BLOCK = re.compile(
    r"^(?:<!-- (?P<note>[^\n]*) -->\n+)?```(?P<kind>[\w+]*)\n(?P<body>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)


def fail(line: int, message: str) -> None:
    sys.exit(f"{page}:{line}: error: {message}")


def run(line: int, command: str, shown: list[str], text: str = "") -> None:
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if bool(result.returncode) != any("error:" in wanted for wanted in shown):
        fail(line, f"'{command}' exited with {result.returncode}:\n{result.stdout}")
    printed = (" ".join(got.split()) for got in result.stdout.splitlines())
    for wanted in shown:
        pattern = re.escape(" ".join(wanted.split())).replace(r"\.\.\.", ".*")
        if pattern not in ("", ".*") and not any(
            re.fullmatch(pattern, got) for got in printed
        ):
            fail(line, f"'{command}' did not print '{wanted}':\n{result.stdout}")


def run_session(line: int, body: str) -> None:
    for entry in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = entry.splitlines()
        run(line, command, shown)


def run_block(line: int, note: str, kind: str, body: str) -> None:
    if note.startswith("file: "):
        path = folder / note.removeprefix("file: ")
        if root in path.resolve().parents and folder not in path.resolve().parents:
            fail(line, f"{path.name} would be written into the checkout")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(body)
    elif kind == "console":
        run_session(line, body)
    elif kind == "cpp" and "#include" in body:
        flags = "-std=c++17 -fsyntax-only -I. -Iinclude -Ibuild/include"
        llvm = '-isystem "$(llvm-config --includedir)"'
        run(line, f'"$CXX" {flags} {llvm} -x c++ -', [], body)
    elif kind == "tablegen" and 'include "mvtkit/' in body:
        action = "-gen-json" if "Target<" in body else "-gen-value-types"
        run(line, f"mvt-tblgen {action} -o /dev/null", [], body)


shutil.rmtree(folder, ignore_errors=True)
folder.mkdir(parents=True)
os.symlink(build, folder / "build")
for item in root.iterdir():
    if not item.name.startswith((".", "build")):
        os.symlink(item, folder / item.name)

source = page.read_text()
for block in BLOCK.finditer(source):
    if block["note"] != "not run":
        where = source.count("\n", 0, block.start("body"))
        run_block(where, block["note"] or "", block["kind"], block["body"])
for link in re.finditer(r"\]\((?!\w+:|#)([^)#\s]+)", BLOCK.sub("", source)):
    if not (page.parent / link[1]).exists():
        fail(1, f"the link to {link[1]} is broken")
