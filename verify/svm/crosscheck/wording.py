"""The outcome of a cross-check in words, as JSON, and as a pytest case."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from decimal import Context
from fractions import Fraction
from typing import Any

from verify.language.tree.printing import show
from verify.report.text import count, neutral
from verify.svm.answer import ratio
from verify.svm.certificates import Overlap
from verify.svm.crosscheck.hunt import Finding, Outcome
from verify.svm.crosscheck.judge import HARD_THEOREMS, SOFT_THEOREMS, Breach, Exact
from verify.svm.crosscheck.sample import Sample
from verify.svm.crosscheck.settings import Settings
from verify.svm.crosscheck.statements import theorems
from verify.svm.crosscheck.trainer import Answer, Mishap, Plane
from verify.svm.optimum import SoftOptimum

WIDTH = 100
FLOAT_EXPONENT = 300  # a little within the range of floats


def as_text(outcome: Outcome) -> str:
    settings, finding = outcome.settings, outcome.finding
    effort = f"{count(outcome.examples, 'example')} with seed {settings.seed}"
    if finding is None:
        margin = "hard margin" if settings.C is None else f"soft margin, C = {settings.C:g}"
        invariances = ["shifts", "rotations", "the order of rows"] + (["scaling"] if settings.C is None else [])
        lines = [
            f"{_name(settings)} broke no theorem in {effort} ({margin}).",
            "",
            f"  theorems    {', '.join(_checked(settings))}",
            f"  invariance  {', '.join(invariances)}",
            *(f"  note        {note}" for note in outcome.notes),
        ]
    else:
        closing = f"Found after {effort}. As a pytest case:"
        lines = [*describe(outcome, finding), "", closing, "", *pytest_case(settings, finding)]
    return "\n".join(map(neutral, lines))


def describe(outcome: Outcome, finding: Finding) -> Iterator[str]:
    fault = finding.fault
    verb = f"breaks {fault.theorem}" if isinstance(fault, Breach) else "fails"
    yield f"{_name(outcome.settings)} {verb}: {fault.message}."
    yield ""
    yield f"  X           {_listed(finding.sample.X.tolist())}"
    yield f"  y           {finding.sample.y.tolist()}"
    yield f"  trainer     {_answer_text(finding.answer)}"
    yield f"  exact       {_exact_text(finding.exact)}"
    if isinstance(fault, Breach):
        yield f"  statement   {_statement(fault)}"
        if compared := fault.comparison:
            sides = f"{_number(compared.left)} against {_number(compared.right)}"
            yield f"  sides       {sides}, with a relative tolerance of {fault.tolerance:.2g}"
    if finding.move and finding.before:
        yield f"  invariance  broken under {finding.move.kind}: it is right on {_listed(finding.before.X.tolist())},"
        yield f"              and fails once {finding.move}"
    yield from (f"  note        {note}" for note in outcome.notes)


def as_json(outcome: Outcome) -> str:
    settings, finding = outcome.settings, outcome.finding
    return json.dumps(
        {
            "ok": finding is None,
            "target": settings.target,
            "C": settings.C,
            "seed": settings.seed,
            "examples": outcome.examples,
            "theorems": _checked(settings),
            "notes": outcome.notes,
            "finding": finding and _finding_json(settings, finding),
        }
    )


def pytest_case(settings: Settings, finding: Finding) -> list[str]:
    name = finding.fault.theorem if isinstance(finding.fault, Breach) else "trainer_gives_an_answer"
    changed = [key for key in ("C", "tolerance", "timeout") if getattr(settings, key) != getattr(Settings, key)]
    arguments = [repr(settings.target), "X", "y", *(f"{key}={getattr(settings, key)!r}" for key in changed)]
    rows = finding.sample.X.tolist()
    one_line = f"    X = {_listed(rows)}"
    return [
        "from verify.svm.crosscheck import assert_obeys_theorems",
        "",
        "",
        f"def test_{name}():",
        *(
            [one_line]
            if len(one_line) <= WIDTH
            else ["    X = [", *(f"        {_listed(row)}," for row in rows), "    ]"]
        ),
        f"    y = {finding.sample.y.tolist()}",
        f"    assert_obeys_theorems({', '.join(arguments)})",
    ]


def _finding_json(settings: Settings, finding: Finding) -> dict[str, Any]:
    fault, answer, move, before = finding.fault, finding.answer, finding.move, finding.before
    breach = fault if isinstance(fault, Breach) else None
    compared = breach and breach.comparison
    return {
        "kind": finding.kind,
        "theorem": breach and breach.theorem,
        "message": fault.message,
        "statement": breach and _statement(breach),
        "sides": compared and [_number(compared.left), _number(compared.right)],
        "tolerance": breach and breach.tolerance,
        **_sample_json(finding.sample),
        "trainer": None if isinstance(answer, Mishap) else _plane_json(answer),
        "exact": _exact_json(finding.exact),
        "invariance": move and before and {"under": move.kind, "move": str(move), **_sample_json(before)},
        "pytest": "\n".join(pytest_case(settings, finding)) + "\n",
    }


def _sample_json(sample: Sample) -> dict[str, Any]:
    return {"X": sample.X.tolist(), "y": sample.y.tolist()}


def _plane_json(plane: Plane | None) -> dict[str, Any]:
    return {"separable": False} if plane is None else {"w": list(map(ratio, plane.w)), "b": ratio(plane.b)}


def _exact_json(exact: Exact) -> dict[str, Any]:
    if isinstance(exact, Overlap):
        return {"separable": False, "weights": {row: ratio(a) for row, a in sorted(exact.weights.items())}}
    return _plane_json(Plane(exact.w, exact.b)) | {"multipliers": list(map(ratio, exact.multipliers))}


def _name(settings: Settings) -> str:
    target = settings.target
    return "verify's own SVM" if target is None else getattr(target, "__name__", str(target))


def _checked(settings: Settings) -> tuple[str, ...]:
    return HARD_THEOREMS if settings.C is None else SOFT_THEOREMS


def _statement(breach: Breach) -> str:
    return show(breach.comparison.term if breach.comparison else theorems()[breach.theorem].conclusion)


def _answer_text(answer: Answer) -> str:
    if isinstance(answer, Plane):
        return f"w = {_vector(answer.w)}, b = {_number(answer.b)}"
    return "not separable" if answer is None else "no answer"


def _exact_text(exact: Exact) -> str:
    if isinstance(exact, Overlap):
        weights = ", ".join(f"{_number(a)} on X[{row}]" for row, a in sorted(exact.weights.items()))
        return f"not separable: the weights {weights} give a point of both hulls"
    plane = _answer_text(Plane(exact.w, exact.b))
    if isinstance(exact, SoftOptimum):
        return f"{plane}, objective {_number(exact.objective)}"
    return f"{plane}, margin {float(exact.margin_squared) ** 0.5:.10g}"


def _vector(numbers: Iterable[Fraction]) -> str:
    return f"[{', '.join(map(_number, numbers))}]"


def _number(number: Fraction) -> str:
    """Rounded, even beyond the range of floats."""
    rounded = Context(prec=10).divide(number.numerator, number.denominator)
    return f"{float(rounded):.10g}" if abs(rounded.adjusted()) < FLOAT_EXPONENT else f"{rounded:g}"


def _listed(numbers: Any) -> str:
    """Floats as Python reads them back exactly."""
    return f"[{', '.join(map(_listed, numbers))}]" if isinstance(numbers, list) else repr(numbers).removesuffix(".0")
