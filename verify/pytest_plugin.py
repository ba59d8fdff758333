"""`pytest --verify`: one test for each claim. pytest loads this module in every run, so it imports nothing more."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "checking proofs")
    group.addoption("--verify", action="store_true", help="collect proof files, with one test for each claim")
    group.addoption("--verify-timeout", type=float, metavar="SECONDS", help="the limit for one step")
    group.addoption("--verify-no-axioms", action="store_true", help="fail on an axiom, and on all that rests on one")
    group.addoption("--verify-no-cache", action="store_true", help="neither read nor write verify's cache")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("--verify"):
        from verify.pytest_claims import ClaimCollection

        config.pluginmanager.register(ClaimCollection(config), "verify-claims")
