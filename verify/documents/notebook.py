"""The cells of a Jupyter notebook."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from verify.documents.files import normalise, start_of
from verify.documents.source import SourceError, Span

_HIDING_TAG = re.compile(
    r"(remove|hide)[-_](cell|input)|'slide_type': '(skip|notes)'|'(source_hidden|hide_input)': True"
)


class NotebookCell(NamedTuple):
    kind: str
    text: str
    is_shown: bool


def cells_of(text: str, file: str) -> dict[int, NotebookCell]:
    """By their number, which counts from 1. An empty file, which is how Jupyter starts one, has none."""
    try:
        cells = json.loads(text)["cells"] if text.strip() else []
        return {
            number: NotebookCell(str(cell["cell_type"]), _source(cell["source"]), not _is_hidden(cell.get("metadata")))
            for number, cell in enumerate(cells, start=1)
        }
    except json.JSONDecodeError as error:
        span = Span(file, error.lineno, error.colno, error.lineno, error.colno)
        raise SourceError(span, f"the notebook is not JSON ({error.msg}): save it again from Jupyter") from None
    except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
        raise SourceError(start_of(file), "this is no notebook of format 4: save it again from Jupyter") from None


def _source(lines: list[str]) -> str:
    # JSON can spell half a character, which could be neither printed nor saved.
    return re.sub("[\ud800-\udfff]", "\ufffd", normalise("".join(lines)))


def _is_hidden(metadata: object) -> bool:
    return bool(_HIDING_TAG.search(str(metadata)))
