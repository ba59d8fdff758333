"""Results as JUnit XML: a suite for each file, and a case for each claim or error."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.documents.source import Span
from verify.report import diagnostics, opinion
from verify.report.diagnostics import Diagnostic
from verify.report.terminal import Terminal
from verify.report.text import neutral
from verify.run.results import Results


def render(results: Results) -> str:
    terminal, root = Terminal(results), Element("testsuites", name="verify")

    def add_problem(suite: Element, tag: str, problem: Diagnostic) -> None:
        case = _case(suite, f"{problem.tag} at {problem.span.line}:{problem.span.column}", problem.span, 0.0)
        element = SubElement(case, tag, message=neutral(problem.message), type=problem.tag)
        element.text = "\n".join(terminal.diagnostic(problem))

    for file in results.files:
        if not file.claims and not file.errors:
            continue
        suite = SubElement(root, "testsuite", name=neutral(file.file))
        for claim in file.claims:
            case = _case(suite, claim.name, claim.span, claim.seconds)
            if not claim.passes(results.allow_axioms):
                message = f"{claim.verdict}: {diagnostics.of_claim(claim, results.allow_axioms)[0].message}"
                SubElement(case, "failure", message=neutral(message), type=claim.verdict).text = terminal.failure(claim)
        for error in file.errors:
            add_problem(suite, "error", diagnostics.of_error(error))
        for problem in opinion.disputes(results):
            if problem.span.file == file.file:
                add_problem(suite, "failure", problem)
    if len(root) == 0:
        case = SubElement(SubElement(root, "testsuite", name="verify"), "testcase", name="claims found")
        SubElement(case, "failure", message=diagnostics.NOTHING_FOUND)
    for group in (root, *root):
        for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return tostring(root, encoding="us-ascii", xml_declaration=True).decode() + "\n"


def _case(suite: Element, name: str, span: Span, seconds: float) -> Element:
    file = neutral(span.file)
    return SubElement(
        suite, "testcase", name=neutral(name), classname=file, file=file, line=str(span.line), time=f"{seconds:.3f}"
    )
