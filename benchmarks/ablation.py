"""Switches off each tactic in turn, and prints the first claim that is then no longer proved.

    python benchmarks/ablation.py [--timeout SECONDS] [TACTIC ...]

One pass over the corpora and the library notes the claims on which each tactic finds something. Only those are tried
without it, the cheapest first. It uses no workers, so a crash of z3's ends it.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from reach import CORPUS, labels_in

from verify import catalogue
from verify.fuel import Fuel
from verify.language.files.modules import Loader
from verify.language.tree.obligations import checks
from verify.prove import Prover, extensions
from verify.run.files import library_files
from verify.run.workers.stack import deep


class Switch:
    """Stands in a tactic's place."""

    def __init__(self, tactic, table):
        self.tactic, self.table = tactic, table
        self.name = f"{tactic.__module__.split('.', 2)[2]}.{tactic.__name__}"
        self.is_off = self.has_found = False

    def __call__(self, *arguments):
        if self.is_off:
            return arguments[-1] if self.table is extensions.styles else ()
        lemmas = self._lemmas(arguments[0])
        found = self.tactic(*arguments)
        if isinstance(found, Iterator):
            return map(self._noted, found)
        return self._noted(found) if found or self._lemmas(arguments[0]) != lemmas else found

    def __eq__(self, other):
        return other is self or other is self.tactic  # the search knows some strategies by name

    def __hash__(self):
        return hash(self.tactic)

    def _noted(self, found):
        self.has_found = True
        return found

    def _lemmas(self, saturation):
        """A stage that finds lemmas returns nothing."""
        return self.table is extensions.stages and (len(saturation.known()), len(saturation.multiples))


def switches():
    catalogue.load_tactics()
    made = {}
    for table in vars(extensions).values():
        if isinstance(table, extensions.ByOperation | extensions.ByTurn):
            for tactics in table.values() if isinstance(table, dict) else [table]:
                tactics[:] = [made.setdefault(each, Switch(each, table)) for each in tactics]
    return sorted(made.values(), key=lambda each: each.name)


def true_claims():
    loader = Loader()
    folders = CORPUS, CORPUS.parent / "theories" / "claims", Path(__file__).with_name("held_out")
    for path in [path for folder in folders for path in sorted(folder.iterdir())]:
        labels = labels_in(path.read_text("utf-8"))
        yield from (each for each in loader.load(path).claims if labels.get(each.name) == "proved")
    yield from (each for path in library_files() for each in loader.load(path).claims if each.kind == "theorem")


def work_on(claim, timeout):
    """None if it is not proved."""
    prover, work = Prover(claim), 0
    for check in checks(claim):
        if not prover.attempt(check, fuel := Fuel(timeout), "full").proved:
            return None
        work += fuel.seconds_used
    return work


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tactics", nargs="*", metavar="TACTIC", help="a part of its name (default: all)")
    parser.add_argument("--timeout", type=float, default=3)
    args = parser.parse_args()
    chosen = [each for each in switches() if any(part in each.name for part in args.tactics or [""])]
    served = defaultdict(dict)
    for claim in true_claims():
        work = work_on(claim, args.timeout)
        for each in chosen:
            if each.has_found and work is not None:
                served[each][claim] = work
            each.has_found = False
    print("| tactic | claims that it takes part in | the first that needs it |\n|---|---|---|")
    for each in chosen:
        each.is_off, claims = True, sorted(served[each], key=served[each].get)
        lost = next((claim.name for claim in claims if work_on(claim, args.timeout) is None), "none")
        each.is_off = False
        print(f"| `{each.name}` | {len(claims)} | {lost} |", flush=True)


if __name__ == "__main__":
    sys.exit(deep(main))
