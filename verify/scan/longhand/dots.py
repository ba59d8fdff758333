"""`1 + r + r^2 + \\dots + r^{n-1}` as a sum, where one progression alone explains the terms that are shown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from verify.documents.source import Span
from verify.language.latex.parsing.names import spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.language.syntax.tokens import Token
from verify.scan.reading import trees
from verify.scan.reading.templates import written

Count = Counter[str]  # `n - 1`, by the coefficient of each letter. That of "" is the constant
_MOST_SLOTS, _MOST_NODES = 4, 40  # of one term


@lru_cache(maxsize=1024)
def as_a_sum(total: Tex) -> Tex:
    """The tree itself, unless it has one `+ \\dots` that can be read."""
    places = [n for n, term in enumerate(total.children) if term.is_("symbol", "…")]
    if len(places) != 1 or not (at := places[0]):
        return total
    signs = [sign.text for sign in total.signs]
    if sum(1 for _ in total.children[at - 1].walk()) > _MOST_NODES or len({*signs[at - 1 : at + 2]}) > 1:
        return total
    start = next((n + 1 for n in reversed(range(at)) if signs[n] != signs[at]), 0)
    found = list(_progressions(total.children[start:at], next(iter(total.children[at + 1 :]), None), total))
    most = max((count for count, _ in found), default=0)
    best = {spelling(each): each for count, each in found if count == most}
    if len(best) != 1:
        return total
    terms = (*total.children[: at - most], *best.values(), *total.children[at + 2 :])
    return replace(total, children=terms, signs=(*total.signs[: at - most + 1], *total.signs[at + 2 :]))


def _progressions(before: Sequence[Tex], last: Tex | None, total: Tex) -> Iterator[tuple[int, Tex]]:
    """Each with how many of the terms before the dots it stands for."""
    model = _with_first_powers(before[-1])
    slots = {node: count for node, count in _slots(model) if count[""] or not +count}
    index = next(each for each in (*"kjilm", "index") if each not in total.letters)
    # A count that the last term has as often does not move, and each that moves ends at one that is new.
    ours = Counter(map(_key, slots.values()))
    theirs = Counter(_key(each) for _, each in _slots(_with_first_powers(last))) if last else Counter()
    changed, ends = ours - theirs, [Count(dict(each)) for each in theirs - ours]
    slots = {node: count for node, count in slots.items() if _key(count) in changed}
    for ways in product((0, 1, -1), repeat=len(slots)) if len(slots) <= _MOST_SLOTS else ():
        moving = {node: (count, way) for (node, count), way in zip(slots.items(), ways, strict=True) if way}
        if not moving or (last and Counter(_key(count) for count, _ in moving.values()) != changed):
            continue
        own, way = next(iter(moving.values()))
        lengths = (each for end in ends if any(each := _total(Count(), _total(end, own, -1), way)))
        lengths = (each for each in lengths if all(_total(one, each, to) in ends for one, to in moving.values()))
        length = next((each for each in lengths if last and _is_term(last, model, moving, each)), None)
        if last and length is None:
            continue
        shown = 1
        while shown < len(before) and _is_term(before[-1 - shown], model, moving, Count({"": -shown})):
            shown += 1
        if not last and shown < 2:
            continue
        # The index is one of the counts that are shown, if there is a plain one that rises.
        now = next((count[""] for count, way in moving.values() if way > 0 and not any(count)), shown - 1)
        low, span = _written(Count({"": now - shown + 1}), total.span), total.span
        high = Tex("symbol", span, "∞") if length is None else _written(_total(length, Count({"": now})), span)
        sign = replace(written(r"\sum_{k=a}^b", span, k=Tex("letter", span, index), a=low), sup=high)
        general = _term(model, moving, Count({index: 1, "": -now}))
        yield shown, trees.bracketed(run_of([sign, trees.bracketed(general)]))


def _count(tex: Tex) -> Count | None:
    if tex.kind == "letter" or (tex.kind == "number" and tex.text.isdigit()):
        return Count({tex.text: 1} if tex.kind == "letter" else {"": int(tex.text)})
    total = Count()
    for sign, term in zip(tex.signs, tex.children, strict=True) if tex.kind == "sum" else ():
        if term.kind == "sum" or sign.text not in "+-" or (count := _count(term)) is None:
            return None
        total = _total(total, count, 1 if sign.text == "+" else -1)
    return total if tex.kind == "sum" else None


def _key(count: Count) -> frozenset[tuple[str, int]]:
    return frozenset((key, each) for key, each in count.items() if each)


def _total(first: Count, second: Count, factor: int = 1) -> Count:
    sums = {key: first[key] + factor * second[key] for key in (*first, *second)}
    return Count({key: each for key, each in sums.items() if each})


def _slots(tex: Tex) -> Iterator[tuple[Tex, Count]]:
    """The largest parts that may be whole numbers."""
    if (count := _count(tex)) is not None:
        yield tex, count
    else:
        yield from (each for part in tex.parts[tex.kind == "script" and not tex.base.parts :] for each in _slots(part))


def _with_first_powers(term: Tex) -> Tex:
    one = Tex("number", term.span, "1")
    return run_of([trees.raised(each, [replace(one)]) if each.kind == "letter" else each for each in term.factors])


def _written(count: Count, span: Span) -> Tex:
    keys = sorted((key for key in count if count[key]), key=lambda key: (not key, count[key] < 0, key)) or [""]
    terms = [Tex("letter", span, key) if key else Tex("number", span, str(abs(count[key]))) for key in keys]
    for position, key in enumerate(keys):
        if key and abs(count[key]) > 1:
            terms[position] = run_of([Tex("number", span, str(abs(count[key]))), terms[position]])
    signs = tuple(Token("", "-" if count[key] < 0 else "+", span) for key in keys)
    return terms[0] if len(keys) == 1 and signs[0].text == "+" else Tex("sum", span, children=(*terms,), signs=signs)


def _term(model: Tex, moving: Mapping[Tex, tuple[Count, int]], steps: Count) -> Tex:
    def visit(part: Tex, is_a_factor: bool) -> Tex:
        if part not in moving:
            return trees.mapped(part, lambda each: visit(each, part.kind == "run" or each is part.base))
        new = _written(_total(moving[part][0], steps, moving[part][1]), part.span)
        return trees.bracketed(new) if is_a_factor and new.kind == "sum" else new

    return _plain(visit(model, False))


def _is_term(term: Tex, model: Tex, moving: Mapping[Tex, tuple[Count, int]], steps: Count) -> bool:
    return spelling(_plain(term)) == spelling(_term(model, moving, steps))


def _plain(tex: Tex) -> Tex:
    """Without first powers, and without factors that are 1."""
    if tex.kind == "sum" and (count := _count(tex)) is not None:
        return _written(count, tex.span)
    tex = trees.mapped(tex, _plain)
    if tex.kind == "script" and tex.sup and tex.sup.is_("number", "0", "1") and not tex.sub:
        return tex.children[0] if tex.sup.text == "1" else Tex("number", tex.span, "1")
    if tex.kind == "run" and not any(each.kind in ("times", "mark") for each in tex.children):
        return run_of([each for each in tex.children if not each.is_("number", "1")] or tex.children[:1])
    return tex
