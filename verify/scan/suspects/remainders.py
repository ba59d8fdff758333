"""A link whose two sides nearly cancel, where nothing in the text says why the rest should."""

from __future__ import annotations

from contextlib import suppress

from verify.advice.expansion import Depth, Expander
from verify.documents.source import SourceError
from verify.fuel import Fuel
from verify.language.tree.expressions import Op
from verify.language.tree.printing import brief
from verify.refute.evaluation import build
from verify.refute.numbers.limits import CANNOT_TELL
from verify.scan import prose, proving
from verify.scan.leads import Lead
from verify.scan.links import Link
from verify.scan.reading.conventions import Conventions
from verify.scan.reading.sketch import Sketch
from verify.scan.trials import Trial

_SHARE_THAT_IS_LEFT = 4  # at most one in so many monomials
_SECONDS_TO_EXPAND = 0.2


def of(link: Link, trial: Trial, conventions: Conventions) -> Lead | None:
    if not trial.is_an_equation or trial.apart or prose.reason(link) or prose.properties_near(link.formula):
        return None
    with suppress(SourceError, *CANNOT_TELL):
        sketch = Sketch(proving.question_of(trial), conventions)
        expander, [equation, *_] = Expander(Depth.NAMES, (), Fuel(_SECONDS_TO_EXPAND)), sketch.links
        if sketch.is_opaque or sketch.variables.is_doubtful or equation.op is not Op.EQUAL:
            return None
        left, right = equation.args
        rest = expander.read(build.total([left, build.negated(right)]))
        if 0 < _SHARE_THAT_IS_LEFT * len(rest) <= len(expander.read(left)) + len(expander.read(right)):
            written = brief(build.tidied(expander.write(rest)))
            why = f"the links around it hold, and its two sides differ only by `{written}`"
            return Lead(link, "suspect", why, trial.description, evidence="remainder")
    return None
