"""An expectation over one step of a decision process, beside the dynamics `p(s', r \\mid s, a)`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.language.latex.parsing.names import lettered, spelling
from verify.language.latex.parsing.tree import Tex
from verify.scan.reading import trees
from verify.scan.reading.densities import Density
from verify.scan.reading.means import Mean
from verify.scan.reading.templates import written

_NOW, _NEXT = ("S_t", "A_t"), ("S_t_plus_1", "R_t_plus_1")
_RETURN = "G_t_plus_1"


def one_step(head: Tex, mean: Mean, densities: Sequence[tuple[Density, Tex]]) -> Tex | None:
    """`E[R_{t+1} + v(S_{t+1}) \\mid S_t = s, A_t = a]` as a sum. Without the action, the policy chooses it."""
    held = {
        spelling(each.children[0]): each.children[1] for each in mean.given if [s.text for s in each.signs] == ["="]
    }
    if len(held) != len(mean.given) or "S_t" not in held or not held.keys() <= {*_NOW}:
        return None
    span = head.span
    state, action = held["S_t"], held.get("A_t", Tex("letter", span, "a"))
    dynamics = (each for each, _ in densities if {*map(spelling, each.of)} == {"s_prime", "r"} and len(each.given) == 2)
    step = next(dynamics, None)
    if step is None or not {spelling(state), spelling(action)}.isdisjoint(["s_prime", "r", "a_prime"]):
        return None
    following, reward = sorted(step.of, key=spelling, reverse=True)
    values = dict(zip((*_NOW, *_NEXT), (state, action, following, reward), strict=True))
    # A return that is only added may give way to its own expectation, which the next state settles.
    if spelling(_last_factor(mean.body)) == _RETURN and sum(each.text == "G" for each in mean.body.walk()) == 1:
        values[_RETURN] = written(r"[E[G_{t+1} \mid S_{t+1} = s]]", span, E=head, s=following)
    timed = [each for each in mean.body.walk() if each.sub and "t" in each.sub.letters and lettered(each)]
    if not timed or any(spelling(each) not in values for each in timed):
        return None
    body = mean.body
    for each in timed:
        body = trees.replaced(body, each, values[spelling(each)])
    total = written(r"\sum_{s, r} p \cdot b", span, s=following, r=reward, p=step.at(step.of, [state, action]), b=body)
    if "A_t" in held:
        return total
    policy = mean.under or Tex("letter", span, "pi")
    return written(r"\sum_a q(a \mid s) \cdot b", span, q=policy, s=state, b=total) if lettered(policy) else None


def _last_factor(tex: Tex) -> Tex:
    last = tex.children[-1] if tex.kind == "sum" else tex
    return last.factors[-1] if last.factors[0].base.kind != "word" and len(last.factors) <= 2 else last
