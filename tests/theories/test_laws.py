"""Every law of every theory. A check takes these on trust, so they are tried here."""

import random
import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache

import pytest

from tests.support import default_fuel
from verify import catalogue, refute
from verify.fuel import Fuel
from verify.kernel import rules
from verify.kernel.certificate import RULES
from verify.language.files.modules import Loader
from verify.language.theory.index import index_of_laws
from verify.language.theory.laws import laws
from verify.language.tree.built_ins import built_in
from verify.language.tree.claims import Fact
from verify.language.tree.expressions import INTEGER, Binder, Number
from verify.language.tree.obligations import checks, cited
from verify.prove import Prover
from verify.prove.facts import generic
from verify.prove.steps.answering import _load_tactics
from verify.refute.evaluation.models import model_of
from verify.refute.numbers.enclosure import AGREE
from verify.run.workers.stack import deep

POINTS = 150
THEOREMS = [name for name, law in laws().items() if law.claim.kind == "theorem"]
ON_NUMBERS = [
    name
    for name, law in laws().items()
    if all(isinstance(each.type, Number) for each in law.variables) and " ~ " not in law.text  # see `distributions`
]


def outcomes(claim, landmarks):
    """At random points, edges among them. An equation between irrational numbers can only be seen to agree."""
    draw, counted = random.Random(claim.name), Counter()

    def number(symbol):
        if symbol.type == INTEGER:
            return draw.randint(-2, 7)
        spread = draw.choice([2, 2, 7, 40])
        return draw.choice(
            [draw.randint(-2, 2), Fraction(draw.randint(-97, 97) * spread, 97), *landmarks[: draw.choice([0, 0, 9])]]
        )

    binders = [entry for entry in claim.scope if isinstance(entry, Binder)]
    conditions = [each.premise for each in binders if each.premise] + [
        e.statement for e in claim.scope if isinstance(e, Fact)
    ]
    for _ in range(POINTS if binders else 1):
        point = {binder.symbol: number(binder.symbol) for binder in binders}
        if len({symbol.type for symbol in point}) == 1 and draw.random() < 0.1:
            point = dict.fromkeys(point, number(binders[0].symbol))
        with suppress(refute.Undecided):
            if all(refute.evaluate(condition, point) for condition in conditions):
                for part in claim.conclusion.args if claim.conclusion.op.name == "AND" else [claim.conclusion]:
                    try:
                        counted[refute.evaluate(part, point)] += 1
                    except refute.Undecided as doubt:
                        counted[True if str(doubt) == AGREE else None] += 1
    return counted


def landmarks_of(law):
    return [number for name in sorted(law.about) for number in model_of(built_in(name)).landmarks()]


def test_every_claim_of_each_file_is_a_law():
    texts = [(folder / "laws.proof").read_text(encoding="utf-8") for folder in catalogue.folders()]
    modules = [Loader().load_text(text) for text in texts]
    assert [claim.name for module in modules for claim in module.claims] == list(laws())
    assert not [error for module in modules for error in module.errors]
    assert sum(text.count("# tags") for text in texts) == sum(bool(law.tags) for law in laws().values())
    assert [claim.conclusion.span.end_line for module in modules for claim in module.claims] == [
        law.claim.conclusion.span.end_line for law in laws().values()
    ]


@pytest.mark.parametrize("name", ON_NUMBERS)
def test_a_law_holds_in_the_model(name):
    counted = outcomes(laws()[name].claim, landmarks_of(laws()[name]))
    assert counted[False] == 0 and counted[True] >= (5 if laws()[name].variables else 1)


@pytest.mark.parametrize("name", [name for name in ON_NUMBERS if name != "identity_is_definite"])  # it has no sign
def test_the_model_would_notice_a_slip_in_a_law(name):
    head, _, shown = laws()[name].text.partition("show ")
    slipped = re.sub(
        r" (=|<=?|>=?) ",
        lambda sign: " = 1 + " if sign[1] == "=" else " > " if "<" in sign[1] else " < ",
        shown.split(" implies ")[-1],
        count=1,
    )
    slipped = slipped.replace(")\n", "\n") if slipped.count(")") > slipped.count("(") else slipped
    [claim] = Loader().load_text(f"{head}show {slipped}").claims
    assert outcomes(claim, landmarks_of(laws()[name]))[False] > 0


@pytest.mark.parametrize("name", laws())
def test_a_law_is_defined_and_the_search_finds_nothing_against_it(name):
    claim = laws()[name].claim
    prover = Prover(claim)
    assert all(deep(prover.attempt, need, default_fuel(), "full").proved for need in claim.needs)
    assert not [check for check in checks(claim) if deep(refute.attempt, check, Fuel(0.1), "quick")]


@cache
def as_written(file):
    """With their proofs, which a check never reads."""
    return {claim.name: claim for claim in Loader().load_text((catalogue.HOME / file).read_text("utf-8")).claims}


@pytest.mark.parametrize("name", THEOREMS)
def test_a_theorem_follows_from_the_laws_before_it(name, monkeypatch):
    """Of another theory's laws, it may use the axioms, and the theorems if that theory comes first."""
    own = laws()[name]
    rest = list(laws().values())[list(laws()).index(name) :]
    later = {law.name for law in rest if law.file == own.file or law.claim.kind == "theorem"}
    find, law, claim = index_of_laws().find, rules.law, as_written(own.file)[name]
    prover = Prover(claim, explain=True)
    _load_tactics()
    generic.cited.cache_clear()  # an earlier test may have left instances of a later law there
    monkeypatch.setattr(index_of_laws(), "find", lambda *key: [law for law in find(*key) if law.name not in later])
    monkeypatch.setattr(rules, "law", lambda name: law("" if name in later else name))
    attempts = [(check.span.line, deep(prover.attempt, check, default_fuel(), "full")) for check in checks(claim)]
    assert [line for line, attempt in attempts if not attempt.proved] == []
    assert prover.conclude(default_fuel()) is not None and later.isdisjoint(each.name for each in cited(claim))
    assert (later - RULES.keys()).isdisjoint(rule for _, attempt in attempts for rule in attempt.rules)


def test_the_kernel_has_each_law_and_no_other():
    assert all(rules.law(name).conclusion is law.statement() for name, law in laws().items())
    with pytest.raises(rules.Rejected):
        rules.law("anything_goes")
