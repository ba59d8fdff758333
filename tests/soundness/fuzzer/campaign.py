"""Draws cases from a seed, and examines them."""

import gc
import re
import traceback

from hypothesis import given, seed, settings

from tests.soundness.fuzzer.cases import files
from tests.soundness.fuzzer.oracle import SECONDS, Unsound, examine
from verify.language.files.modules import Loader
from verify.refute.searching.hypothesis_setup import SETTINGS, isolated

BATCH = 250  # Hypothesis slows down as its record of a run grows


def batch(number, strategy, size=BATCH):
    found = []

    @seed(number)
    @settings(SETTINGS, derandomize=False, max_examples=size)
    @given(strategy)
    def collect(case):
        found.append(case)

    Loader()  # raises the recursion limit, which must not change while Hypothesis runs
    with isolated():
        collect()
    return found


def outcomes(first_seed=0, size=BATCH, matching="", only=None):
    """The kind, outcome and text of well-typed cases without end, no two of them alike.

    Where the outcome is "unsound" or "crashed", the text also says why.
    """
    seen = set()
    for number in range(first_seed * 10**6, (first_seed + 1) * 10**6):
        gc.collect()  # z3's contexts are large, and Python cannot see that
        for kind, text in batch(number, files(only), size):
            if text not in seen and re.search(matching, text):
                seen.add(text)
                outcome, told = _outcome(text)
                if outcome != "ill-typed":
                    yield kind, outcome, told


def _outcome(text):
    try:
        return examine(text, SECONDS * (4 if re.search(r"\blim\(|infinity\]|\.\.infinity", text) else 1)), text
    except Unsound as error:
        return "unsound", str(error)
    except Exception:
        return "crashed", text + traceback.format_exc(limit=-3)
