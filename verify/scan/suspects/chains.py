"""Slips that show in the layout of a chain, whatever its steps mean."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from verify.scan.links import DIRECTIONS, Link


def goes_against(link: Link, chain: Sequence[Link]) -> bool:
    """In `a \\le b \\ge c \\le d` nothing follows. Where as many go each way, the later is blamed."""
    if any(each.sign.text not in DIRECTIONS for each in chain):
        return False
    ways = [way for each in chain if each.formula is link.formula and (way := DIRECTIONS[each.sign.text])]
    own, counts = DIRECTIONS.get(link.sign.text), Counter(ways)
    return bool(own and counts[own] == 1 and (counts[-own] > 1 or ways == [-own, own]))
