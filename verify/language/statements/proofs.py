"""Proof steps: what each asks to be checked, and what it leaves in scope."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from verify.documents.files import is_notes
from verify.documents.source import SourceError, Span, between
from verify.language.statements import goals
from verify.language.statements.hints import hint
from verify.language.statements.induction import induct
from verify.language.syntax.surface import Block, By, Link, Node, Statement
from verify.language.syntax.tokens import Token
from verify.language.terms.binders import bind, let, member_binder
from verify.language.terms.context import Context, LocalFunction
from verify.language.terms.operators import related
from verify.language.terms.terms import statement, term
from verify.language.tree.chance import as_a_line, as_written, is_random
from verify.language.tree.claims import (
    Assume,
    Calc,
    Cases,
    Entry,
    Fact,
    Fix,
    Have,
    Induct,
    Need,
    Obligation,
    Obtain,
    Proof,
    Role,
    Step,
    Suppose,
    Take,
)
from verify.language.tree.expressions import Binder, Expr, Op, Symbol
from verify.language.tree.grants import grants
from verify.language.tree.nodes import joined, negation, proposition, quantified, same
from verify.language.tree.substitute import unfold
from verify.language.tree.walk import outside, set_of, sizes_in

NO_OPTIMISER = "there may be no optimiser, or several"


def prove(block: Block, goal: Expr, context: Context) -> Proof:
    return _Block(goal, context).read(block)


class Lines:
    """A scope that grows line by line, and the needs of the terms written on the way."""

    states_the_claim = True

    def __init__(self, context: Context) -> None:
        self.context = context
        self.needs: list[Need] = []

    def enter(self, *entries: Entry) -> None:
        self.context = self.context.entered(*entries)

    def need(self, expr: Expr, span: Span, is_shown: bool = False) -> Expr:
        if expr.op not in (Op.SYMBOL, Op.NUMBER):
            if self.states_the_claim and (granted := grants([expr], self.context.scope, span, is_shown)):
                self.enter(*granted)
            self.needs.append(Need(self.context.scope, expr, span))
        return expr

    def fact(self, line: Statement, completed: Callable[[Expr], Expr] = lambda said: said) -> Fact:
        """The line's statement, which is not yet in scope."""
        label = line.label or line.printed_label
        context = replace(self.context, claimed=line.term) if line.keyword in ("show", "have") else self.context
        if line.keyword == "assume":
            context = replace(context, assumed=tuple(_conjuncts(written(line))))
        said = as_a_line(completed(statement(written(line), context)))
        return Fact(self.need(said, line.span, line.keyword == "show"), line.span, label)

    def declare(self, binders: Sequence[Binder], span: Span) -> None:
        seen: set[int] = set()
        for binder in binders:
            _check_is_fixed(binder)
            for part in _parts_of(binder):
                if id(part) not in seen:  # names that are declared together share their set
                    seen.add(id(part))
                    self.need(part, span)
            self.enter(binder)

    def define(self, function: LocalFunction) -> None:
        name = function.definition.name
        check_is_new(name, function.definition.span, self.context)
        self.context = replace(self.context, functions={**self.context.functions, name: function})

    def lets(self, line: Statement) -> Iterator[Symbol | Binder]:
        """The line's `let`s, each made once the one before it is in scope. A function is entered at once."""
        if line.term:
            from verify.language.latex.reading.lets import declared_in

            for declared, span in declared_in(line.term, lambda: self.context, term):
                if isinstance(declared, LocalFunction):
                    self.define(declared)
                elif declared.value and declared.value.is_("argmin", "argmax"):
                    point = member_binder(declared.name, declared.span, declared.value, None, self.context)
                    self.context = replace(self.context, chosen={**self.context.chosen, point.symbol: declared.value})
                    yield point
                elif declared.value:
                    self.need(declared.value, span)
                    yield declared
        for assignment in line.assignments:
            value = self.need(term(assignment.value, self.context), line.span)
            yield let(assignment.name.text, value, assignment.name.span, self.context)


def check_is_new(name: str, span: Span, context: Context) -> None:
    earlier = context.values.get(name) or (context.functions[name].definition if name in context.functions else None)
    if earlier is None:
        return
    line = earlier.span.line
    if any(isinstance(entry, Binder) and entry.implicit and entry.symbol.name == name for entry in context.scope):
        raise SourceError(span, f"`{name}` is already a size, on line {line}: declare it before that, or rename it")
    reset = ", or start afresh with `verify: reset`" if is_notes(span.file) else ""
    raise SourceError(span, f"the name `{name}` is repeated (first on line {line}): rename one{reset}")


