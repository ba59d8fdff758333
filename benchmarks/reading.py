"""Prints random claims as authors write them, reads them back, and compares values. Exits 1 on a misreading or crash.

    python benchmarks/reading.py --cases 100000 --jobs 2
    python benchmarks/reading.py --planted

The generators and the comparison are in tests/language/reading.
"""

import argparse
import multiprocessing
import re
import sys
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.language.reading.campaign import case_of, report  # noqa: E402
from tests.language.reading.comparison import STATUSES, examine  # noqa: E402
from tests.language.reading.planted import BUGS  # noqa: E402


def run_case(seed: int, number: int) -> tuple[str, str, int, float]:
    start = time.process_time()
    case = case_of(seed, number)
    return *examine(case), len(case.text), time.process_time() - start


def hunt(name: str, seed: int, cases: int) -> bool:
    BUGS[name].plant()
    found = next((number for number in range(cases) if examine(case_of(seed, number)).status == "misread"), None)
    print(f"{name}: " + (f"NOT FOUND in {cases} cases" if found is None else f"found at case {found}"), flush=True)
    return found is not None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--refusals", type=int, default=20, help="how many of the commonest messages to list")
    parser.add_argument("--shrink", type=int, default=30, help="how many misreadings and crashes to shrink and show")
    parser.add_argument("--show", type=int, metavar="NUMBER", help="print this one case as it is, and its outcome")
    parser.add_argument("--planted", action="store_true", help="plant each bug in turn, and try so many cases on it")
    options = parser.parse_args()
    if options.show is not None:
        case = case_of(options.seed, options.show)
        print(case.text, *examine(case), sep="\n")
        return 0
    if options.planted:
        with multiprocessing.Pool(options.jobs, maxtasksperchild=1) as pool:
            found = pool.starmap(hunt, [(name, options.seed, options.cases) for name in BUGS], 1)
        print(f"{sum(found)} of {len(found)} planted bugs found")
        return int(not all(found))
    with multiprocessing.Pool(options.jobs) as pool:
        results = pool.map(partial(run_case, options.seed), range(options.cases), chunksize=100)
        counts = Counter(status for status, *_ in results)
        for status in STATUSES:
            print(f"{counts[status]:8}  {status}")
        print(f"{1000 * sum(seconds for *_, seconds in results) / options.cases:8.1f}  ms of CPU time a case\n")

        refusals = defaultdict(list)
        for number, (status, message, length, _) in enumerate(results):
            if status == "refused":
                refusals[re.sub("`[^`]*`", "`…`", message)].append((length, number, message))
        for alike in sorted(refusals.values(), key=len, reverse=True)[: options.refusals]:
            _, number, message = min(alike)
            print(f"{len(alike):8}  refused like case {number}: {message}", flush=True)
            quoted = Counter(word for *_, message in alike for word in re.findall("`[^`]*`", message)[:1])
            if len(quoted) > 1:
                print(" " * 12 + ", ".join(f"{word} {count}" for word, count in quoted.most_common(8)), flush=True)

        failures = [number for number, (status, *_) in enumerate(results) if status in ("misread", "crashed")]
        shown = failures[: options.shrink]
        for number, text in zip(shown, pool.imap(partial(report, options.seed), shown), strict=True):
            print(f"\n--- {results[number][0]}: case {number}\n{text}", flush=True)
    if len(failures) > len(shown):
        print(f"\n{len(failures) - len(shown)} more are not shown: raise --shrink")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
