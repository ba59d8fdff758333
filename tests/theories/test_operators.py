"""Every operator of every theory: its meaning against its model, and each way of writing it."""

import dataclasses
import pickle
import re
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from tests.kernel import model as kernel_model
from verify import catalogue
from verify.kernel import calculus
from verify.kernel.arithmetic import constant
from verify.kernel.binders import built
from verify.kernel.signature import FUNCTIONS
from verify.kernel.terms import Rejected, variable
from verify.language.files.modules import Loader
from verify.language.lowering.terms import Lowering
from verify.language.tree.built_ins import Operator, built_in, built_ins
from verify.language.tree.claims import symbol_of
from verify.language.tree.expressions import Number
from verify.language.tree.needs import own_need
from verify.language.tree.nodes import same
from verify.language.tree.printing import show
from verify.language.tree.signs import least_sign
from verify.language.tree.substitute import free_symbols
from verify.language.tree.walk import subterms
from verify.refute import Irrational, Undecided, Undefined, evaluate
from verify.refute.evaluation import models
from verify.refute.evaluation.models import Smoothness, model_of
from verify.refute.numbers.enclosure import bounds
from verify.report.page.typeset import formula

# An operator's own form is an example of it, since its letters say what they stand for.
HEADER = "given x, a, b in Real, n, k in Int, u, v in Real^2, A in Real^(2, 2), f : Real -> Real let P = x > 0"
REALS = [Fraction(each) for each in ("-7/3", "-1", "-1/2", "0", "1/3", "1", "2", "9/2")]
VALUES = {
    **dict.fromkeys("xab", REALS),
    **dict.fromkeys("nk", range(-1, 4)),
    **dict.fromkeys("uv", ([0, 0], [1, -2], [3, 4])),
    "A": ([[0, 0], [0, 0]], [[1, 2], [2, 4]], [[1, 2], [3, 4]], [[1, 2], [2, -3]]),
}
STEP = Fraction(1, 10**9)
# These are about distributions or about infinitely many values, so the folders of their theories test those values.
OF_MEASURES = """
    E(X | Y); Var(X | Y > 0); Cov(X, Y); Pr(X > x); surely(X > 0); independent(X, Y | X + Y); iid(Z)
    X ~ Normal(a, 1); X ~ Gamma(a, b); X ~ Bernoulli(a); X ~ Binomial(n, a); X ~ Categorical(u); X ~ Poisson(a)
    density(Uniform(a, b), x); E(t for t ~ Exponential(a)); KL(Beta(a, b), Beta(b, a)); entropy(Normal(a, 1))
    integral(f(t) for t from 0 to infinity); lim(f(t) for t in Real -> a); sum(f(i) for i in 0..infinity)
    [f(i) for i in 0..infinity]; p(y | z); E(f(y) for y ~ p(y)); KL(p(y | z), p(y)); entropy(p(y))
"""
EXAMPLES = [each.strip() for line in OF_MEASURES.strip().splitlines() for each in line.split(";")]
MEASURES = "given X, Y, Z[1..3] in Random(Real), p in Density(y in Real, z in 1..3)"
THEORIES = dict(zip((folder.name for folder in catalogue.folders()), catalogue.load("meaning"), strict=True))
APART = [
    each
    for name in ("densities", "distributions", "integrals", "limits", "probability")
    for each in THEORIES[name].OPERATORS
]
ALL = [name for name in built_ins() if built_in(name) not in APART]
NUMERIC = [name for name in ALL if "(f)" not in built_in(name).form]
OF_X = [name for name in ALL if built_in(name).form.endswith("(x)")]


def read(*terms, more=""):
    """Under one header."""
    lets = " ".join(f"let it{place} = {term}" for place, term in enumerate(terms))
    module = Loader().load_text(f"theorem example {HEADER} {more} {lets} show true")
    assert not module.errors, module.errors[0].message
    return [each.value for each in map(symbol_of, module.claims[0].scope) if each][-len(terms) :]


