"""Finds the theories. Everything else reaches them through this, so a new one is a new folder and nothing more."""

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
    return sorted(path.parent for path in HOME.glob("*/__init__.py"))


@cache
def load_tactics() -> list[ModuleType]:
    files = [path for folder in folders() for path in sorted(folder.glob("[!_]*.py")) if path.name not in TRUSTED]
    return [import_module(f"verify.theories.{path.parent.name}.{path.stem}") for path in files]
