"""The parts that the page's cards are made of."""

from __future__ import annotations

import re
from itertools import groupby

from markupsafe import Markup

from verify.report.diagnostics import Diagnostic
from verify.report.markup import Content, joined, sentence, tag

_PHANTOM = re.compile(r"\\[hv]?phantom(?![A-Za-z])\s*")
_IN_THE_TABLE = ("counterexample", "outcomes", "so that", "at", "then")
_IN_THE_LANGUAGE = (
    *("goal", "in scope", "make false", "where", "difference", "these clash", "counterexample", "outcomes"),
    *("read as", "write", "fails at", "this holds"),
)


def problem_view(problem: Diagnostic, *more: Content) -> Markup:
    details = [
        [tag("dt", title), (tag("dd", detail(title, text)) for _, text in lines)]
        for title, run in groupby(problem.details, lambda each: each[0])
        if (lines := list(run)) and title not in _IN_THE_TABLE
    ]
    message = tag("p", tag("strong", f"Line {problem.span.line}: "), sentence(problem.message), ".")
    return tag("div", message, more, tag("dl", details) if details else None, class_="problem")


def detail(title: str, text: str) -> Content:
    text = without_phantoms(text)
    is_code = title in _IN_THE_LANGUAGE or text.startswith(" ")
    return tag("code", text.strip()) if is_code else sentence(text)


def without_phantoms(tex: str) -> str:
    """With an empty group for each phantom, whose text would stay in the page's source."""
    while phantom := _PHANTOM.search(tex):
        depth, end = 0, len(tex)
        for sign in re.compile(r"\\[A-Za-z]+|\\?.", re.S).finditer(tex, phantom.end()):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if depth <= 0:
                end = sign.end()
                break
        tex = f"{tex[: phantom.start()]}{{}}{tex[end:]}"
    return tex


def heading(kind: str, name: str, *more: Content) -> Markup:
    title = tag("span", tag("span", kind, class_="kind"), " ", tag("code", name), role="heading", aria_level=4)
    return tag("header", title, more)


def line(keyword: str, content: Content, label: str | None = None) -> Markup:
    return tag("div", said(keyword, content, label), class_="line")


def said(keyword: str, content: Content, label: str | None = None) -> Markup:
    named = tag("span", f"({label})", class_="label") if label else None
    return joined([tag("span", keyword, class_="keyword"), tag("span", named, content, class_="maths")])
