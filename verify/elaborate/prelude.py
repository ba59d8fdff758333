"""The claims of `prelude.proof`, which a hint can name without a `use`."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.elaborate.claims import Claim

PRELUDE = Path(__file__).parent.parent / "prelude.proof"


@cache
def prelude() -> dict[str, Claim]:
    from verify.elaborate.modules import Loader  # which reads hints, and so imports this module

    module = Loader().load_text(PRELUDE.read_text(encoding="utf-8"), PRELUDE.name)
    return {claim.name: replace(claim, in_prelude=True) for claim in module.claims}
