"""Opens sums, arrays and quantifiers over ranges, so that their indices are free variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, count

from verify.kernel.arithmetic import summands
from verify.kernel.binders import guarded_range, rebuild, substitute, total
from verify.kernel.terms import Range, Rational, Term, free_in, variable
from verify.prove.terms.parts import is_entry, subterms


@lru_cache(maxsize=1 << 12)
def index_names(how_many: int, taken: frozenset[Term]) -> list[Term]:
    """Indices for opening a binder. They repeat from scope to scope, which lets caches work."""
    names = (variable(f"i'{serial}", "int") for serial in count())
    return [next(name for name in names if name not in taken) for _ in range(how_many)]


def opened(term: Term, taken: frozenset[Term]) -> tuple[list[Range], list[Term]]:
    """The ranges of a sum, product, norm, maximum or array, and its parts, with indices that are free to use."""
    renaming = dict(zip(term.bound, index_names(len(term.bound), taken | term.free), strict=True))
    ranges = [each._replace(variable=renaming[each.variable]) for each in term.ranges]
    return ranges, [substitute(part, renaming) for part in term.args]


@lru_cache(maxsize=1 << 13)
def openings(atom: Term, taken: frozenset[Term], most: int = 3) -> tuple[tuple[tuple[Range, ...], Term], ...]:
    """Each way to read a sum atom as a sum over some of its indices, with the other indices summed inside."""
    found = {}
    for size in range(1, min(most, len(atom.bound)) + 1):
        names = index_names(size, taken | atom.free)
        for outer in combinations(atom.ranges, size):
            inner = total([each for each in atom.ranges if each not in outer], atom.args[0])
            ranges = tuple(each._replace(variable=name) for each, name in zip(outer, names, strict=True))
            found[ranges, substitute(inner, {each.variable: name for each, name in zip(outer, names, strict=True)})] = 0
    return tuple(found)


def ends(ranges: Sequence[Range]) -> tuple[Term, ...]:
    return tuple(end for each in ranges for end in each[1:])


def indices(ranges: Iterable[Range]) -> list[Term]:
    return [each.variable for each in ranges]


def under_ranges(statement: Term, taken: frozenset[Term]) -> tuple[list[Range], Term]:
    """The leading quantifiers over ranges that do not depend on each other, and what is said under them."""
    ranges: list[Range] = []
    while statement.op == "forall" and (guarded := guarded_range(statement.bound[0], statement.args[0])):
        if not free_in(guarded[0][1:]).isdisjoint(indices(ranges)):
            break
        [name] = index_names(1, taken | statement.free | frozenset(indices(ranges)))
        ranges.append(guarded[0]._replace(variable=name))
        statement = substitute(guarded[1], {statement.bound[0]: name})
    return ranges, statement


def entrywise(statement: Term, taken: frozenset[Term]) -> tuple[list[Range], Term] | None:
    """For a statement that a number is 0 throughout some ranges: those, and the number."""
    ranges, inner = under_ranges(statement, taken)
    return (ranges, inner.args[0]) if ranges and inner.op == "eq" else None


def is_opened(term: Term) -> bool:
    """Whether it speaks of an index that was freed from its sum."""
    return any(each.name.startswith("i'") for each in term.free)


def is_named_by_the_search(unknown: Term) -> bool:
    return unknown.name.startswith("v'")


def ranges_in(statements: Iterable[Term], ops: tuple[str, ...]) -> Iterator[tuple[Term, Range]]:
    for part in dict.fromkeys(part for statement in statements for part in subterms(statement)):
        if part.op == "forall" and "forall" in ops and (guarded := guarded_range(part.bound[0], part.args[0])):
            yield part, guarded[0]
        elif part.op in ops:
            yield from ((part, each) for each in part.ranges)


def index_places(body: Term) -> list[Term]:
    return [each for part in subterms(body) if part.op == "apply" for each in part.args[1:] if each.sort == "int"]


def direction_in(each: Range, place: Term) -> Rational | None:
    return dict(summands(place)).get(each.variable)


def has_offsets(statements: Iterable[Term]) -> bool:
    """Whether an array takes some index shifted or reversed."""
    found = ranges_in(statements, ("sum", "prod", "forall"))
    return any(
        direction_in(each, place) and place is not each.variable for part, each in found for place in index_places(part)
    )


def is_matrix_entry(atom: Term) -> bool:
    return is_entry(atom) and len(atom.args) >= 3 and atom.args[-2].sort == atom.args[-1].sort == "int"


def transposed(entry: Term) -> Term:
    return rebuild(entry, [*entry.args[:-2], entry.args[-1], entry.args[-2]])
