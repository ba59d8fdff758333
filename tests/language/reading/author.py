"""The writer of one case: their habits, what is in scope, and the terms that they can write."""

from contextlib import contextmanager

from tests.language.reading import arithmetic, arrays, derivatives, matrices, ranges
from tests.language.reading.macros import Macros
from tests.language.reading.terms import SUM, Term, numeral
from tests.language.reading.variables import FONTS, NUMBERS, VECTORS, array_named, number_named

INDICES = "ijl"


class Author:
    def __init__(self, choices):
        self.part, self.below, self.one_in = choices.part, choices.below, choices.one_in
        self.pick, self.mostly = choices.pick, choices.mostly
        self.in_tex = self.one_in(2)
        self.dialect = self.mostly("standard", "macros", "macros", "unicode", "physics" if self.in_tex else "macros")
        self.font = self.mostly("%s", *FONTS, odds=1)
        self.macros = Macros(choices, self.in_tex)
        self.used = set()  # the variables to declare
        self.dependent = set()  # those that an assumption gives in terms of others
        self.may_differentiate = False  # beside an equation that is assumed, `d/dx` might follow it or not
        self.defined = []  # ways to write a number with what `let` has defined
        self.defined_slopes = []
        self.families = {}  # by size, a way to write a defined family's member
        self._bound = []  # (size, index), where a size of None is no range of entries
        self._hidden = set()

    @contextmanager
    def binding(self, size, index):
        self._bound.append((size, index))
        yield
        self._bound.pop()

    @contextmanager
    def without(self, name):
        self._hidden.add(name)
        yield
        self._hidden.remove(name)

    def may_use(self, name):
        return name not in self._hidden and all(index != name for _, index in self._bound)

    def fresh_index(self):
        return next(index for index in INDICES if self.may_use(index))

    def index(self, size):
        """An index that is within 1..size. No size is below 2."""
        bound = [index for its_size, index in self._bound if its_size == size]
        index = self.pick(*bound * 4, "1", "2", size, *["k"] * (size == "n" and self.may_use("k")))
        if index == "k":
            self.used.add("k")
        return index

    def whole_number(self):
        index = self.index(self.pick("n", "m"))
        if index.isdigit():
            return numeral(index)
        return self.pick(Term(index, index), Term(f"({index} + 1)", f"{index}+1", SUM))

    def variable(self):
        names = [name for name in NUMBERS if self.may_use(name)]
        return number_named(self, self.pick(*names[:5] * 4, *names[5:]))

    def number(self, depth):
        with self.part("number"):
            kind = self.below(12)
            if kind < 3 or depth <= 0:
                return self._leaf()
            if kind < 8:
                return self._grown(self.number(depth - 1), depth - 1)
            if kind == 8:
                return self.pick(*arrays.NUMBERS, *matrices.NUMBERS)(self, depth - 1)
            if kind == 10 and self.may_differentiate:
                return self.pick(*derivatives.NUMBERS)(self, depth - 1)
            if kind == 11 and self.one_in(2):
                return self.pick(*arithmetic.SOURCES)(self)
            return self.pick(*ranges.NUMBERS)(self, depth - 1) if self._has_two_free_indices() else self._leaf()

    def around(self, core, depth):
        """A number that holds `core`."""
        for _ in range(self.below(max(depth, 0) + 2)):
            with self.part("form"):
                core = self._grown(core, depth - 1)
        return core

    def use_of_a_definition(self):
        return self.pick(*self.defined, *self.defined_slopes * self.may_differentiate)()

    def vector(self, depth):
        with self.part("vector"):
            kind = self.below(8)
            if kind < 3 or depth <= 0:
                if self.one_in(6):
                    return arrays.family_member(self, self.index("m"))
                return array_named(self, self.pick(*VECTORS))
            if kind == 6 and self._has_two_free_indices():
                return self.pick(*ranges.VECTORS)(self, depth - 1)
            if kind == 7 and self.may_differentiate:
                return self.pick(*derivatives.VECTORS)(self, depth - 1)
            return self.pick(*arrays.VECTORS)(self, depth - 1)

    def matrix(self, depth):
        with self.part("matrix"):
            if self.below(3) == 0 or depth <= 0:
                return array_named(self, self.pick("B", "C"))
            return self.mostly(arrays.matrix_form, *matrices.MATRICES)(self, depth - 1)

    def _leaf(self):
        kind = self.below(9)
        if kind < 5:
            return self.variable()
        if kind < 7:
            return arithmetic.literal(self)
        if kind == 7:
            size = self.pick("n", "m")
            return arrays.member(self, self.index(size), size)
        return self.use_of_a_definition() if self.defined and self.one_in(2) else self.whole_number()

    def _grown(self, term, depth):
        return self.pick(*arithmetic.FORMS)(self, term, depth)

    def _has_two_free_indices(self):
        return sum(map(self.may_use, INDICES)) >= 2
