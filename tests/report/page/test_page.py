"""The page as text, and the command. test_browser.py has what needs a browser."""

import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.report.pages import page_of
from tests.support import run_verify

HOSTILE = r"""
<script>document.title = 'run'</script>

<img src=x onerror="document.title = 'run'"> and <b onmouseover=alert(1)>inline</b>

[a](javascript:alert(1)) [b](JaVaScRiPt&#58;alert(1)) [c](data:text/html,x) <vbscript:x> [d](file:///etc/passwd)
![e](https://example.org/pixel.png) [f](https://example.org/"onclick="x "a title")

$\href{javascript:alert(1)}{x} \style{color:red}{y} \text{</math><script>alert(1)</script>} \text{&lt;script&gt;}$

```"><script>
</code></pre><script>alert(1)</script>
```

```proof
theorem t given x in Real show x = x
proof  # </p><script>alert(1)</script>
  have x = x
qed
theorem u show <script>alert(1)</script>
```
"""


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, name, attributes):
        self.found.append((name, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_what_a_file_says_stays_text():
    page = Elements(page_of(HOSTILE, '"><script>.md'))
    assert not {name for name, _ in page.found} & {"script", "img", "b", "iframe", "link"}
    assert not [key for _, attributes in page.found for key in attributes if key.startswith(("on", "src", "style"))]
    assert all(re.match("#|https://example.org/", each["href"]) for _, each in page.found if "href" in each)
    assert "<script>alert(1)</script>" in page.text and "<script>document.title" not in page.text


NOTES = {
    "notes.proof": "# Before $a_i b_j$.\ntheorem middle show 1 = 1\n# After.",
    "notes.md": "Before $a_i b_j$.\n\n```proof\ntheorem middle show 1 = 1\n```\n\nAfter. <!-- hidden -->",
    "marked.md": "Before $a_i b_j$.\n\n<!-- verify: check middle -->\n$$1 = 1$$\n\nAfter.",
    "notes.tex": "\\documentclass{hidden}\n\\begin{document}\nBefore $a_i b_j$. % hidden\n% verify: check middle\n"
    "\\[1 = 1\\]\n\nAfter.\n\\end{document}",
    "notes.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "markdown", "source": source}
                for source in ("Before $a_i b_j$.", "```proof\ntheorem middle show 1 = 1\n```", "After.")
            ]
        }
    ),
}


@pytest.mark.parametrize("name", NOTES)
def test_claims_stand_in_their_place_in_the_prose(name):
    article = page_of(NOTES[name], name).partition("<article>")[2]
    assert re.search(r"Before <math.*<msub>.*middle.*proved.*After", article, re.S)
    assert "hidden" not in Elements(article).text and "verify:" not in article


def test_every_kind_of_step_is_shown_with_its_verdict():
    source = """
        theorem t given k in Nat, x in Real show forall y in Real: y > x implies exists z in {y}: z > x
        proof
          fix y assume y > x take z = y
          obtain c in Real such that c = x
          have k >= 0 proof induct k base proof qed step proof qed qed
          have y != x proof suppose y = x contradiction qed
          have 1/x = 1/x
          case x > 0 proof calc y > x > 0 qed
          case x <= 0 proof sorry qed
        qed"""
    html = page_of(source, "t.proof")
    lines = re.findall(r'<summary class="line"><span class="keyword">(\w*)<.*?</span> (\w+)</span></summary>', html)
    assert [keyword for keyword, _ in lines] == (
        ["take", "obtain", "hence", "hence", "suppose", "hence", "have", "cases", "", "", "hence", "sorry"]
    )
    assert [verdict for _, verdict in lines if verdict != "proved"] == ["undefined", "unknown"]


def test_the_command_writes_the_page_of_a_failing_file_too(tmp_path):
    (tmp_path / "a.proof").write_text("theorem t given x in Real show x > 0")
    assert run_verify("report", "a.proof", "-o", "out/a.html", "--jobs", 1, cwd=tmp_path).returncode == 1
    assert "<figure>" in (tmp_path / "out/a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("arguments", [("a.md", "-o", "a.md"), ("misspelt.md", "-o", "a.html")])
def test_a_wrong_call_replaces_nothing(tmp_path, arguments):
    for name in ("a.md", "a.html"):
        Path(tmp_path, name).write_text("mine")
    assert run_verify("report", *arguments, "--jobs", 1, cwd=tmp_path).returncode == 2
    assert {path.read_text() for path in tmp_path.iterdir()} == {"mine"}
