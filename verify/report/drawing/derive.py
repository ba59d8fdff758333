"""Chooses the drawing for a counterexample. This runs in a worker, since it evaluates the author's terms."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress

from verify.language.tree.claims import Claim, Scope
from verify.language.tree.expressions import Expr, Symbol
from verify.refute.numbers.limits import CANNOT_TELL
from verify.report.drawing.graphs import of_functions, of_sides
from verify.report.drawing.scene import Scene
from verify.report.drawing.space import in_space
from verify.report.drawing.subject import Subject


def scene(_: Claim, scope: Scope, statement: Expr, values: Mapping[Symbol, Expr], seconds: float) -> Scene | None:
    """None, if the values have more than two dimensions or too little can be worked out in the time."""
    found: Scene | None = None
    with suppress(*CANNOT_TELL):
        subject = Subject(scope, statement, values, seconds)
        found = of_functions(subject) or in_space(subject)
        if found is None or (found.up is None and not found.shapes and len({mark.at for mark in found.marks}) < 3):
            found = of_sides(subject) or found  # a point or two on a line say little
    return found
