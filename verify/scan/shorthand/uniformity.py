"""Authors write one probability in several ways within a link. This writes each in one way."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verify.language.latex.parsing.binding import bound_by
from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex, run_of
from verify.scan.reading import trees
from verify.scan.reading.densities import Density, densities_in, with_densities
from verify.scan.reading.means import drawn_by, means_in
from verify.scan.reading.uses import DENSITIES
from verify.scan.shorthand import complements, independence, samples
from verify.scan.survey import Formula

_CLASSES = ("C", "C_cal")
_CASES = (*"ABEFH", "omega", "c")  # with an index, these name the members of a partition
_INDICES = tuple("ijklc")
_WITH_A_CONDITION = (*DENSITIES, "N", "N_cal", "E", "E_bb", "pi")


def with_plain_bars(factors: Sequence[Tex]) -> Sequence[Tex]:
    """`p(x \\| y)`, which Markdown forces on some, is `p(x \\mid y)`. Braces within the brackets show nothing."""
    result = list(factors)
    for position, (head, after) in enumerate(zip(factors, factors[1:], strict=False), 1):
        if head.base.text in _WITH_A_CONDITION and after.base.is_("brackets", "()", "[]") and after.base.children:
            inside = old = after.base.children[0]
            inside = inside.children[0] if inside.kind == "group" and len(inside.children) == 1 else inside
            if inside.kind == "list" and [each.text for each in inside.signs if each.text in ("|", "‖")] == ["‖"]:
                inside = replace(inside, signs=tuple(s._replace(text=s.text.replace("‖", "|")) for s in inside.signs))
            result[position] = after if inside is old else trees.replaced(after, old, inside)
    return result


class Uniformity:
    """Of one statement. Each step is chosen by what the steps before it have left."""

    def __init__(self, statement: Tex, formula: Formula) -> None:
        self.statement, self._densities, self.notes = statement, [*densities_in(statement)], list[str]()
        self._formula, self._steps = formula, list[Callable[[Tex], Tex]]()
        self.partition: str | None = None  # the letter of events that it takes for one
        self.binary: dict[str, Tex] = {}  # the variables that it gives just two values
        for step in self._chosen() if self._densities else ():
            if (changed := step(self.statement)) is not self.statement:
                self.statement, self._densities = changed, [*densities_in(changed)]
                self._steps.append(step)

    def applied(self, tex: Tex) -> Tex:
        for step in self._steps:
            tex = step(tex)
        return tex

    def _chosen(self) -> Iterator[Callable[[Tex], Tex]]:
        if any(node.is_("mark", "'") for node in self.statement.walk()):
            yield partial(_with_plain_indices, [each for each in "jlic" if each not in self.statement.letters])
        if parameters := {spelling(each) for density in self._densities for each in density.parameters}:
            yield partial(_everywhere, partial(_with_parameters_last, parameters))
        self.partition = self._partition()
        yield partial(_everywhere, partial(_with_numbered_classes, [*_CLASSES, *filter(None, [self.partition])]))
        if any(means_in(self.statement)):
            drawn = {spelling(each): each for mean in means_in(self.statement) for each in drawn_by(mean)[0]}
            yield from (partial(_over_its_values, each) for each in drawn.values())
        if sample := samples.sample_of(self.statement, self._densities, self._formula):
            self.notes.append("the members of the sample are independent")
            yield partial(with_densities, change=sample.factored)
        yield from self._as_the_text_says()
        if not any(sign.text in ("<", ">") for sign in self.statement.signs):  # an intersection may be empty
            self.binary = binary = complements.binary_in(self._densities, self._formula)
            self.notes += [f"{name} has two values" for name in binary]
            yield partial(with_densities, change=partial(complements.through_intersections, binary))

    def _as_the_text_says(self) -> Iterator[Callable[[Tex], Tex]]:
        changes = {str(each): each.factored for each in independence.stated(self._formula)}
        if independence.has_no_memory(self._formula):
            changes["the Markov property holds"] = independence.given_the_last
        for note, change in changes.items():
            # Of two distributions, the sentence may be about either.
            if len({spelling(each.head) for each in self._densities}) == 1 and any(map(change, self._densities)):
                self.notes.append(note)
                yield partial(with_densities, change=change)

    def _partition(self) -> str | None:
        """The A of `\\sum_j P(B \\mid A_j) P(A_j)`."""
        bound = trees.bound_in(self.statement)
        given = (each for density in self._densities for each in density.given if each.sub and not each.sup)
        letters = {each.base.text for each in given if each.base.text in _CASES and each.sub and each.sub.text in bound}
        return letters.pop() if len(letters) == 1 else None


def _everywhere(change: Callable[[Density], Tex | None], tex: Tex) -> Tex:
    return with_densities(tex, change, in_subscripts=True)


def _with_plain_indices(spare: Sequence[str], tex: Tex) -> Tex:
    """The `k'` of a sum gets a letter of its own."""
    limits = (node.sub for node in tex.walk() if node.sub and node.base.is_("operator", "sum", "prod"))
    names = (each.children[0] if each.kind == "chain" else each for each in limits)
    primed = sorted(
        {spelling(each) for each in names if each.base.text in _INDICES and spelling(each).endswith("_prime")}
    )
    letters = dict(zip(primed, spare, strict=False))

    def visit(part: Tex) -> Tex:
        is_it = part.kind == "script" and spelling(part) in letters
        return Tex("letter", part.span, letters[spelling(part)]) if is_it else trees.mapped(part, visit)

    return visit(tex) if letters else tex


def _with_parameters_last(parameters: set[str], density: Density) -> Tex | None:
    """What stands after a semicolon once is a parameter after a bar too."""
    moved = [each for each in density.given if spelling(each) in parameters]
    given = [each for each in density.given if each not in moved]
    return density.at(density.of, given, [*moved, *density.parameters]) if moved else None


def _with_numbered_classes(letters: Sequence[str], density: Density) -> Tex | None:
    """`z = C_k` is `z = k`, and `C_k` is `C = k`."""

    def numbered(event: Tex) -> Tex:
        is_placed = [sign.text for sign in event.signs] == ["="]
        value = event.children[1] if is_placed else event
        if value.base.text not in letters or value.sup or not value.sub:
            return event
        is_one = value.sub.is_("letter", *_INDICES) or (value.sub.is_("number") and value.base.text in _CLASSES)
        return trees.related(event.children[0] if is_placed else value.base, "=", value.sub) if is_one else event

    of, given = ([*map(numbered, events)] for events in (density.of, density.given))
    return density.at(of, given) if [*of, *given] != [*density.of, *density.given] else None


def _over_its_values(variable: Tex, tex: Tex) -> Tex:
    """`\\sum_k q(z = k) \\log p(x, z = k)` is a sum over z. So it is with the `z_k = 1` of a one-hot vector."""
    tex = trees.mapped(tex, partial(_over_its_values, variable))
    for position, sign in enumerate(tex.children[:-1] if tex.kind == "run" else ()):
        starts_at_one = not sign.sub or sign.sub.kind != "chain" or (sign.sup and sign.sub.children[-1].text == "1")
        if not (sign.base.is_("operator", "sum") and len(bound_by(sign)) == 1 and starts_at_one):
            continue
        if sign.sup and not lettered(sign.sup):
            continue
        [index] = bound_by(sign)
        old = body = run_of(tex.children[position + 1 :])
        for event in [each for each in body.walk() if _picks(each, variable, index)]:
            body = trees.replaced(body, event, variable)
        was_free = any(
            spelling(each) == spelling(variable) for own in densities_in(old) for each in (*own.of, *own.given)
        )
        if body is not old and index not in body.letters and not was_free:
            over = Tex("script", sign.span, children=(sign.base,), sub=variable)
            return trees.with_factors(tex, [*tex.children[:position], over, *body.factors])
    return tex


def _picks(event: Tex, variable: Tex, index: str) -> bool:
    if event.kind != "chain" or [sign.text for sign in event.signs] != ["="]:
        return False
    name, value = event.children
    own = spelling(variable)
    is_one_hot = value.is_("number", "1") and spelling(name).replace("_", "") == own.replace("_", "") + index
    return is_one_hot or (spelling(name) == own and value.is_("letter", index))
