"""What the kernel's terms of probability mean, in a space with unbounded and heavy-tailed variables.

Two coins and a third source are independent. That one has two ordinary faces, and a tail of two more whose
probabilities are about ε and ε². A variable that is ε⁻ᵃ and ε⁻²ᵃ there has moments below the order 1/a. The last
probability is taken to be negative: every mean is then linear, but one that diverges has lost its sign, as the
kernel allows. One more outcome has probability 0, and every variable is wild there.
"""

from collections import defaultdict
from itertools import product

from tests.kernel import model
from tests.kernel.model import mp

EPSILON = mp.mpf(10) ** -10
FAR, FARTHER = 2, 3  # faces of the third source
FACES = list(product(range(2), range(2), range(4)))
NULL = len(FACES)
_THIRD = (mp.mpf(1) / 4, mp.mpf(3) / 4 - EPSILON + EPSILON**2, EPSILON, -(EPSILON**2))


class Space:
    """An outcome is its number in `chances`. Put one under `model.SPACE` among the values."""

    def __init__(self, chances, tails=()):
        self.chances, self.tails = dict(enumerate(chances)), tails
        self._known = {}

    def _at_each(self, atom, part, values):
        """Remembered, since a conditional mean is asked for at every outcome."""
        term = atom.args[part]
        key = term, atom.bound, *[values[each] for each in sorted(term.free - {*atom.bound}, key=repr)]
        if key not in self._known:
            self._known[key] = {at: _found(term, values | {atom.bound[0]: at}) for at in self.chances}
        return self._known[key]

    def _mean(self, found, among):
        whole = model.total(self.chances[at] for at in among)
        return model.total(self.chances[at] * found[at] for at in among) / whole if whole else found[0]  # left open

    def _law(self, *groups):
        masses = defaultdict(list)
        for at, chance in self.chances.items():
            masses[tuple(group[at] for group in groups)].append(chance)
        return {key: model.total(each) for key, each in masses.items()}

    def _converges(self, found):
        near, far = [sum(abs(self.chances[at] * found[at]) for at in each) for each in self.tails] or (0, 0)
        if near / 5 < far < near * 0.9:
            raise model.Unclear
        return far <= near / 5

    def meaning(self, atom, values):
        first = self._at_each(atom, 0, values)
        if atom.op == "surely":
            return all(first.values())
        if atom.op == "expect":
            return self._mean(first, self.chances)
        if atom.op == "expect_converges":
            return self._converges(first)
        second = self._at_each(atom, 1, values)
        if atom.op == "alike":
            one, other = self._law(first), self._law(second)
            return all(_agree(one.get(key, 0), other.get(key, 0)) for key in {*one, *other})
        if atom.op == "expect_given":
            here = _found(atom.args[1], values | {atom.bound[0]: model.meaning(atom.args[2], values)})
            return self._mean(first, [at for at in self.chances if second[at] == here])
        given = self._at_each(atom, 2, values)
        joint, left, right, whole = [self._law(given, *each) for each in ((first, second), (first,), (second,), ())]
        return all(
            _agree(joint.get((known, one, other), 0) * whole[known,], left[known, one] * right[known, other])
            for known, one in left
            for same, other in right
            if same == known
        )


def _agree(one, other):
    return model.total([one, -other]) == 0


def _found(term, values):
    """A tuple comes as something that can be compared."""
    if term.op != "tuple":
        return model.meaning(term, values)
    parts = [model.meaning(each, values) for each in term.args]
    listed = [
        [each(*at) for at in product(*each.ranges)] if isinstance(each, model.Array) else [each] for each in parts
    ]
    return tuple(tuple(mp.nstr(mp.mpf(number), 45) for number in each) for each in listed)


def heavy_space(heads):
    coin = (heads, 1 - heads)
    tails = [[at for at, faces in enumerate(FACES) if faces[2] == face] for face in (FAR, FARTHER)]
    return Space([coin[one] * coin[other] * _THIRD[third] for one, other, third in FACES], tails)


def random_variable(pick, sources):
    """One that reads these sources, as a function of the outcome."""
    table = defaultdict(lambda: pick([0, 0, 1, 1, -1, 2]))
    growth = mp.mpf(pick([0, 3, 6, 6, 12])) / 10
    found = []
    for faces in FACES:
        read = tuple(min(faces[source], FAR) for source in sources)
        found.append(table[read] * (EPSILON ** (-growth * max(faces[2] - 1, 0)) if 2 in sources else mp.mpf(1)))
    found.append(mp.mpf(pick([-7, 11])))
    return lambda outcome: found[int(outcome)]
