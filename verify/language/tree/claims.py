"""Typed claims and proofs, and the checks that they ask for."""

from __future__ import annotations

from typing import Literal

from verify.documents.records import record
from verify.documents.source import Span
from verify.language.tree.expressions import Binder, Expr, Symbol


@record(eq=False)
class Fact:
    statement: Expr
    span: Span
    label: str | None = None
    is_granted: bool = False  # nobody wrote it: an expectation or integral of the claim is taken to exist


# What stands before a place, in order. A bare Symbol is a `let`.
Entry = Binder | Fact | Symbol
Scope = tuple[Entry, ...]
Role = Literal["claim", "have", "link", "obtain", "take", "suppose", "contradiction", "cases", "qed", "sorry"]


@record(eq=False)
class Hint:
    """A cited fact or claim.

    `values` instantiates leading variables, inferred sizes included. Its symbols are the binders met on the way down
    the source's statement: through FORALL, the right of IMPLIES, and the body of a CALL.
    """

    source: Fact | Claim
    values: tuple[tuple[Symbol, Expr], ...]
    span: Span

    @property
    def name(self) -> str:
        return self.source.name if isinstance(self.source, Claim) else self.source.label or ""

    @property
    def arguments(self) -> list[Expr]:
        """The values that an author writes: all but those of inferred sizes."""
        scope = self.source.scope if isinstance(self.source, Claim) else ()
        sizes = implicit_symbols(scope)
        return [value for symbol, value in self.values if symbol not in sizes]


@record(eq=False)
class Reasons:
    """What one step cites."""

    hints: tuple[Hint, ...] = ()
    only: bool = False

    def __add__(self, other: Reasons) -> Reasons:
        return Reasons((*self.hints, *other.hints), self.only or other.only)


@record(eq=False)
class Obligation:
    """`statement` must follow from `scope` and the hints."""

    role: Role
    scope: Scope
    statement: Expr
    span: Span
    hints: tuple[Hint, ...] = ()
    only: bool = False

    @property
    def allowed(self) -> Scope:
        """The entries that may be used: under `by only`, no fact that a hint does not name."""
        if not self.only:
            return self.scope
        named = [hint.source for hint in self.hints]
        return tuple(entry for entry in self.scope if not isinstance(entry, Fact) or entry.is_granted or entry in named)


@record(eq=False)
class Need:
    """`term` must be defined wherever `scope` holds."""

    scope: Scope
    term: Expr
    span: Span  # of the line or step that it belongs to


@record(eq=False)
class Have:
    fact: Fact
    reason: Obligation | Proof


@record(eq=False)
class Calc:
    """Each link joins the scope as a fact once it has been stated, and so does `fact`, which relates the two ends."""

    links: tuple[Have, ...]
    fact: Fact


@record(eq=False)
class Obtain:
    binders: tuple[Binder, ...]
    fact: Fact
    existence: Obligation  # EXISTS over these very binders, of the fact's statement


@record(eq=False)
class Fix:
    """Opens one `forall` of the goal. The binder's premise is the one that the goal gives."""

    binder: Binder
    goal: Expr  # what is left to show, here and below


@record(eq=False)
class Assume:
    """Opens an `implies` of the goal."""

    antecedent: Fact  # the goal's own left side
    written: Have | None  # what the author wrote, where that differs: it must follow from the antecedent
    goal: Expr


@record(eq=False)
class Take:
    """Opens one `exists` of the goal."""

    symbol: Symbol  # a `let` for the witness
    premise: Obligation | None
    goal: Expr


@record(eq=False)
class Suppose:
    """Adds the goal's negation to the scope. What is left to show is `false`."""

    negation: Fact
    written: Have


@record(eq=False)
class Cases:
    cases: tuple[tuple[Fact, Proof], ...]
    cover: Obligation  # the OR of the cases


@record(eq=False)
class Induct:
    """Proves the goal through a statement P(variable): the goal under those entries that depend on `variable`.

    Each branch leaves these entries out of its scope, and brings them back as new entries under their old names.
    """

    variable: Symbol
    start: int
    generalised: Scope  # the entries that depend on `variable`, in order, without its own binder
    base_entries: Scope  # `generalised` at `start`
    base: Proof
    counter: Binder  # the step's own k, at least `start`
    hypothesis: Fact  # P(counter)
    step_entries: Scope  # `generalised` at counter + 1
    step: Proof


# A bare Symbol is a `let`, and a bare Obligation a `sorry` that has further steps after it.
Step = Have | Calc | Obtain | Fix | Assume | Take | Suppose | Symbol | Obligation


@record(eq=False)
class Proof:
    goal: Expr
    steps: tuple[Step, ...]
    end: Obligation | Cases | Induct  # an Obligation is `qed`, `sorry`, or `contradiction` with the statement `false`
    needs: tuple[Need, ...]  # of every term written in this block's own steps, hints included


TABLE = "Pr"  # in a counterexample, the probabilities of the outcomes; and the source that picks one


@record(eq=False)
class Witness:
    """The author's counterexample."""

    values: tuple[tuple[Symbol, Expr], ...]  # for the claim's binders, inferred sizes included, in their order
    # Its goal is closed: with these values, the premises and assumptions hold and the conclusion fails (under EXISTS
    # for each binder left without a value). With no written proof it has no steps.
    proof: Proof
    span: Span
    # The value of a random variable is a term in these, which are independent and have these distributions. Such a
    # binder counts as left without a value in the goal, since only evaluation checks it.
    sources: tuple[tuple[Symbol, Expr], ...] = ()

    @property
    def assignments(self) -> list[tuple[Symbol, Expr]]:
        """As they are written."""
        tables = {symbol: named.args[0] for symbol, named in self.sources if symbol.name == TABLE}

        def written(value: Expr) -> Expr:
            return value.args[0] if value.args and value.args[-1].symbol in tables else value

        return [*tables.items(), *[(symbol, written(value)) for symbol, value in self.values]]


@record(eq=False)
class Caveat:
    """Why a counterexample may be none to what the author means."""

    note: str
    steps: tuple[Span, ...] = ()  # the displays that it is about, if it is not about the whole claim


@record(eq=False)
class Claim:
    name: str
    kind: Literal["theorem", "refute", "axiom"]
    span: Span  # from the keyword to the claim's last word
    scope: Scope  # implicit sizes first
    conclusion: Expr
    needs: tuple[Need, ...]  # of the scope's entries and the conclusion
    unaided: Obligation  # the conclusion from the scope, with the role "claim"
    proof: Proof | None = None
    witness: Witness | None = None
    in_prelude: bool = False
    is_check: bool = False  # its conclusion is just its links, so a counterexample to one of them refutes it
    is_printed: bool = False  # it is a theorem of a paper, so its source is no text in the language
    is_partial: bool = False  # some of its links could not be read, so it cannot pass
    caveats: tuple[Caveat, ...] = ()
    milder: Claim | None = None  # another reading, which asks less: the claim fails only if that does too
    doubt: str = ""  # where the two readings part
    impossible: tuple[Claim, ...] = ()  # for each condition in its formula, that this never holds

    @property
    def written_proof(self) -> Proof | None:
        """Of the claim, or that the author's values break it."""
        return self.witness.proof if self.witness else self.proof


def implicit_symbols(scope: Scope) -> set[Symbol]:
    """The sizes that the author did not declare. Each is at least 1."""
    return {entry.symbol for entry in scope if isinstance(entry, Binder) and entry.implicit}


def symbol_of(entry: Entry) -> Symbol | None:
    if isinstance(entry, Fact):
        return None
    return entry.symbol if isinstance(entry, Binder) else entry
