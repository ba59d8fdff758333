"""Fits the weights by which `scan` tells a slip from a passage that was varied on purpose.

    python benchmarks/weighing.py FOLDER [--write] [--keep DIRECTORY]

FOLDER holds one folder of notes for each repository. Every difference between two like passages of the notes as they
stand counts as meant, and every slip that is planted as a slip. It prints what share of the plants is found in
repositories that were left out of the fitting, at some rates of alarms. `--write` then fits to all, and saves that.
"""

from __future__ import annotations

import argparse
import gc
import json
import random
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from verify.documents.files import is_notes
from verify.documents.source import SourceError
from verify.run.checker import Checker
from verify.run.files import expand
from verify.run.options import Options
from verify.run.workers.stack import deep
from verify.scan.links import Link, links_of
from verify.scan.passages import weighing
from verify.scan.passages.clues import Clues
from verify.scan.passages.rivals import Comparison, Rival
from verify.scan.passages.row import Row
from verify.scan.passages.slots import BLANK, NO_INDEX, TRANSPOSED, Slot
from verify.scan.scanner import Scanner
from verify.scan.survey import Formula, survey

_NETWORKS, _UNITS, _DECAY, _EPOCHS = 2, 40, 0.03, 13  # the networks are averaged
_FOLDS = 3
_ALARMS = (1, 2, 4, 8)  # in 1,000 displays
_INDICES = (*"ijklmnt",)


class Slip(NamedTuple):
    kind: str
    text: str
    weight: float  # how readily an author makes it


class Sample(NamedTuple):
    """Of one repository."""

    names: numpy.ndarray  # of the clues
    clues: numpy.ndarray  # a row for each rival
    owners: numpy.ndarray  # the number of its plant, or else that of its link, negated
    plants: numpy.ndarray  # the kind of each, or "" where it is not on the right side of a derived link
    displays: numpy.ndarray


def slips_at(slot: Slot, near: Sequence[Slot]) -> Iterator[Slip]:
    text, others = slot.text, sorted({each.text for each in near if each.kind == slot.kind} - {slot.text})
    if slot.kind == "sign":
        yield Slip("sign", "+" if text == "-" else "-", 1 if text == "-" or slot.position else 0.04)
    elif slot.kind == "relation":
        yield Slip("direction", "≤" if text == "≥" else "≥", 1)
    elif slot.kind == "coefficient" and text == BLANK:
        yield Slip("factor", "2", 0.3 if slot.shown else 0.01)
    elif slot.kind == "coefficient" and text != "0":
        yield from (Slip("factor", BLANK, 1), Slip("factor", {"2": "4", "1/2": "1/4"}.get(text, "2"), 0.4))
    elif slot.kind == "power" and text == BLANK:
        yield from (Slip("power", "2", 0.003), Slip("transpose", TRANSPOSED, 0.01 * (TRANSPOSED in others)))
    elif slot.kind == "power":
        yield Slip("transpose" if text == TRANSPOSED else "power", BLANK, 1 if text in ("2", "-1", TRANSPOSED) else 0.1)
        yield Slip("power", TRANSPOSED, 0.1 * (text == "-1"))
    elif slot.kind == "index":
        share = 0.15 if slot.within and slot.within.is_a_limit else 1
        yield from (each._replace(weight=share * each.weight) for each in _of_an_index(text, others))
    elif slot.kind == "letter" and _alphabet(text):
        others += [each.text for each in near if each.kind == "index" and each.text in {"n", "m"} - {text}][:1]
        others = [each for each in others if _alphabet(each) == _alphabet(text)]
        yield from (Slip("symbol", each, 1 / len(others)) for each in others)
        stranger = chr(ord(text) + 1) if len(text) == 1 else "rho"
        yield Slip("symbol", stranger, (0.15 if len(text) == 1 else 0.1) * (stranger != text))


def _of_an_index(text: str, others: Sequence[str]) -> Iterator[Slip]:
    others = [each for each in others if each != NO_INDEX]
    if text == NO_INDEX:
        return
    yield Slip("index", NO_INDEX, 0.12)
    if shifted := re.fullmatch(r"([a-z])[+-]\d", text):
        yield Slip("index", shifted[1], 1.5)
    elif re.fullmatch("[ijkln]{2}", text) and text[0] != text[1]:
        yield Slip("index", text[::-1], 1)
    elif text in _INDICES:
        others = [each for each in others if each in _INDICES]
        yield from (Slip("index", each, 1 / len(others)) for each in others)
        yield Slip("index", "s" if text == "t" else "k" if text != "k" else "i", 0.15)
        yield from (Slip("index", f"{text}+1", 0.3), Slip("index", f"{text}-1", 0.15))
    else:
        others = [each for each in others if each.isdigit() == text.isdigit()]
        yield from (Slip("index", each, 0.3 / len(others)) for each in others)


def _alphabet(letter: str) -> tuple[bool, bool] | None:
    return None if "_" in letter or letter in ("d", "e") else (len(letter) > 1, letter[0].isupper())


def _drawn(row: Row, link: Link, places: Sequence[int], share: float, chance: random.Random) -> list[tuple[int, Slip]]:
    """At most one of each kind."""
    near = [slot for side in (link.left, link.right) for slot in row.slots[slice(*row.sides[side][:2])]]
    kinds = defaultdict(list)
    for place in places:
        for slip in (each for each in slips_at(row.slots[place], near) if each.weight):
            kinds[slip.kind].append((place, slip))
    weights = {kind: [slip.weight for _, slip in own] for kind, own in kinds.items()}
    chosen = [kind for kind in kinds if chance.random() < share * min(1, sum(weights[kind]))]
    return [chance.choices(kinds[kind], weights[kind])[0] for kind in chosen]


