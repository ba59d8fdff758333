"""Ten of PEPit's own examples, solved by PEPit at one value of their constants and proved by verify for all.

    python benchmarks/against_pepit.py PYTHON [--repeat N]

PYTHON is an interpreter that has PEPit. Times are processor times, the least of N. "Alone" is a whole process for one
example. "Among others" is one example in a process that has loaded its solvers on another problem.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

CLAIMS = Path(__file__).resolve().parent / "optimisation" / "pepit.proof"
AGREES = 1e-3  # PEPit's figure with its own theoretical one

# The folder of each example, and the values that its own script uses. A linear rate is taken for one step.
EXAMPLES = {
    "gradient_descent_contraction": ("tutorials", {"L": 1, "mu": 0.1, "gamma": 1, "n": 1}),
    "gradient_descent_lyapunov_1": ("potential_functions", {"L": 1, "gamma": 1, "n": 10}),
    "gradient_descent_lyapunov_2": ("potential_functions", {"L": 1, "gamma": 1, "n": 10}),
    "accelerated_gradient_method": ("potential_functions", {"L": 1, "gamma": 1, "lam": 10.0}),
    "gradient_descent": ("unconstrained_convex_minimization", {"L": 3, "gamma": 1 / 3, "n": 4}),
    "proximal_point": ("unconstrained_convex_minimization", {"gamma": 3, "n": 4}),
    "proximal_gradient": ("composite_convex_minimization", {"L": 1, "mu": 0.1, "gamma": 1, "n": 1}),
    "gradient_exact_line_search": ("unconstrained_convex_minimization", {"L": 1, "mu": 0.1, "n": 1}),
    "inexact_gradient_descent": ("unconstrained_convex_minimization", {"L": 1, "mu": 0.1, "epsilon": 0.1, "n": 1}),
    "polyak_steps_in_distance_to_optimum": ("adaptive_methods", {"L": 1, "mu": 0.1, "gamma": 2 / 1.1}),
}
FIRST_EXAMPLE = ["nonconvex_optimization", "gradient_descent", {"L": 1, "gamma": 1, "n": 1}]
FIRST_CLAIM = """
theorem cocoercive
  given f : Real^n -> Real, x, y in Real^n, L in Real
  assume differentiable(f) and smooth(f, L) and convex(f) and L > 0
  show dot(gradient(f, x) - gradient(f, y), x - y) >= dist(gradient(f, x), gradient(f, y))^2/L
"""

# Each takes jobs on its command line, and prints whether the last one succeeded and the time that it took.
WITH_PEPIT = f"""
import importlib, json, sys, time
for folder, name, values in json.loads(sys.argv[1]):
    solve = getattr(importlib.import_module(f"PEPit.examples.{{folder}}.{{name}}"), f"wc_{{name}}")
    started = time.process_time()
    found, theoretical = solve(**values, verbose=-1)
print(json.dumps([bool(abs(found - theoretical) < {AGREES}), time.process_time() - started]))
"""
WITH_VERIFY = """
import json, sys, time, verify
for path in json.loads(sys.argv[1]):
    started = time.process_time()
    results = verify.check(path, jobs=0, cache=False)
print(json.dumps([results.ok, time.process_time() - started]))
"""


def used_by_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(python, script, jobs):
    """Whether the last job succeeded, its own time, and that of the process."""
    before, environment = used_by_children(), {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output([python, "-c", script, json.dumps(jobs)], env=environment, text=True)
    return *json.loads(output.splitlines()[-1]), used_by_children() - before


def measured(python, script, first, job, repeat):
    alone = [run(python, script, [job]) for _ in range(repeat)]
    among_others = [run(python, script, [first, job]) for _ in range(repeat)]
    return all(each[0] for each in alone), min(each[2] for each in alone), min(each[1] for each in among_others)


def claim_files(folder):
    """One for each claim, with the definitions."""
    definitions, *claims = CLAIMS.read_text(encoding="utf-8").split("# expect: proved")
    paths = {}
    for claim in (FIRST_CLAIM, *claims):
        name = re.search(r"theorem (\w+)", claim)[1]
        paths[name] = str(folder / f"{name}.proof")
        Path(paths[name]).write_text(definitions + claim, encoding="utf-8")
    return paths


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python")
    parser.add_argument("--repeat", type=int, default=3)
    args = parser.parse_args()
    print("| example | PEPit agrees | proved | alone: PEPit | verify | ratio | among others: PEPit | verify | ratio |")
    print("|---" * 9 + "|")
    ratios, all_proved = [], True
    with tempfile.TemporaryDirectory() as folder:
        paths = claim_files(Path(folder))
        for name, (home, values) in EXAMPLES.items():
            agrees, *theirs = measured(args.python, WITH_PEPIT, FIRST_EXAMPLE, [home, name, values], args.repeat)
            proved, *ours = measured(sys.executable, WITH_VERIFY, paths["cocoercive"], paths[name], args.repeat)
            ratios.append([a / b for a, b in zip(theirs, ours, strict=True)])
            times = " | ".join(f"{a:.2f} s | {b:.2f} s | {a / b:.2f}" for a, b in zip(theirs, ours, strict=True))
            print(f"| `{name}` | {'yes' if agrees else 'no'} | {'yes' if proved else 'no'} | {times} |", flush=True)
            all_proved &= proved
    alone, among_others = map(geometric_mean, zip(*ratios, strict=True))
    print(f"| geometric mean | | | | | {alone:.2f} | | | {among_others:.2f} |")
    return int(not all_proved)


if __name__ == "__main__":
    sys.exit(main())
