"""Whether another form of a letter, such as `\\mathcal{L}` or `\\varphi`, is the plain letter or a name of its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.language.latex.parsing.vocabulary import OWN_FONTS
from verify.language.latex.reading.parsed import trees_of
from verify.language.latex.reading.reader import OTHER_FORM
from verify.language.latex.reading.readings import ambiguous
from verify.language.syntax.greek import spelt_out
from verify.language.terms.context import Context


def with_forms_settled(tex: Tex, context: Context) -> Tex:
    """The parser names `\\mathcal{L}` `L_cal`. That is `L` only if it is not declared, and no formula near has both."""
    letters = {node.text: node for node in tex.walk() if node.kind == "letter"}
    _check_variants(letters, context)
    _check_marks(tex, context)
    renamed = {}
    for name in (name for name, node in letters.items() if node.font in OWN_FONTS and "_" in name):
        plain, _, font = name.partition("_")
        if _is_declared(name, context):
            continue
        others = {each for each in (*letters, *_letters_near(context)) if each.partition("_")[0] == plain} - {name}
        if font == "scr" and _is_declared(f"{plain}_cal", context):
            renamed[name] = name if f"{plain}_cal" in others else f"{plain}_cal"
        elif not others:
            renamed[name] = plain
    return _renamed(tex, renamed) if renamed else tex


def without_fonts(name: str) -> str:
    return "_".join(part for part in name.split("_") if part not in OWN_FONTS.values())


def _is_declared(name: str, context: Context) -> bool:
    """By itself, or as a part of a name such as `L_cal_hat`."""
    declared = (*context.values, *context.functions, *context.names.definitions)
    return any(f"_{name}_" in f"_{spelt_out(each)}_" for each in declared)


def _letters_near(context: Context) -> Iterator[str]:
    for tree in trees_of((*context.taken, *context.around), context.names):
        yield from tree.letters


def _check_variants(letters: dict[str, Tex], context: Context) -> None:
    """Formulas with both `\\phi` and `\\varphi` may mean two things by them."""
    for form, other in OTHER_FORM.items():
        if form in letters and not _is_declared(form, context):
            taken = trees_of(context.taken, context.names) if _is_declared(other, context) else ()
            if other in letters or any(other in tree.letters for tree in taken):
                fix = f"declare `{form}`, or write one form"
                raise ambiguous(letters[form].span, f"`{other}`", "another letter", fix)


def _check_marks(tex: Tex, context: Context) -> None:
    """`w_*` and `w^*` are both `w_star`."""
    for lowered in (node for node in tex.walk() if node.sub and node.sub.kind == "mark" and lettered(node)):
        nodes = (node for tree in (tex, *trees_of(context.taken, context.names)) for node in tree.walk())
        if any(not node.sub and lettered(node) and spelling(node) == spelling(lowered) for node in nodes):
            raise ambiguous(lowered.span, "the name with that mark above", "another", "rename one of them")


def _renamed(tex: Tex, names: dict[str, str]) -> Tex:
    if tex.kind == "letter":
        return replace(tex, text=names.get(tex.text, tex.text))
    sub, sup = (script and _renamed(script, names) for script in (tex.sub, tex.sup))
    children, braced = (tuple(_renamed(each, names) for each in parts) for parts in (tex.children, tex.braced))
    return replace(tex, children=children, sub=sub, sup=sup, braced=braced)