def _files(root: Path) -> Iterator[Sequence[Formula]]:
    with Checker(Options(jobs=0, cache=False)) as checker:
        scanner = Scanner(checker)
        for path in (each for each in expand([str(root)]) if is_notes(each.name)):
            with suppress(SourceError):
                yield from (survey(document).formulas for document in scanner.documents(path))


def sample(root: Path) -> Sample:
    chance, names, clues, owners, plants = random.Random(root.name), list[str](), [], list[int](), list[str]()
    displays = seen = 0

    def keep(comparison: Comparison, rivals: Sequence[Rival], owner: int) -> None:
        for found in map(Clues(comparison).to, rivals) if rivals else ():
            names[:] = found
            clues.append(numpy.array(list(found.values()), dtype=numpy.float32))
            owners.append(owner)

    for formulas in _files(root):
        displays += sum(each.is_display for each in formulas)
        links = links_of(formulas)
        row, following = Row(formulas, links), {link.previous: link for link in links}
        for link in (each for each in links if each.formula.is_display):
            seen += 1
            for is_right in (True,) if link.previous else (True, False):
                comparison = Comparison(row, link, following.get(link), is_right)
                keep(comparison, list(comparison.rivals()), -seen)
                is_counted = is_right and link.role == "derived"
                share = 1 if is_counted else 0.25 if is_right else 0.1
                for place, slip in _drawn(row, link, list(comparison.likenesses), share, chance):
                    meant = row.slots[place].text
                    row.rewrite(place, slip.text)
                    planted = Comparison(row, link, following.get(link), is_right)
                    right = [each for each in planted.rivals_at(place) if row.slots[each.source].text == meant]
                    keep(planted, right, len(plants))
                    row.rewrite(place, meant)
                    plants.append(slip.kind if is_counted else "")
    return Sample(*map(numpy.array, (names, clues, owners, plants, displays)))


def fit(samples: Sequence[Sample]) -> weighing.Network:
    clues = numpy.vstack([each.clues for each in samples])
    is_a_slip = numpy.hstack([each.owners for each in samples]) >= 0
    centre, spread = clues.mean(0), clues.std(0) + 0.3
    fits = [
        MLPClassifier((_UNITS,), alpha=_DECAY, batch_size=256, max_iter=_EPOCHS, random_state=seed).fit(
            (clues - centre) / spread, is_a_slip
        )
        for seed in range(_NETWORKS)
    ]
    inputs = (numpy.hstack([each.coefs_[0] for each in fits]) / spread[:, None]).astype(float).round(3)
    biases = numpy.hstack([each.intercepts_[0] for each in fits]) - centre @ inputs
    outputs = numpy.hstack([each.coefs_[1][:, 0] for each in fits]).astype(float) / _NETWORKS
    bias = round(float(numpy.mean([each.intercepts_[1] for each in fits])), 3)
    named = dict(zip(samples[0].names.tolist(), inputs.tolist(), strict=True))
    return weighing.Network(named, biases.round(3).tolist(), outputs.round(3).tolist(), bias)


def left_out_in_turn(samples: Sequence[Sample]) -> Iterator[str]:
    alarms, plants = list[float](), defaultdict[str, list[float]](list)
    for fold in range(_FOLDS):
        scales = weighing.Scales(fit([each for n, each in enumerate(samples) if n % _FOLDS != fold]))
        for each in samples[fold::_FOLDS]:
            best, names = defaultdict[int, float](lambda: -numpy.inf), each.names.tolist()
            for owner, clues in zip(each.owners.tolist(), each.clues.tolist(), strict=True):
                best[owner] = max(best[owner], scales.odds(dict(zip(names, clues, strict=True))))
            alarms += [odds for owner, odds in best.items() if owner < 0]
            for number, kind in enumerate(each.plants.tolist()):
                for key in ("all", kind) if kind else ():
                    plants[key].append(best[number])
    displays, kinds = sum(int(each.displays) for each in samples), sorted(plants)
    yield f"{len(samples)} repositories, {displays} displays, {len(plants['all'])} plants in derived links"
    yield f"| alarms in 1,000 displays | odds | {' | '.join(kinds)} |\n|{'---|' * (len(kinds) + 2)}"
    for rate in _ALARMS:
        least = sorted(alarms, reverse=True)[displays * rate // 1000]
        shares = (f"{numpy.mean(numpy.array(plants[kind]) > least):.0%}" for kind in kinds)
        yield f"| {rate} | {least:.1f} | {' | '.join(shares)} |"


def as_text(network: weighing.Network) -> str:
    """A line for each clue."""
    clues = ",\n".join(f"{json.dumps(name, ensure_ascii=False)}: {each}" for name, each in network.clues.items())
    rest = ",\n".join(f'"{name}": {value}' for name, value in network._asdict().items() if name != "clues")
    return f'{{"clues": {{\n{clues}\n}},\n{rest}}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the weights that ship")
    parser.add_argument("--keep", type=Path, metavar="DIRECTORY", help="keep the clues here, and use those that are")
    args, samples = parser.parse_args(), list[Sample]()
    warnings.simplefilter("ignore", ConvergenceWarning)  # the fitting stops early on purpose
    for root in sorted(args.folder.glob("[!.]*/")):
        kept = args.keep and args.keep / f"{root.name}.npz"
        samples.append(Sample(**numpy.load(kept)) if kept and kept.exists() else deep(sample, root))
        gc.collect()
        if kept:
            numpy.savez(kept, **samples[-1]._asdict())
    samples = [each for each in samples if len(each.clues)]
    print(*left_out_in_turn(samples), sep="\n")
    if args.write:
        Path(weighing.__file__).with_name(weighing.WEIGHTS).write_text(as_text(fit(samples)), encoding="utf-8")


if __name__ == "__main__":
    main()
