"""Plants slips blindly in copies of real notes, and prints how many of them `verify scan` finds.

    python benchmarks/planting.py FOLDER [--only NAME] [--rounds N] [--plants N] [--seed S] [--verbose]

FOLDER holds one folder for each repository, and is never written to. Places and edits depend on the text and the seed
alone. Each repository is scanned once as it stands, with an empty cache, and once more in each round.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks import slips

COLUMNS = ("displays", "derived", "settled", "plants", "found", "holds", "clean suspects", "seconds a display")
Result = dict[str, Any]  # one of the `links` that scan prints


@dataclass(frozen=True)
class Page:
    """A file, or a Markdown cell of a notebook."""

    file: str
    cell: int | None
    text: str

    @cached_property
    def displays(self) -> list[list[slips.Token]]:
        return slips.displays(self.text, self.file.endswith(".tex"))

    @cached_property
    def links(self) -> list[slips.Link]:
        return slips.links(self.displays)

    def place(self, offset: int) -> tuple[int, int]:
        return self.text.count("\n", 0, offset) + 1, offset - self.text.rfind("\n", 0, offset)

    def own(self, results: list[Result]) -> list[Result]:
        return [result for result in results if (result["file"], result.get("cell")) == (self.file, self.cell)]

    def result(self, number: int, results: list[Result]) -> Result:
        """Scan places a link at the start of its left side, or at its sign."""
        link = self.links[number]
        before = self.links[number - 1] if number else None
        opening = self.displays[link.display][0].start
        start = before.sign.end if before and opening < before.sign.end <= link.start else min(opening, link.start)
        first, last = self.place(start), self.place(link.sign.start)
        if start == opening:  # alignment marks and spacing may come before the first token
            first = (first[0], 0)
        near = [result for result in self.own(results) if first <= (result["line"], result["column"]) <= last]
        return max(near, key=lambda result: (result["line"], result["column"]), default={"status": "not listed"})


@dataclass(frozen=True)
class Plant:
    page: int
    link: int
    edit: slips.Edit


def read(root: Path) -> Iterator[Page]:
    for path in sorted(root.rglob("*")):
        if path.suffix in (".tex", ".md", ".ipynb") and path.is_file():
            file, text = path.relative_to(root).as_posix(), path.read_bytes().decode(errors="surrogateescape")
            if path.suffix != ".ipynb":
                yield Page(file, None, text)
                continue
            for number, cell in enumerate(json.loads(text)["cells"], 1):
                if cell["cell_type"] == "markdown":
                    yield Page(file, number, "".join(cell["source"]))


def write(root: Path, page: Page) -> None:
    path, text = root / page.file, page.text
    if page.cell:
        notebook = json.loads(path.read_bytes())
        notebook["cells"][page.cell - 1]["source"] = text.splitlines(keepends=True)
        text = json.dumps(notebook, indent=1)
    path.write_bytes(text.encode(errors="surrogateescape"))


def edited(page: Page, edits: list[slips.Edit]) -> Page:
    text = page.text
    for edit in sorted(edits, key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.new + "\n" * text.count("\n", edit.start, edit.end) + text[edit.end :]
    return replace(page, text=text)


def choose(pages: list[Page], most: int, chance: random.Random) -> list[Plant]:
    """Links are equally likely, and so are the kinds of slip that a link allows. No two displays are neighbours."""
    places = [(p, n) for p, page in enumerate(pages) for n, link in enumerate(page.links) if link.is_derived]
    chance.shuffle(places)
    plants, taken = list[Plant](), set[int]()
    for p, n in places:
        page, link = pages[p], pages[p].links[n]
        display, edits = sum(len(other.displays) for other in pages[:p]) + link.display, slips.edits(link)
        if len(plants) < most and edits and display not in taken:
            kind = chance.choice(sorted({edit.kind for edit in edits}))
            edit = chance.choice([edit for edit in edits if edit.kind == kind])
            if len(edited(page, [edit]).links) == len(page.links):
                plants.append(Plant(p, n, edit))
                taken |= {display - 1, display, display + 1}
    return sorted(plants, key=lambda plant: (plant.page, plant.link))


def judge(plant: Plant, page: Page, clean: list[Result], results: list[Result]) -> tuple[str, list[Result]]:
    """`found`, `holds` or `missed`, with what scan says of the links that touch the slip. `page` has the slip."""
    touching = [plant.link]
    if plant.edit.kind != "direction" and any(link.continues for link in page.links[plant.link + 1 : plant.link + 2]):
        touching.append(plant.link + 1)
    lines = range(page.place(page.links[plant.link].sign.start)[0], page.place(page.links[touching[-1]].end)[0] + 1)
    before, after = (
        Counter(result["line"] for result in page.own(each) if result["status"] == "suspect")
        for each in (clean, results)
    )
    said = [page.result(number, results) for number in touching]
    if any(line in lines for line in after - before):
        return "found", said
    return "holds" if all(result["status"] == "holds" for result in said) else "missed", said


def scan(command: list[str], root: Path) -> list[Result]:
    call = [*command, "scan", str(root), "--format", "json", "--jobs", "1"]
    cache = {"VERIFY_CACHE_DIR": str(root.with_name("cache"))}
    done = subprocess.run(call, capture_output=True, encoding="utf-8", env=os.environ | cache)
    if done.returncode:
        raise RuntimeError(f"the scan ended with status {done.returncode}: {done.stderr[-2000:] or done.stdout[-500:]}")
    results = json.loads(done.stdout)["links"]
    return [result | {"file": Path(result["file"]).resolve().relative_to(root).as_posix()} for result in results]


def _at(root: Path, file: str, cell: int | None, line: int) -> str:
    return f"{root / file}:{f'cell {cell}:' if cell else ''}{line}"


def _processor_time() -> float:
    return os.times().children_user + os.times().children_system


def measure(root: Path, command: list[str], rounds: int, most: int, seed: int) -> tuple[Counter[str], list[str]]:
    """The counts for one repository, and a note on each miss, each `holds` on a plant and each clean suspect."""
    pages, counts, notes = list(read(root)), Counter[str](), []
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(root, Path(scratch).resolve() / "notes", copy_function=shutil.copyfile)
        started = _processor_time()
        clean = scan(command, copy)
        counts["milliseconds"] = round(1000 * (_processor_time() - started))
        for page in pages:
            statuses = [page.result(n, clean)["status"] for n, link in enumerate(page.links) if link.is_derived]
            settled = statuses.count("holds") + statuses.count("suspect")
            counts.update(displays=len(page.displays), derived=len(statuses), settled=settled)
        for result in clean:
            if result["status"] == "suspect":
                counts["clean suspects"] += 1
                at = _at(root, result["file"], result.get("cell"), result["line"])
                notes.append(f"{at}: clean suspect: {result.get('why', '')}\n    {result.get('reading', '')}")
        for number in range(rounds):
            plants = choose(pages, most, random.Random(f"{seed} {root.name} {number}"))
            planted = {
                p: edited(pages[p], [plant.edit for plant in plants if plant.page == p])
                for p in {plant.page for plant in plants}
            }
            for page in planted.values():
                write(copy, page)
            results = scan(command, copy) if plants else []
            for plant in plants:
                outcome, said = judge(plant, planted[plant.page], clean, results)
                counts.update(["plants", outcome, f"plants {plant.edit.kind}", f"{outcome} {plant.edit.kind}"])
                if outcome != "found":
                    notes.append(_note(root, pages[plant.page], plant, outcome, said))
            for p in planted:
                write(copy, pages[p])
    return counts, notes


def _note(root: Path, page: Page, plant: Plant, outcome: str, said: list[Result]) -> str:
    edit, link, text = plant.edit, page.links[plant.link], page.text
    marked = f"{text[link.start : edit.start]}⟦{text[edit.start : edit.end]} → {edit.new}⟧{text[edit.end : link.end]}"
    at = _at(root, page.file, page.cell, page.place(edit.start)[0])
    reasons = [f"\n    {result['status']}: {result.get('why') or result.get('reading', '')}" for result in said]
    return f"{at}: {outcome} ({edit.kind}): {' '.join(marked.split())}{''.join(reasons)}"


def row(name: str, counts: Counter[str]) -> str:
    wholes = {"settled": counts["derived"], "found": counts["plants"]}
    cells = [f"{counts[key]}" + (f" ({counts[key] / wholes[key]:.0%})" if wholes.get(key) else "") for key in COLUMNS]
    cells[-1] = f"{counts['milliseconds'] / 1000 / max(1, counts['displays']):.2f}"
    return f"| {name} | {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", action="append", metavar="NAME", help="repositories whose name contains this")
    parser.add_argument("--rounds", type=int, default=1, help="planted copies of each repository")
    parser.add_argument("--plants", type=int, default=15, help="the most slips in one copy")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--command", type=shlex.split, default=[sys.executable, "-m", "verify"], help="what to score")
    parser.add_argument("--verbose", action="store_true", help="list misses, plants that hold, and clean suspects")
    args = parser.parse_args()
    roots = [root for root in sorted(args.folder.glob("[!.]*/")) if any(n in root.name for n in args.only or [""])]
    if not roots:
        parser.error(f"{args.folder} has no such folder of notes")
    print(f"| repository | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 1)}")
    total, notes, failed = Counter[str](), [], False
    for root in roots:
        try:
            counts, more = measure(root, args.command, args.rounds, args.plants, args.seed)
        except (RuntimeError, OSError, ValueError) as error:
            print(f"{root} is left out: {error}", file=sys.stderr)
            failed = True
            continue
        print(row(root.name, counts), flush=True)
        total += counts
        notes += more
    print(row("all", total), end="\n\n")
    kinds = sorted(key.split()[1] for key in total if key.startswith("plants "))
    print(", ".join(f"{kind} {total[f'found {kind}']}/{total[f'plants {kind}']}" for kind in kinds))
    if args.verbose:
        print("\n".join(notes).encode(errors="replace").decode())
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
