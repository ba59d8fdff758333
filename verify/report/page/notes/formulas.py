"""A formula on the page. A display is a grid of its rows, each with its number and, in the margin, its marks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from markupsafe import Markup

from verify.documents.model import Formula
from verify.documents.references import in_formula
from verify.documents.source import SourceError
from verify.language.latex.parsing.quoting import on_one_line
from verify.report.margin.findings import MEANINGS, Finding
from verify.report.margin.rows import INNER, Layout, Row, layout_of, placed, tokens_of
from verify.report.markup import Content, joined, sentence, tag
from verify.report.page.blocks import detail, without_phantoms
from verify.report.page.notes.maths import Typesetter, alignment
from verify.report.page.notes.numbering import Target
from verify.report.page.notes.sheet import Sheet, Shown
from verify.report.page.verdicts import SIGNS, badge, tone

MOST_COLUMNS = 12  # as the style sheet has it
_NUMBERS_EACH_ROW = ("align", "alignat", "flalign", "xalignat", "gather", "eqnarray", "IEEEeqnarray")
_NUMBERS_THE_WHOLE = ("equation", "multline", "dmath")


def formula_view(formula: Formula, sheet: Sheet) -> Markup:
    """One that cannot be typeset is shown as it was written."""
    setter = Typesetter(sheet.references.placeholder)
    findings = () if sheet.is_silent else sheet.findings.get(formula, ())
    if formula.kind == "display":
        return _display(formula, findings, setter, sheet)
    try:
        html = Markup() if sheet.is_silent else setter.wrapping(tokens_of(formula))
    except SourceError:
        html = _as_written(formula)
    return html + _marks(findings, None, sheet) if findings else html


def _display(formula: Formula, findings: Sequence[Finding], setter: Typesetter, sheet: Sheet) -> Markup:
    try:
        layout = layout_of(formula)
        sides = alignment(layout.inner or layout.outer, layout.columns, max(len(row.cells) for row in layout.rows))
        typeset = [[*_cells(row, sides, setter)] for row in layout.rows]
        words = [setter.words(row.words_before) if row.words_before else None for row in layout.rows]
        tags = [tag("math", setter.words(row.tag)) if row.tag else None for row in layout.rows]
    except SourceError:
        layout, sides, words, tags = Layout("", "", "", [Row()]), ["centre"], [None], [None]
        typeset = [[tag("span", _as_written(formula), class_="centre")]]
    sheet.displays += not sheet.is_silent
    rows: list[Content] = []
    numbers = _numbers(formula, layout, tags, sheet)
    for cells, before, (number, anchor), own in zip(
        typeset, words, numbers, placed(findings, layout.rows), strict=True
    ):
        rows.append(before and tag("span", tag("math", before), class_="between"))
        if any(cells) or number or own:
            beside = tag("span", number, class_="number"), _marks(own, number, sheet)
            is_suspect = any(each.status in ("suspect", "refuted") for each in own)
            rows.append(tag("span", cells, beside, id=anchor, class_="row doubted" if is_suspect else "row"))
    suspects = (each for each in findings if each.status == "suspect")
    notes = [tag("span", _told(each, sheet, ("write", "fails at")), class_="note open") for each in suspects]
    grid = tag("span", rows, class_=f"rows of{min(len(sides), MOST_COLUMNS)}")
    return tag("span", grid, class_="display") + joined(notes)


def _cells(row: Row, sides: Sequence[str], setter: Typesetter) -> Iterator[Markup]:
    if row.tokens:
        cells = [*row.cells[: MOST_COLUMNS - 1], sum(row.cells[MOST_COLUMNS - 1 :], [])][: len(row.cells)]
        for cell, side in zip(cells[:-1], sides, strict=False):
            yield tag("span", tag("math", setter.cell(cell, side == "on"), displaystyle="true"), class_=side)
        side = sides[len(cells) - 1]  # only the last can wrap and still be read in order
        yield tag("span", setter.wrapping(cells[-1], side == "on", is_large=True), class_=side)


def _numbers(
    formula: Formula, layout: Layout, tags: Sequence[Content], sheet: Sheet
) -> Iterator[tuple[Content, str | None]]:
    """What each row has for a number, and its id. In Markdown, that is left to settings: what has a label gets one."""
    rows, is_tex = layout.rows, sheet.whole.file.lower().endswith(".tex")
    name = layout.inner if layout.inner and layout.inner not in INNER | {"array"} else layout.outer
    labels = [row.labels for row in rows]
    if not is_tex and not any(labels):
        labels[-1] = [each.name for each in in_formula(formula) if each.is_label]
    is_one = name.rstrip("*") not in _NUMBERS_EACH_ROW or layout.inner in INNER
    if is_one:
        last = max((at for at, row in enumerate(rows) if row.tokens), default=0)
        labels = [sum(labels, []) if at == last else [] for at in range(len(rows))]
        tags = [next(filter(None, tags), None) if at == last else None for at in range(len(rows))]
    sheet.counters.meanings = formula.macros.meanings
    for at, (row, names, own_tag) in enumerate(zip(rows, labels, tags, strict=True)):
        is_wanted = name in (*_NUMBERS_EACH_ROW, *_NUMBERS_THE_WHOLE) if is_tex else bool(names)
        is_refused = (at != last or any(each.has_no_number for each in rows)) if is_one else row.has_no_number
        bare: Content = None
        if own_tag:
            bare = Markup(own_tag).striptags().removeprefix("(").removesuffix(")")
        elif is_wanted and not is_refused:
            bare = sheet.equation_number()
        anchor = sheet.anchor() if names else None
        if bare:
            sheet.references.labels |= dict.fromkeys(names, Target(bare, "", anchor))
        elif at + 1 < len(rows):  # a label in a row without a number goes to the next
            labels[at + 1] = [*names, *labels[at + 1]]
        yield own_tag or (bare and ["(", bare, ")"]), anchor


def _marks(findings: Sequence[Finding], number: Content, sheet: Sheet) -> Markup:
    """Each is a button that opens what is known, with no script. Where there is room, it has its word too."""
    marks: list[Content] = []
    for finding in findings if not sheet.is_silent else ():
        anchor, status = sheet.new_anchor(), finding.status
        section = [sheet.headings[-1].html, ", "] if sheet.headings else None
        sheet.shown.append(Shown(finding, anchor, number or [section, _place(finding, sheet)]))
        is_worded = finding is findings[-1] and all(each.status == status for each in findings)
        face = [SIGNS[status], tag("span", " ", status, class_="word") if is_worded else None]
        style = f"mark {tone(status, status == 'proved')}"
        marks.append(tag("button", face, id=anchor, popovertarget=f"{anchor}-why", aria_label=status, class_=style))
        marks.append(tag("span", _told(finding, sheet), id=f"{anchor}-why", popover="", class_="note"))
    return tag("span", marks, class_="marks")


def _told(finding: Finding, sheet: Sheet, only: Sequence[str] = ()) -> Content:
    message = sentence(sheet.public(finding.message) or MEANINGS[finding.status])
    claim = sheet.claims.get(finding.claim) if finding.claim else None
    link = tag("a", "See the claim", href=f"#{claim[1]}") if claim else None
    place = tag("span", _place(finding, sheet), class_="by")
    details = (
        tag("span", tag("span", title, class_="label"), " ", detail(title, text), class_="detail")
        for title, text in finding.details
        if title in only or not only
    )
    return [badge(finding.status), " ", message, ". ", link, place, details]


def _place(finding: Finding, sheet: Sheet) -> str:
    span = finding.span
    within = f"cell {span.cell}, " if span.cell else ""
    return f"{within}line {span.line}" + f" of {PurePath(span.file).name}" * (span.file != sheet.document.file)


def _as_written(formula: Formula) -> Markup:
    return tag("code", without_phantoms(on_one_line(formula.text)))
