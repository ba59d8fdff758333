"""Results as workflow commands, which GitHub Actions shows beside the lines of a pull request."""

from __future__ import annotations

from verify.report import diagnostics, opinion
from verify.report.diagnostics import Diagnostic
from verify.report.terminal import Terminal
from verify.report.text import neutral, place
from verify.run.results import Results

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(results: Results) -> str:
    lines = []
    for claim in results.claims:
        level = "warning" if claim.passes(results.allow_axioms) else "error"
        title = f"{claim.name}: {claim.verdict}"
        lines += [command(level, title, each) for each in diagnostics.of_claim(claim, results.allow_axioms)]
    problems = [*map(diagnostics.of_error, results.errors), *opinion.disputes(results)]
    lines += [command("error", problem.tag, problem) for problem in problems]
    if not results.claims and not results.errors:
        lines.append(f"::error::{diagnostics.NOTHING_FOUND}")
    return "\n".join([*lines, *Terminal(results).summary(), ""])


def command(level: str, title: str, diagnostic: Diagnostic) -> str:
    span = diagnostic.span
    properties: dict[str, object] = {"file": span.file}
    if span.cell is None:
        properties |= {"line": span.line, "endLine": span.end_line}
        if span.line == span.end_line:
            properties |= {"col": span.column, "endColumn": span.end_column}
    else:  # GitHub counts the lines of the notebook's JSON
        title += f" (cell {span.cell}, line {span.line})"
    properties["title"] = title
    listed = ",".join(f"{name}={neutral(str(value)).translate(_IN_PROPERTY)}" for name, value in properties.items())
    # The log shows only the message, and is all there is of each annotation after the tenth.
    first = f"{place(span)}: {diagnostic.tag}: {diagnostic.message}"
    lines = [first, *(f"{head}: {text}" for head, text in diagnostic.details)]
    message = "\n".join(map(neutral, lines))
    return f"::{level} {listed}::{message.translate(_IN_MESSAGE)}"
