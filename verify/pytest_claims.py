"""Claims as pytest's items. Only `pytest --verify` imports this."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from verify.elaborate.claims import Claim
from verify.elaborate.modules import Loader, Module
from verify.report import diagnostics
from verify.report.terminal import Terminal
from verify.run.checker import Checker
from verify.run.files import is_proof_file, with_their_uses
from verify.run.options import DEFAULT_TIMEOUT, Options
from verify.run.results import Results
from verify.run.stack import deep


class ClaimCollection:
    """The plugin's hooks and state. A claim is checked when its test runs, so `-k` and xdist share out the work."""

    def __init__(self, config: pytest.Config) -> None:
        timeout = config.getoption("--verify-timeout")
        try:
            options = Options(
                timeout=DEFAULT_TIMEOUT if timeout is None else timeout,
                jobs=1 if hasattr(config, "workerinput") else None,  # xdist has a process for each core already
                cache=not config.getoption("--verify-no-cache"),
                allow_axioms=not config.getoption("--verify-no-axioms"),
            )
        except ValueError as error:
            raise pytest.UsageError(f"--verify-timeout: {error}") from None
        self.checker, self.loader = Checker(options), Loader()

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        return ProofFile.from_parent(parent, path=file_path, plugin=self) if is_proof_file(file_path) else None

    def pytest_unconfigure(self) -> None:
        self.checker.__exit__()


class ProofFile(pytest.File):
    def __init__(self, *, plugin: ClaimCollection, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        module = deep(self.plugin.loader.load, self.path)
        for claim in module.claims:
            yield ClaimTest.from_parent(self, name=claim.name, module=module, claim=claim, plugin=self.plugin)
        if module.uses:
            yield UsesTest.from_parent(self, name="(files used)", module=module, plugin=self.plugin)
        if module.errors:  # a failing test, because an error in collection would stop the other claims
            yield ErrorsTest.from_parent(self, name="(errors)", module=module, plugin=self.plugin)


class _Test(pytest.Item):
    line = 1

    def __init__(self, *, module: Module, plugin: ClaimCollection, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.module, self.plugin = module, plugin

    def check(self, claims: list[Claim]) -> Results:
        return self.plugin.checker.check_modules([self.module], self.plugin.loader, only=claims)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, self.name


class ClaimTest(_Test):
    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim, self.line = claim, claim.span.line

    def runtest(self) -> None:
        results = self.check([self.claim])
        result = results.claims[-1]  # after those that it rests on
        if not result.passes(results.allow_axioms):
            pytest.fail(Terminal(results).failure(result).lstrip(), pytrace=False)


class UsesTest(_Test):
    """`verify check` fails on a fault in a used file, which pytest may not have been given."""

    def runtest(self) -> None:
        *used, _ = with_their_uses([self.module])
        results = self.plugin.checker.check_modules(used, self.plugin.loader)
        if results.errors or results.failures:
            pytest.fail(Terminal(results).render(), pytrace=False)


class ErrorsTest(_Test):
    def runtest(self) -> None:
        results = self.check([])
        terminal = Terminal(results)
        lines = [
            line for error in results.files[-1].errors for line in terminal.diagnostic(diagnostics.of_error(error))
        ]
        pytest.fail("\n".join(lines), pytrace=False)
