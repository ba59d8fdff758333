"""Finite stand-ins for the operators that take in infinitely many values.

Two readings need only be told apart. So each stand-in is linear as its operator is, and changes with every part of it.
"""

import math
import zlib

from verify.language.tree.chance import event_of, known_in, operands
from verify.language.tree.densities import mention_of, parts_of_average
from verify.language.tree.endless import start_of, target_of, way_of
from verify.refute.evaluation import values
from verify.refute.evaluation.interpreter import Interpreter
from verify.refute.numbers.limits import Undecided

MASSES = (0.1, 0.2, 0.3, 0.4)
SHIFTS = {"X": (0.3, 1.1, -0.7, 0.6), "Y": (0.9, 0.9, -0.4, -0.4), "Z": (0.5, -0.8, 0.5, -0.8), "G": (1, 0.2, 0.7, -1)}
NODES = ((0.2, 0.3), (0.55, 0.45), (0.9, 0.25))  # places in [0, 1], and their weights
FAR = 7
STATEMENTS = ("distributed", "independent", "iid")  # each is observed as a number


def fingerprint(word, numbers):
    return 1.5 + math.sin(zlib.crc32(word.encode()) % 97 + sum((n + 1.3) * each for n, each in enumerate(numbers)))


class StandIns(Interpreter):
    outcome = 0

    def value(self, term, env):
        if term.symbol and term.symbol.is_random and term.symbol in env.values:
            shift, own = SHIFTS[term.symbol.name][self.outcome], env.values[term.symbol]
            if isinstance(own, values.Array):
                return values.Array(tuple(each + shift * (n + 1) for n, each in enumerate(own.items)), own.low)
            return own + shift
        if term.is_("converges"):
            return True
        stand_in = getattr(self, f"_{term.kind}", None) if term.kind in KINDS else None
        return stand_in(term, env) if stand_in else super().value(term, env)

    def at_each_outcome(self, compute):
        before, found = self.outcome, []
        try:
            for self.outcome in range(len(MASSES)):
                found.append(compute())
        finally:
            self.outcome = before
        return found

    def _table(self, term, env):
        return self.at_each_outcome(lambda: tuple(values.entries(self.value(term, env))))

    def _mean(self, term, env, numbers):
        event, masses = event_of(term), MASSES
        fits = self.at_each_outcome(lambda: self.value(event, env)) if event else [True] * len(MASSES)
        for known in known_in(term):
            table = self._table(known, env)
            fits = [fit and row == table[self.outcome] for fit, row in zip(fits, table, strict=True)]
        masses = [mass * fit for mass, fit in zip(MASSES, fits, strict=True)]
        if not any(masses):
            raise Undecided("a condition never holds")
        return sum(mass * each for mass, each in zip(masses, numbers, strict=True)) / sum(masses)

    def _E(self, term, env):
        return self._mean(term, env, self.at_each_outcome(lambda: float(self.value(term.args[0], env))))

    _Pr = _E

    def _Cov(self, term, env):
        first, second = ([row[0] for row in self._table(operands(term)[place], env)] for place in (0, -1))
        products = [one * other for one, other in zip(first, second, strict=True)]
        return self._mean(term, env, products) - self._mean(term, env, first) * self._mean(term, env, second)

    _Var = _Cov

    def _independent(self, term, env):
        parts = [*operands(term), *known_in(term)]
        numbers = [each for part in parts for row in self._table(part, env) for each in row]
        return fingerprint(f"{term.kind}{len(known_in(term))}", numbers)

    _iid = _independent

    def _law(self, named, env):
        return fingerprint(named.kind, [each for part in named.args for each in values.entries(self.value(part, env))])

    def _distributed(self, term, env):
        return fingerprint("~", [self._law(term.args[1], env), *(row[0] for row in self._table(term.args[0], env))])

    def _density(self, term, env):
        return fingerprint("density", [self._law(term.args[0], env), self.value(term.args[1], env)])

    def _KL(self, term, env):
        return fingerprint(term.kind, [self._law(each, env) for each in term.args])

    _entropy = _KL

    def _weighted(self, body, symbol, env, nodes):
        return sum(weight * self.value(body, env.bind(symbol, place)) for place, weight in nodes)

    def _mean_under(self, term, env):
        law = self._law(term.binder.domain, env)
        nodes = [(n + 1 if term.binder.symbol.type.integer else law + n, 1 / (2 + law)) for n in range(2)]
        return self._weighted(term.args[0], term.binder.symbol, env, [*nodes, (3, law / (2 + law))])

    def _density_at(self, term, env):
        own = mention_of(term)
        word = f"{own.density.symbol.name}{[[variable.name for variable, _ in part] for part in own[1:]]}"
        return fingerprint(word, [self.value(each, env) for part in own[1:] for _, each in part])

    def _density_mean(self, term, env):
        binders, parts = parts_of_average(term)
        places = [env]
        for binder in binders:
            places = [each.bind(binder.symbol, place) for each in places for place in (1, 2)]
        rows = [[self.value(part, each) for part in parts] for each in places]
        if term.kind == "density_mean":
            return sum(body * weight for body, weight in rows) / sum(weight for _, weight in rows)
        return fingerprint(term.kind, [each for row in rows for each in row])

    _density_KL = _density_entropy = _density_mean

    def _end(self, end, env):
        return FAR * way_of(end) or self.value(end, env)

    def _integral(self, term, env):
        domain = term.binder.domain
        low, high = (self._end(each, env) for each in domain.args) if domain else (-FAR, FAR)
        nodes = [(low + place * (high - low), weight * (high - low)) for place, weight in NODES]
        return self._weighted(term.args[0], term.binder.symbol, env, nodes)

    def _series(self, term, env):
        start = self.value(start_of(term), env)
        return self._weighted(term.args[0], term.binder.symbol, env, [(start + n, 1) for n in range(3)])

    def _lim(self, term, env):
        symbol, target = term.binder.symbol, self._end(target_of(term), env)
        near = [target] if symbol.type.integer else [target - 0.25, target + 0.5]
        near = [each for each in near if all(self.value(part, env.bind(symbol, each)) for part in term.args[1:])]
        return self._weighted(term.args[0], symbol, env, [(each, 1 / len(near)) for each in near])


KINDS = {
    *("E", "Pr", "Var", "Cov", *STATEMENTS, "density", "KL", "entropy", "mean_under", "integral", "series", "lim"),
    *("density_at", "density_mean", "density_KL", "density_entropy"),
}
