"""The built-in axiom: `grad` passes through an integral or expectation whose body is differentiable."""

from __future__ import annotations

from functools import cache

from verify.documents.source import Span
from verify.language.tree.built_ins import Aggregate, built_in
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.expressions import TRUTH, Expr, Op
from verify.language.tree.obligations import cited
from verify.language.tree.walk import subterms

INTERCHANGE = "interchange"


@cache
def interchange() -> Claim:
    """It is cited as a law is, but the kernel does not have it as one."""
    span = Span(f"<{INTERCHANGE}>", 1, 1, 1, 1)
    said = Expr(built_in(INTERCHANGE), (), TRUTH, span)
    return Claim(INTERCHANGE, "axiom", span, (), said, (), Obligation("claim", (), said, span), in_prelude=True)


def rests_on_interchange(claim: Claim) -> bool:
    """Whether it cites the axiom, or a claim that does. A check is also offered claims that its author never named."""
    seen, waiting = set[Claim](), [claim]
    while waiting:
        sources = [each for each in cited(waiting.pop()) if each not in seen]
        if any(each.in_prelude and each.name == INTERCHANGE for each in sources):
            return True
        seen.update(sources)
        waiting += [] if claim.is_check else sources
    return False


def may_ask_for_interchange(term: Expr) -> bool:
    """Whether it has a `grad` of an integral or expectation."""
    bodies = [part.args[0] for part in subterms(term) if part.op is Op.GRAD]
    return any(isinstance(part.op, Aggregate) and part.op.is_granted for part in subterms(*bodies))
