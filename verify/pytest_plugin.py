"""`pytest --verify`: one test for each claim.

pytest loads this module in every run of every project. So it is installed outside the package, whose
name a project's own `verify.py` may have, and it takes no option that a project or another plugin has.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import pytest

_OPTIONS: dict[str, dict[str, Any]] = {
    "": {"action": "store_true", "help": "collect proof files, with one test for each claim"},
    "-timeout": {"type": float, "metavar": "SECONDS", "help": "the limit for one step"},
    "-no-axioms": {"action": "store_true", "help": "fail on an axiom, and on all that rests on one"},
    "-no-cache": {"action": "store_true", "help": "neither read nor write verify's cache"},
    "-search": {"action": "store_true", "help": "pass over recorded certificates, and search anew"},
}


@pytest.hookimpl(hookwrapper=True)  # the old spelling, which every pytest knows
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Iterator[None]:
    """Adds the options after the project's own. A deeper conftest.py may add more, so a short name must be used."""
    yield
    groups = [parser._anonymous, *parser._groups]
    taken = {name for group in groups for option in group.options for name in option.names()}
    asked = {argument.partition("=")[0] for argument in args}
    for ending, settings in _OPTIONS.items():
        short, long = f"--verify{ending}", f"--verify-proofs{ending}"
        if long not in taken:
            names = [short, long] if short not in taken and asked & {short, "-h", "--help"} else [long]
            parser.getgroup("verify", "checking proofs").addoption(*names, dest=long[2:].replace("-", "_"), **settings)


def pytest_configure(config: pytest.Config) -> None:
    if not config.getoption("verify_proofs", False) or config.pluginmanager.has_plugin("verify-claims"):
        return
    try:
        from verify.pytest_claims import ClaimCollection
    except ModuleNotFoundError as error:
        if error.name != "verify.pytest_claims":
            raise
        message = "this project's own module `verify` hides the checker's: rename it, or run `verify-proofs check`"
        raise pytest.UsageError(message) from None
    config.pluginmanager.register(ClaimCollection(config), "verify-claims")
