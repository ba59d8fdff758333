"""Why a reading under which a link is true may not be its author's."""

from __future__ import annotations

import re
from dataclasses import replace

from verify.scan import prose
from verify.scan.findings import STEPS, Finder
from verify.scan.links import Link
from verify.scan.reading.enumerating import MOMENTS, mean_of
from verify.scan.reading.uses import as_words, outermost_symbols
from verify.scan.trials import Trial


def about(link: Link, true: Trial, finder: Finder) -> str | None:
    nodes, formula = list(link.tex.walk()), link.formula
    if any(remark.weight == "caveat" for remark in prose.remarks_on(link)):
        return "its remark may change what it says"
    if word := prose.other_rules(link):
        return f'it is true of real numbers and the usual norm, and the text says "{word}"'
    if re.search(r"\binstead\b", formula.before[-prose.LEAD_IN :]) and any(
        each.formula.section != formula.section for each in true.question.borrowed
    ):
        return 'it follows from another section, and the text says "instead"'
    if is_a_moment_of_arrays(link, true):
        return "it is true of random numbers, and these are arrays"
    binds = any(node.base.kind in ("operator", "word") or node.text in ("E", "E_bb") for node in nodes)
    if binds and re.search(r"(?<!not )\bdepends? on", formula.before[-prose.LEAD_IN :]):
        return "it is true unless one symbol depends on another, as the text says that one does"
    runs = [node.factors for node in nodes if node.kind == "run"]
    means = [mean for run in runs for n, each in enumerate(run) if (mean := mean_of(each, run[n + 1 :]))]
    for mean in means:
        fixed = {symbol.head for _, symbol in outermost_symbols(mean.body)} & true.setting.constants
        fixed -= {symbol.head for each in mean.given for _, symbol in outermost_symbols(each)}
        varying = mean.under.letters if mean.under else frozenset()
        if random := sorted(each for each in fixed if _is_random(each, varying, link, finder)):
            return f"it is true if {random[0]} is not random"
    return "it is true, but not under what its own sentence says" if _fails_in_its_case(link, true, finder) else None


def _is_random(name: str, varying: frozenset[str], link: Link, finder: Finder) -> bool:
    definition = finder.around.definition(name, link)
    is_made_of_them = definition is not None and bool(definition.right.letters & varying)
    return is_made_of_them or "random" in finder.conventions.called(name, link.formula)


def is_a_moment_of_arrays(link: Link, trial: Trial) -> bool:
    """A variance is read as that of a number."""
    has_one = any(each.base.text in MOMENTS for node in link.tex.walk() for each in as_words(node.factors))
    return has_one and any(kinds[0] != "number" for kinds in trial.setting.kinds.values())


def _fails_in_its_case(link: Link, true: Trial, finder: Finder) -> bool:
    """After "for x < 0", neither an earlier x > 0 nor a logarithm of x is to be had."""
    near = finder.around.facts(link, [true.question.expanded(link.tex)], with_orders=True)
    lead_in = link.formula.before[-prose.LEAD_IN :]
    own = [each for each in near if not each.formula.is_display and each.formula.piece.text in lead_in]
    own = [
        each for each in own if each not in true.question.borrowed and not (each.left.letters and each.right.letters)
    ]
    if not own:
        return False
    with true.setting.fuel.portion(STEPS):
        there = true.of_another(replace(true.question, facts=(*true.question.facts, *own)))
        return not (there.is_true or there.under(replace(there.reading, kinds=None)).is_true)
    return False
