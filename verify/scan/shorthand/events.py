"""The variables of a probability or an entropy, where they are written in short."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.context.patterns import counted, later
from verify.scan.reading import trees
from verify.scan.reading.templates import written


def plain_events(brackets: Tex, spelt: Collection[str]) -> Tex:
    """`x_{1:t}` is `x_{1:t-1}, x_t` beside the former. `spelt` has the link's symbols."""
    inside = brackets.children[0]
    signs = inside.signs if inside.kind == "list" else trees.joined([inside, inside]).signs[:1]
    pairs = [
        (sign._replace(text=",") if position else sign, part)
        for sign, event in zip(signs, inside.members, strict=True)
        for position, part in enumerate(_parts(event, spelt))
    ]
    signs, parts = zip(*pairs, strict=True)
    if parts == inside.members:
        return brackets
    return replace(brackets, children=(Tex("list", inside.span, "", parts, signs) if parts[1:] else parts[0],))


def _parts(event: Tex, spelt: Collection[str]) -> Iterator[Tex]:
    span = event.sub if lettered(event) else None
    if span and [sign.text for sign in span.signs] == ["", ":"] and (end := counted(span.children[1])):
        shorter = replace(event, sub=replace(span, children=(span.children[0], later(end[0], end[1] - 1))))
        if spelling(shorter) in spelt:
            yield from (*_parts(shorter, spelt), replace(event, sub=span.children[1]))
            return
    yield event


def as_a_mean(event: Tex) -> Tex | None:
    """The probability of comparisons, which may be given others."""
    signs = [sign.text for sign in event.signs] if event.kind == "list" else [""]
    if signs.count("|") > 1 or not {*signs} <= {"", ",", "and", "|"} or not all(map(_is_a_comparison, event.members)):
        return None

    def chance(events: Sequence[Tex]) -> Tex:
        ones = [factor for each in events for factor in written(r"\mathbb{1}[c]", event.span, c=each).factors]
        return written(r"\mathbb{E}[b]", event.span, b=run_of(ones))

    if "|" not in signs:
        return chance(event.members)
    return Tex("fraction", event.span, children=(chance(event.members), chance(event.members[signs.index("|") :])))


def _is_a_comparison(tex: Tex) -> bool:
    return tex.kind == "chain" and {each.text for each in tex.signs} <= {"<", "<=", ">", ">="}


def entropy(name: str, inside: Tex) -> Tex | None:
    """Of random variables, which are capitals, or of densities."""
    signs, members = [sign.text for sign in inside.signs] if inside.kind == "list" else [""], inside.members
    if not all(each.is_("letter") and len(each.text) == 1 for each in members) or len(members) > 3:
        return None
    span, is_mutual = inside.span, name.startswith("I")
    if {each.text for each in members} <= {"p", "q"} and signs in ([""], ["", ","]) and not is_mutual:
        return written(r"-\sum_x a(x) \log b(x)", span, a=members[0], b=members[-1])
    values = [replace(each, text=each.text.lower(), font="") for each in members]
    if not all(each.text in "UVWXYZ" for each in members) or len({each.text for each in values}) < len(values):
        return None
    if is_mutual:
        mutual = r"\sum_a \sum_b p(a, b) \log \frac{p(a, b)}{p(a) p(b)}"
        return written(mutual, span, a=values[0], b=values[1]) if signs in (["", ";"], ["", ","]) else None
    own = replace(inside, children=tuple(values)) if values[1:] else values[0]
    body = written(r"p(a) \log p(b)", span, a=trees.joined(values), b=own)
    return written(r"-b", span, b=run_of([*_sums(values), *body.factors])) if ";" not in signs else None


def through_joint_entropies(name: str, inside: Tex) -> Tex | None:
    """Where no probability is shown, each joint entropy is just a number."""
    if entropy(name, inside) is None or not all(each.text.isupper() for each in inside.members):
        return None
    span, members, signs = inside.span, inside.members, [sign.text for sign in inside.signs]

    def joint(*variables: Tex) -> Tex:
        return Tex("letter", span, "entropy_of_" + "_".join(sorted(each.text for each in variables)))

    if name.startswith("I"):
        return written("a + b - c", span, a=joint(members[0]), b=joint(members[1]), c=joint(*members))
    if "|" in signs:
        return written("a - b", span, a=joint(*members), b=joint(*members[signs.index("|") :]))
    return joint(*members)


def _sums(values: Sequence[Tex]) -> Iterator[Tex]:
    return (Tex("script", each.span, children=(Tex("operator", each.span, "sum"),), sub=each) for each in values)
