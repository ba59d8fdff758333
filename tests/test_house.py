"""The shape of the package, where an import contract cannot say it."""

from collections import Counter
from graphlib import TopologicalSorter

import grimp

from tests.support import ROOT

MOST_IN_A_FOLDER = 24


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("verify", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 300


def test_no_folder_is_a_long_flat_list():
    sizes = Counter(path.parent for path in (ROOT / "verify").rglob("*.py"))
    assert {folder.name: size for folder, size in sizes.items() if size > MOST_IN_A_FOLDER} == {}
