"""`verify lsp`."""

from __future__ import annotations

import argparse
import logging
import os
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace

from verify.commands import arguments
from verify.run.workers.stack import RECURSION_LIMIT

SWITCH_SECONDS = 0.001  # a message passes between threads several times, and would wait 5 ms each time for a reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_options(parser)
    parser.add_argument("--stdio", action="store_true", help="the only way that it talks; some editors pass this")


def run(args: argparse.Namespace) -> int:
    from verify.editor.server import Server  # slow to import, and `--help` has no need of it

    if sys.stdin.isatty():
        arguments.tell("verify lsp waits for an editor on standard input. To check files, run `verify check`.")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it reports to the editor too, whatever matters
    sys.setswitchinterval(SWITCH_SECONDS)
    sys.setrecursionlimit(RECURSION_LIMIT)  # for good, since `deep` would lower it again under another thread
    with ExitStack() as stack:
        if args.no_cache:  # each edit would cost the whole file
            folder = tempfile.TemporaryDirectory(prefix="verify-", ignore_cleanup_errors=True)
            os.environ["VERIFY_CACHE_DIR"] = stack.enter_context(folder)
        editor = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # what a library prints must not be taken for a message
        status = Server(replace(arguments.options_from(args), cache=True)).serve(sys.stdin.buffer, editor)
    os._exit(status)  # a thread may still be reading standard input, or a long file
