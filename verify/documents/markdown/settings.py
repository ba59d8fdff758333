"""The macros that front matter, a script, or the settings of a site give to MathJax, KaTeX or pandoc."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from verify.documents.disk import Disk, folders_around
from verify.documents.source import Page, SourceError
from verify.documents.tex.commands.definitions import HANDLERS
from verify.documents.tex.engine import Engine
from verify.documents.tex.input import END
from verify.documents.tex.known import INSTALLED, STANDARD
from verify.documents.tex.macros import Macros
from verify.documents.tex.meanings import Unsure

DEFINER = re.compile(
    r"\\(?:(?:(?:re)?new|provide)(?:command|environment)|[gex]?def|let|global|require|Declare[A-Z]\w+|newif"
    r"|(?:New|Renew|Provide)Document\w+)(?![A-Za-z])"
)
_DEFINED = re.compile(r"\\(?:(?:re)?newcommand|g?def|Declare[A-Z]\w+)\*?\s*\{?\s*(\\[A-Za-z]+)")
_SITE_FILES = ("_quarto.yml", "_metadata.yml", "mkdocs.yml", "_output.yml", "myst.yml", "_config.yml", "conf.py")
_TEMPLATES = {"_includes": ".html", "_layouts": ".html", "javascripts": ".js"}  # of Jekyll and MkDocs
_LONGEST_DEFINITION = 5_000
_KEY = re.compile(r"""(?P<margin>^[ \t-]*)?["']?\b(?:\w*[mM]acros|math)["']?[ \t]*[:=][ \t]*(?P<brace>\{)?""", re.M)
_STRING = r"""r?(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n])*'|`[^`\n]*`)"""
_ENTRY = re.compile(
    rf"""(?:^|[{{,])[ \t]*r?["']?\\{{0,2}}(?P<name>[A-Za-z]+)["']?[ \t]*:[ \t]*(?:\n\s*(?:macro:|-)[ \t]*)?"""
    rf"(?:(?:\[\s*)?(?P<body>{_STRING})(?:\s*,\s*(?P<count>\d)(?:\s*,\s*(?P<default>{_STRING}))?)?|(?P<bare>\\.*))",
    re.M,
)
_PACKAGES = re.compile(r"\\usepackage\s*(?:\[[^\]]*\])?\{([^}]*)\}|\[tex\]/(\w+)")
_SCRIPT = re.compile(
    r"""(?:<script\b[^<>]*\bsrc=|^[ \t]*-[ \t]+(?:path:[ \t]*)?)["']?(\w[\w./-]*\.js|\.[\w./-]+\.js)\b""", re.M
)
_LONGEST_SCRIPT = 100_000  # a longer one is a library
_HEADER = re.compile(r"(?:in[-_]header|before[-_]body)\b[\s:\[\"'-]*(?:file:[\s\"']*)?([\w./-]+\.(?:tex|sty|html))")


def of_site(path: Path, disk: Disk) -> Macros:
    """Which template a page has is not worked out, so a macro on which two files disagree has no meaning."""
    own = Macros()
    for file in (file for folder in folders_around(path) for file in _site_files(folder, disk)):
        found = configured(disk.text_or_nothing(file), file.parent, disk, Macros())
        differing = [name for name, meaning in found.meanings.items() if own.meanings.get(name, meaning) != meaning]
        unsure = Unsure(f"`{disk.name(file)}` and another file of the site define it differently")
        own = own.including(found).including(Macros(dict.fromkeys(differing, unsure)))
    return own


def of_book(path: Path, disk: Disk, macros_of: Callable[[Path], Macros]) -> Macros:
    """bookdown joins its chapters, so each has the macros of `index.Rmd`, unless another defines them anew."""
    is_chapter = path.suffix.lower() == ".rmd" and path.stem.lower() != "index"
    index = disk.find(path.parent / "index.Rmd") if is_chapter else None
    if not (index and (disk.find(path.parent / "_bookdown.yml") or "bookdown::" in disk.text_or_nothing(index))):
        return Macros()
    macros = macros_of(index)
    for other in disk.entries(path.parent, ".rmd") if macros.meanings else ():
        if other.name not in (index.name, path.name):
            names = macros.meanings.keys() & _DEFINED.findall(disk.text_or_nothing(other))
            macros = macros.including(Macros(dict.fromkeys(names, Unsure(f"`{disk.name(other)}` defines it anew"))))
    return macros


def named_from(page: Path, name: str, disk: Disk) -> Path:
    """In a Quarto project, a name that starts with `/` starts from the project's folder."""
    around = folders_around(page) if name.startswith("/") else ()
    project = next((folder for folder in around if disk.find(folder / "_quarto.yml")), None)
    return project / name.lstrip("/") if project else page.parent / name


def chunk_settings(path: Path | None, disk: Disk) -> str:
    """The text of the files that may set options for all chunks of a page."""
    if path is None:
        return ""
    files = [folder / name for folder in folders_around(path) for name in ("_quarto.yml", "_metadata.yml")]
    files += [path.parent / "index.Rmd"] * (path.suffix.lower() == ".rmd")
    return "\n".join(disk.text_or_nothing(file) for file in map(disk.find, files) if file)


def _site_files(folder: Path, disk: Disk) -> Iterator[Path]:
    yield from filter(None, (disk.find(folder / name) for name in _SITE_FILES))
    for name, suffix in _TEMPLATES.items():
        yield from (file for file in disk.entries(folder / name, suffix) if not file.name.endswith(".min.js"))


def configured(text: str, folder: Path | None, disk: Disk, macros: Macros) -> Macros:
    """`text` is YAML, JavaScript or Python, of which only what defines macros is looked at."""
    text = re.sub(r"(?m)^[ \t]*(?:#|//).*", "", text)
    for name in _HEADER.findall(text):
        if file := folder and disk.find(folder / name):
            macros = configured(_without_comments(disk.text_or_nothing(file)), None, disk, macros)
        else:
            macros = macros.blind(f"`{name}` is missing")
    for name in _SCRIPT.findall(text):
        script = folder and (disk.find(folder / name) or disk.find(folder / "docs" / name))  # where MkDocs keeps it
        if script and not name.endswith(".min.js") and len(disk.text_or_nothing(script)) <= _LONGEST_SCRIPT:
            macros = configured(disk.text_or_nothing(script), None, disk, macros)
    packages = {name.strip() for match in _PACKAGES.findall(text) for name in "".join(match).split(",")}
    for name in sorted(packages - macros.packages):
        macros = replace(macros, packages=macros.packages | {name})
        if file := folder and disk.find(folder / f"{name}.sty"):
            macros = configured(_without_comments(disk.text_or_nothing(file)), folder, disk, macros)
        elif name not in INSTALLED and f"[tex]/{name}" not in text:
            macros = macros.blind(f"`{name}.sty` is missing")
    written = text.replace("\\\\", "\\") if re.search(r"\\\\(?:(?:re)?newcommand|def|Declare)", text) else text
    page, position = Page("\n".join([written, *_as_definitions(text)]), "the settings"), 0
    while match := DEFINER.search(page.text, position):
        macros, position = after_definition(page, match.start(), macros)
    return macros


def _without_comments(tex: str) -> str:
    return re.sub(r"(?<!\\)%.*", "", tex)


def announced(text: str, macros: Macros) -> Macros:
    """What a page defines anywhere is the author's, so nothing built in stands in for it where it is not read."""
    names = set(_DEFINED.findall(text)) - STANDARD - macros.meanings.keys()
    unsure = Unsure("it is defined only further down, or in a comment or code")
    return macros.including(Macros(dict.fromkeys(names, unsure)))


def after_definition(page: Page, start: int, macros: Macros) -> tuple[Macros, int]:
    """For a definition that stands in no formula. Also where it ends."""
    machine = Engine(page, macros, has_groups=False)
    machine.input.position, machine.input.end = start, min(start + _LONGEST_DEFINITION, len(page.text))
    try:
        token = machine.input.next()
        while machine.perform(token) and machine.prefixes and (token := machine.input.next()).text != END:
            pass
    except SourceError:
        return macros, start + 1
    if token.text in HANDLERS and not machine.troubles:
        return machine.state.macros(), machine.input.position
    return machine.state.macros(), start + 1


def _as_definitions(text: str) -> Iterator[str]:
    for key in _KEY.finditer(text):
        for entry in _ENTRY.finditer(_value(text, key)):
            body = entry["bare"] or _unquoted(entry["body"])
            if "math" in key[0] and "acros" not in key[0] and "\\" not in entry[0].partition(":")[0]:
                continue
            count = entry["count"] or max(re.findall(r"#([1-9])", body), default="0")
            default = f"[{_unquoted(entry['default'])}]" if entry["default"] else ""
            yield f"\\renewcommand{{\\{entry['name']}}}[{count}]{default}{{{body}}}"


def _value(text: str, key: re.Match[str]) -> str:
    """What stands in its braces, or is indented under it."""
    if not key["brace"]:
        deeper = re.compile(rf".*(?:\n(?:[ \t]{{{len(key['margin'] or '') + 1},}}.*)?(?=\n|\Z))*")
        return match[0] if (match := deeper.match(text, key.end())) else ""
    depth = 1
    for sign in re.compile(rf"{_STRING}|[{{}}]").finditer(text, key.end()):
        depth += (sign[0] == "{") - (sign[0] == "}")
        if depth == 0:
            return text[key.end() - 1 : sign.start()]
    return ""


def _unquoted(string: str) -> str:
    """Whether backslashes are doubled depends on the language and the quotes. If one is single, none is."""
    inner = string.removeprefix("r")[1:-1]
    return inner if "\\" in inner.replace("\\\\", "") else inner.replace("\\\\", "\\")
