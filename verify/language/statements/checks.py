"""A `check` as a theorem whose steps are the links of its formula."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.source import Span
from verify.language.tree.chance import as_a_line
from verify.language.tree.claims import Claim, Fact, Have, Hint, Need, Obligation, Proof, Reasons, Scope
from verify.language.tree.expressions import Binder, Expr, Op, Symbol
from verify.language.tree.grants import grants, without_idle_grants
from verify.language.tree.nodes import joined
from verify.language.tree.substitute import free_symbols, mention
from verify.language.tree.walk import sizes_in


def check_claim(
    name: str,
    span: Span,
    scope: Scope,
    needs: Sequence[Need],
    links: Sequence[Expr],
    hints: Sequence[Hint] = (),
    only: bool = False,
    of_links: Sequence[Reasons] = (),
) -> Claim:
    """`needs` are those of the scope. A `let` that nothing here uses is left out, with its needs."""
    arguments = [
        value for hint in (*hints, *(hint for each in of_links for hint in each.hints)) for _, value in hint.values
    ]
    used = free_symbols(*links, *arguments, *_terms_of(scope))
    unused = {entry for entry in scope if isinstance(entry, Symbol) and entry not in used}
    values = {id(symbol.value) for symbol in unused}

    def pruned(entries: Scope) -> Scope:
        return tuple(entry for entry in entries if not (isinstance(entry, Symbol) and entry in unused))

    links = [as_a_line(link) for link in links]
    scope, needs = without_idle_grants(scope, needs, links)
    scope = pruned(scope)
    scope = (*scope, *grants(links, scope, span, are_shown=True))
    needs = [replace(need, scope=pruned(need.scope)) for need in needs if id(need.term) not in values]
    needs += [Need(scope, term, term.span) for term in (*links, *arguments) if term.args]
    steps, known = [], scope
    for place, link in enumerate(links):
        reasons = Reasons(tuple(hints), only) + (of_links[place] if of_links else Reasons())
        fact = Fact(link, link.span)
        steps.append(Have(fact, Obligation("link", known, link, link.span, reasons.hints, reasons.only)))
        known = (*known, fact)
    last = links[-1].span
    conclusion = joined(Op.AND, links, replace(links[0].span, end_line=last.end_line, end_column=last.end_column))
    proof = Proof(conclusion, tuple(steps), Obligation("qed", known, conclusion, conclusion.span), ())
    unaided = Obligation("claim", scope, conclusion, conclusion.span)
    return Claim(name, "theorem", span, scope, conclusion, tuple(needs), unaided, proof, is_check=True)


def _terms_of(scope: Scope) -> Iterator[Expr]:
    for entry in scope:
        if isinstance(entry, Fact):
            yield entry.statement
        elif isinstance(entry, Binder):
            yield from (*sizes_in(entry.symbol.type), *filter(None, [entry.premise]))


def for_the_same_variables(earlier: Claim, scope: Scope, span: Span) -> Hint:
    """An earlier check under the same declarations, about the variables of the same names."""
    here = {entry.symbol.name: entry.symbol for entry in scope if isinstance(entry, Binder)}
    theirs = [entry.symbol for entry in earlier.scope if isinstance(entry, Binder)]
    return Hint(
        earlier, tuple((symbol, mention(here[symbol.name], span)) for symbol in theirs if symbol.name in here), span
    )


def citing(check: Claim, earlier: Sequence[Claim]) -> Claim | None:
    """The check, with each link free to use the earlier ones. None where `by only` forbids that."""
    steps = [step for step in check.proof.steps if isinstance(step, Have)] if check.proof else []
    links = [step.reason for step in steps if isinstance(step.reason, Obligation) and not step.reason.only]
    if not check.proof or not links:
        return None
    hints = tuple(for_the_same_variables(other, check.scope, check.span) for other in earlier)
    hinted = [
        Have(step.fact, replace(link, hints=(*link.hints, *hints))) for step, link in zip(steps, links, strict=True)
    ]
    return replace(check, proof=replace(check.proof, steps=tuple(hinted)))
