"""Signs that keep their meaning whatever is declared: `\\mathbb{V}[z]`, `\\mathcal{O}(h)`, `\\cos`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.language.latex.parsing.tree import Tex
from verify.language.latex.parsing.vocabulary import OWN_FONTS
from verify.language.latex.reading.names.function_names import FUNCTION_NAMES, OF_CHANCE
from verify.language.latex.reading.readings import Refusal, ambiguous, not_read

_ORDERS = ("O", "o", "Theta", "Omega")
_WRITE_IT_OUT = "write it with `\\mathbb{E}`, `\\operatorname{Var}`, `\\operatorname{Cov}` or `\\Pr`"


def check_sign(item: Tex, following: Tex | None) -> None:
    """Refuses a sign that no declaration can give its meaning."""
    base = _under_accents(item.base)
    letter = base.text.partition("_")[0]
    is_applied = following is not None and following.base.is_("brackets", "()", "[]", "{}")
    is_a_word = base.kind == "word" and base.font in ("operator", "upright", "text")
    if base.is_("letter", "R", "N", "Z") and base.font == "blackboard":
        raise not_read(item.span, "this operation on a set", "write what it asks as inequalities")
    if base.is_("letter", "d") and base.font == "upright":
        raise not_read(
            item.span, "a differential by itself", "write a derivative as `\\frac{\\mathrm{d}y}{\\mathrm{d}x}`"
        )
    is_of_chance = base.font == "blackboard" or ((is_a_word or base.font == "upright") and is_applied)
    if is_of_chance and letter in ("E", "V", "P"):
        raise not_read(item.span, "an expectation, variance or probability with this mark", "write a mean as a sum")
    if base.kind == "word" and base.text in OF_CHANCE and (base.font == "operator" or is_applied):
        raise not_read(item.span, f"`{base.text}`, which is about chance,", _WRITE_IT_OUT)
    if letter == "O" and base.font in (*OWN_FONTS, "operator", "upright") and is_applied:
        raise not_read(item.span, "an order of growth, `O(…)`,", "state a bound with its constant")


def check_is_a_factor(item: Tex, following: Tex | None, is_a_number: bool) -> None:
    """Refuses a name that is declared as a value, where a reader takes it for a function."""
    base = _under_accents(item.base)
    is_followed = following is not None and following.kind not in ("times", "at")
    is_a_function = base.text in FUNCTION_NAMES and (is_followed or base.font == "operator")
    if base.kind == "word" and (is_a_function or (base.font == "operator" and is_followed)):
        fix = f"take that out, and write `define {base.text}(x in Real) = …` or leave this formula unchecked"
        raise Refusal(item.span, f"`{base.text}` is a function here, but is declared as a value: {fix}")
    if is_a_number and base.is_("letter", "e") and base.font == "upright":
        raise ambiguous(item.span, "Euler's number", "the declared `e`", "write `\\exp`, or an italic `e`")
    if is_an_increment(item, following):
        raise ambiguous(item.span, "an increment", "a product", "write `\\cdot`, or declare the two as one name")
    if following is None or not following.base.is_("brackets", "()", "[]", "{}"):
        return
    is_an_operator = base.text in ("E", "V", "P") and following.base.text != "()"
    is_fancy = base.font in OWN_FONTS and base.font != "underlined"
    if is_an_operator or (is_a_number and (is_fancy or base.text in (*_ORDERS, "E", "Gamma"))):
        raise ambiguous(item.span, "a sign that acts on the brackets", "a factor", "for a factor, write `\\cdot`")


def is_an_increment(item: Tex, following: Tex | None) -> bool:
    """`\\Delta x`, and the `dx` of `y \\, dx`."""
    is_a_sign = item.is_("letter", "Delta") or (item.is_("letter", "d") and item.spaced)
    return is_a_sign and following is not None and following.base.kind == "letter" and not following.base.spaced


def _under_accents(tex: Tex) -> Tex:
    return _under_accents(tex.children[0].base) if tex.kind == "accent" else tex


def condition_after(item: Tex, following: Sequence[Tex]) -> Tex | None:
    """The P of an indicator: `\\mathbb{1}\\{P\\}`, `\\mathbb{I}[P]`, `\\mathbf{1}_{P}`. It is a relation."""
    base = item.base
    is_a_sign = (base.is_("number", "1") and base.font in ("bold", "blackboard")) or (
        base.kind == "letter" and base.text.partition("_")[0] == "I" and base.font == "blackboard"
    )
    held = item.sub or next((each.base for each in following if each.base.kind == "brackets"), None)
    while held and held.children and (held.kind == "group" or held.is_("brackets", "()", "[]", "{}")):
        held = held.children[0]
    is_a_relation = held is not None and any(member.kind == "chain" for member in held.members)
    return held if is_a_sign and not item.sup and is_a_relation else None
