"""Measures how long `verify lsp` takes from an edit of one step to its verdict, in a chapter of 200 displays.

    python benchmarks/editing.py [--edits N] [--displays N] [ROW ...]

The unit I is the time of `python -c "import z3, sympy"`. Each edit is to another display and makes a formula that no
cache has seen: in turn a false one, whose counterexample is waited for, and a true one, whose tick is. "At rest" waits
for the whole file to be done before each edit. "While typing" edits again as soon as the last verdict has come.
"""

import argparse
import http.client
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed import Bench

# Three sides each. K is a number that differs from display to display.
LATEX = (
    (r"\|u + K v\|^2", r"\|u\|^2 + 2 \cdot K u^\top v + K^2 \|v\|^2", r"\|u\|^2 + K (2 u + K v)^\top v"),
    (
        r"\nabla_w \left( \|X w - y\|^2 + K \lambda \|w\|^2 \right)",
        r"2 X^\top (X w - y) + 2 \cdot K \lambda w",
        r"2 (X^\top X w + K \lambda w - X^\top y)",
    ),
    (
        r"\sum_{i=1}^m (y_i - K \lambda)^2",
        r"\sum_{i=1}^m y_i^2 - 2 \cdot K \lambda \sum_{i=1}^m y_i + K^2 m \lambda^2",
        r"\|y\|^2 - K \lambda \left( 2 \sum_{i=1}^m y_i - K m \lambda \right)",
    ),
    (
        r"\frac{1}{K} \|X (u - v)\|^2",
        r"\frac{1}{K} (u - v)^\top X^\top X (u - v)",
        r"\frac{1}{K} \|X u\|^2 - \frac{2}{K} u^\top X^\top X v + \frac{1}{K} \|X v\|^2",
    ),
)
PLAIN = (
    ("norm(u + K*v)^2", "norm(u)^2 + 2*K*dot(u, v) + K^2*norm(v)^2", "norm(u)^2 + K*dot(2*u + K*v, v)"),
    (
        "grad(norm(X*w - y)^2 + K*lambda*norm(w)^2, w)",
        "2*X^T*(X*w - y) + 2*K*lambda*w",
        "2*(X^T*X*w + K*lambda*w - X^T*y)",
    ),
    (
        "sum((y[i] - K*lambda)^2 for i in 1..m)",
        "sum(y[i]^2 for i in 1..m) - 2*K*lambda*sum(y[i] for i in 1..m) + K^2*m*lambda^2",
        "norm(y)^2 - K*lambda*(2*sum(y[i] for i in 1..m) - K*m*lambda)",
    ),
    (
        "norm(X*(u - v))^2/K",
        "(u - v)^T*X^T*X*(u - v)/K",
        "norm(X*u)^2/K - 2*u^T*X^T*X*v/K + norm(X*v)^2/K",
    ),
)
GIVEN = "given u, v, w in Real^n, X in Real^(m, n), y in Real^m, lambda in Real"
SHAPES = r"Let $u, v, w \in \mathbb{R}^n$, $X \in \mathbb{R}^{m \times n}$ and $y \in \mathbb{R}^m$."
PROSE = r"Let $u$ and $v$ be two iterates, and recall that $\lambda$ weighs the penalty. Collecting the terms, we find"
DISPLAYS_A_SECTION = 20
ROWS = {"md": "Markdown", "tex": "`.tex`", "proof": "`.proof`", "scan": "unmarked Markdown, to scan's hint"}


class Chapter:
    def __init__(self, row, displays):
        self.row, self.is_marked, self.suffix = row, row != "scan", "md" if row == "scan" else row
        self.sides = [self._sides(number, number + 2) for number in range(displays)]
        self._unseen = iter(range(displays + 2, 10**6))

    def _sides(self, number, factor):
        chains = PLAIN if self.row == "proof" else LATEX
        return [side.replace("K", str(factor)) for side in chains[number % len(chains)]]

    def edit(self, number, is_true):
        """Of a display's last step. A slip is a sign. A true step gains a term and loses it again."""
        first, second, last = self._sides(number, number + 2)
        if not self.is_marked:
            first, second, last = self._sides(number, next(self._unseen))
        term = f"{next(self._unseen)}{'*' if self.row == 'proof' else ' '}({last})"
        slip = "-".join(last.rsplit("+", 1)) if "+" in last else last.replace("-", "+", 1)
        self.sides[number] = [first, second, f"{last} + {term} - {term}" if is_true else slip]

    def text(self):
        """And the line of each display's last step, counted from 0."""
        lines, places = [r"\documentclass{article}\begin{document}"] * (self.suffix == "tex"), []
        for number, sides in enumerate(self.sides):
            before, after = self._theorem(number, *sides) if self.row == "proof" else self._display(number, *sides)
            places.append(len(lines) + len(before) - 1)
            lines += [*before, *after, ""]
        return "\n".join([*lines, *[r"\end{document}"] * (self.suffix == "tex")]), places

    def _theorem(self, number, first, second, last):
        statement = [f"theorem step_{number}", f"  {GIVEN}", f"  show {first} = {second}"]
        return [*statement, "proof", f"  calc {first}", f"    = {second}", f"    = {last}"], ["qed"]

    def _display(self, number, first, second, last):
        def mark(statement):
            return [f"% verify: {statement}"] if self.suffix == "tex" else [f"<!-- verify: {statement} -->", ""]

        lines = []
        if number % DISPLAYS_A_SECTION == 0:
            lines += [r"\section{More}" if self.suffix == "tex" else "## More", "", SHAPES, ""]
            lines += [*mark("reset"), *mark(GIVEN)] * self.is_marked
        opening, closing = (r"\begin{align}", r"\end{align}")
        if self.suffix == "md":
            opening, closing = r"$$\begin{aligned}", r"\end{aligned}$$"
        lines += [PROSE, "", *mark("check") * self.is_marked, opening, first, rf"  &= {second} \\", f"  &= {last}"]
        return lines, [closing]


