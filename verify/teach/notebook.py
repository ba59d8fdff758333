"""The cell magic `%%verify`."""

from __future__ import annotations

import argparse
import shlex
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from verify.language.files.modules import Loader
from verify.language.terms.locate import resolve_use
from verify.report.page.document import fragment
from verify.report.terminal import Terminal
from verify.run.checker import Checker
from verify.run.options import DEFAULT_TIMEOUT, Options
from verify.run.results import Results

USAGE = "%%verify [NAME] [--timeout SECONDS] [--markdown]"


@dataclass(frozen=True, repr=False)
class CheckedCell:
    """IPython shows it as HTML where it can, and else as the terminal's text."""

    results: Results
    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return Terminal(self.results).render()


class CheckFailed(Exception):
    """Fails the cell, and with it a run of the whole notebook. What went wrong is shown above it."""

    def __init__(self, cell: CheckedCell) -> None:
        super().__init__(list(Terminal(cell.results).summary())[-1])
        self.cell = cell

    def _render_traceback_(self) -> list[str]:
        return [f"CheckFailed: {self}"]


class Notebook:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="verify-cells-")
        self._cells: dict[str, Path] = {}

    def verify(self, line: str, cell: str) -> CheckedCell:
        """Checks the cell. Usage: %%verify [NAME] [--timeout SECONDS] [--markdown]

        A later cell gets the definitions and theorems of one that has a NAME with `use NAME`.
        """
        name, suffix, options = _arguments(line)
        self._cells.pop(name, None)
        with Checker(options, Loader(self._resolve)) as checker:
            results = checker.check(modules := checker.load_text(cell, f"{name or 'cell'}{suffix}"))
            html = fragment(modules, results, checker.pool)
        if name:
            self._cells[name] = Path(self._folder.name, name + suffix)
            self._cells[name].write_text(cell, encoding="utf-8")
        checked = CheckedCell(results, str(html))
        if results.errors or results.failures:
            from IPython.display import display

            display(checked)
            raise CheckFailed(checked)
        return checked

    def _resolve(self, name: str, beside: Path | None) -> Path | None:
        """In a cell, `use` means another cell, else a file in the working folder, else the library's."""
        if beside is None or beside in self._cells.values():
            return self._cells.get(name) or resolve_use(name, Path("notebook"))
        return resolve_use(name, beside)


def _arguments(line: str) -> tuple[str, str, Options]:
    from IPython.core.error import UsageError

    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("name", nargs="?", default="")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT)
    parser.add_argument("--markdown", action="store_true")
    try:
        args, unknown = parser.parse_known_args(shlex.split(line))
        if unknown or not (args.name or "cell").isidentifier():
            raise ValueError(f"{' '.join(unknown) or args.name!r} is no name and no option")
        return args.name, ".md" if args.markdown else ".proof", Options(args.timeout, jobs=1, explain=True)
    except (argparse.ArgumentError, ValueError) as error:
        raise UsageError(f"{error}. Usage: {USAGE}") from None
