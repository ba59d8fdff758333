"""Makes a case smaller by editing its choices, not its text, so that it still means what it says."""

from tests.language.reading.cases import write_case
from tests.language.reading.choices import Choices

MOST_TRIALS = 500


def shrink(choices, still_fails):
    """The shortest failing case found, starting from the one that these choices make."""
    best = Choices(script=choices.made)
    case = write_case(best)
    tried = {case.text}
    improved = True
    while improved:
        improved = False
        for script in _simpler(best):
            replay = Choices(script=script)
            candidate = write_case(replay)
            if candidate.text in tried or (len(candidate.text), replay.made) >= (len(case.text), best.made):
                continue
            if len(tried) > MOST_TRIALS:
                return case
            tried.add(candidate.text)
            if still_fails(candidate):
                best, case, improved = replay, candidate, True
                break
    return case


def _simpler(choices):
    made = choices.made
    parts = sorted(choices.parts, key=lambda part: part[1] - part[2])
    for kind, start, end in parts:
        # How many choices the plainest part takes depends on its kind.
        yield from (made[:start] + [0] * count + made[end:] for count in range(min(end - start + 1, 8)))
        for inner_kind, inner_start, inner_end in parts:
            if inner_kind == kind and start < inner_start and inner_end <= end:
                yield made[:start] + made[inner_start:inner_end] + made[end:]
    for at in reversed(range(len(made))):
        if made[at]:
            yield made[:at]
            for dropped in range(4):
                yield made[:at] + [0] + made[at + 1 + dropped :]
            yield made[:at] + [made[at] - 1] + made[at + 1 :]
