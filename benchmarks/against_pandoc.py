"""Compares what the Markdown reader finds in seeded random pages with what pandoc finds, in two of its dialects.

A page nests quotes, lists, divisions, HTML, footnotes and definitions around formulas, marks, `proof` blocks, headings,
code and comments. Each of those has a number, by which both sides say what they took it for.

    python benchmarks/against_pandoc.py [--pages N] [--seed S]
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import count
from textwrap import indent
from typing import Any

from verify.documents.model import Barrier, Fault, Formula, Mark, ProofBlock
from verify.documents.shelf import Shelf

DIALECTS = ("markdown", "commonmark_x")
NUMBER = re.compile(r"[nN](\d+)")


class Generator:
    def __init__(self, seed: int) -> None:
        self.chance, self.numbers = random.Random(seed), count(1)

    def blocks(self, depth: int, most: int = 3) -> str:
        blocks = [self.block(depth) for _ in range(self.chance.randint(1, most))]
        return "".join(block + self.chance.choice(["\n\n", "\n\n", "\n\n", "\n"]) for block in blocks).rstrip("\n")

    def block(self, depth: int) -> str:
        return self.container(depth) if depth and self.chance.random() < 0.4 else self.leaf()

    def leaf(self) -> str:
        pick, n = self.chance.choice, f"n{next(self.numbers)}"
        mark, fence = f"<!-- verify: check {n} -->", pick(["```", "````", "~~~"])
        proof = f"{fence}{pick(['proof', ' proof', '{.proof}'])}\ntheorem {n} show true\n{fence}"
        formula = pick([f"$${n} = 1$$", f"$$\n{n}\n= 1\n$$", f"$$\n{n} =\n- 1\n+ 2\n$$", f"$${n} * a_1 * b_2 < c$$"])
        shown = pick([mark, mark, formula, proof])
        return pick(
            [
                mark,
                f"<!--\nverify: check {n}\n-->",
                f"Words {mark} words.",
                formula,
                proof,
                f"Words ${n} > 0$ and words.",
                f"It costs $5 or $6, and ${n} = 2$.",
                f"An escaped \\$ and *${n}$* and a_b.",
                f"A stray ` and\n${n}$ here.",
                f"Code `{pick([mark, f'${n}$'])}` and ``a ` b``.",
                pick([f"# Heading {n}", f"Heading {n}\n---", f"### Heading {n} ###"]),
                f"`````{pick(['', 'markdown', 'python'])}\n{shown}\n`````",
                "Words.\n\n" + indent(pick([mark, proof, f"${n}$"]), "    "),
                f"<!-- old ${n}$\n\n$${n}$$ -->",
                f"<pre>\n{shown}\n</pre>",
                f"| a | b |\n|---|---|\n| ${n} = 1$ | c |",
            ]
        )

    def container(self, depth: int) -> str:
        inner, n = self.blocks(depth - 1), next(self.numbers)

        def hanging(start: str, width: int) -> str:
            return start.ljust(width) + "Words.\n\n" + indent(inner, " " * width)

        return self.chance.choice(
            [
                indent(inner, "> ", lambda line: True),
                hanging("-", 2),
                hanging("*", 4),
                hanging("1.", 3),
                f"{':' * (3 + depth)} {{.note}}\n{inner}\n{':' * (3 + depth)}",
                f'<div class="note">\n\n{inner}\n\n</div>',
                f"<details>\n<summary>More</summary>\n{inner}\n</details>",
                f"Words[^{n}].\n\n" + hanging(f"[^{n}]: ", 4),
                "Term\n\n" + hanging(":", 4),
            ]
        )


def by_pandoc(text: str, dialect: str) -> dict[str, str]:
    done = subprocess.run(
        ["pandoc", "-f", dialect, "-t", "json"], input=text, capture_output=True, text=True, timeout=60
    )
    return dict(_items(json.loads(done.stdout)["blocks"]))


def _items(tree: Any) -> Iterator[tuple[str, str]]:
    if isinstance(tree, list):
        yield from (item for member in tree for item in _items(member))
    if not isinstance(tree, dict):
        return
    kind, content = tree.get("t"), tree.get("c")
    if kind == "Math":
        yield from ((n, "inline" if content[0]["t"] == "InlineMath" else "display") for n in NUMBER.findall(content[1]))
    elif kind in ("RawBlock", "RawInline"):
        html = re.sub(r"(?s)<pre>.*?(</pre>|\Z)", "", content[1])
        yield from ((n, "mark") for n in re.findall(r"<!--\s*verify: check n(\d+)", html))
    elif kind == "CodeBlock":
        yield from ((n, "proof") for n in NUMBER.findall(content[1]) if "proof" in content[0][1])
    elif kind == "Header":
        yield from _items(content)
        words = [word["c"] for word in content[2] if word["t"] == "Str"]
        yield from ((words[place + 1][1:], "heading") for place, word in enumerate(words[:-1]) if word == "Heading")
    else:
        yield from _items(content)


def by_verify(text: str) -> dict[str, str]:
    found = {}
    lines = text.split("\n")
    for piece in Shelf(lambda name, beside: None).of_text(text, "page.md").pieces:
        row = piece.page.row(piece.start)
        if isinstance(piece, Formula | Mark):
            found |= dict.fromkeys(NUMBER.findall(piece.text), piece.kind if isinstance(piece, Formula) else "mark")
        elif isinstance(piece, ProofBlock):
            found |= dict.fromkeys(NUMBER.findall(" ".join(line.text for line in piece.lines)), "proof")
        elif isinstance(piece, Barrier) and piece.what == "a heading":
            found |= dict.fromkeys(NUMBER.findall(lines[row] if "Heading" in lines[row] else lines[row - 1]), "heading")
        elif isinstance(piece, Fault):
            found |= dict.fromkeys(NUMBER.findall(" ".join(lines[row : row + 2]))[:1], "error")
    return found


def compare(seed: int) -> dict[str, str]:
    """For each item, how the reader fares. Where the dialects disagree, either reading will do, but for a mark."""
    generator = Generator(seed)
    text = generator.blocks(3, most=8) + "\n"
    ours, theirs = by_verify(text), [by_pandoc(text, dialect) for dialect in DIALECTS]
    outcomes = {}
    for n in set(NUMBER.findall(text)):
        own, readings = ours.get(n, "nothing"), {each.get(n, "nothing") for each in theirs}
        if own == "nothing" and readings & {"mark", "proof"}:
            outcomes[n] = "marks DROPPED" if len(readings) == 1 else "marks that one dialect shows as code"
        elif own in readings:
            outcomes[n] = "the same"
        elif own == "error":
            outcomes[n] = "errors"
        else:
            outcomes[n] = "read, though pandoc does not" if readings == {"nothing"} else "DIFFERENT"
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for seed in range(args.seed, args.seed + args.pages):
        outcomes = compare(seed)
        total.update(outcomes.values())
        if others := {n: outcome for n, outcome in outcomes.items() if outcome != "the same"}:
            print(f"seed {seed}: {others}", flush=True)
    print(f"{total.total()} items: " + ", ".join(f"{number} {what}" for what, number in total.most_common()))


if __name__ == "__main__":
    main()
