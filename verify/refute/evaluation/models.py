"""What a theory says of each of its operators for the evaluator. It shares nothing with their meaning in the kernel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from typing import Any

from verify import catalogue
from verify.language.tree.built_ins import Operator, built_ins
from verify.language.tree.expressions import Expr


class Smoothness(IntEnum):
    """Of a function, everywhere that it is defined."""

    JUMPS = auto()
    CORNERS = auto()
    SMOOTH_SQUARE = auto()  # it has corners, but its square has none
    SMOOTH = auto()


@dataclass(frozen=True, kw_only=True)
class Model:
    value: Callable[..., Any]  # (evaluator, term, environment), which tells the evaluator of each need
    is_plainly_defined: Callable[[Expr], bool]  # where its arguments are
    smoothness: Callable[[Expr], Smoothness]
    converges: Callable[..., Any] | None = None  # as `value`, for `converges(term)`, where that needs no evaluation
    distribution: Callable[..., Any] | None = None  # as `value`, for a named one that random variables are drawn from
    # (evaluator, binders, environment, a test of an environment) -> whether it certainly passes at all their values
    throughout: Callable[..., bool] | None = None  # for a quantifier over real spaces that has this operator in it
    witness: Callable[..., Any] | None = None  # as `Evaluator.witness`, over the indices of a sequence
    # These only make the search quicker or luckier.
    counts: bool = False  # its arguments are fixed before z3 is asked, as sizes are
    square: Callable[..., Any] | None = None  # as `value`, where the square is simpler
    landmarks: Callable[[], Sequence[Any]] = tuple  # arguments at which something happens
    example: Callable[..., Any] | None = None  # (evaluator, a square matrix) -> one of which this statement is true


def always(term: Expr) -> bool:
    return True


def never(term: Expr) -> bool:
    return False


def smooth(term: Expr) -> Smoothness:
    return Smoothness.SMOOTH


def corners(term: Expr) -> Smoothness:
    return Smoothness.CORNERS


def jumps(term: Expr) -> Smoothness:
    return Smoothness.JUMPS


def smooth_square(term: Expr) -> Smoothness:
    return Smoothness.SMOOTH_SQUARE


@cache
def _models() -> dict[str, Model]:
    found = {name: model for theory in catalogue.load("model") for name, model in theory.MODELS.items()}
    if unmatched := found.keys() ^ built_ins().keys():
        raise catalogue.Incomplete(f"`{min(unmatched)}` needs both a meaning and a model")
    return found


def model_of(operator: Operator) -> Model:
    return _models()[operator.name]


def of_one_number(function: Callable[[Any], Any], landmarks: Callable[[], Sequence[Any]] = tuple) -> Model:
    """For a transcendental function that is defined and smooth everywhere."""
    return Model(
        value=lambda at, term, env: function(at.inexact(at.value(term.args[0], env))),
        is_plainly_defined=always,
        smoothness=smooth,
        landmarks=landmarks,
    )
