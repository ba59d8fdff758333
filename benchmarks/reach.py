"""Counts how many labelled claims get their verdict with no written proof.

    python benchmarks/reach.py [--timeout SECONDS] [FILE ...]

A label is a comment `expect: VERDICT` above a claim. "Wrong" is a bad claim passed or a true one rejected.
"""

import argparse
import re
import sys
from pathlib import Path

import verify

CORPUS = Path(__file__).resolve().parent.parent / "tests" / "corpus"
LABELLED = re.compile(r"expect: (\w+).*?(?:^theorem|verify: check) (\w+)", re.S | re.M)


def labels_in(text):
    """Each labelled claim's label, by its name."""
    return {name: label for label, name in LABELLED.findall(text)}


def outcomes(path, timeout):
    """Each claim's name, label and verdict. A claim that is missing from the results had an error."""
    found = {claim.name: claim.verdict for claim in verify.check(path, timeout=timeout, cache=False).claims}
    return [(name, label, found.get(name, "error")) for name, label in labels_in(path.read_text("utf-8")).items()]


def share(rows):
    return f"{sum(label == verdict for _, label, verdict in rows)} of {len(rows)}" if rows else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CORPUS.iterdir()))
    parser.add_argument("--timeout", type=float, default=10)
    args = parser.parse_args()
    print("| file | true ones proved | bad ones caught | wrong | missed |\n|---|---|---|---|---|")
    any_wrong = False
    for path in args.files:
        rows = outcomes(path, args.timeout)
        missed = [row for row in rows if row[1] != row[2]]
        wrong = [name for name, label, verdict in missed if verdict != "unknown" and "proved" in (label, verdict)]
        true, bad = [[row for row in rows if (row[1] == "proved") is kind] for kind in (True, False)]
        names = ", ".join(name for name, _, _ in missed)
        print(f"| `{path.name}` | {share(true)} | {share(bad)} | {len(wrong)} | {names} |", flush=True)
        any_wrong |= bool(wrong)
    return int(any_wrong)


if __name__ == "__main__":
    sys.exit(main())
