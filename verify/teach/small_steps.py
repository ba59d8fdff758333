"""The rule of small steps.

A step is small if it follows from the line before it and at most three facts that it names, by algebra and by adding
up equations and inequalities. This decides only whether a step is small. Whether it is true is the checker's to say.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from verify import prove, refute
from verify.kernel.arithmetic import ONE, factors, monomial_of, multiply, subtract, summands
from verify.kernel.formulas import both, conjuncts, equal, implies, negate
from verify.kernel.query import Query, SolverCall, unsatisfiable
from verify.kernel.terms import Term, TooLarge, variable
from verify.language.lowering.terms import Env, Lowering
from verify.language.tree.chance import OUTCOME, as_written, is_random
from verify.language.tree.claims import Claim, Fact, Hint, Obligation
from verify.language.tree.expressions import Binder, Expr, Op, Symbol
from verify.language.tree.nodes import conjuncts as written_conjuncts
from verify.language.tree.obligations import obligations, statement_of
from verify.language.tree.substitute import unfold
from verify.report.text import pasteable, shorten
from verify.run.trials.stages import Ledger, WorkLimit
from verify.run.trials.trial import Trial
from verify.teach.marks import Fault

MOST_NAMED = 3
MOST_MULTIPLES = 300
_GLANCE_SECONDS = 0.3
_OUTCOME = variable("an outcome", "real")
_WORK = SolverCall("linear", 2_000_000)
_CANNOT_NAME = {
    "qed": "the last step must give the goal: state the goal with `have`, and name its reasons with `by`",
    "take": "the line before `take` must show that the witness is of the kind that the goal asks for",
    "cases": "the line before the cases must show that they cover everything",
}


def first_large_step(claim: Claim, seconds: float) -> Fault | None:
    """If that step is also found false within `seconds`, the student hears that instead."""
    steps = obligations(claim)
    if all(step.role == "qed" for step in steps) and len(steps) <= 1 and not (claim.proof and claim.proof.steps):
        return Fault("the sheet asks for small steps, and none is written", claim.span)
    lowering = Lowering()
    for step in steps:
        if len(step.hints) > MOST_NAMED:
            return Fault(f"this step names {len(step.hints)} facts, and a small one at most {MOST_NAMED}", step.span)
        if step.role != "sorry" and not is_small(step, lowering):
            if found := _counterexample(claim, step, seconds):
                values = pasteable(found.values | ({} if found.outcomes else found.at), found.outcomes)
                return Fault("this step does not follow" + (f" (take {shorten(values)})" if values else ""), step.span)
            return Fault(f"this step is not small: {_advice(step)}", step.span)
    return None


def is_small(step: Obligation, lowering: Lowering) -> bool:
    before = [entry for entry in step.scope if isinstance(entry, Fact) and not entry.is_granted][-1:]
    plain = [*before, *(hint.source for hint in step.hints if isinstance(hint.source, Fact) and not hint.values)]
    try:
        for env in _substitutions([fact.statement for fact in plain], lowering):
            premises = [lowering.hypothesis(entry) for entry in step.scope if isinstance(entry, Binder)]
            env = {**env, OUTCOME: _OUTCOME}
            premises += [_fact(fact.statement, lowering, env) for fact in before]
            premises += [_instance(hint, lowering, env) for hint in step.hints]
            if _follows(lowering.at(as_written(step.statement), env), conjuncts(both(*premises))):
                return True
    except TooLarge:
        pass
    return False


def _counterexample(claim: Claim, step: Obligation, seconds: float) -> refute.Counterexample | None:
    """Most large steps are true, and a quick proof spares them the full search."""
    trial = Trial("large step", step, prove.Prover(claim), WorkLimit(seconds, Ledger()))
    trial.search("quick", seconds)
    trial.prove("quick", _GLANCE_SECONDS)
    trial.search("full", seconds)
    return trial.counterexample


def _advice(step: Obligation) -> str:
    for hint in step.hints:
        if not hint.values and (isinstance(hint.source, Claim) or unfold(hint.source.statement).op is Op.FORALL):
            name = hint.source.name if isinstance(hint.source, Claim) else hint.source.label
            return f"say what `{name}` is applied to, as in `by {name}(…)`, or put a step in between"
    general = "it must follow by algebra and adding up from the line before and the facts that it names with `by`"
    return _CANNOT_NAME.get(step.role, general)


def _substitutions(facts: Sequence[Expr], lowering: Lowering) -> Iterator[Env]:
    """None at first; then, for each fact `variable = term`, the one that puts the term for the variable."""
    yield {}
    for part in (unfold(part) for fact in facts for part in written_conjuncts(unfold(fact))):
        for side, other in (part.args, part.args[::-1]) if part.op is Op.EQUAL else ():
            if side.symbol and side.symbol.value is None and not is_random(side, other):
                yield {side.symbol: lowering.value(other, {})}


def _fact(statement: Expr, lowering: Lowering, env: Env) -> Term:
    """What holds surely also holds at the outcome at which a random step is looked at."""
    parts = [lowering.at(as_written(part), env) for part in written_conjuncts(statement) if part.is_("surely")]
    return both(lowering.at(statement, env), *parts)


def _instance(hint: Hint, lowering: Lowering, outer: Env) -> Term:
    """What the hint's source says of its arguments."""

    def at(statement: Expr, env: Env, values: dict[Symbol, Expr]) -> Term:
        if statement.op is Op.FORALL and statement.binder and statement.binder.symbol in values:
            value = lowering.value_for(statement.binder.symbol, values.pop(statement.binder.symbol), outer)
            _, premise, inner = lowering.bind(statement.binder, env, value)
            return implies(premise, at(statement.args[0], inner, values))
        if values and statement.op is Op.IMPLIES:
            return implies(lowering.at(statement.args[0], env), at(statement.args[1], env, values))
        if values and statement.definition:
            return at(statement.definition.body, lowering.arguments(statement, env), values)
        if values and statement.symbol and statement.symbol.value:
            return at(statement.symbol.value, env, values)
        return _fact(statement, lowering, env)

    source = hint.source
    return at(statement_of(source) if isinstance(source, Claim) else source.statement, outer, dict(hint.values))


