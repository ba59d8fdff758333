"""`verify course`."""

from __future__ import annotations

import argparse
import shlex
import shutil
from pathlib import Path

from verify.elaborate.locate import EXERCISES, library_root
from verify.report.text import count, neutral


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path("course"), help="where to (default: %(default)s)")


def run(args: argparse.Namespace) -> int:
    """The student gets each file twice: one to write in, and one in `sheets/` to be graded against."""
    originals = sorted((library_root() / EXERCISES).iterdir())
    (args.folder / "sheets").mkdir(parents=True, exist_ok=True)
    copies = [(file, folder / file.name) for folder in (args.folder, args.folder / "sheets") for file in originals]
    missing = [(file, copy) for file, copy in copies if not copy.exists()]  # a student's work is never replaced
    for file, copy in missing:
        shutil.copyfile(file, copy)
    kept = f", and left {len(copies) - len(missing)} that were there as they are" if missing != copies else ""
    first = next(file.name for file in originals if file.name[0].isdigit())
    print(neutral(f"Copied {count(len(missing), 'file')} to {args.folder}{kept}. Read README.md there, and then:"))
    for command in (
        f"cd {shlex.quote(str(args.folder))}",
        f"verify check {first}",
        f"verify grade sheets/{first} {first}",
    ):
        print(f"  {neutral(command)}")
    return 0
