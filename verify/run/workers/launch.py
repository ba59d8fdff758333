"""Starts the process of a worker. It imports little, so that a command can call it before its own imports."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterable, Sequence

FOR_CHECKING = ("verify.run.verdicts.claim", "z3")  # what a worker that checks claims imports while it waits

_HOME = os.path.abspath(os.path.join(__file__, "../../../.."))
# A `z3.py` beside the notes must not run. So a worker has the interpreter's own path, and only then the folders that a
# script, pytest or IPython added to ours. `verify` itself is the copy in the first of those, whichever is installed.
_START = """
import importlib.machinery, importlib.util, os, sys
folders = sys.argv.pop(1).split(os.pathsep)
sys.path += [folder for folder in folders if folder not in sys.path]
spec = importlib.machinery.PathFinder.find_spec("verify", folders[:1])
sys.modules["verify"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["verify"])
from verify.run.workers.worker import main
main()
"""

_ahead: list[subprocess.Popen[bytes]] = []


def launch_ahead() -> None:
    """One for checking, which the first pool takes over. If none does, it ends with this process."""
    _ahead.append(launch(FOR_CHECKING))


def launch(preload: Sequence[str]) -> subprocess.Popen[bytes]:
    """On Linux the worker is killed when the thread that calls this ends."""
    if _ahead and preload == FOR_CHECKING:
        return _ahead.pop()
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    last = os.pathsep.join([_HOME, *_without_working_folder(sys.path)])
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, last, *preload],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={
            "PYTHONHASHSEED": "0",
            **os.environ,
            "PYTHONPATH": os.pathsep.join(_without_working_folder(inherited)),
            "OPENBLAS_NUM_THREADS": "1",  # its buffers for each core would use up the memory limit
            # Else glibc hands each z3 context's memory back, and fetching it again costs more than most queries.
            "MALLOC_ARENA_MAX": "1",
            "MALLOC_MMAP_THRESHOLD_": str(2**25),
            "MALLOC_TRIM_THRESHOLD_": str(2**27),
        },
        start_new_session=True,  # Ctrl-C goes to the parent alone
    )


def _without_working_folder(folders: Iterable[str]) -> list[str]:
    here = os.path.realpath(os.curdir)
    return [os.path.abspath(folder) for folder in folders if os.path.realpath(folder) != here]
