"""All that looks like the definition of a macro, in any text file of a project. Nothing here is trusted to be one."""

from __future__ import annotations

import os
import re
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from verify.documents.limits import MAX_SURVEYED_BYTES, MAX_SURVEYED_ENTRIES

_TOPS = """.git .hg .obsidian .vscode mkdocs.yml mkdocs.yaml _quarto.yml _bookdown.yml _config.yml myst.yml conf.py
    book.toml hugo.toml hugo.yaml config.toml package.json latexmkrc .latexmkrc"""
_IS_TEXT = re.compile(
    r"(?i)(?<!\.min)\.(?:tex|sty|cls|def|ltx|[qr]?mdx?|markdown|rst|txt|ipynb|html?|hbs|liquid|njk|ejs|vue|astro|svelte"
    r"|[cm]?[jt]sx?|json[c5]?|ya?ml|toml)$|^conf\.py$|preamble|macros"
)
# Libraries, and what is built from the sources.
_IS_FOREIGN = re.compile(
    r"(?i)\.(?!vscode|vitepress|vuepress).*|node_modules|site-packages|__pycache__|_site|_book|_build|_freeze|site_libs"
    r"|(?:mathjax|katex)[-@\d.]*"
)
_FOREIGN_TOPS = frozenset((".git", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"))
_LARGEST_SOURCE = 1_000_000  # a larger file is data or a bundle, unless it is a notebook
_COMMAND = re.compile(
    r"\\(?P<definer>[A-Za-z]*[cC]ommand[a-z]*|[gex]?def|let|Declare[A-Z]\w+|[a-z]*robustcmd|LetLtxMacro)"
    r"\*?\s*\{?\s*\\+(?P<name>[A-Za-z]+)\s*\}?"
)
_KEY = re.compile(r"""\\(?P<name>[A-Za-z]+)(?:["'`]\]?[ \t]*[:=,]|:(?=[ \t]*[{\\"']|[ \t]*$))""", re.M)
_BARE_KEY = re.compile(r"""\b(?P<name>[A-Za-z]+)["']?\]?[ \t]*[:=](?=[\s\[-]*(?:r?["'`]|\\|String\.raw))""")
_STRING = re.compile(
    r"""[\s\[-]*(?:r?(?P<quote>["'`])(?P<quoted>.*?)(?P=quote)(?P<default>\s*,\s*\d\s*,)?|(?P<bare>.*))"""
)
_PARAMETERS = re.compile(r"\s*(?:\[\d\]|(?:#\d)*)\s*")
_GROUP = re.compile(r"\s*(?:\{((?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*\})*\})*)\}|(\\[A-Za-z]+|\\.))")
_LOOKS = re.compile(
    r"\\(?:left|right|mleft|mright|[bB]igg?[lr]?|ensuremath|xspace|mathop|operatorname\*?|mathrm|text(?:rm)?|rm"
    r"|(?:no)?limits)(?![A-Za-z])|\\[,;!]|[\s{}]"
)
_SPELLINGS = ((r"\\[lr]?Vert|\|\|", r"\\|"), (r"\\[lr]?vert", "|"), (r"\\(?:mathds|mathbbm|Bbb)", r"\\mathbb"))
_LONGEST_BODY = 300


class Definition(NamedTuple):
    file: Path
    gist: str | None  # None where its body cannot be made out


Survey = dict[str, list[Definition]]  # by the macro's name


def gist_of(body: str) -> str:
    """Without what changes only its looks."""
    body = _LOOKS.sub("", body)
    for spellings, usual in _SPELLINGS:
        body = re.sub(spellings, usual, body)
    return body


def top_of(file: Path) -> Path | None:
    """The outermost folder of the file's site or repository, else its own. Never one that all projects share."""
    shared = {Path(os.path.realpath(each)) for each in (os.path.expanduser("~"), tempfile.gettempdir(), "/tmp")}
    top = None
    for folder in Path(os.path.realpath(file.parent), file.name).parents:
        if folder == folder.parent or any(each.is_relative_to(folder) for each in shared):
            break
        if top is None or any(os.path.exists(folder / name) for name in _TOPS.split()):
            top = folder
        if os.path.exists(folder / ".git"):
            break
    return top


def survey(top: Path) -> Survey | None:
    """None if there is more than the limits allow. `top` is a folder, or a file that stands alone."""
    files = _text_files(top) if os.path.isdir(top) else [top]
    if files is None:
        return None
    found: Survey = {}
    for file in files:
        for name, body in _definitions(_text(file)):
            found.setdefault(f"\\{name}", []).append(Definition(file, body and gist_of(body)))
    return found


def _text_files(top: Path) -> list[Path] | None:
    files, waiting, count, size = [], deque([str(top)]), 0, 0
    while waiting:
        folder = waiting.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            continue
        if folder != str(top) and any(entry.name in _FOREIGN_TOPS for entry in entries):
            continue
        for entry in entries:
            try:
                if entry.is_dir(follow_symlinks=False):
                    if not _IS_FOREIGN.fullmatch(entry.name):
                        waiting.append(entry.path)
                        count += 1
                elif _IS_TEXT.search(entry.name) and entry.is_file():
                    count += 1
                    if entry.stat().st_size <= _LARGEST_SOURCE or entry.name.endswith(".ipynb"):
                        files.append(Path(entry.path))
                        size += entry.stat().st_size
            except OSError:
                continue
            if count > MAX_SURVEYED_ENTRIES or size > MAX_SURVEYED_BYTES:
                return None
    return files


def _text(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
    return text.replace('\\"', '"') if file.suffix == ".ipynb" else text


def _definitions(text: str) -> Iterator[tuple[str, str | None]]:
    if "\\" in text:
        for command in _COMMAND.finditer(text):
            yield command["name"], _body(command["definer"], _after(command))
    keys = [*_KEY.finditer(text), *(_BARE_KEY.finditer(text) if "acros" in text else ())]
    for key in keys:
        if value := _STRING.match(_after(key)):
            body = value["quoted"] if value["quote"] else value["bare"]
            if key.re is _KEY or re.search(r"\\|#\d|^\d+$", body):
                yield key["name"], None if value["default"] else body


def _after(match: re.Match[str]) -> str:
    """Each level of quoting doubles the backslashes."""
    return re.sub(r"\\+", r"\\", match.string[match.end() : match.end() + _LONGEST_BODY])


def _body(definer: str, rest: str) -> str | None:
    parameters = _PARAMETERS.match(rest)
    first = _GROUP.match(rest, parameters.end() if parameters else 0)
    if first is None:
        return None
    if definer != "DeclarePairedDelimiter":
        return first[1] or first[2]
    second = _GROUP.match(rest, first.end())
    return second and f"{first[1] or first[2]}#1{second[1] or second[2]}"
