"""A claim and a near miss of it in one text, where «right¦wrong» marks what differs.

The prover is asked alone, since in a run the refuter would hide its mistake. The true twin shows that the prover
reaches this far, so that it means something when the other is not proved.
"""

import re

from tests.prove.proving import concluded
from verify.language.files.modules import Loader


def load(text):
    """The claims of the text. One that has no heading is a theorem."""
    module = Loader().load_text(text if "theorem" in text else f"theorem claim {text}")
    assert not module.errors
    return module.claims


def is_proved(claim):
    rests_on = concluded(claim, "quick")
    return rests_on is not None and all(map(is_proved, rests_on))


def right_and_wrong(text):
    return [re.sub("«(.*?)¦(.*?)»", side, text, flags=re.DOTALL) for side in (r"\1", r"\2")]


def check_twins(text):
    right, wrong = right_and_wrong(text)
    assert not is_proved(load(wrong)[-1])
    assert is_proved(load(right)[-1])
