"""Reads a case's document, and compares what was read with what was meant."""

import math
import random
import traceback
from typing import NamedTuple

from tests.language.reading.observing import Observer
from tests.language.reading.points import draw_points
from verify.language.files.modules import Loader
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import Binder
from verify.language.tree.printing import show
from verify.refute.evaluation.values import Environment
from verify.refute.numbers.limits import CANNOT_TELL, Undefined

POINTS = 3
POINTS_UNDER_CONDITIONS = 10
# A case is "not compared" where no point gave both readings a value.
STATUSES = ("read alike", "not compared", "refused", "misread", "crashed")


class Outcome(NamedTuple):
    status: str
    detail: str = ""


def examine(case):
    meant = [_meaning(case, text) for text in dict.fromkeys(case.meanings)]
    try:
        return _judge(case, meant, Loader().load_text(case.text, case.name))
    except Exception:  # the reader's own, or the evaluator's on a tree that is badly typed
        return Outcome("crashed", traceback.format_exc(limit=-2))


def _judge(case, meant, module):
    if module.errors:
        return Outcome("refused", module.errors[0].message)
    if len(module.claims) != 1:
        return Outcome("misread", f"{len(module.claims)} claims were read, with no error")
    (read,) = module.claims
    outcomes = []
    for claim in meant:
        outcomes.append(_compare(case, claim, read))
        if outcomes[-1].status != "misread":
            return outcomes[-1]
    lines = [f"meant: {_shown(claim)}" for claim in meant] or ["meant: nothing that the language can say"]
    return Outcome("misread", "\n".join([*lines, f"read:  {_shown(read)}", *(each.detail for each in outcomes[:1])]))


def _meaning(case, text):
    module = Loader().load_text(f"theorem meant given {case.given} {text}")
    if module.errors:
        raise ValueError(f"the generator wrote a bad meaning: {module.errors[0].message}\n{text}")
    return module.claims[0]


def _assumptions(claim):
    return [entry.statement for entry in claim.scope if isinstance(entry, Fact)]


def _binders(claim):
    return [entry for entry in claim.scope if isinstance(entry, Binder)]


def _shown(claim):
    return " ".join([*(f"assume {show(each)}" for each in _assumptions(claim)), f"show {show(claim.conclusion)}"])


def _compare(case, meant, read):
    # The steps are what the prover is asked, and the conclusion is what later checks may cite.
    steps = [step.fact.statement for step in read.proof.steps] if read.proof else [read.conclusion]
    parts = [(_assumptions(meant), _assumptions(read)), ([meant.conclusion], [read.conclusion])]
    if steps not in ([read.conclusion], list(read.conclusion.args)):
        parts.append(([meant.conclusion], steps))
    has_conditions = any(word in text for text in case.meanings for word in (" implies ", " iff ", "if ", " or "))
    count, compared, failures = POINTS_UNDER_CONDITIONS if has_conditions else POINTS, False, []
    for point in draw_points(_binders(meant), random.Random(case.given), count):
        try:
            if case.solved:
                variable, value = _assumptions(meant)[0].args
                point[variable.symbol.name] = Observer().value(value, _environment(meant, point))
            expected = [_observe(meant, statements, point) for statements, _ in parts]
        except (*CANNOT_TELL, Undefined):
            continue
        try:
            found = [_observe(read, statements, point) for _, statements in parts]
        except CANNOT_TELL as limit:
            failures.append(str(limit))
            continue
        if difference := next(filter(None, map(_difference, expected, found)), ""):
            return Outcome("misread", difference)
        compared |= any(link[0] != "undefined" and link != ("EQUAL", 0, 0) for _, seen in expected for link in seen)
    if len(failures) > 1 and not compared:
        return Outcome("misread", f"only what was meant can be evaluated: {failures[0]}")
    return Outcome("read alike" if compared else "not compared")


def _environment(claim, point):
    symbols = (binder.symbol for binder in _binders(claim))
    return Environment({symbol: point[symbol.name] for symbol in symbols if symbol.name in point})


def _observe(claim, statements, point):
    observer, env, seen = Observer(), _environment(claim, point), []
    truths = [observer.observe(statement, env, seen) for statement in statements]
    return all(truths), seen


def _difference(expected, found):
    """Neither the order of the links counts, nor how often one is said."""
    for title, links, others in (("meant", expected[1], found[1]), ("read", found[1], expected[1])):
        for link in sorted(set(links).difference(others)):
            if not any(_alike(link, other) for other in others):
                return f"only what was {title} has the link {link}"
    return "" if expected[0] == found[0] else f"what was meant is {expected[0]}, and what was read is {found[0]}"


def _alike(link, other):
    sides = zip(link[1:], other[1:], strict=True)
    return link[0] == other[0] and all(math.isclose(*pair, rel_tol=1e-6, abs_tol=1e-7) for pair in sides)
