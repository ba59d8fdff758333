"""Checks the corpora under each of several conditions, and compares verdicts, counterexamples and counted work.

    python benchmarks/determinism.py [--timeout SECONDS] [--only CONDITION ...] [FILE ...]

It exits 1 if a verdict or a counterexample differs from that of the plain run. Pausing needs POSIX signals.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from reach import CORPUS

RUNNING, PAUSED = 0.05, 0.15  # seconds, in turn
TRACER = """
import sys, threading

def trace(frame, event, argument):
    return trace

sys.settrace(trace)
threading.settrace(trace)
"""


def run(files, timeout, *arguments, pause=False, **environment):
    """By file and name: a claim's verdict and counterexample, and its work."""
    command = [sys.executable, "-m", "verify", "check", *files, "--timeout", timeout, "--format", "json", *arguments]
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), stdout=output, env={**os.environ, **environment})
        while pause and process.poll() is None:
            time.sleep(RUNNING)
            children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout
            family = [process.pid, *map(int, children.split())]
            _signal(family, signal.SIGSTOP)
            time.sleep(PAUSED)
            _signal(family, signal.SIGCONT)
        process.wait()
        output.seek(0)
        claims = json.load(output)["claims"]
    return {(Path(c["file"]).name, c["name"]): ((c["verdict"], c["counterexample"]), c["work"]) for c in claims}


def _signal(processes, number):
    for process in processes:
        with suppress(ProcessLookupError):
            os.kill(process, number)


def paused(files, timeout, folder):
    """The processes are stopped for three quarters of the time."""
    return run(files, timeout, "--no-cache", pause=True)


def traced(files, timeout, folder):
    """Python calls a function at each line, which makes it several times slower."""
    (folder / "sitecustomize.py").write_text(TRACER)
    return run(
        files, timeout, "--no-cache", PYTHONPATH=os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])
    )


def reordered(files, timeout, folder):
    """One job, another hash seed, and the files and the claims in each of them backwards."""
    for file in files:
        text = file.read_text(encoding="utf-8")
        blocks = re.split(r"\n\s*\n", text)
        is_movable = [file.suffix == ".proof" and not re.search(r"^(define|use) ", each, re.M) for each in blocks]
        fixed = [each for each, moves in zip(blocks, is_movable, strict=True) if not moves]
        moved = [each for each, moves in zip(blocks, is_movable, strict=True) if moves]
        (folder / file.name).write_text("\n\n".join([*fixed, *reversed(moved)]), encoding="utf-8")
    return run([folder / file.name for file in reversed(files)], timeout, "--no-cache", "-j", 1, PYTHONHASHSEED="7")


def cached(files, timeout, folder):
    """After a run of every other file has filled the cache."""
    run(files[::2], timeout, VERIFY_CACHE_DIR=str(folder))
    return run(files, timeout, VERIFY_CACHE_DIR=str(folder))


CONDITIONS = {each.__name__: each for each in (paused, traced, reordered, cached)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CORPUS.iterdir()))
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--only", nargs="+", choices=CONDITIONS, default=list(CONDITIONS))
    args = parser.parse_args()
    started, plain = time.monotonic(), run(args.files, args.timeout, "--no-cache")
    unit, any_differs = time.monotonic() - started, False
    print(f"{len(plain)} claims in {unit:.0f} s\n")
    print("| condition | time | other verdict or values | other work |\n|---|---|---|---|")
    for name in args.only:
        with tempfile.TemporaryDirectory() as folder:
            started, found = time.monotonic(), CONDITIONS[name](args.files, args.timeout, Path(folder))
        differing = [
            [key[1] for key in plain if key not in found or found[key][part] != plain[key][part]] for part in (0, 1)
        ]
        cells = [", ".join(names) or "none" for names in differing]
        print(f"| {name} | × {(time.monotonic() - started) / unit:.1f} | {' | '.join(cells)} |", flush=True)
        any_differs |= bool(differing[0])
    return int(any_differs)


if __name__ == "__main__":
    sys.exit(main())
