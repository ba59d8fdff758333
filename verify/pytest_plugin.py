"""For `pytest -p verify.pytest_plugin`, where plugins are not loaded by themselves."""

from pytest_verify_proofs import pytest_configure, pytest_load_initial_conftests

__all__ = ["pytest_configure", "pytest_load_initial_conftests"]
