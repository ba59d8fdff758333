"""Builds HTML, MathML and SVG. A plain string is always text; only `Markup` is passed through."""

from __future__ import annotations

from collections.abc import Iterable

from markupsafe import Markup, escape

from verify.report.text import neutral

Content = str | None | Iterable["Content"]


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """In an attribute's name `_` stands for `-`, and a last one is dropped, as in `class_`."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(neutral(str(value)))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{listed}>{joined(content)}</{name}>")


def joined(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return escape("\n".join(map(neutral, content.expandtabs(4).split("\n"))))
    return Markup("").join([joined(part) for part in content or ()])


def separated(parts: Iterable[Content], separator: Content) -> list[Content]:
    return [each for part in parts for each in (separator, part)][1:]


def sentence(text: str) -> Markup:
    """One of the checker's messages, in which backticks mark code."""
    return joined(tag("code", part) if place % 2 else part for place, part in enumerate(text.split("`")))
