"""Times the reading of a long paper and of a folder of many files, without the proofs.

python benchmarks/reading_speed.py
"""

from __future__ import annotations

import tempfile
import time
from pathlib import Path

from verify.language.files.modules import Loader
from verify.run.files import expand

MACROS = r"""\newcommand{\norm}[1]{\left\|#1\right\|}\newcommand{\ip}[2]{\langle #1, #2 \rangle}
\newcommand{\R}{\mathbb{R}}\def\be{\begin{equation}}\def\ee{\end{equation}}\newif\iflong
"""
PARAGRAPH = r"""Let $x, y \in \R^n$ and a step $\eta > 0$ be given, as in \cite{a} and Section~\ref{b}. % a remark
The bound that follows is \emph{tight}, and it is used at several places in what remains of this part of the text.
\iflong It has a longer proof.\fi
\be \norm{x - \eta y}^2 = \norm{x}^2 - 2 \eta \ip{x}{y} + \eta^2 \norm{y}^2. \ee

"""
PAGE = PARAGRAPH * 10
NOTES = "# Notes\n\n" + "Let $x$ be a number, and `code` a word.\n\n$$(x + 1)^2 = x^2 + 2x + 1$$\n\n- an item\n\n" * 30


def paper(chapters: int, pages: int) -> dict[str, str]:
    inputs = "".join(rf"\input{{parts/p{number}}}" for number in range(chapters))
    main = rf"\documentclass{{article}}{MACROS}\begin{{document}}{inputs}\end{{document}}"
    return {"main.tex": main, **{f"parts/p{number}.tex": PAGE * pages for number in range(chapters)}}


def seconds(files: dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        start, loader = time.process_time(), Loader()
        for file in expand([folder]):
            loader.load_each(file)
        return time.process_time() - start


def main() -> None:
    cases = {
        "a paper of 100 pages in 10 files": paper(10, 10),
        "a book of 300 pages in 300 files": paper(300, 1),
        "300 Markdown files": {f"n{number}.md": NOTES for number in range(300)},
    }
    for name, files in cases.items():
        print(f"{name}: {sum(map(len, files.values())) // 1000} kB, {seconds(files):.2f} s")


if __name__ == "__main__":
    main()
