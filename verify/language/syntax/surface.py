"""The surface tree: what was written, with no name looked up and no shape known."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Literal

from verify.documents.limits import MAX_NESTING
from verify.documents.records import record
from verify.documents.source import SourceError, Span
from verify.language.syntax.tokens import Token, Tokeniser

if TYPE_CHECKING:
    from verify.documents.labels import Reference
    from verify.documents.model import Document, Mark
    from verify.documents.tex.macros import Macros

Kind = Literal[
    "number",  # `text`, in decimal
    "name",  # `text`
    "latex",  # `text`, without its dollar signs
    "declaration",  # the formula of `given $x \in S$`. It is typed as a `forall` with its binders, of `true`
    "sum",  # the terms, with an operator + or - between each two
    "product",  # the factors, with an operator * / or · between each two
    "relation",  # the sides, with an operator = != < <= > >= in subset or ~ between each two
    "negate",
    "power",  # also `A^T` and `Real^n`
    "call",  # what is called, then the arguments
    "given",  # what follows the `|` in a call, as a last argument
    "parameters",  # what follows the `;` in a call, after that
    "over",  # `text` is the word, such as sum; `binders`; the body, and a filter if there is one
    "index",  # what is indexed, then the indices
    "list",
    "build",  # `binders`; the body
    "pair",  # the `(m, n)` of `Real^(m, n)`
    "range",
    "listed",
    "such_that",  # `binders`; the condition
    "norm",
    "inner",
    "if",
    "true",
    "false",
    "not",
    "and",
    "or",
    "implies",
    "iff",
    "forall",  # these three have `binders` and a body
    "exists",
    "fun",
]


@record(eq=False)
class Node:
    """A term or a statement."""

    kind: Kind
    children: tuple[Node, ...]
    span: Span
    text: str = ""
    operators: tuple[Token, ...] = ()
    binders: tuple[Binding, ...] = ()
    text_span: Span | None = None  # of a "latex" node: where `text` itself starts
    macros: Macros | None = None  # of a "latex" node in notes: those that hold where it stands
    beside: str = ""  # of a "latex" node within a sentence that no mark takes: the words next to it
    is_bracketed: bool = False  # which tells `A^(T)` from `A^T`
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        depth = 1
        if parts := self.parts:
            bound = sum(len(binding.names) for binding in self.binders) if self.binders else 1
            depth = bound + max([part.depth for part in parts])
        if depth > MAX_NESTING:
            raise SourceError(
                self.span, f"this is nested more than {MAX_NESTING} deep, which is the limit: name its parts with `let`"
            )
        object.__setattr__(self, "depth", depth)

    @property
    def parts(self) -> tuple[Node, ...]:
        """Its children, and the terms in its binders."""
        if not self.binders:
            return self.children
        return (*self.children, *(part for binding in self.binders for part in binding.parts))

    def walk(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.parts


@record()
class Declared:
    """The `x` or `x[1..k]` of a binder."""

    name: str
    span: Span
    indices: Node | None = None


@record()
class Binding:
    """`names in sets[0]`, `names subset sets[0]`, or `names : sets[0] -> sets[1]`. Only `fix` has bare names.

    In `given $x \\in S$`, the one set is the formula, and holds the names.
    After `for` there are also `names from sets[0] to sets[1]`, `names ~ sets[0]` and `names in sets[0] -> sets[1]`.
    """

    names: tuple[Declared, ...]
    form: Literal["in", "subset", "function", "bare", "formula", "from", "drawn", "tending"]
    sets: tuple[Node, ...]
    span: Span

    @property
    def parts(self) -> tuple[Node, ...]:
        return (*(declared.indices for declared in self.names if declared.indices), *self.sets)


@record()
class Assignment:
    name: Token
    value: Node


@record()
class Citation:
    name: Token
    arguments: tuple[Node, ...]
    span: Span


@record()
class By:
    citations: tuple[Citation, ...] = ()
    only: bool = False


@record()
class Link:
    relation: Token
    right: Node
    by: By = By()


@record()
class Block:
    steps: tuple[Statement, ...]
    qed: Span


@record()
class Statement:
    """A line of a claim's header or a step of a proof. Its keyword decides which fields it has."""

    keyword: str
    span: Span  # without hints and blocks
    label: str | None = None
    term: Node | None = None  # of `calc`, the first side; of `induct`, the variable
    binders: tuple[Binding, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    links: tuple[Link, ...] = ()
    by: By = By()
    blocks: tuple[Block, ...] = ()
    printed_label: str | None = None  # the `\label` of the formula that it took, as a name

    def terms(self) -> Iterator[Node]:
        """Every outermost term, those of inner blocks too."""
        yield from (part for binding in self.binders for part in binding.parts)
        yield from (assignment.value for assignment in self.assignments)
        yield from [self.term] if self.term else []
        yield from (link.right for link in self.links)
        for by in (self.by, *(link.by for link in self.links)):
            yield from (argument for citation in by.citations for argument in citation.arguments)
        yield from (term for block in self.blocks for step in block.steps for term in step.terms())


@record()
class Use:
    name: Token


@record()
class Define:
    name: Token
    binders: tuple[Binding, ...]
    body: Node
    span: Span


@record()
class Assertion:
    """A `theorem`, `refute` or `axiom`."""

    kind: Literal["theorem", "refute", "axiom"]
    name: Token
    header: tuple[Statement, ...]  # `given`, `let` and `assume`
    show: Statement
    span: Span
    counterexample: Statement | None = None
    proof: Block | None = None


@record()
class Broken:
    """A statement that could not be parsed. Its keyword and name are kept so that its users can be told."""

    keyword: str
    name: Token | None
    error: SourceError


@record()
class Unread:
    """A claim outside the focus."""

    name: Token
    span: Span


@record()
class Reason:
    """A `by` comment."""

    by: By
    span: Span
    is_held: bool = False  # it stands in a row of a display


@record()
class Check:
    """A `check` comment. It is complete once it has its formula."""

    name: Token | None
    by: By
    span: Span
    formula: Node | None = None
    rows: tuple[Reason, ...] = ()
    references: tuple[Reference, ...] = ()  # in its formula, labels too


@record()
class Theorem:
    """A `theorem` or `axiom` comment, which takes the next environment."""

    kind: Literal["theorem", "axiom"]
    name: Token | None
    span: Span
    comment: Mark | None = None
    tokeniser: Tokeniser | None = None  # of its file


@record()
class Loop:
    """A `for` comment."""

    binders: tuple[Binding, ...]
    span: Span


@record()
class End:
    span: Span


@record()
class Skip:
    span: Span


@record()
class Reset:
    span: Span


@record()
class Faulty:
    """A statement of a comment that could not be parsed, or that found no formula."""

    keyword: str
    error: SourceError


@record()
class Part:
    """A file that is included here, or a `%%verify` cell."""

    document: Document
    span: Span
    cell: str | None = None  # the cell's name, which may be empty


Item = Use | Define | Assertion | Broken | Unread
# A `let` or `assume` that took a formula has it as its `term`.
Note = Use | Define | Statement | Check | Reset | Faulty | Part | Theorem | Loop | End | Skip | Reason


@record()
class Statements:
    items: tuple[Item, ...] = ()  # of a .proof file, or of `proof` blocks
    notes: tuple[Note, ...] = ()
    formulas: tuple[Sequence[Node], ...] = ((),)  # every formula, inline ones too, between each two `reset`s


def place_of(note: Note) -> Span:
    return note.error.span if isinstance(note, Faulty) else note.name.span if isinstance(note, Use) else note.span
