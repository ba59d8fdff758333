"""Times each way of calling `verify` on a small and a large input, with no cache, in the unit I of `speed.py`.

    python benchmarks/interfaces.py [ROW ...]

The inputs are drawn from a seed: one claim, formula or submission against a hundred, of which a fifth have a slip.
"""

import argparse
import os
import random
import tempfile
from pathlib import Path

from speed import Bench

LARGE = 100
CLAIMS = (
    "given u, v in Real^n show norm(u - {a}*v)^2 = norm(u)^2 - {twice}*dot(u, v) + {square}*norm(v)^2",
    "given A in Real^(m, n), w in Real^n show grad({a}*norm(A*w)^2, w) = {twice}*A^T*A*w",
    "given x, y in Real assume x > 0 assume y > 0 show x/y + {square}*y/x >= {twice}",
    "given p in Real^k assume forall i in 1..k: p[i] >= {a} show sum(2*p[i] for i in 1..k) >= {twice}*k",
    "given x in Real assume x > 0 show {a}*log(x^2) <= {twice}*(x - 1) proof have log(x) <= x - 1 qed",
)
FORMULAS = (
    r"\|\mathbf{{u}} - {a}\mathbf{{v}}\|^2 = \|\mathbf{{u}}\|^2 - {twice}\mathbf{{u}}^\top \mathbf{{v}} + {square}\|\mathbf{{v}}\|^2",  # noqa: E501
    r"\sum_{{i=1}}^n (x_i + {a})^2 = \sum_{{i=1}}^n x_i^2 + {twice} \sum_{{i=1}}^n x_i + {square} n",
    r"\frac{{\partial}}{{\partial t}} (t - {a})^2 = 2t - {twice}",
)


def filled(templates, count):
    chance = random.Random(count)
    for number in range(count):
        a, slip = number + 2, count > 1 and chance.random() < 0.2
        yield chance.choice(templates).format(a=a, twice=2 * a + slip, square=a * a)


def claims(count):
    text = "\n".join(f"theorem t{number} {claim}" for number, claim in enumerate(filled(CLAIMS, count)))
    Path("claims.proof").write_text(text, encoding="utf-8")
    return "claims.proof"


def notes(count):
    Path("notes.md").write_text("".join(f"So\n\n$${each}$$\n\n" for each in filled(FORMULAS, count)), encoding="utf-8")
    return "notes.md"


def a_class(count):
    """Ten exercises each, with a `let` of the student's own, so that no result is shared."""
    statements = [f"theorem t{k} {claim.split(' proof')[0]}" for k, claim in enumerate(filled(CLAIMS, 10))]
    Path("sheet.proof").write_text("\n".join(f"{each} proof sorry qed" for each in statements), encoding="utf-8")
    Path(folder := f"class{count}").mkdir()
    for student in range(count):
        answers = "\n".join(f"{each} proof let mine = {student} qed" for each in statements)
        Path(folder, f"{student}.proof").write_text(answers, encoding="utf-8")
    return "sheet.proof", folder


def points(count):
    chance = random.Random(count)
    rows = [[chance.gauss(3 * (k % 2), 1) for _ in range(20)] + [k % 2] for k in range(100 * count)]
    Path("points.csv").write_text("\n".join(",".join(f"{x:.4g}" for x in row) for row in rows), encoding="utf-8")
    return "points.csv"


ROWS = {
    "check": lambda count: ("-m", "verify", "check", claims(count), "--no-cache"),
    "verify.check": lambda count: ("-c", f"import verify; verify.check({claims(count)!r}, cache=False)"),
    "pytest": lambda count: ("-m", "pytest", "--verify", "--verify-no-cache", "-p", "no:cacheprovider", claims(count)),
    "report": lambda count: ("-m", "verify", "report", claims(count), "--no-cache"),
    "report of notes": lambda count: ("-m", "verify", "report", notes(count), "--no-cache"),
    "audit": lambda count: ("-m", "verify", "audit", claims(count), "--no-cache"),
    "scan": lambda count: ("-m", "verify", "scan", notes(count), "--no-cache"),
    "grade": lambda count: ("-m", "verify", "grade", *a_class(count)),
    "separate": lambda count: ("-m", "verify", "separate", points(count)),
    "crosscheck": lambda count: ("-m", "verify", "crosscheck", "--examples", 2 * count),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        bench = Bench(Path(folder), repeat=1)
        print(f"I = {bench.unit:.2f} s\n\n| call | small | {LARGE} times as large |\n|---|---|---|")
        for name in args.rows or ROWS:
            times = [bench.in_units(bench.time(*ROWS[name](count), statuses=(0, 1))) for count in (1, LARGE)]
            print(f"| `{name}` | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
