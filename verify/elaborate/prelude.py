"""The claims of `prelude.proof`, which a hint can name without a `use`."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.elaborate.claims import Claim
from verify.elaborate.names import Names
from verify.elaborate.toplevel import elaborate_item
from verify.syntax.files import parse_text
from verify.syntax.surface import Use

PRELUDE = Path(__file__).parent.parent / "prelude.proof"


@cache
def prelude() -> dict[str, Claim]:
    names = Names()
    items = parse_text(PRELUDE.read_text(encoding="utf-8"), PRELUDE.name).items
    made = [elaborate_item(item, names) for item in items if not isinstance(item, Use)]
    return {claim.name: replace(claim, in_prelude=True) for claim in made if isinstance(claim, Claim)}