def _check_is_fixed(binder: Binder) -> None:
    if is_random(*outside(binder)):
        name = binder.symbol.name
        raise SourceError(
            binder.symbol.span, f"the set of `{name}` is random: declare it `in Random(…)`, and assume the rest"
        )


def written(line: Statement) -> Node:
    if line.term is None:
        raise SourceError(line.span, f"`{line.keyword}` needs a statement: write one after it")
    return line.term


def _conjuncts(node: Node) -> Iterator[Node]:
    if node.kind in ("and", "forall"):
        yield from (part for child in node.children for part in _conjuncts(child))
    else:
        yield node


def _parts_of(binder: Binder) -> Iterator[Expr]:
    yield from sizes_in(binder.symbol.type)
    collection = set_of(binder)
    if collection and not (collection.op is Op.AT_LEAST or collection.op is Op.EVERYTHING):
        yield collection


class _Block(Lines):
    states_the_claim = False

    def __init__(self, goal: Expr, context: Context) -> None:
        super().__init__(context)
        self.goal = goal
        self.steps: list[Step] = []

    def read(self, block: Block) -> Proof:
        goal = self.goal
        end = self._run(block)
        return Proof(goal, tuple(self.steps), end, tuple(self.needs))

    def _run(self, block: Block) -> Obligation | Cases | Induct:
        last_assume = next((step for step in reversed(block.steps) if step.keyword == "assume"), None)
        for position, step in enumerate(block.steps):
            match step.keyword:
                case "case":
                    return self._cases(block.steps[position:])
                case "induct" | "contradiction":
                    _check_nothing_follows(step, block.steps[position + 1 :])
                    return self._induct(step) if step.keyword == "induct" else self._contradiction(step)
                case "sorry":
                    gap = self._obligation("sorry", self.goal, step.span)
                    if position == len(block.steps) - 1:
                        return gap
                    self.steps.append(gap)
                case "assume":
                    self._assume(step, more_follow=step is not last_assume)
                case _:
                    _STEPS[step.keyword](self, step)
        return self._obligation("qed", self.goal, block.qed)

    def _obligation(self, role: Role, goal: Expr, span: Span, by: By | None = None) -> Obligation:
        by = by or By()
        hints = tuple(hint(citation, self.context) for citation in by.citations)
        for cited in hints:
            for _, value in cited.values:
                self.need(value, span)
        return Obligation(role, self.context.scope, goal, span, hints, by.only)

    def _have(self, step: Statement) -> None:
        fact = self.fact(step)
        if step.blocks:
            self.steps.append(Have(fact, prove(step.blocks[0], fact.statement, self.context)))
        else:
            self.steps.append(Have(fact, self._obligation("have", fact.statement, step.span, step.by)))
        self.enter(fact)

    def _calc(self, step: Statement) -> None:
        overall = _overall_relation(step.links)
        first = left = term(written(step), self.context)
        links: list[Have] = []
        for link in step.links:
            same_line = not links and first.span.line == link.relation.span.line
            span = between(first.span if same_line else link.relation.span, link.right.span)
            if not links:
                self.need(first, span)
            right = self.need(term(link.right, self.context, left.type), span)
            fact = Fact(as_a_line(related(left, link.relation, right, self.context)), span)
            links.append(Have(fact, self._obligation("link", fact.statement, span, link.by)))
            self.enter(fact)
            left = as_written(fact.statement).args[1]
        first = as_written(links[0].fact.statement).args[0]
        fact = Fact(as_a_line(related(first, overall, left, self.context)), step.span, step.label)
        self.steps.append(Calc(tuple(links), fact))
        self.enter(fact)

    def _let(self, step: Statement) -> None:
        for symbol in self.lets(step):
            if isinstance(symbol, Binder):
                raise SourceError(step.span, f"{NO_OPTIMISER}: `obtain` one")
            self.steps.append(symbol)
            self.enter(symbol)

    def _obtain(self, step: Statement) -> None:
        binders, inner = bind(step.binders, self.context, term)
        for binder in binders:
            _check_is_fixed(binder)
        fact = Fact(as_a_line(statement(written(step), inner)), step.span, step.label)
        exists = self.need(quantified(Op.EXISTS, binders, fact.statement, step.span), step.span)
        self.steps.append(Obtain(tuple(binders), fact, self._obligation("obtain", exists, step.span, step.by)))
        self.enter(*binders, fact)

    def _fix(self, step: Statement) -> None:
        names: set[str] = set()
        for binding in step.binders:
            as_written = [] if binding.form == "bare" else bind([binding], self.context, term)[0]
            for position, declared in enumerate(binding.names):
                if declared.name in names:
                    raise SourceError(declared.span, f"the name `{declared.name}` is repeated: rename one")
                names.add(declared.name)
                binder = self._open_forall(declared.name, declared.span)
                if as_written:
                    goals.check_written_binder(as_written[position], binder, self.context)
            while self.goal.op is Op.FORALL and (own := self.goal.binder) and own.is_of_a_density:
                self._open_forall(own.symbol.name, binding.span)

    def _open_forall(self, name: str, span: Span) -> Binder:
        binder, self.goal = goals.open_forall(self.goal, name, span)
        self.steps.append(Fix(binder, self.goal))
        self.enter(binder)
        return binder

    def _assume(self, step: Statement, more_follow: bool) -> None:
        stated = as_a_line(statement(written(step), self.context))
        antecedent, self.goal = goals.open_implies(self.goal, stated, more_follow, step.span)
        if same(antecedent, stated):
            fact = Fact(antecedent, step.span, step.label)
            self.enter(fact)
            self.steps.append(Assume(fact, None, self.goal))
        else:
            fact = Fact(antecedent, step.span)
            self.steps.append(Assume(fact, self._consequence(fact, step, "have"), self.goal))

    def _suppose(self, step: Statement) -> None:
        denial = Fact(negation(self.goal), step.span)
        self.steps.append(Suppose(denial, self._consequence(denial, step, "suppose")))
        self.goal = proposition(Op.FALSE, step.span)

    def _consequence(self, given: Fact, step: Statement, role: Role) -> Have:
        """Puts what the goal gives in scope, then what the author wrote for it, which must follow."""
        self.enter(given)
        fact = self.fact(step)
        have = Have(fact, self._obligation(role, fact.statement, step.span))
        self.enter(fact)
        return have

    def _take(self, step: Statement) -> None:
        for assignment in step.assignments:
            symbol, premise, self.goal = goals.open_exists(self.goal, assignment, self.context)
            span = between(assignment.name.span, assignment.value.span)
            if symbol.value:
                self.need(symbol.value, span)
            self.enter(symbol)
            self.steps.append(Take(symbol, self._obligation("take", premise, span) if premise else None, self.goal))

    def _contradiction(self, step: Statement) -> Obligation:
        return self._obligation("contradiction", proposition(Op.FALSE, step.span), step.span, step.by)

    def _cases(self, steps: Sequence[Statement]) -> Cases:
        _check_nothing_follows(steps[0], [step for step in steps if step.keyword != "case"])
        cases = []
        for step in steps:
            fact = self.fact(step)
            cases.append((fact, prove(step.blocks[0], self.goal, self.context.entered(fact))))
        cover = joined(Op.OR, [fact.statement for fact, _ in cases], steps[0].span)
        return Cases(tuple(cases), self._obligation("cases", cover, steps[0].span))

    def _induct(self, step: Statement) -> Induct:
        variable = written(step)
        if variable.text not in self.context.values and unfold(self.goal).op is Op.FORALL:
            self._open_forall(variable.text, variable.span)
        return induct(step, term(variable, self.context), self.goal, self.context, prove)


_STEPS = {
    "have": _Block._have,
    "calc": _Block._calc,
    "let": _Block._let,
    "obtain": _Block._obtain,
    "fix": _Block._fix,
    "suppose": _Block._suppose,
    "take": _Block._take,
}


def _check_nothing_follows(step: Statement, later: Sequence[Statement]) -> None:
    if later:
        raise SourceError(
            later[0].span, f"`{step.keyword}` finishes its proof, so only `qed` may follow: move this step up"
        )


def _overall_relation(links: Sequence[Link]) -> Token:
    """How the two ends of a chain are related."""
    overall = links[0].relation
    for link in links[1:]:
        sign = link.relation
        if overall.text == "=":
            overall = sign
        elif sign.text != "=":
            if sign.text == "!=" or sign.text[0] != overall.text[0]:
                raise SourceError(
                    sign.span,
                    f"`{overall.text}` and then `{sign.text}` say nothing about the two ends: split the `calc` here",
                )
            overall = min(overall, sign, key=lambda relation: len(relation.text))  # the strict one
    return overall
