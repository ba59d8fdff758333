"""Bugs to plant in the running reader. All but the first five were chosen without sight of the generators."""

from tests.soundness.fuzzer.planted import Bug
from verify.language.latex.parsing import numerals, packages
from verify.language.latex.reading import cases, lets, ranges, sets, terms
from verify.language.latex.reading.calculus import gathering, limits
from verify.language.latex.reading.chance import information, means, named
from verify.language.latex.reading.names import scripts, words

BUGS = {
    "a limit from above is taken from below": Bug(limits._with_its_side, '">" if marks[0].text == "+" else "<"', '"<"'),
    "an integral swaps its ends": Bug(gathering._limits, "ends[0]), ends[1]", "ends[1]), ends[0]"),
    "a scale is taken for a rate": Bug(named.distribution, 'elif label == "inverse":', "elif False:"),
    "a mean forgets its condition": Bug(means.over_outcomes, "conditions.conditions(given, at) if given else []", "[]"),
    "a divergence swaps its sides": Bug(information._divergence, "between(first, second,", "between(second, first,"),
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
