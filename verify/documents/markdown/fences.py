"""What a fenced block holds, going by the words after its fence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from verify.documents.markdown.signs import HIDES
from verify.documents.marks import is_the_language
from verify.documents.tex.known import words

# "text" is read as Markdown. In an "unknown" block nothing is read, and a mark is an error.
Kind = Literal["proof", "math", "code", "text", "include", "unknown"]

_CODE_DIRECTIVES = ("code", "code-block", "code-cell", "sourcecode", "literalinclude", "parsed-literal", "doctest")
_PROGRAMMING = words(
    """r python py python3 ipython ipython3 pycon julia bash sh zsh shell console sql js javascript ojs css c cpp rcpp
    stan go java rust scala ruby perl haskell octave matlab sas stata lua fortran yaml json toml webr pyodide"""
)
_ENGINES = _PROGRAMMING | words("mermaid dot graphviz tikz verbatim embed cat markdown md text html latex tex")
_THEOREMS = words(
    """theorem lemma corollary proposition conjecture definition example exercise hypothesis remark solution"""
)
_NOT_ECHOED = r"(?<![\w-])(?:echo|include)[ \t]*[=:][ \t]*+(?!(?i:true|t)\b)\S"  # an expression may come out false
_HIDDEN = re.compile(rf"{_NOT_ECHOED}|\b(?:remove|hide)[-_](?:cell|input)\b")
_NOT_RUN = re.compile(r"\beval\s*[=:]\s*+(?!(?i:true|t)\b)")


def kind_of(info: str, content: str) -> Kind:
    info = info.strip().lower()
    written = re.findall(r"[.=#]?[\w:+-]+", re.sub(r"""(?<=\w)\s*=\s*("[^"]*"|'[^']*'|[^\s,}]*)""", "", info))
    names = [word for word in written if not word.startswith("#")]
    first = names[0].lstrip(".") if names else ""
    if not info.startswith("{") or info.startswith("{{"):
        is_callout = first.startswith("ad-")
        return (
            "proof" if first == "proof" else "math" if first in ("math", "katex") else "text" if is_callout else "code"
        )
    if "proof" in (first, *(name[1:] for name in names if name.startswith("."))):
        # bookdown and MyST have a `proof` block of their own, which holds prose.
        return "proof" if is_the_language(content) or (".proof" in names and "$" not in content) else "text"
    if first in _CODE_DIRECTIVES:
        return "proof" if names[1:2] == ["proof"] else "code"
    if first in ("math", "include"):
        return "math" if first == "math" else "include"
    if first.startswith("=") or first == "raw":
        return "text" if {name.lstrip("=") for name in names} & {"latex", "tex", "html", "markdown"} else "unknown"
    if first in ("eval-rst", "comment"):
        return "unknown"
    if re.search(r"engine\s*=\s*['\"](?:asis|block|theorem|proof)", info):
        return "text"
    is_code = not first or first in _ENGINES or (names[0].startswith(".") and first not in _THEOREMS)
    return "code" if is_code else "text"


def without_options(content: Sequence[str]) -> list[str]:
    """A block may start with lines such as `:label: a` or `#| echo: false`, or with YAML. They become empty."""
    rules = [place for place, line in enumerate(content) if line.strip() == "---"]
    count = rules[1] + 1 if rules[:1] == [0] and len(rules) > 1 else 0
    return [
        "" if place < count or re.match(r"\s*(?::[\w-]+:|#\|)", line) else line for place, line in enumerate(content)
    ]


def is_run(info: str) -> bool:
    """A cell of Quarto, knitr or MyST."""
    first = re.match(r"\s*\{([\w-]+)", info)
    return bool(first and (first[1] == "code-cell" or first[1].lower() in _PROGRAMMING))


def is_a_program(info: str) -> bool:
    """Other code may be a formula that was meant to be typeset."""
    return not _PROGRAMMING.isdisjoint(re.findall(r"\w+", info.lower())[:3])  # the third in `{code-cell} python`


def typesets(code: str) -> bool:
    """Whether the output of this program is a formula, to which a mark before it may be meant to refer."""
    return bool(re.search(r"\b(?:Math|Latex|display_latex)\(", code))


def is_hidden(info: str, content: str) -> bool:
    """Whether a block's options keep it off the page."""
    options = _options(info, content)
    return bool(_HIDDEN.search(options) or HIDES.search(info) or (not is_run(info) and _NOT_RUN.search(options)))


def is_echoed(info: str, content: str) -> bool:
    return bool(re.search(r"\becho\s*[=:]\s*(?i:true|t)\b", _options(info, content)))


def is_a_chunk(info: str) -> bool:
    """A block to which knitr or Quarto applies the options that are set for all."""
    return bool(re.match(r"\s*\{(?!math\b)\w", info))


def hides_chunks(settings: str, code: str) -> bool:
    """Whether YAML `settings`, or a call of knitr's in `code`, may hide every chunk."""
    calls = re.findall(r"opts_chunk\$set\((?:[^()]|\([^()]*\))*", code)
    return bool(re.search(_NOT_ECHOED, "\n".join([settings, *calls])))


def _options(info: str, content: str) -> str:
    lines = re.match(r"(?:[ \t]*(?:(?:#|//|%%|--)\||:\w|---|tags:).*\n)*", content)
    return f"{info}\n{lines[0] if lines else ''}"