def form_of(name):
    form = built_in(name).form.replace("x in S", "i in 1..k").replace(", p)", ", x)").replace("(e)", "(1/x)")
    form = form.replace("S)", "{z in Real^2 | x*z[1] >= 1})")
    return form.replace("(e for", "(x*i - 1 for").replace("…", "a")


def points(term):
    symbols = sorted((each for each in free_symbols(term) if not each.value), key=lambda each: each.name)
    landmarks = model_of(term.op).landmarks() if isinstance(term.op, Operator) else ()
    choices = [[*VALUES[each.name], *(landmarks if each.name == "x" else ())] for each in symbols]
    return [dict(zip(symbols, values, strict=True)) for values in product(*choices)]


def value_at(term, point):
    """None where it is undefined. An irrational number is given to far more digits than any step here has."""
    with suppress(Undefined):
        value = evaluate(term, point)
        return bounds(value)[0] if isinstance(value, Irrational) else value
    return None


@pytest.fixture
def in_the_kernel(monkeypatch):
    """The value of a kernel term. Atoms that its own model does not know get their theory's."""

    def by_its_model(name, *numbers):
        [term] = read(form_of(name))
        exact = [Fraction(str(each)) for each in numbers]
        value = value_at(term, {arg.symbol: number for arg, number in zip(term.args, exact, strict=True)})
        return kernel_model.number(Fraction(value))

    for name in FUNCTIONS.keys() - kernel_model._PLAIN.keys():
        monkeypatch.setitem(kernel_model._PLAIN, name, lambda *numbers, name=name: by_its_model(name, *numbers))
    return kernel_model.meaning


@pytest.mark.parametrize("name", ALL)
def test_it_is_printed_and_read_back(name):
    [term] = read(form_of(name))
    first, second = read(form_of(name), show(term))
    assert term.op is built_in(name) and same(first, second)
    assert pickle.loads(pickle.dumps(term)).op is term.op
    layout, signs = built_in(name).typeset
    shown = ["<mtable"] if layout == "table" else signs.replace("_", "")  # `_` starts a subscript
    assert all(sign in formula(term) for sign in shown) and "<code" not in formula(term)


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_term_about_a_measure_is_printed_and_read_back(example):
    [term] = read(example, more=MEASURES)
    assert same(*read(example, show(term), more=MEASURES))
    assert pickle.loads(pickle.dumps(term)).op is term.op and "<code" not in formula(term)


def test_each_form_about_a_measure_has_an_example():
    written = {part.op for part in subterms(*read(*EXAMPLES, more=MEASURES))}
    assert [each.name for each in APART if each.form and each not in written] == []


@pytest.mark.parametrize(("name", "spelling"), [(name, each) for name in ALL for each in built_in(name).latex])
def test_each_spelling_in_latex_is_read(name, spelling):
    arguments = re.findall(r"\b\w\b", built_in(name).form)
    written = {
        "!": "{0}!",
        "𝟙": r"\mathbb{{1}}[x > 0]",
        r"\binom": r"\binom{{{0}}}{{{1}}}",
        "pi": r"\pi",
        "Gamma": r"\Gamma({0})",
    }.get(spelling) or (
        rf"\operatorname{{{{{spelling}}}}}({', '.join(arguments)})"
        if spelling.isalpha()
        else f"{spelling[0]} {{0}} {spelling[1]}"
    )
    assert same(*read(f"${written.format(*arguments)}$", form_of(name)))


@pytest.mark.parametrize("name", NUMERIC)
def test_its_need_fails_exactly_where_its_model_has_no_value(name):
    [term] = read(form_of(name))
    need = own_need(term)
    met = [(need is None or evaluate(need, point), value_at(term, point) is not None) for point in points(term)]
    assert {(True, True), (need is None, need is None)} == set(met)
    assert need is None or not model_of(term.op).is_plainly_defined(term)


