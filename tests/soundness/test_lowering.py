"""The lowering against the evaluator, with no prover between them."""

import random
from contextlib import suppress
from fractions import Fraction

from tests.kernel import model
from tests.soundness.fuzzer.cases import some_values
from tests.soundness.fuzzer.grammar import as_file, fill, given_in
from verify import refute
from verify.kernel.terms import Rejected, TooLarge
from verify.language.files.modules import Loader
from verify.language.lowering.needs import Needs
from verify.language.lowering.terms import Lowering
from verify.refute.numbers.enclosure import bounds

TERMS = 400


def in_the_model(value, first):
    """An array gets odd entries outside its ranges, which nothing that is defined may see."""
    if not isinstance(value, list):
        return model.number(Fraction(value))

    def entry(index, *others):
        if not first <= index < first + len(value):
            return 5 + index
        member = in_the_model(value[int(index) - first], 1)
        return member(*others) if others else member

    return entry


def agrees(seed):
    """Whether a term was compared. Where the kernel calls it defined, it must be, and have the same value."""
    pick = random.Random(seed).choice
    text = fill(pick, pick(["<R>", "<R>", "(if <P> then 1 else 0)", "grad(<R>, x)"]), pick([1, 2, 3]))
    claim = next(iter(Loader().load_text(as_file([f"show {text} = 0"])).claims), None)
    if claim is None:
        return False
    values, term, lowering = some_values(pick, given_in(text)), claim.conclusion.args[0], Lowering()
    if any(each.symbol.name not in values for each in claim.scope):
        return False
    given = {each.symbol: values[each.symbol.name] for each in claim.scope}
    point = {lowering.variable(name): in_the_model(value, int(name.name != "w")) for name, value in given.items()}
    with suppress(model.Unclear, refute.Undecided, Rejected, TooLarge):
        if not model.meaning(Needs(lowering).of(term, {}), point):
            return False
        exact = refute.evaluate(term, given, 60)
        exact = bounds(exact)[0] if isinstance(exact, refute.Irrational) else exact
        assert model.close(model.meaning(lowering.at(term, {}), point), model.number(exact), 1e-9), (text, values)
        return True
    return False


def test_a_lowered_term_has_the_value_that_the_evaluator_gives():
    assert sum(map(agrees, range(TERMS))) > TERMS / 2
