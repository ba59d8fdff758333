"""Ten of PEPit's own examples, solved by PEPit at one value of their constants and proved by verify for all.

    python benchmarks/against_pepit.py PYTHON [--repeat N]

PYTHON is an interpreter that has PEPit. Times are processor times, the least of N. "Alone" is a whole process for one
example, by each one's Python call. "Among others" is one example in a process that has loaded its solvers on another
problem. "Command" is `verify check` with its worker process. The two take turns, so that both meet the same load.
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


def timed(*command):
    """Its output and its time. pip compiles PEPit, so a checkout of verify must be free to keep its bytecode too."""
    before = used_by_children()
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    output = subprocess.run(command, env=environment, text=True, stdout=subprocess.PIPE, check=False).stdout
    return output, used_by_children() - before


def run(python, script, jobs):
    """Whether the last job succeeded, its own time, and that of the process."""
    output, whole = timed(python, "-c", script, json.dumps(jobs))
    return *json.loads(output.splitlines()[-1]), whole


def measured(python, script, first, job):
    """Whether it succeeded, and its times among others and alone. The first run leaves the files in memory."""
    among_others, alone = run(python, script, [first, job]), run(python, script, [job])
    return among_others[0] and alone[0], alone[2], among_others[1]


def one_round(python, name, paths):
    home, values = EXAMPLES[name]
    agrees, *theirs = measured(python, WITH_PEPIT, FIRST_EXAMPLE, [home, name, values])
    proved, *ours = measured(sys.executable, WITH_VERIFY, paths["cocoercive"], paths[name])
    _, command = timed(sys.executable, "-m", "verify", "check", paths[name], "--no-cache", "--jobs", "1")
    return agrees, proved, *theirs, *ours, command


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
    columns = "alone: PEPit | verify | ratio | command | ratio | among others: PEPit | verify | ratio"
    print(f"| example | PEPit agrees | proved | {columns} |\n" + "|---" * 11 + "|")
    ratios, all_proved = [], True
    with tempfile.TemporaryDirectory() as folder:
        paths = claim_files(Path(folder))
        for name in EXAMPLES:
            rounds = [one_round(args.python, name, paths) for _ in range(args.repeat)]
            agrees, proved, theirs, theirs_loaded, ours, ours_loaded, command = map(min, zip(*rounds, strict=True))
            ratios.append([theirs / ours, theirs / command, theirs_loaded / ours_loaded])
            times = [
                f"{theirs:.2f} s | {ours:.2f} s",
                f"{command:.2f} s",
                f"{theirs_loaded:.3f} s | {ours_loaded:.2f} s",
            ]
            cells = " | ".join(f"{each} | {ratio:.2f}" for each, ratio in zip(times, ratios[-1], strict=True))
            print(f"| `{name}` | {'yes' if agrees else 'no'} | {'yes' if proved else 'no'} | {cells} |", flush=True)
            all_proved &= proved
    alone, command, among_others = map(geometric_mean, zip(*ratios, strict=True))
    print(f"| geometric mean | | | | | {alone:.2f} | | {command:.2f} | | | {among_others:.2f} |")
    return int(not all_proved)


if __name__ == "__main__":
    sys.exit(main())