class Editor:
    """It speaks the protocol by hand, since pygls's client takes longer over 600 marks than the server does."""

    def __init__(self, uri):
        self.uri, self.version = uri, 1
        self.marks = self.diagnostics = None

    def start(self, cache, text):
        environment = {**os.environ, "VERIFY_CACHE_DIR": str(cache)}
        command = [sys.executable, "-m", "verify", "lsp"]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self._send("initialize", {"capabilities": {}, "initializationOptions": {"marks": "notification"}}, id=1)
        self._receive()
        item = {"uri": self.uri, "languageId": "", "version": self.version, "text": text}
        self._send("textDocument/didOpen", {"textDocument": item})

    def stop(self):
        self.server.communicate()

    def write(self, text):
        self.version, self.marks, self.diagnostics = self.version + 1, None, None
        name = {"uri": self.uri, "version": self.version}
        self._send("textDocument/didChange", {"textDocument": name, "contentChanges": [{"text": text}]})

    def _send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def _receive(self):
        length = int(http.client.parse_headers(self.server.stdout)["Content-Length"])
        params = json.loads(self.server.stdout.read(length)).get("params", {})
        if params.get("version") == self.version:
            setattr(self, "marks" if "marks" in params else "diagnostics", params)

    def is_done(self):
        return self.marks and self.marks["done"]

    def has_ticked(self, line):
        return self.marks and any(each["passes"] and _line(each) == line for each in self.marks["marks"])

    def has_found_fault(self, line):
        return any(each["code"] in ("refuted", "suspect") and _line(each) == line for each in self.faults)

    @property
    def faults(self):
        return self.diagnostics["diagnostics"] if self.diagnostics else []

    def until(self, is_met, *arguments):
        while not is_met(*arguments):
            if self.is_done():
                sys.exit(f"the file is done, and {is_met.__name__}{arguments} is false: {self.faults}")
            self._receive()


def _line(mark):
    return mark["range"]["end"]["line"]


def measure(row, folder, displays, edits):
    chapter, chance = Chapter(row, displays), random.Random(0)
    editor, started = Editor((folder / f"chapter.{chapter.suffix}").as_uri()), time.perf_counter()
    editor.start(folder / "cache", chapter.text()[0])
    editor.until(editor.is_done)
    opened = time.perf_counter() - started
    if editor.faults:
        sys.exit(f"the chapter should be right: {editor.faults[0]}")
    time.sleep(1)  # as anyone would before the first edit
    at_rest, typing, whole = [], [], []
    for count, number in enumerate(chance.sample(range(displays), 2 * edits)):
        is_true, rests = chapter.is_marked and count % 2 == 1, count < edits
        chapter.edit(number, is_true)
        text, places = chapter.text()
        started = time.perf_counter()
        editor.write(text)
        editor.until(editor.has_ticked if is_true else editor.has_found_fault, places[number])
        (at_rest if rests else typing).append(time.perf_counter() - started)
        if rests:
            editor.until(editor.is_done)
            whole.append(time.perf_counter() - started)
    editor.stop()
    return at_rest, typing, whole, opened


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--edits", type=int, default=12, help="at rest, and as many again while typing")
    parser.add_argument("--displays", type=int, default=200)
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), 1)
        print(f"I = {bench.unit:.2f} s, on {os.cpu_count()} cores. The aim for a verdict is under 0.2 s and 0.5 I.\n")
        print("| chapter | median at rest | slowest | median while typing | all marks back | first opening |")
        print("|---|---|---|---|---|---|")
        for row in args.rows or ROWS:
            (home := Path(folder, row)).mkdir()
            at_rest, typing, whole, opened = measure(row, home, args.displays, args.edits)
            medians = [bench.in_units(statistics.median(each)) for each in (at_rest, typing)]
            cells = [medians[0], f"{max(at_rest):.2f} s", medians[1], f"{statistics.median(whole):.1f} s"]
            print(f"| {ROWS[row]} | {' | '.join(cells)} | {opened:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
