"""Reports for tests, made in this process."""

from textwrap import dedent

from verify.language.files.modules import Loader
from verify.report.page.document import page
from verify.run.checker import Checker
from verify.run.options import Options


def page_of(source, name="notes.md"):
    loader = Loader()
    modules = [loader.load_text(dedent(source), name)]
    with Checker(Options(jobs=0, cache=False, explain=True, advice=False)) as checker:
        return page(modules, checker.check_modules(modules, loader), checker.pool)
