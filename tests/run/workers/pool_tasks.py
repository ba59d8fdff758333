"""Tasks that misbehave in each way that a solver can."""

import os
import time

from verify.run.workers.worker import heartbeat, sign_of_life, tell


def hang(note=None):
    heartbeat(0.1, note)
    time.sleep(600)


def die():
    os._exit(7)


def grab_memory():
    return len(bytearray(3 * 2**30))


def chatter():
    print("not a message")
    return "value"


def nest(depth):
    return 0 if depth == 0 else 1 + max(map(nest, [depth - 1]))


def write_pid_and_spin(path):
    path.with_suffix(".draft").write_text(str(os.getpid()))
    path.with_suffix(".draft").replace(path)
    return 9**9**9


def work_for_ever(gives_signs):
    tell(os.getpid())
    while True:
        time.sleep(0.01)
        if gives_signs:
            sign_of_life()
