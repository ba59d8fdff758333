"""`\\alpha`, `alpha` and `α` are one name."""

from __future__ import annotations

_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_SMALL = {chr(ord("α") + offset): name for offset, name in enumerate(_NAMES.split())}
GREEK = {
    **_SMALL,
    **{letter.upper(): name.capitalize() for letter, name in _SMALL.items() if letter != "ς"},
    "ϵ": "epsilon", "ϕ": "phi", "ϑ": "vartheta", "ϱ": "varrho", "ϖ": "varpi", "µ": "mu", "∆": "Delta", "ℓ": "ell",
}  # fmt: skip


def spelt_out(name: str) -> str:
    """`α_hat` as `alpha_hat`."""
    return name if name.isascii() else "_".join(GREEK.get(part, part) for part in name.split("_"))
