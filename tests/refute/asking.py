"""Short ways to put text to the evaluator and the search, with no prover behind them."""

from benchmarks.reach import labels_in
from tests.language.terms.reading import claim_of, load
from tests.support import CORPUS, default_fuel
from verify import refute
from verify.language.tree.expressions import Binder

EFFORTS = ("quick", "full", "deep")
DEFINITIONS = """
define sigmoid(z in Real) = 1/(1 + exp(-z))
define root(z in {t in Real | t >= 0}) = sqrt(z)
define slope(g : Real -> Real, z in Real) = grad(g(z), z)
define above_all(x in Real) = forall y in Real: y <= x
define convex(S subset Real^n) = forall u, v in S, t in Real: 0 <= t <= 1 implies t*u + (1 - t)*v in S
define weights(a in Real^k) = (forall i in 1..k: a[i] >= 0) and sum(a[i] for i in 1..k) = 1
define hull(x[1..k] in Real^n) = {z in Real^n | exists a in Real^k: weights(a) and z = sum(a[i]*x[i] for i in 1..k)}
"""


def claim(text, kind="theorem"):
    return claim_of(f"{DEFINITIONS} {kind} t {text}")


def symbols(stated):
    return {entry.symbol.name: entry.symbol for entry in stated.scope if isinstance(entry, Binder)}


def truth(text, **values):
    """The value of the statement after `show`, or of the whole text if it has none."""
    stated = claim(text if "show " in text else f"show {text}")
    return refute.evaluate(stated.conclusion, {symbols(stated)[name]: value for name, value in values.items()})


def counterexample(stated, efforts=EFFORTS):
    stated = claim(stated) if isinstance(stated, str) else stated
    found = (refute.refute(stated.scope, stated.conclusion, default_fuel(), effort) for effort in efforts)
    return next(filter(None, found), None)


def broken_need(stated, efforts=EFFORTS):
    stated = claim(stated) if isinstance(stated, str) else stated
    found = (refute.attempt(need, default_fuel(), effort) for effort in efforts for need in stated.needs)
    return next(filter(None, found), None)


def labelled(*verdicts, files="*.proof"):
    """The claims of the corpus that are expected to get one of these verdicts."""
    for path in sorted(CORPUS.glob(files)):
        text = path.read_text(encoding="utf-8")
        labels = labels_in(text)
        yield from ((each, labels[each.name]) for each in load(text).claims if labels.get(each.name) in verdicts)
