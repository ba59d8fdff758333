"""Reports for tests, made in this process."""

from textwrap import dedent

from verify.report.page.document import page
from verify.run.checker import Checker
from verify.run.options import Options


def page_of(source, name="notes.md"):
    with Checker(Options(jobs=0, cache=False, explain=True, advice=False)) as checker:
        modules = checker.load_text(dedent(source), name)
        return page(modules, checker.check(modules), checker.pool)
