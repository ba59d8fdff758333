"""Short ways for tests to write documents and to see what is made of them."""

import json
from pathlib import Path

from verify.documents.model import Formula
from verify.documents.shelf import Shelf
from verify.documents.source import SourceError
from verify.documents.tex.formulas import expand
from verify.language.terms.locate import resolve_use
from verify.run.options import Options
from verify.run.start import check_files
from verify.run.workers.pool import Pool


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def check(files, *paths, cache=False):
    write(files)
    return check_files(paths or ["."], Options(jobs=0, cache=cache, advice=False), Pool(0))


def outcome(files, *paths):
    """The verdicts in order, then "error" if there is one."""
    results = check(files, *paths)
    return " ".join([*(claim.verdict for claim in results.claims), *["error"][: len(results.errors)]])


def label_earned(case):
    """Of a case as in `labelled.toml`."""
    results = check(case["files"], case.get("check", "."))
    fails = any(claim.verdict in ("refuted", "undefined", "flawed", "vacuous") for claim in results.claims)
    return "proved" if results.ok else "refuted" if fails else "error" if results.errors else "unknown"


def paper(body, preamble=""):
    start = "\\documentclass{article}\n\\usepackage{amsmath}"
    return f"{start}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def notebook(*cells):
    kinds = [{"cell_type": kind, "source": text.splitlines(keepends=True)} for kind, text in cells]
    return json.dumps({"cells": kinds, "nbformat": 4}, indent=1)


def last_formula(files, name):
    """Its tokens without spaces, or the message of its error."""
    write(files)
    (placed,) = Shelf(resolve_use).readings(Path(name))
    *_, formula = (piece for piece in placed.document.flattened() if isinstance(piece, Formula))
    try:
        return "".join(token.text for token in expand(formula.text, formula.span, formula.macros) if token.text != " ")
    except SourceError as error:
        return f"error: {error.message}"
