"""Hypothesis as a generator of examples that behaves the same everywhere and leaves no files."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, Verbosity, configuration, settings
from hypothesis.internal.conjecture import providers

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
def isolated() -> Iterator[None]:
    """Even with no database, Hypothesis writes caches to its home, which is by default in the working folder.

    And it draws constants from the source of whichever modules are imported, which no setting turns off.
    """
    home = getattr(configuration, "__hypothesis_home_directory", None)
    no_constants = patch.object(
        providers.HypothesisProvider, "_maybe_draw_constant", lambda *_, **__: None, create=True
    )
    with tempfile.TemporaryDirectory() as folder, no_constants:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home)
