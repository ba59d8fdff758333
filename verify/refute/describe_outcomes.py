"""The random variables of a counterexample: a table of outcomes, and formulas for those with infinitely many values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from verify.fuel import ENDLESS, Fuel
from verify.language.tree.expressions import REAL, Expr, Indexed, Op, Symbol
from verify.language.tree.printing import show
from verify.language.tree.substitute import without_lets
from verify.language.tree.walk import subterms
from verify.refute.evaluation import build, writing
from verify.refute.evaluation.evaluator import Evaluator
from verify.refute.evaluation.outcomes import SPACE, Members, Rule, Written, draws_in, over_outcomes
from verify.refute.evaluation.structure import mentions, varies
from verify.refute.evaluation.values import Environment, Point, Value
from verify.refute.numbers.limits import Undecided, Undefined
from verify.refute.numbers.quantity import Scalar

RESERVED = ("outcomes", "probability")  # keys of the JSON
MOST_ROWS = 4096
Row = dict[str, object]


def random_values(names: Mapping[Symbol, str], point: Point, taken: Collection[str]) -> tuple[Row, list[Row]]:
    """Each distribution that a formula names is drawn independently of the others, and of the table."""
    return _Description(names, point, {*taken, *names.values()}).both()


def as_text(formula: object) -> str:
    return f"[{', '.join(map(as_text, formula))}]" if isinstance(formula, list) else str(formula)


class _Description:
    def __init__(self, names: Mapping[Symbol, str], point: Point, taken: set[str]) -> None:
        self.at, self.env, self.taken = Evaluator(Fuel(ENDLESS), strict=False), Environment(point), taken
        self.columns: dict[str, Expr] = {}
        self.drawn: dict[str, Written] = {}  # each variable or member with infinitely many values, by its name
        self.members: dict[str, list[str]] = {}
        self.sources: dict[int, Expr] = {}  # what stands for each in a formula
        self.formulas: Row = {}
        for symbol, name in names.items():
            self._sort(build.use(symbol), name, point[symbol].plan)

    def _sort(self, variable: Expr, name: str, rule: Rule) -> None:
        is_a_constant_member = variable.op is Op.INDEX and isinstance(rule, Written) and not varies(rule.term)
        if not (is_a_constant_member or self._is_drawn(variable)):
            self.columns[name] = variable
        elif isinstance(rule, Written) and rule.term.op is Op.LIST and isinstance(variable.type, Indexed):
            members = tuple(replace(rule, term=each) for each in rule.term.args)
            self._sort(variable, name, Members(members, self.at.integer(variable.type.low, self.env)))
        elif isinstance(rule, Written):
            self.drawn[name] = rule
        elif isinstance(rule, Members) and isinstance(variable.type, Indexed):
            self.members[name] = [f"{name}[{index}]" for index, _ in enumerate(rule.rules, rule.low)]
            for index, each in enumerate(rule.rules, rule.low):
                member = build.node(Op.INDEX, variable.type.element, variable, build.number(index))
                self._sort(member, f"{name}[{index}]", each)

    def _is_drawn(self, variable: Expr) -> bool:
        if draws_in(self.at, self.env):
            try:
                list(over_outcomes(self.at, self.env, lambda env: self.at.value(variable, env)))
            except Undecided:
                return True
        return False

    def both(self) -> tuple[Row, list[Row]]:
        terms = {name: self._folded(without_lets(rule.term), rule.at(self.env)) for name, rule in self.drawn.items()}
        self._name_sources(terms)
        texts = {name: self._text(name, term) for name, term in terms.items()}
        for name, members in self.members.items():
            self.formulas[name] = [texts.pop(member, member) for member in members]
        return self.formulas | texts, list(self._rows()) if self.columns else []

    def _name_sources(self, terms: Mapping[str, Expr]) -> None:
        """A source goes by the variable that it is, by its distribution if it occurs once, or by a new name."""
        uses: Counter[int] = Counter()
        for name, term in terms.items():
            for symbol, source in self.drawn[name].sources:
                uses[source] += sum(part.symbol is symbol for part in subterms(term))
                if term.symbol is symbol:
                    self.sources.setdefault(source, _word(name))
        for source in (source for source, count in uses.items() if count and source not in self.sources):
            is_endless = source in draws_in(self.at, self.env)
            if uses[source] == 1 and (is_endless or not self.columns):
                self.sources[source] = _word(self._distribution(source))
                continue
            name = "U" if is_endless else "B"
            while name in self.taken:
                name += "'"
            self.taken.add(name)
            self.sources[source] = _word(name)
            if is_endless:
                self.formulas[name] = self._distribution(source)
            else:
                self.columns[name] = self._reader_of(source)

    def _reader_of(self, source: int) -> Expr:
        value, variable = build.new_symbol("value", REAL), Symbol("source", REAL, build.NOWHERE, is_random=True)
        rule = Written(build.use(value), (), ((value, source),))
        self.env = Environment(self.env.values | {variable: replace(self.env.values[SPACE], plan=rule)})
        return build.use(variable)

    def _distribution(self, source: int) -> str:
        written = self.env.values[SPACE].plan[source]
        parameters = [self.at.value(each, written.at(self.env)) for each in written.term.args]
        texts = [writing.text(value, each.type) for value, each in zip(parameters, written.term.args, strict=True)]
        return f"{written.term.op.word}({', '.join(texts)})"

    def _text(self, name: str, term: Expr) -> str:
        sources = {symbol: source for symbol, source in self.drawn[name].sources if source in self.sources}
        if term.symbol in sources and show(self.sources[sources[term.symbol]]) == name:
            return self._distribution(sources[term.symbol])

        def named(part: Expr) -> Expr:
            if part.symbol in sources:
                return self.sources[sources[part.symbol]]
            return replace(part, args=tuple(map(named, part.args)))

        return show(build.tidied(named(term)))

    def _folded(self, term: Expr, env: Environment) -> Expr:
        """With values for its parts that are not random."""
        if not any(symbol.is_random for symbol in mentions(term)):
            with suppress(Undecided, Undefined):
                return writing.literal(self.at.value(term, env), term.type)
        args = [self._folded(part, env) if not term.is_(Op.APPLY) or at else part for at, part in enumerate(term.args)]
        if term.op is Op.ADD and not isinstance(term.type, Indexed):
            return build.total(args)
        return build.product(*args) if term.op is Op.MULTIPLY else replace(term, args=tuple(args))

    def _rows(self) -> Iterator[Row]:
        """Outcomes at which all the variables agree are one row."""
        rows: dict[tuple[Value, ...], Scalar] = {}

        def row(env: Environment) -> tuple[Value, ...]:
            return tuple(self.at.value(each, env) for each in self.columns.values())

        for count, (outcome, found) in enumerate(over_outcomes(self.at, self.env, row)):
            if count == MOST_ROWS:
                raise Undecided("a table is too long to write")
            rows[found] = rows.get(found, 0) + outcome.chance
        for found, chance in rows.items():
            cells = zip(self.columns.items(), found, strict=True)
            yield {"probability": writing.text(chance, REAL)} | {
                name: writing.nested_text(value, column.type) for (name, column), value in cells
            }


def _word(text: str) -> Expr:
    return build.use(build.new_symbol(text, REAL))
