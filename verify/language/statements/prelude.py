"""The claims of `prelude.proof`, which a hint can name without a `use`."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path

from verify.language.statements.toplevel import elaborate_item
from verify.language.syntax.files import parse_text
from verify.language.syntax.surface import Use
from verify.language.terms.names import Names
from verify.language.tree.claims import Claim

PRELUDE = Path(__file__).parents[2] / "prelude.proof"


@cache
def prelude() -> dict[str, Claim]:
    names = Names()
    items = parse_text(PRELUDE.read_text(encoding="utf-8"), PRELUDE.name).items
    made = [elaborate_item(item, names) for item in items if not isinstance(item, Use)]
    return {claim.name: replace(claim, in_prelude=True) for claim in made if isinstance(claim, Claim)}
