"""The step that authors leave out between the logarithm of a likelihood and what it comes to."""

from __future__ import annotations

from dataclasses import replace

from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.latex.reading.names.function_names import LOGARITHMS
from verify.scan.reading import trees


def by_way_of_a_sum(equation: Tex) -> Tex | None:
    """With a third side between its two, in which each `\\log \\prod` is a `\\sum \\log`."""
    for side in equation.children:
        if (between := _as_sums(side)) is not side:
            left, right = equation.children
            return replace(equation, children=(left, between, right), signs=equation.signs * 2)
    return None


def _as_sums(tex: Tex) -> Tex:
    for position, word in enumerate(tex.children[:-1] if tex.kind == "run" else ()):
        argument, after = tex.children[position + 1 :], tex.children[:0]
        while (
            argument[0].kind in ("brackets", "group") and argument[0].text in ("", "()", "[]") and argument[0].children
        ):
            argument, after = argument[0].children[0].factors, (*argument[1:], *after)
        if word.is_("word", *LOGARITHMS) and argument[0].base.is_("operator", "prod") and argument[1:]:
            sign = trees.replaced(argument[0], argument[0].base, replace(argument[0].base, text="sum"))
            term = _as_sums(run_of([word, trees.bracketed(run_of(argument[1:]))]))
            return trees.with_factors(
                tex, [*tex.children[:position], trees.bracketed(run_of([sign, *term.factors])), *after]
            )
    return trees.mapped(tex, _as_sums)
