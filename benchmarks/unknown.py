"""Measures what an `unknown` says of true claims, and what comes of following it.

    python benchmarks/unknown.py [--timeout SECONDS] [FILE ...]

Each claim is checked alone. What it is told to paste is pasted into its text, which is then checked again with a
third of the limit. It is "further" if the step is then proved and only the lemma is open, and "finished" if all is.
"""

import argparse
import re
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from verify.language.files.modules import Loader
from verify.run.checker import Checker
from verify.run.options import Options

CLAIMS = Path(__file__).with_name("unknown")
LEADS = ("left", "lemma", "nearest", "tries")


def followed(text, step):
    """The text, changed as the advice on this step says. None if there is nothing to paste."""
    lines, use = text.rstrip().split("\n"), step.suggested_use or (step.lemma and step.lemma.use)
    pasted = list(step.lemma.lines) if step.lemma else []
    named = step.nearest.citation if step.suggestion else step.lemma and step.lemma.label
    if not (pasted or named):
        return None
    above = range(step.line - 1, -1, -1)
    check = next((place for place in above if "verify: check" in lines[place]), None)
    if step.role in ("claim", "qed") and step.suggestion:
        pasted, named = [f"have {step.statement} by {named}"], None
    if named:
        place = step.span.end_line - 1 if check is None else check
        said, end = re.fullmatch(r"(.*?)( -->|)", lines[place]).groups()
        lines[place] = f"{said}{',' if ' by ' in said else ' by'} {named}{end}"
    if step.role == "claim":
        lines += ["proof", *pasted, "qed"]
    else:
        start = next((place for place in above if step.role == "link" and "calc" in lines[place]), step.line - 1)
        place = start if check is None else check
        lines[place:place] = pasted
    imported = [f"use {use}" if check is None else f"<!-- verify: use {use} -->"] if use else []
    return "\n".join([*imported, *lines, ""])


def first_open(claim):
    return next((step for step in claim.steps if step.verdict == "unknown"), None)


def progress(text, name, step, checker):
    if (changed := followed(text, step)) is None:
        return ""
    (module,) = checker.load_text(changed, name)
    results = checker.check([module], only=module.claims[-1:])
    own = [checker.settled[claim] for claim in module.claims if claim in checker.settled]
    if results.errors or any(claim.verdict not in ("proved", "unknown") for claim in own):
        return "misled"
    if all(claim.verdict == "proved" for claim in own):
        return "finished"
    stuck = [each for claim in own for each in claim.steps if each.verdict == "unknown" and each.tried]
    is_stuck_as_before = any((each.role, each.statement) == (step.role, step.statement) for each in stuck)
    return "further" if len(stuck) == 1 and not is_stuck_as_before else "no further"


def measured(text, name, checker, again):
    """A claim's name, its open step, the processor time for its verdict and for its leads, and the outcome."""
    options, times = checker.options, [time.process_time()]
    modules = checker.load_text(text, name)
    for advice in (False, True):  # the second round finds the verdicts made
        checker.options = replace(options, advice=advice)
        claim = checker.check(modules).claims[-1]
        times.append(time.process_time())
    step = first_open(claim) if claim.verdict == "unknown" else None
    return claim.name, step, times[1] - times[0], times[2] - times[1], step and progress(text, name, step, again)


def texts_in(path):
    between = "<!-- verify: reset -->" if path.suffix == ".md" else "\n\n"
    return [
        text.strip() for text in path.read_text("utf-8").split(between) if re.search("theorem |verify: check", text)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CLAIMS.iterdir()))
    parser.add_argument("--timeout", type=float, default=10)
    args = parser.parse_args()
    options, loader = Options(args.timeout, jobs=0, cache=False, advice=False), Loader()
    checker, again = Checker(options, loader), Checker(replace(options, timeout=args.timeout / 3), loader)
    counts, seconds = Counter(), Counter()
    print(
        "| claim | left | lemma | nearest | tries that held | followed | verdict, s | leads, s |\n" + "|---" * 8 + "|"
    )
    for path in args.files:
        for text in texts_in(path):
            name, step, for_verdict, for_leads, outcome = measured(text, path.name, checker, again)
            if step is None:
                print(f"| `{name}` is not unknown |", flush=True)
                continue
            given = [
                step.left and step.left[0].kind,
                step.lemma and ("proved" if step.lemma.is_proved else "open"),
                step.nearest and step.nearest.name,
                step.tries and step.tries.held,
            ]
            counts.update(["claims", outcome, *(lead for lead, each in zip(LEADS, given, strict=True) if each)])
            seconds.update(verdicts=for_verdict, leads=for_leads)
            cells = [f"`{name}`", *(each or "" for each in given), outcome, f"{for_verdict:.1f}", f"{for_leads:.1f}"]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    headings = ("claims", *LEADS, "finished", "further", "no further", "misled")
    print("\n" + ", ".join(f"{heading}: {counts[heading]}" for heading in headings))
    print(f"The leads took {seconds['leads'] / max(seconds['verdicts'], 1e-9):.0%} of the time of the verdicts.")
    return int(counts["misled"] > 0)


if __name__ == "__main__":
    sys.exit(main())
