"""`verify course`."""

from __future__ import annotations

import argparse
import os
import shlex
import subprocess
import sys
from pathlib import Path

from verify.language.terms.locate import EXERCISES, library_root
from verify.report.outputs import write_whole
from verify.report.text import count, neutral


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path("course"), help="where to (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    """The student gets each file twice: one to write in, and one in `sheets/` to be graded against."""
    originals = sorted((library_root() / EXERCISES).iterdir())
    (args.folder / "sheets").mkdir(parents=True, exist_ok=True)
    copies = [(file, folder / file.name) for folder in (args.folder, args.folder / "sheets") for file in originals]
    missing = [(file, copy) for file, copy in copies if not os.path.lexists(copy)]  # a student's work is never replaced
    for file, copy in missing:
        write_whole(copy, file.read_bytes())
    kept = f", and left {len(copies) - len(missing)} that were there as they are" if missing != copies else ""
    first = next(file.name for file in originals if file.name[0].isdigit())
    print(neutral(f"Copied {count(len(missing), 'file')} to {args.folder}{kept}. Read README.md there, and then:"))
    quoted = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    for command in (
        quoted(["cd", str(args.folder)]),
        f"{args.program} check {first}",
        f"{args.program} grade sheets/{first} {first}",
    ):
        print(f"  {neutral(command)}")
    return 0
