"""An exercise sheet: a proof file with `sorry` where the student writes."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cached_property

from verify.language.files.modules import Module
from verify.language.tree.claims import Claim, Obligation
from verify.language.tree.obligations import obligations
from verify.run.files import with_their_uses

# A comment, so that a sheet stays an ordinary proof file.
_SMALL_STEPS = re.compile(r"(?<![^\s>])(?:#+|<!--|%+)\s*grad(?:e|ing)\s*[:=]?\s*small[\s_-]*steps?\b", re.I)


@dataclass(frozen=True)
class Sheet:
    module: Module

    @cached_property
    def exercises(self) -> tuple[Claim, ...]:
        return tuple(filter(_is_exercise, self.module.claims))

    @cached_property
    def given(self) -> tuple[Claim, ...]:
        """The other claims of the sheet, and those of the files that it uses."""
        everything = (claim for module in with_their_uses([self.module]) for claim in module.claims)
        return tuple(claim for claim in everything if claim not in self.exercises)

    @cached_property
    def small_steps(self) -> bool:
        text = self.module.text
        if self.module.file.lower().endswith(".ipynb"):
            text = "\n".join("".join(cell.get("source", "")) for cell in json.loads(text)["cells"])
        return bool(_SMALL_STEPS.search(text))


def first_gap(claim: Claim) -> Obligation | None:
    return next((step for step in obligations(claim) if step.role == "sorry"), None)


def _is_exercise(claim: Claim) -> bool:
    return first_gap(claim) is not None or (claim.kind == "refute" and claim.witness is None)
