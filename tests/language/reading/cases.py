"""A whole case: a document, and the claim that it makes in the plain language."""

from dataclasses import dataclass

from tests.language.reading import calculus, chance, definitions, statements
from tests.language.reading.author import Author
from tests.language.reading.documents import document
from tests.language.reading.layouts import Formula, lay_out
from tests.language.reading.oddities import oddity
from tests.language.reading.terms import plus, times
from tests.language.reading.variables import declarations


@dataclass(frozen=True)
class Case:
    name: str  # of the file
    text: str
    given: str
    meanings: tuple[str, ...]  # what follows `given` in a theorem. The reader must take one of them, or refuse
    solved: bool = False  # its first assumption gives one variable's value, which each point must have


def write_case(choices):
    author = Author(choices)
    finite = (*[checked_chain] * 6, *[checked_or_assumed] * 8, *[with_definitions] * 4, along_a_curve, odd)
    write = author.pick(*finite, *[with_infinitely_many_values] * 5, without_a_comparison)
    marked, meanings = write(author)
    name, text = document(author, marked)
    return Case(name, text, declarations(author.used), tuple(meanings), solved=write is along_a_curve)


def _checked(author, rows, meanings):
    return [("check", lay_out(author, rows))], [f"show {meaning}" for meaning in meanings]


def _either_way(author, rows, meanings):
    if not author.one_in(2):
        return _checked(author, rows, meanings)
    marked = [("assume", lay_out(author, rows)), ("check", Formula("0 = 0"))]
    return marked, [f"assume {meaning} show 0 = 0" for meaning in meanings]


def checked_chain(author):
    author.may_differentiate = True
    return _checked(author, *author.pick(*statements.CHAINS)(author))


def checked_or_assumed(author):
    return _either_way(author, *author.pick(statements.chain, statements.of_arrays, *statements.KINDS)(author))


def with_infinitely_many_values(author):
    kinds = author.pick(chance.NUMBERS, chance.NUMBERS, calculus.NUMBERS)
    term = author.pick(*kinds)(author)
    if author.one_in(3):
        term = author.pick(plus, times)(author, term, author.pick(*kinds)(author))
    return _either_way(author, *statements.chain(author, author.around(term, 0)))


def without_a_comparison(author):
    meaning, latex = author.pick(chance.drawn, chance.apart, calculus.tends)(author)
    if author.one_in(2):
        return [("check", Formula(latex))], [f"show {meaning}"]
    return [("assume", Formula(latex)), ("check", Formula("0 = 0"))], [f"assume {meaning} show 0 = 0"]


def odd(author):
    return _either_way(author, *oddity(author))


def with_definitions(author):
    with author.without("k"):  # a sum may bind it anew, and would capture it in a body that is written out
        formulas = author.pick(*definitions.KINDS)(author)
    author.may_differentiate = True
    marked, meanings = _checked(author, *statements.chain(author, author.around(author.use_of_a_definition(), 0)))
    return [*(("let", Formula(latex, may_be_inline=True)) for latex in formulas), *marked], meanings


def along_a_curve(author):
    curve, derivative = definitions.total_derivative(author)
    marked, meanings = _checked(author, *statements.chain(author, derivative))
    assumption = author.pick(("assume", Formula(f"y = {curve.latex}")), (f"assume y = {curve.plain}", None))
    return [assumption, *marked], [f"assume y = {curve.plain} {meaning}" for meaning in meanings]
