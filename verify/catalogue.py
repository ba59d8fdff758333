"""Finds the theories. The rest of the package reaches them through this, so a new one is a folder and nothing more."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

HOME = Path(__file__).with_name("theories")
TRUSTED = ("meaning.py", "laws.proof", "model.py")  # each theory has these; its other modules are tactics


class Incomplete(ImportError):
    """A theory lacks a part."""


@cache
def folders() -> list[Path]:
    found = sorted(path for path in HOME.iterdir() if any(path.glob("*.py")))
    for path in (folder / name for folder in found for name in TRUSTED):
        if not path.is_file():
            raise Incomplete(f"the theory `{path.parent.name}` has no {path.name}")
    return found


def load(part: str) -> list[ModuleType]:
    """The module of this name, of each theory."""
    return [import_module(f"verify.theories.{folder.name}.{part}") for folder in folders()]


def load_tactics() -> list[ModuleType]:
    files = [path for folder in folders() for path in sorted(folder.glob("[!_]*.py")) if path.name not in TRUSTED]
    return [import_module(f"verify.theories.{path.parent.name}.{path.stem}") for path in files]
