"""A verdict as the page shows it: a sign and a word, so that colour is never needed."""

from __future__ import annotations

from markupsafe import Markup

from verify.report.markup import tag

SIGNS = {
    "proved": "✓", "conditional": "◇", "refuted": "✗", "undefined": "⊘", "vacuous": "∅", "flawed": "✗",
    "unknown": "?", "error": "!", "suspect": "▲", "holds": "○", "not checked": "–", "assumed": "·",
}  # fmt: skip
_TONES = {
    "unknown": "open", "conditional": "open", "suspect": "alarm", "holds": "likely", "not checked": "idle",
    "assumed": "given",
}  # fmt: skip


def tone(verdict: str, passes: bool) -> str:
    """A class of the style sheet."""
    return _TONES.get(verdict) or ("good" if passes else "bad")


def badge(verdict: str, passes: bool | None = None) -> Markup:
    passes = verdict == "proved" if passes is None else passes
    word = "refuted, as expected" if passes and verdict == "refuted" else verdict
    return tag(
        "span", tag("span", SIGNS[verdict], aria_hidden="true"), " ", word, class_=f"badge {tone(verdict, passes)}"
    )
