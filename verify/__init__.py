"""Checks the mathematics in machine-learning and optimisation notes."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.run.results import Results

__version__ = "0.1.0"
__all__ = ["check", "load_ipython_extension"]


def check(
    paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    *,
    library: bool = False,
    timeout: float = 10.0,
    jobs: int | None = None,
    cache: bool = True,
    explain: bool = False,
    allow_axioms: bool = True,
    search: bool = False,
    record: bool = False,
) -> Results:
    """Checks files and folders as `verify check` does. Bad input ends up in the `errors` of the results."""
    from verify.run.files import library_files
    from verify.run.options import Options
    from verify.run.start import check_files
    from verify.run.workers.pool import Pool

    listed = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    options = Options(timeout, jobs, cache, explain, allow_axioms=allow_axioms, search=search, record=record)
    with Pool(jobs) as pool:
        return check_files([*listed, *(library_files() if library else [])], options, pool)


def load_ipython_extension(shell: Any) -> None:
    """`%load_ext verify` calls this, and gains the cell magic `%%verify`."""
    from verify.teach.notebook import Notebook

    shell.register_magic_function(Notebook().verify, "cell", "verify")
