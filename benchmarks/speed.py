"""Measures the speed targets of `verify check`, as ratios within one run.

    python benchmarks/speed.py [--repeat N] [ROW ...]

The unit I is the time of `python -c "import z3, sympy"`. Each time is that of a whole process, and the least of N runs.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reach import labels_in

ROOT = Path(__file__).resolve().parent.parent
SECONDS_A_CLAIM = 5

LEMMA = """
define convex(S subset Real^n) =
  forall u, v in S, t in Real: 0 <= t <= 1 implies t*u + (1 - t)*v in S

theorem nearer_to_own_side
  given S subset Real^n
  given p, x in S, q in Real^n
  assume convex(S)
  assume nearest: forall z in S: dist(z, q) >= dist(p, q)
  assume p != q
  show dist(x, q) > dist(x, p)
proof
  suppose dist(x, q) <= dist(x, p)
  have x != p
  let t = dot(q - p, x - p) / norm(x - p)^2
  have 0 < t < 1 by nearest(x)
  let z = t*x + (1 - t)*p
  have z in S
  calc dist(z, q)^2
     = dist(p, q)^2 - t^2 * norm(x - p)^2
     < dist(p, q)^2
  contradiction by nearest(z)
qed
"""


class Bench:
    def __init__(self, folder, repeat):
        self.folder, self.repeat = folder, repeat
        self.megabytes = 0.0  # of the largest process in the last command, workers included
        self.unit = self.time("-c", "import z3, sympy", repeat=max(repeat, 5))

    def time(self, *arguments, repeat=None, statuses=(0,)):
        return min(self._once(arguments, statuses) for _ in range(repeat or self.repeat))

    def check(self, *arguments, **options):
        return self.time("-m", "verify", "check", *arguments, **options)

    def check_text(self, text, *arguments, **options):
        (self.folder / "input.proof").write_text(text, encoding="utf-8")
        return self.check(self.folder / "input.proof", "--no-cache", *arguments, **options)

    def _once(self, arguments, statuses):
        environment = {**os.environ, "VERIFY_CACHE_DIR": str(self.folder / "cache")}
        started = time.perf_counter()
        with (self.folder / "output").open("w") as output:
            process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=output, env=environment)
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"{arguments} ended with status {process.returncode}: {self.last_line()}")
        self.megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return seconds

    def last_line(self):
        return (self.folder / "output").read_text().strip().rpartition("\n")[2]

    def in_units(self, seconds):
        return f"{seconds / self.unit:.2f} I ({seconds:.2f} s)"


def cached(bench):
    bench.check("--library", repeat=1)
    return "the library again, nothing changed", "≤ 0.5 I", bench.in_units(bench.check("--library"))


def lemma(bench):
    measured = bench.in_units(bench.check_text(LEMMA, "--search"))
    return "`nearer_to_own_side` alone, `--no-cache --search`", "≤ 1.5 I", measured


def use(bench):
    measured = bench.in_units(bench.check_text("use svm.duality\ntheorem t given x in Real show x^2 >= 0"))
    return "a file with `use svm.duality`, first run", "≤ 4 I", measured


def replayed(bench):
    return "the library, replayed", "≤ 6 I", bench.in_units(bench.check("--library", "--no-cache"))


def searched(bench):
    measured = bench.in_units(bench.check("--library", "--no-cache", "--search"))
    return "the library, `--search`", "≤ 18 I, under 300 MB", f"{measured}, {bench.megabytes:.0f} MB"


def edited(bench):
    """Each step needs a search. Each run follows an edit of the last."""

    def after_edit(last):
        steps = [f"have norm(u + {k}*v)^2 >= {4 * k}*dot(u, v)" for k in (*range(1, 60), last)]
        text = "\n".join(["theorem t given u, v in Real^n show norm(u)^2 >= 0 proof", *steps, "qed"])
        (bench.folder / "edited.proof").write_text(text, encoding="utf-8")
        return bench.check(bench.folder / "edited.proof", repeat=1)

    cold = after_edit(60)
    warm = min(after_edit(61 + edit) for edit in range(bench.repeat))
    return "the last of 60 steps edited", "≤ 1.5 I", f"{bench.in_units(warm)}; cold, {bench.in_units(cold)}"


def lets(bench):
    def iterates(number):
        steps = [f"let x{k} = x{k - 1} - eta*g have x{k} = x0 - {k}*eta*g" for k in range(1, number + 1)]
        return "\n".join(
            ["theorem t given x0, g in Real^n, eta in Real assume eta > 0 show eta >= 0 proof", *steps, "qed"]
        )

    return "200 `let`s and steps against 20", "≤ 12", _ratio(bench, iterates(200), iterates(20))


def vectors(bench):
    """Both sides get one process. Only the claims that the corpus labels as true count."""
    corpus = (ROOT / "tests" / "corpus" / "vectors.proof").read_text(encoding="utf-8")
    blocks = re.split(r"\n\s*\n", corpus)
    true_claims = "\n\n".join(block for block in blocks if set(labels_in(block).values()) <= {"proved"})
    ours = bench.check_text(true_claims, "--timeout", SECONDS_A_CLAIM, "--jobs", 1, repeat=1, statuses=(0, 1))
    our_tally = bench.last_line()
    plain = bench.time(Path(__file__).with_name("plain_z3.py"), bench.folder / "input.proof", SECONDS_A_CLAIM, repeat=1)
    measured = f"{ours / plain:.3f} ({ours:.1f} s, {our_tally}; against {plain:.1f} s, {bench.last_line()})"
    return "true claims of vectors.proof, against plain z3 at size 3", "≤ 0.2", measured


def claims(bench):
    def many(number):
        return "\n".join(
            f"theorem t{k} given u, v in Real^n show norm(u + {k}*v)^2 >= {2 * k}*dot(u, v)" for k in range(number)
        )

    return "1,000 claims against 100", "≤ 12", _ratio(bench, many(1000), many(100))


def links(bench):
    def chain(number):
        steps = "\n".join(f"  = dot(u + {k}*v, v) - {k}*norm(v)^2" for k in range(1, number + 1))
        return f"theorem t given u, v in Real^n show dot(u, v) = dot(v, u)\nproof calc dot(u, v)\n{steps}\nqed"

    return "a chain of 200 links against 20", "≤ 12", _ratio(bench, chain(200), chain(20))


def _ratio(bench, large, small):
    slow, quick = bench.check_text(large), bench.check_text(small)
    return f"{slow / quick:.1f} ({slow:.2f} s against {quick:.2f} s)"


ROWS = {row.__name__: row for row in (cached, lemma, use, replayed, searched, edited, lets, links, claims, vectors)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.repeat)
        print(f"I = {bench.unit:.2f} s, on {os.cpu_count()} cores\n\n| work | target | measured |\n|---|---|---|")
        for name in args.rows or ROWS:
            print(f"| {' | '.join(ROWS[name](bench))} |", flush=True)


if __name__ == "__main__":
    main()
