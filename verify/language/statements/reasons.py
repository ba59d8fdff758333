"""The hints for each link of a display: `by` in its row, and references on its relation or in its remark."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from verify.documents.labels import Reference, as_a_name
from verify.documents.source import Span
from verify.language.statements.hints import hint
from verify.language.syntax.surface import By, Reason
from verify.language.terms.context import Context
from verify.language.tree.claims import Claim, Hint, Reasons
from verify.language.tree.expressions import Expr

Labelled = Mapping[str, Sequence[Claim]]  # by the name of each label, the claims that a reference to it cites


def referred_to(references: Iterable[Reference], labelled: Labelled, context: Context) -> Iterator[Hint]:
    """What is neither checked nor in scope gives no hint. So a reference never brings in an assumption."""
    for reference in references:
        name = as_a_name(reference.name)
        sources = [context.labels[name]] if name in context.labels else labelled.get(name, ())
        yield from (Hint(source, (), reference.span) for source in sources if not reference.is_label)


def cited_by(by: By, labelled: Labelled, context: Context) -> Iterator[Hint]:
    for citation in by.citations:
        name = citation.name.text
        if name in context.labels or context.names.claims.entries(name) or not labelled.get(name):
            yield hint(citation, context)
        else:
            others = (citation.name._replace(text=claim.name) for claim in labelled[name])
            yield from (hint(replace(citation, name=other), context) for other in others)


def of_each_link(
    links: Sequence[Expr], rows: Sequence[Reason], references: Sequence[Reference], labelled: Labelled, context: Context
) -> list[Reasons]:
    found = [Reasons() for _ in links]
    for row in rows:
        for place in links_at(row.span, links):
            found[place] += Reasons(tuple(cited_by(row.by, labelled, context)), row.by.only)
    for reference in references:
        for place in links_at(reference.span, links):
            found[place] += Reasons(tuple(referred_to([reference], labelled, context)))
    return found


def links_at(span: Span, links: Sequence[Expr]) -> list[int]:
    """Those on its line. A comment on a line of its own is about the next, or else the last."""
    on_its_line = [place for place, link in enumerate(links) if link.span.line <= span.line <= link.span.end_line]
    later = [place for place, link in enumerate(links) if link.span.line > span.line]
    return on_its_line or later[:1] or [*range(len(links))][-1:]
