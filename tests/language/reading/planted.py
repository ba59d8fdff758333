"""Bugs to plant in the reader of the running process. They were chosen without sight of the generators."""

from tests.soundness.fuzzer.planted import Bug
from verify.language.latex.parsing import numerals, packages
from verify.language.latex.reading import cases, lets, ranges, sets, terms
from verify.language.latex.reading.names import scripts, words

BUGS = {
    "a strict bound on an index keeps its end": Bug(ranges.bounds, 'sign in ("<=", ">=")', "True"),
    "an open interval is closed on the right": Bug(sets._in_interval, 'interval.text[1] == "]"', "True"),
    "an entry of a matrix swaps its indices": Bug(scripts._of_matrix, "[row, column], span", "[column, row], span"),
    "an inverse transpose is only an inverse": Bug(
        scripts._power_of_matrix,
        'operators.transposed(at.call("inv", span, base), span, at.context)',
        'at.call("inv", span, base)',
    ),
    "a logarithm loses its base": Bug(words.apply_built_in, "elif symbol.sub:", "elif False:"),
    "the largest entry is taken for the sum": Bug(
        terms._norm, "[value], span, at.context, to_infinity=True", "[value, literal(1, span)], span, at.context"
    ),
    "cases need not cover every value": Bug(cases.cases, "if not needs or _are_opposites(conditions):", "if True:"),
    "a function keeps a value outside its condition": Bug(
        lets._restricted, "member_of(parameter.symbol, domain)", "parameter"
    ),
    "a decimal comma in braces is dropped": Bug(numerals._numeral, 'digits = digits.replace(";", ".")', "pass"),
    "a derivative of a package loses its order": Bug(
        packages._filled, "pieces = _PIECE.findall(body)", 'pieces = _PIECE.findall(body.replace("^{#3}", ""))'
    ),
}
