"""Names of more than one letter, and the functions that need no declaration."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.source import Span, between
from verify.language.latex.parsing.names import Lettered, declared_name, lettered
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.names.function_names import BUILT_IN, FUNCTION_NAMES, OF_CHANCE
from verify.language.latex.reading.names.scripts import raised
from verify.language.latex.reading.reader import Reader
from verify.language.latex.reading.readings import ambiguous, not_read
from verify.language.tree.built_ins import by_latex
from verify.language.tree.expressions import Expr
from verify.language.tree.nodes import depth_of

_LONGEST_WORD = 24


def apply_built_in(symbol: Lettered, arguments: Sequence[Expr], span: Span, at: Reader) -> Expr:
    word = symbol.head
    if word == "lg":
        raise ambiguous(span, "base 10", "base 2", "write `\\log_{10}` or `\\log_2`")
    if (
        symbol.upper
        or (symbol.sub and word not in ("log", "softmax"))
        or not all(power.is_("number") for power in symbol.powers)
    ):
        raise not_read(span, f"this script on `{word}`")
    value = at.call(by_latex()[word].word, span, *arguments)
    if symbol.sub and word == "softmax":
        value = at.entry(value, [at(symbol.sub)], span)
    elif symbol.sub:
        value = at.times(value, at.call("log", span, at(symbol.sub)), "/")
    for power in symbol.powers:
        value = raised(value, power, span, at)
    return replace(value, span=span)


def with_words(factors: Sequence[Tex], at: Reader) -> list[Tex]:
    """Letters that spell a declared name or a built-in become one word. Upright ones that spell none are parted."""
    items = [letter for factor in factors for letter in _parted(factor, at)]
    result: list[Tex] = []
    while items:
        count, word = _word_at_start(items, at) or (1, items[0])
        result.append(word)
        del items[:count]
    return result


def _is_known(tex: Tex, at: Reader) -> bool:
    symbol = lettered(tex)
    names = (symbol.head, symbol.name, *symbol.spellings(symbol.sub, symbol.upper)) if symbol else ()
    return any(at.declared(name) for name in names)


def _parted(factor: Tex, at: Reader) -> Sequence[Tex]:
    """`\\mathrm{Ax}`, where that is a product of arrays. `\\mathrm{TP}` is a name."""
    is_letters = factor.is_("word") and factor.font == "upright" and not at.declared(factor.text)
    values = [at.variable(letter, factor.span) for letter in factor.text] if is_letters else [None]
    if all(value and depth_of(value.type) for value in values):
        return [Tex("letter", factor.span, letter) for letter in factor.text]
    return [factor]


def with_base(tex: Tex, base: Tex) -> Tex:
    if tex.kind != "script":
        return base
    return replace(tex, span=between(base.span, tex.span), children=(with_base(tex.children[0], base),))


def _word_at_start(items: Sequence[Tex], at: Reader) -> tuple[int, Tex] | None:
    if [each.text.removesuffix("_bb") for each in items[:2] if each.font == "blackboard"] == ["K", "L"]:
        return 2, Tex("word", between(items[0].span, items[1].span), "KL")
    letters = 0
    while letters < min(len(items), _LONGEST_WORD) and items[letters].base.is_("letter"):
        if letters and (items[letters].base.spaced or items[letters - 1].kind == "script"):
            break
        letters += 1
    for count in range(letters, 1, -1):
        parts = items[:count]
        is_increment = count == 2 and parts[0].text in ("Delta", "delta")
        if not is_increment and any(len(part.base.text) > 1 for part in parts):
            continue
        text = ("_" if is_increment else "").join(part.base.text for part in parts)
        word = with_base(parts[-1], Tex("word", between(parts[0].span, parts[-1].base.span), text))
        following = items[count] if count < len(items) else None
        applied = declared_name(run_of([word, following])) if following and following.base.is_("brackets") else None
        is_product = all(_is_known(part, at) for part in parts)
        if _is_known(word, at) or (applied and at.declared(applied)):
            if is_product:
                raise ambiguous(
                    word.span, f"the name `{text}`", "a product", f"write `\\mathrm{{{text}}}`, or `\\,` between"
                )
            return count, word
        if following and (text in BUILT_IN or text in FUNCTION_NAMES or text in OF_CHANCE):
            if not is_product:
                return count, word
            if len(text) > 2 or text == "ln" or following.base.is_("brackets", "()"):
                raise ambiguous(word.span, f"the function `{text}`", "a product", f"write `\\operatorname{{{text}}}`")
    return None
