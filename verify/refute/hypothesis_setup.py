"""Hypothesis as a generator of examples that behaves the same everywhere and leaves no files."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from hypothesis import HealthCheck, Phase, Verbosity, configuration, settings

# Every setting is given, because Hypothesis changes its defaults where the variable CI is set.
SETTINGS = settings(
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
    print_blob=False,
    backend="hypothesis",
)


@contextmanager
def scratch_home() -> Iterator[None]:
    """Even with no database, Hypothesis writes caches to its home, which is by default in the working folder."""
    home = getattr(configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home)
