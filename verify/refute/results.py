"""What the search hands back: plain data, ready to print or to send to another process."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field
from typing import Literal

from verify.documents.records import record
from verify.documents.source import Span
from verify.fuel import Fuel
from verify.language.tree.expressions import Expr

# "quick" evaluates at a few values, "full" adds z3 and local search, and "deep" goes on from there for much longer.
Effort = Literal["quick", "full", "deep"]
# Whether the kernel proves a closed statement.
Prove = Callable[[Expr, Fuel], bool]


@record()
class Side:
    """A term as the author wrote it, and what it comes to."""

    term: str
    value: str  # exact, in the language
    approximately: str | None = None  # a decimal, where `value` is not a fraction


@record()
class Counterexample:
    """Values that were confirmed to break a statement, or to leave a term undefined."""

    verdict: Literal["refuted", "undefined"]
    values: dict[str, str]  # exact, in the language, in the order of the scope; sizes included
    lets: dict[str, str] = field(default_factory=dict)
    at: dict[str, str] = field(default_factory=dict)  # the bound variables where the failure shows, such as i = 2
    sides: tuple[Side, ...] = ()  # of the relation that fails, or the term that breaks a need
    span: Span | None = None  # of that relation or term
    need: str | None = None  # for `undefined`, a sentence such as "`x/y` needs `y != 0`"
    # `values` with each array as nested lists of strings, as the JSON report has them.
    data: dict[str, object] = field(default_factory=dict)
    # A row for each outcome: its "probability", and the value of each random variable, as in `data`.
    outcomes: tuple[dict[str, object], ...] = ()


@record()
class Rejection:
    """Why the author's values are certainly no counterexample."""

    reason: str
    span: Span
