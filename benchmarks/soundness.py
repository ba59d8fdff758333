"""The soundness fuzzer: nothing that the prover proves may fail in the evaluator, and every counterexample must replay.

    python benchmarks/soundness.py --cases 100000     # exits 1 on any finding
    python benchmarks/soundness.py --planted          # exits 1 unless each bug planted in the kernel is found

The generators and the oracle are in tests/soundness/fuzzer.
"""

import argparse
import gc
import multiprocessing
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.soundness.fuzzer.campaign import outcomes  # noqa: E402
from tests.soundness.fuzzer.cases import KINDS  # noqa: E402
from tests.soundness.fuzzer.planted import BUGS  # noqa: E402

OUTCOMES = ("proved", "refuted", "undefined", "unknown", "crashed", "unsound")
REPORT_EVERY = 1000


def table(counts: Counter[tuple[str, str]]) -> str:
    lines = [f"{'':10}" + "".join(f"{title:>10}" for title in ("cases", *OUTCOMES))]
    for kind in (*sorted({kind for kind, _ in counts}), "all"):
        row = [sum(n for (k, o), n in counts.items() if o == outcome and kind in (k, "all")) for outcome in OUTCOMES]
        lines.append(f"{kind:10}" + "".join(f"{number:10}" for number in (sum(row), *row)))
    return "\n".join([*lines, f"{time.process_time():.0f} s of CPU time\n"])


def fuzz(seed: int, cases: int, matching: str, only: str | None) -> bool:
    gc.disable()  # each batch of cases ends with a collection
    counts: Counter[tuple[str, str]] = Counter()
    for done, (kind, outcome, text) in enumerate(islice(outcomes(seed, matching=matching, only=only), cases), start=1):
        counts[kind, outcome] += 1
        if outcome in ("unsound", "crashed"):
            print(f"{outcome.upper()}: {text}", flush=True)
        if done % REPORT_EVERY == 0 or done == cases:
            print(table(counts), flush=True)
    return not any(outcome in ("unsound", "crashed") for _, outcome in counts)


def hunt(name: str, seed: int, cases: int, only: str | None) -> bool:
    BUGS[name].plant()
    for done, (_, outcome, text) in enumerate(islice(outcomes(seed, only=only), cases), start=1):
        if outcome == "unsound":
            print(f"{name}: found at case {done}. {text}", flush=True)
            return True
    print(f"{name}: NOT FOUND in {cases} cases\n", flush=True)
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=5000, help="how many; with --planted, at most so many for a bug")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--matching", default="", metavar="REGEX", help="only the cases whose text has this")
    parser.add_argument("--kind", choices=list(KINDS), help="only the cases of this kind")
    parser.add_argument("--planted", nargs="*", choices=list(BUGS), metavar="BUG", help="these bugs, or else all")
    options = parser.parse_args()
    if options.planted is None:
        return int(not fuzz(options.seed, options.cases, options.matching, options.kind))
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        hunts = [(name, options.seed, options.cases, options.kind) for name in options.planted or BUGS]
        found = pool.starmap(hunt, hunts, 1)
    print(f"{sum(found)} of {len(found)} planted bugs found")
    return int(not all(found))


if __name__ == "__main__":
    sys.exit(main())
