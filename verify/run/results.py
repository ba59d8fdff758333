"""What a run finds. Plain values: terms are already text in the language, and places are spans."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from verify.documents.changes import Change, Patch
from verify.documents.source import Display, Reading, Span

Verdict = Literal["proved", "conditional", "refuted", "undefined", "vacuous", "flawed", "unknown"]
StepVerdict = Literal["proved", "refuted", "undefined", "unknown"]
Agreement = Literal["agrees", "disagrees", "undecided"]
# Exact, and written in the language. An array is a list of its members.
Value = str | list["Value"]


@dataclass(frozen=True)
class Statement:
    """A fact, a binder, a `let` or a cited claim."""

    text: str
    span: Span
    label: str | None = None


@dataclass(frozen=True)
class Side:
    """A term of the broken statement, and what it comes to."""

    term: str
    value: str
    approximately: str | None = None


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, Value]
    lets: dict[str, str] = field(default_factory=dict)
    at: dict[str, str] = field(default_factory=dict)  # the bound variables where the failure shows
    sides: tuple[Side, ...] = ()
    span: Span | None = None  # of the relation that fails, or the term that is undefined
    need: str | None = None  # for an undefined term, a sentence that says what it needs
    outcomes: tuple[dict[str, Value], ...] = ()  # each with its "probability" and the values of the random variables

    @property
    def whole(self) -> dict[str, object]:
        """As the JSON has it."""
        return {**self.values, **({"outcomes": list(self.outcomes)} if self.outcomes else {})}


@dataclass(frozen=True)
class Part:
    """What is left of an unknown step."""

    kind: Literal["part", "case", "condition", "induction", "remainder"]
    about: str  # in words: which part it is, and what became of the others
    statement: str


@dataclass(frozen=True)
class Lemma:
    """Lines to paste before an unknown step. The kernel proved the step from them."""

    lines: tuple[str, ...]
    is_proved: bool  # else the one with no `by` is open, and no counterexample to it was found
    use: str | None = None  # the part of the library that they need, if the file does not use that yet
    is_assumed: bool = False  # it is for a term of the claim's statement, before which only an `assume` can stand
    label: str | None = None  # what the step must name after `by`: it has `by only`, or is a `check`


@dataclass(frozen=True)
class Nearest:
    """A theorem that says much the same as an unknown step."""

    name: str
    citation: str  # what to write after `by`
    says: str  # its conclusion, for the arguments of the citation
    closes: bool  # the kernel proved the step from it, given what is `missing`
    missing: tuple[str, ...] = ()  # its assumptions that were not shown
    use: str | None = None
    is_hidden: bool = False  # by a claim of the file that has its name


@dataclass(frozen=True)
class Tries:
    """Random values that were put into an unknown step. They prove nothing."""

    drawn: int
    met: int  # the different ones that were confirmed to meet the assumptions
    held: int  # of those, the ones at which the statement was evaluated, and true
    against: str | None = None  # values at which it was false


@dataclass(frozen=True)
class StepResult:
    role: str  # the obligation's; "need" for a term not shown to be defined; "counterexample" for the author's
    span: Span
    statement: str
    verdict: StepVerdict

    # proved
    method: str | None = None
    replayed: bool = False  # from a certificate, with no search
    facts: tuple[Statement, ...] = ()  # this and the next two are filled under `Options.explain`
    rules: tuple[str, ...] = ()
    queries: tuple[str, ...] = ()  # SMT-LIB scripts that the kernel accepted

    # refuted or undefined
    counterexample: Counterexample | None = None
    difference: str | None = None  # the left side less the right
    edit: str | None = None  # a nearby statement that was proved in its place
    change: str | None = None  # how the edit differs, in words
    patches: tuple[Patch, ...] = field(default=(), repr=False, compare=False)  # ways to make it, none of them tried
    fix: Change | None = None  # the one after which the author's LaTeX was read again, and the step proved
    fixed: str | None = None  # the step as it is then written

    # unknown
    tried: tuple[str, ...] = ()
    timed_out: bool = False  # a search ran out of work, so a larger limit might settle it
    cut_short: bool = False  # the limit, the watchdog or a crash ended the last search for a proof
    work: float = 0.0  # counted seconds that the searches took
    endings: tuple[str, ...] = ()  # for each search, whether it ran dry or ran out, and at what
    notes: tuple[str, ...] = ()
    left: tuple[Part, ...] = ()
    lemma: Lemma | None = None
    nearest: Nearest | None = None
    tries: Tries | None = None
    suggestion: str | None = None  # a theorem with which the step was proved: `nearest.citation` has its arguments
    suggested_use: str | None = None  # the part of the library that holds it, if the file does not use that yet
    scope: tuple[Statement, ...] = ()  # at a `sorry`, where `statement` is the goal

    cites: tuple[Statement, ...] = ()  # the claims that its hints name
    only: bool = False  # it was restricted with `by only`

    sympy: Agreement | None = None  # of an equality link, where a second opinion was asked for
    sympy_note: str | None = None  # what it found if it disagrees, or why it is undecided

    @property
    def line(self) -> int:
        return self.span.line


@dataclass(frozen=True)
class ClaimResult:
    name: str
    kind: Literal["theorem", "refute", "axiom"]
    span: Span
    verdict: Verdict
    statement: str = ""  # the claim as it was read
    conclusion: Span | None = None
    seconds: float = 0.0
    steps: tuple[StepResult, ...] = ()
    counterexample: Counterexample | None = None
    clash: tuple[Statement, ...] = ()  # the assumptions that contradict each other
    rests_on: tuple[Statement, ...] = ()  # the claims that it uses directly: `label` and `span` are theirs
    axioms: tuple[str, ...] = ()  # used directly or not
    taken_to_exist: tuple[str, ...] = ()  # the expectations and integrals of its statement that are granted to converge
    notes: tuple[str, ...] = ()
    timed_out: bool = False  # a larger limit might change something
    cached: bool = False
    work: float = 0.0  # counted seconds, which are the same on any machine
    disturbed: bool = False  # the watchdog or a crash ended a part of the check
    certificates: str = field(default="", repr=False, compare=False)  # for `verify.lock`, under `Options.record`

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    def passes(self, allow_axioms: bool = True) -> bool:
        wanted = ("refuted" if self.kind == "refute" else "proved", "conditional")
        return self.verdict in wanted and (allow_axioms or not self.axioms)


@dataclass(frozen=True)
class Error:
    """Input that cannot be read, parsed or typed."""

    span: Span
    message: str


@dataclass(frozen=True)
class FileResult:
    file: str  # as spans name it
    text: str
    claims: tuple[ClaimResult, ...] = ()
    errors: tuple[Error, ...] = ()
    requested: bool = True  # false for a file that only a `use` brought in
    displays: tuple[Display, ...] = ()
    readings: tuple[Reading, ...] = ()


@dataclass(frozen=True)
class Opinion:
    """What a second solver made of the accepted queries."""

    solver: str
    queries: int
    confirmed: int
    disputed: tuple[tuple[str, Span], ...] = ()  # the claim and the step of each query that it found satisfiable
    problems: tuple[str, ...] = ()  # why it gave no answer to some, time apart


class Recorded(NamedTuple):
    """A `verify.lock` after `--record`."""

    file: str
    claims: int
    changed: int
    failure: str | None = None  # why it could not be written


@dataclass(frozen=True)
class Results:
    files: tuple[FileResult, ...]  # each after those that it uses
    allow_axioms: bool = True
    opinion: Opinion | None = None
    consulted: tuple[str, ...] = field(default=(), compare=False)  # the files that were read or looked for
    recorded: tuple[Recorded, ...] = ()

    @property
    def inputs(self) -> list[str]:
        """With the files that only supply macros or settings."""
        return [*(file.file for file in self.files), *self.consulted]

    @property
    def claims(self) -> tuple[ClaimResult, ...]:
        return tuple(claim for file in self.files for claim in file.claims)

    @property
    def errors(self) -> tuple[Error, ...]:
        return tuple(error for file in self.files for error in file.errors)

    @property
    def failures(self) -> tuple[ClaimResult, ...]:
        return tuple(claim for claim in self.claims if not claim.passes(self.allow_axioms))

    @property
    def exit_status(self) -> int:
        if self.errors or any(lock.failure for lock in self.recorded):
            return 2
        disagrees = any(step.sympy == "disagrees" for claim in self.claims for step in claim.steps)
        return 1 if self.failures or not self.claims or disagrees or (self.opinion and self.opinion.disputed) else 0

    @property
    def ok(self) -> bool:
        return self.exit_status == 0

    def __getitem__(self, name: str) -> ClaimResult:
        """The last claim of this name."""
        return {claim.name: claim for claim in self.claims}[name]


def overlap(first: Span, second: Span) -> bool:
    return first.start < second.end and second.start < first.end
