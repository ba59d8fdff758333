"""Runs `verify scan` on real chapters, and prints how much of them it parses and settles.

    python benchmarks/chapters.py FOLDER... [--jobs N]

Each folder gets a row. Every suspect is listed after the table, to be read against its chapter.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from typing import Any

COLUMNS = ("files", "formulas", "parsed", "derived", "settled", "further", "suspects", "seconds")


def scan(folder: str, jobs: int) -> dict[str, Any]:
    call = [sys.executable, "-m", "verify", "scan", folder, "--format", "json", "--no-cache", "--jobs", str(jobs)]
    done = subprocess.run(call, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"the scan of {folder} ended with status {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout)


def figures(report: dict[str, Any]) -> Counter[str]:
    """A link that looked like a definition or a condition is listed only when settled, so it is counted apart."""
    files = [file for file in report["files"] if file["formulas"]]
    derived = [link for link in report["links"] if link["looked_like"] == "derived"]
    return Counter(
        files=len(files),
        formulas=sum(file["formulas"] for file in files),
        parsed=sum(file["parsed"] for file in files),
        derived=len(derived),
        settled=sum(link["status"] != "not checked" for link in derived),
        further=len(report["links"]) - len(derived),
        suspects=sum(link["status"] == "suspect" for link in report["links"]),
    )


def row(name: str, counts: Counter[str]) -> str:
    wholes = {"parsed": counts["formulas"], "settled": counts["derived"]}
    cells = [f"{counts[key]}" + (f" ({counts[key] / wholes[key]:.0%})" if wholes.get(key) else "") for key in COLUMNS]
    return f"| {name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    print(f"| folder | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")
    total, suspects = Counter[str](), []
    for folder in args.folders:
        started = time.monotonic()
        report = scan(folder, args.jobs)
        counts = figures(report) + Counter(seconds=round(time.monotonic() - started))
        print(row(folder, counts), flush=True)
        total += counts
        suspects += [link for link in report["links"] if link["status"] == "suspect"]
    print(row("all", total), end="\n\n")
    for link in suspects:
        print(f"{link['file']}:{link['line']}: {link['why']}\n    {link['reading']}")


if __name__ == "__main__":
    main()
