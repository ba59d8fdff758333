"""What a hint says at its arguments."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from verify.language.tree.claims import Claim, Hint
from verify.language.tree.expressions import Binder, Expr, Function, Op, SetOf, Symbol
from verify.language.tree.obligations import statement_of
from verify.opinion.formulas import TRUE, Formula, Split, negation
from verify.opinion.limits import Undecided
from verify.opinion.questions import Question
from verify.opinion.translation import Translation
from verify.opinion.values import Names, Value, entrywise


def instance(at: Translation, question: Question, hint: Hint) -> Formula:
    """The cited statement holds only where its premises do, so they stay in the formula."""
    source = hint.source
    try:
        given = {symbol: at.value(term, at.names) for symbol, term in hint.values}
        statement = statement_of(source) if isinstance(source, Claim) else source.statement
        return at.joined(False, _alternatives(at, question, statement, given, at.names))
    except (Undecided, Split):
        return TRUE


def _alternatives(
    at: Translation, question: Question, statement: Expr, given: Mapping[Symbol, Value], names: Names
) -> Iterator[Formula]:
    """That a premise fails, for each in turn, and last the conclusion."""
    while True:
        binder = statement.binder
        if statement.op is Op.FORALL and binder and (binder.symbol in given or at.members(binder, names) is None):
            value = given[binder.symbol] if binder.symbol in given else _namesake(at, question, binder, names)
            names, statement = names.bind(binder.symbol, value), statement.args[0]
            yield negation(at.premise(binder, names))
        elif statement.op is Op.IMPLIES:
            yield negation(at.statement(statement.args[0], names))
            statement = statement.args[1]
        elif statement.definition:
            values = [at.value(argument, names) for argument in statement.args]
            for parameter, value in zip(statement.definition.binders, values, strict=True):
                names = names.bind(parameter.symbol, value)
            statement = statement.definition.body
        elif statement.symbol and statement.symbol.value:
            statement = statement.symbol.value
        else:
            yield at.statement(statement, names)
            return


def _namesake(at: Translation, question: Question, binder: Binder, names: Names) -> Value:
    """For a variable that the hint leaves open, the one of that name here, if it has the same shape."""
    wanted = binder.symbol
    for entry in reversed(question.scope):
        symbol = entry.symbol if isinstance(entry, Binder) else entry
        if isinstance(symbol, Symbol) and symbol.name == wanted.name and not isinstance(wanted.type, Function | SetOf):
            value = at.named(symbol, at.names)
            kinds = [
                at.filled(each.type, where, at.algebra.constant)
                for each, where in ((wanted, names), (symbol, at.names))
            ]
            if type(symbol.type) is type(wanted.type) and kinds[0] == kinds[1]:
                return entrywise(lambda entry: entry, value)
    raise Undecided("a hint leaves a variable open")
