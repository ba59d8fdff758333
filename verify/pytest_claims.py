"""Claims as pytest's items. Only `pytest --verify` imports this."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from importlib.machinery import PathFinder
from itertools import takewhile
from pathlib import Path
from typing import Any

import pytest

from verify.documents.files import listed
from verify.language.files.modules import Module
from verify.language.tree.claims import Claim
from verify.report import diagnostics
from verify.report.terminal import Terminal
from verify.run.checker import Checker
from verify.run.files import is_dangling, is_foreign, is_proof_file, is_unrelated, strays
from verify.run.options import DEFAULT_TIMEOUT, Options
from verify.run.results import Error, Results
from verify.run.workers.stack import deep

CHECKED_AHEAD = 15  # claims, so that no one test seems to take long


class ClaimCollection:
    """The plugin's hooks and state. A claim is checked as its test comes up, so `-k` and xdist share out the work."""

    def __init__(self, config: pytest.Config) -> None:
        timeout = config.getoption("verify_proofs_timeout")
        try:
            options = Options(
                timeout=DEFAULT_TIMEOUT if timeout is None else timeout,
                jobs=1 if hasattr(config, "workerinput") else None,  # xdist has a process for each core already
                cache=not config.getoption("verify_proofs_no_cache"),
                allow_axioms=not config.getoption("verify_proofs_no_axioms"),
                search=config.getoption("verify_proofs_search"),
            )
        except ValueError as error:
            raise pytest.UsageError(f"--verify-timeout: {error}") from None
        self.checker = Checker(options)
        self.modules: list[Module] = []
        self.checked: dict[ClaimTest, Results] = {}  # ahead of their turn
        self._has_told_of_a_namesake = False

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        """The files that `verify check` would take, given the same paths."""
        folders = takewhile(lambda folder: not parent.session.isinitpath(folder), [file_path, *file_path.parents])
        is_ours = is_proof_file(file_path) and not any(folder.is_dir() and is_foreign(folder) for folder in folders)
        return ProofFile.from_parent(parent, path=file_path, plugin=self) if is_ours else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(collector, pytest.Module):  # importing it has put its folder on the path
            if not self._has_told_of_a_namesake and (namesake := _namesake()):
                self._has_told_of_a_namesake = True
                report.outcome, report.result = "failed", []
                report.longrepr = (
                    f"`import verify` would give this project's tests the checker in place of {namesake}: "
                    "rename it, or run pytest without this option and check the proofs with `verify-proofs check`"
                )
        elif report.passed and isinstance(collector, getattr(pytest, "Directory", ())):
            links = filter(is_dangling, listed(collector.path))  # pytest passes over them
            report.result += filter(None, (self.pytest_collect_file(link, collector) for link in links))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """A chapter is met by itself and within its master. Its tests are kept once, under its own name if possible."""
        tests = [item for item in items if isinstance(item, _Test)]
        kept: dict[object, _Test] = {}
        alone = {part for module in strays(self.modules) for part in module.with_its_parts()}
        for test in sorted(tests, key=lambda test: test.module.path != test.path.resolve()):
            if test.module not in alone:
                kept.setdefault(test.subject(), test)
        dropped = set(tests) - set(kept.values())
        items[:] = [item for item in items if item not in dropped]

    def pytest_unconfigure(self) -> None:
        self.checker.__exit__()


def _namesake() -> str | None:
    """The module that `import verify` would find if the checker were not imported already, if that is another."""
    spec = PathFinder.find_spec("verify")
    origin = spec.origin if spec else None
    return origin if origin and not os.path.samefile(origin, Path(__file__).with_name("__init__.py")) else None


class ProofFile(pytest.File):
    def __init__(self, *, plugin: ClaimCollection, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        """With the claims of the files that it includes."""
        modules = deep(self.plugin.checker.loader.load_each, self.path)
        if not modules[0].is_read and not self.session.isinitpath(self.path) and is_unrelated(self.path):
            return
        self.plugin.modules += [module for module in modules if module not in self.plugin.modules]
        for module in (part for each in modules for part in each.with_its_parts()):
            prefix = "" if module in modules else f"{Path(module.file).name}:"
            shared: dict[str, Any] = {"module": module, "plugin": self.plugin}
            for claim in module.claims:
                yield ClaimTest.from_parent(self, name=prefix + claim.name, claim=claim, **shared)
            if module.uses:
                yield UsesTest.from_parent(self, name=f"{prefix}(files used)", **shared)
            if module.errors:  # a failing test, because an error in collection would stop the other claims
                yield ErrorsTest.from_parent(self, name=f"{prefix}(errors)", **shared)


class _Test(pytest.Item):
    line = 1
    funcargs: dict[str, object] = {}  # the plugin of pytest-lsp fails any item that lacks this

    def __init__(self, *, module: Module, plugin: ClaimCollection, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.module, self.plugin = module, plugin

    def check(self, claims: list[Claim]) -> Results:
        return self.plugin.checker.check([self.module], only=claims)

    def subject(self) -> object:
        return type(self), self.module

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.module.path or self.path, self.line - 1, self.name


class ClaimTest(_Test):
    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim, self.line = claim, claim.span.line

    def runtest(self) -> None:
        results = self.plugin.checked.pop(self, None) or self._with_those_that_follow()
        own = [result for result in results.claims if (result.span, result.name) == (self.claim.span, self.claim.name)]
        if failures := [result for result in own if not result.passes(results.allow_axioms)]:
            pytest.fail("\n".join(map(Terminal(results).failure, failures)).lstrip(), pytrace=False)

    def _with_those_that_follow(self) -> Results:
        """So that every core has work. Under xdist they have, and the following tests may be another process's."""
        tests = self.session.items
        after = [] if self.plugin.checker.pool.jobs == 1 else tests[tests.index(self) + 1 :][:CHECKED_AHEAD]
        following = [test for test in after if isinstance(test, ClaimTest) and test.module is self.module]
        results = self.check([self.claim, *[test.claim for test in following]])
        self.plugin.checked = dict.fromkeys(following, results)
        return results

    def subject(self) -> object:
        return self.claim


class UsesTest(_Test):
    """`verify check` fails on a fault in a used file, which pytest may not have been given."""

    def runtest(self) -> None:
        results = self.plugin.checker.check(self.module.uses)
        if results.errors or results.failures:
            pytest.fail(Terminal(results).render(), pytrace=False)


class ErrorsTest(_Test):
    def runtest(self) -> None:
        results = self.check([])
        terminal = Terminal(results)
        errors = (Error(error.span, error.message) for error in self.module.errors)
        lines = [line for error in errors for line in terminal.diagnostic(diagnostics.of_error(error))]
        pytest.fail("\n".join(lines), pytrace=False)