@pytest.mark.parametrize(
    "name", [name for name in NUMERIC if not {"u", "v", "A"} & set(re.findall(r"\w+", form_of(name)))]
)
def test_the_kernel_gives_it_the_value_of_its_model(name, in_the_kernel):
    [term] = read(form_of(name))
    for point in points(term) if isinstance(term.type, Number) else ():
        if (
            not any(isinstance(each, Irrational) for each in point.values())
            and (value := value_at(term, point)) is not None
        ):
            lowered = Lowering().at(term, {symbol: constant(number) for symbol, number in point.items()})
            assert abs(in_the_kernel(lowered, {}) - kernel_model.number(Fraction(value))) < 1e-20, point


@pytest.mark.parametrize("name", NUMERIC)
def test_it_has_the_sign_that_it_declares(name):
    [term] = read(form_of(name))
    for point in points(term) if isinstance(term.type, Number) else ():
        signs = {
            symbol: (number > 0) - (number < 0)
            for symbol, number in point.items()
            if isinstance(number, int | Fraction)
        }
        declared = term.op.sign(term, lambda part, signs=signs: signs.get(part.symbol, least_sign(part)))
        value = value_at(term, point)
        assert value is None or (value > 0) - (value < 0) >= declared, point


@pytest.mark.parametrize("name", OF_X)
def test_its_derivative_and_regularity_agree_with_differences(name, in_the_kernel):
    term, gradient = read(form_of(name), f"grad({form_of(name)}, x)")
    [symbol], x = free_symbols(term), variable("x", "real")
    lowered, smoothness = Lowering().at(term, {symbol: x}), model_of(term.op).smoothness(term)
    for number in REALS:
        left, middle, right = (value_at(term, {symbol: number + way * STEP}) for way in (-1, 0, 1))
        if middle is None:
            continue
        at = {x: kernel_model.number(number)}
        slopes = [(side - middle) / (way * STEP) for way, side in ((-1, left), (1, right)) if side is not None]
        is_continuous = all(abs(slope) * STEP < 1e-4 for slope in slopes)
        is_smooth = len(slopes) == 2 and is_continuous and abs(slopes[0] - slopes[1]) < 1e-5
        assert is_continuous or not in_the_kernel(calculus.regular_at("continuous", lowered, [x]), at)
        assert is_continuous or smoothness is Smoothness.JUMPS
        assert is_smooth or smoothness is not Smoothness.SMOOTH
        if in_the_kernel(calculus.smooth_at(lowered, x), at):
            assert is_smooth and abs(in_the_kernel(calculus.derivative(lowered, x), at) - float(slopes[0])) < 1e-5
        with suppress(Undecided):
            slope = value_at(gradient, {symbol: number})
            assert abs(slope - slopes[0]) < 1e-5 if is_smooth else slope is None


def test_no_part_of_an_operator_can_be_left_out():
    assert all(field.default is dataclasses.MISSING for field in dataclasses.fields(Operator))


@pytest.mark.parametrize("missing", catalogue.TRUSTED)
def test_a_theory_without_a_part_is_refused(missing, tmp_path, monkeypatch):
    (tmp_path / "half").mkdir()
    for name in {*catalogue.TRUSTED} - {missing}:
        (tmp_path / "half" / name).touch()
    monkeypatch.setattr(catalogue, "HOME", tmp_path)
    with pytest.raises(ImportError, match=f"`half` has no {missing}"):
        catalogue.folders.__wrapped__()


def test_an_operator_without_a_model_is_refused(monkeypatch):
    monkeypatch.setitem(built_ins(), "asin", dataclasses.replace(built_in("exp"), name="asin"))
    with pytest.raises(ImportError, match="`asin` needs both a meaning and a model"):
        models._models.__wrapped__()


def test_a_function_that_the_kernel_was_not_told_of_is_refused():
    with pytest.raises(Rejected):
        built("asin", [constant(2)])
