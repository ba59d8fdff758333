import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.run.workers import pool_tasks
from tests.support import ROOT
from verify.run.workers.pool import Lost, Pool

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and /proc")


def one(pool, function, *arguments):
    return pool.map(function, [arguments], seconds=60)[0]


@pytest.fixture
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.mark.parametrize("jobs", [0, 1, 3])
def test_values_come_back_in_order(jobs):
    with Pool(jobs) as pool:
        assert pool.map(pow, [(2, n) for n in range(20)], seconds=60) == [2**n for n in range(20)]


def test_a_worker_serves_many_tasks_and_survives_an_exception(pool):
    first = one(pool, os.getpid)
    assert "ZeroDivisionError" in one(pool, divmod, 1, 0).reason
    assert one(pool, os.getpid) == first != os.getpid()


def test_a_hang_costs_one_task_and_returns_its_notes(pool):
    lost = one(pool, pool_tasks.hang, "step 3")
    assert (lost.timed_out, lost.notes) == (True, ("step 3",))
    assert one(pool, abs, -1) == 1


def test_a_death_costs_one_task(pool):
    lost = one(pool, pool_tasks.die)
    assert "status 7" in lost.reason and not lost.timed_out
    assert one(pool, abs, -1) == 1


@linux
def test_memory_is_capped(pool):
    assert one(pool, pool_tasks.grab_memory).reason == "it ran out of memory"


def test_printing_does_not_garble_messages(pool):
    assert one(pool, pool_tasks.chatter) == "value"


def test_deep_recursion_works_and_endless_recursion_is_reported(pool):
    assert one(pool, pool_tasks.nest, 5000) == 5000
    assert one(pool, pool_tasks.nest, -1) == Lost("a term is nested too deeply")


def test_a_module_in_the_working_folder_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    with Pool(1) as pool:
        assert one(pool, abs, -1) == 1


def test_standard_input_is_not_the_pipe_that_a_thread_waits_on(pool):
    assert one(pool, os.read, 0, 1) == b""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


@linux
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_its_parent(tmp_path, name):
    script = """
import pathlib, signal, sys
from tests.run.workers.pool_tasks import write_pid_and_spin
from verify.run.workers.pool import Pool
signal.signal(signal.SIGINT, signal.default_int_handler)
with Pool(1) as pool:
    pool.map(write_pid_and_spin, [(pathlib.Path(sys.argv[1]),)], seconds=60)
"""
    pid_file = tmp_path / "pid"
    parent = subprocess.Popen([sys.executable, "-c", script, pid_file], cwd=ROOT, stderr=subprocess.DEVNULL)
    assert eventually(pid_file.exists)
    parent.send_signal(getattr(signal, name))
    parent.wait(60)
    assert eventually(lambda: is_gone(pid_file.read_text()))


@pytest.mark.parametrize("gives_signs", [True, False])
def test_a_cancelled_task_keeps_its_worker_unless_it_will_not_stop(gives_signs):
    with Pool(1, preload=()) as pool:
        news = []
        pool.submit(pool_tasks.work_for_ever, gives_signs, listener=news.append)
        while not news:
            assert pool.ended(1) == []
        pool.cancel()
        assert not pool.has_work
        assert (one(pool, os.getpid) == news[0]) == gives_signs