def _follows(goal: Term, premises: Sequence[Term]) -> bool:
    """By linear arithmetic, in which each product is an unknown of its own."""
    monomials = dict.fromkeys(_monomials([goal, *premises]))
    equations = [(both(), premise.args[0]) for premise in premises if premise.op == "eq"]
    for atom in dict.fromkeys(atom for monomial in monomials for atom, _ in factors(monomial)):
        if atom.op == "reciprocal":
            equations.append((negate(equal(atom.args[0])), subtract(multiply(atom, atom.args[0]), ONE)))
    multiples = [
        implies(condition, equal(multiply(factor, zero)))
        for condition, zero in equations
        for factor in list(dict.fromkeys([ONE, *_quotients(monomials, zero)]))[:MOST_MULTIPLES]
    ]
    granted = [atom for atom in _atoms(premises) if atom.op.endswith("_converges")]  # needs are the checker's to ask
    return unsatisfiable(Query("linear").script([*premises, *multiples, *granted, negate(goal)]), _WORK)


def _atoms(statements: Iterable[Term]) -> Iterator[Term]:
    for statement in statements:
        yield from _atoms(statement.args) if statement.op in ("and", "or", "not", "implies") else [statement]


def _monomials(statements: Iterable[Term]) -> Iterator[Term]:
    for comparison in (atom for atom in _atoms(statements) if atom.op in ("eq", "ge", "gt")):
        yield from (monomial for monomial, _ in summands(comparison.args[0]))


def _quotients(monomials: Iterable[Term], zero: Term) -> Iterator[Term]:
    """What an equation is multiplied by, to put one of its sides for the other in these products."""
    for monomial in monomials:
        powers = dict(factors(monomial))
        for divisor in (dict(factors(each)) for each, _ in summands(zero)):
            if all(powers.get(atom, 0) >= exponent for atom, exponent in divisor.items()):
                yield monomial_of({atom: exponent - divisor.get(atom, 0) for atom, exponent in powers.items()})
