"""What is known of an unknown step, in words."""

from __future__ import annotations

from collections.abc import Iterator

from verify.report.text import count, shorten
from verify.run.results import Lemma, Nearest, StepResult, Tries


def notes_of(step: StepResult) -> list[tuple[str, str]]:
    """Pairs of a label and a line, under `left`, `lemma`, `nearest` and `tries`. A formula's line is indented.

    `diagnostics.of_step` has these among its details.
    """
    lines = {
        "left": [line for part in step.left for line in (f"{part.about}:", _formula(part.statement))],
        "lemma": _lemma(step.lemma, step) if step.lemma else (),
        "nearest": _nearest(step.nearest) if step.nearest else (),
        "tries": _tries(step.tries) if step.tries else (),
    }
    return [(label, line) for label, under_it in lines.items() for line in under_it]


def _formula(text: str) -> str:
    return f"  {shorten(text)}"


def _lemma(lemma: Lemma, step: StepResult) -> Iterator[str]:
    pasted = [f"  {line}" for line in lemma.lines]  # not shortened
    if lemma.is_assumed:
        yield from ("it is defined with this among the assumptions:", *pasted)
        yield (
            "that follows from the others" if lemma.is_proved else "a short search found no values that this rules out"
        )
        return
    places = {"claim": "in a `proof ... qed`", "link": "before the chain"}
    needed = [f"`use {lemma.use}`"] if lemma.use else []
    needed += [f"`{lemma.label}` after its `by`"] if lemma.label else []
    needed += [f"this {places.get(step.role, 'before it')}"]
    yield f"it is proved with {' and '.join(needed)}:"
    yield from pasted
    if lemma.is_proved:
        yield "that was proved too, so nothing is left"
    else:
        yield "that leaves the lemma to be proved; a short search found no counterexample to it"


def _nearest(nearest: Nearest) -> Iterator[str]:
    use = f", after `use {nearest.use}`," if nearest.use else ""
    yield f"`by {nearest.citation}`{use} gives:"
    yield _formula(nearest.says)
    if nearest.missing:
        how_near = "the step follows from that, but" if nearest.closes else "that is not yet the step, and"
        yield f"{how_near} the theorem assumes what was not shown here:"
        yield from map(_formula, nearest.missing)
    else:
        yield "the step follows from that" if nearest.closes else "the step was not proved from that alone"
    if nearest.is_hidden:
        yield f"to cite it, first rename your own `{nearest.name}`, which hides it"


def _tries(tries: Tries) -> Iterator[str]:
    drawn = count(tries.drawn, "random try", "random tries")
    met = f"{count(tries.met, 'different one')} met the assumptions"
    if tries.against is not None:
        yield "it is false at these values, which the search for a counterexample missed:"
        yield _formula(tries.against)
    elif not tries.met:
        yield f"of {drawn}, none was found to meet the assumptions, so they say nothing"
    elif not tries.held:
        yield f"of {drawn}, {met}, but it could not be evaluated there, so they say nothing"
    else:
        held = "each" if tries.held == tries.met else f"the {tries.held} where it could be evaluated"
        yield f"of {drawn}, {met}, and it held at {held}. That is no proof"
