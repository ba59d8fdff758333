"""Finds what a target names, and makes a function `fit(X, y)` of it."""

from __future__ import annotations

import copy
import importlib
import importlib.util
import inspect
import math
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from verify.report.text import shorten
from verify.svm.estimator import SVM, NotSeparableError

OURS = f"{__name__}:our_svm"
NEARLY_HARD = 1e10  # the C that stands for a hard margin in an estimator that needs one
EXPECTED = "a function fit(X, y), or an estimator with such a method"

Fit = Callable[[np.ndarray, np.ndarray], Any]
LONGEST_SIGNATURE = 120
MOST_CURVATURE = 1e-4  # of the largest score: what a linear estimator's own rounding may explain


class TargetError(ValueError):
    """The target cannot be checked at all. This is no finding."""


@dataclass(frozen=True)
class About:
    is_estimator: bool
    notes: tuple[str, ...] = ()


def our_svm(X: np.ndarray, y: np.ndarray, C: float | None = None) -> tuple[np.ndarray, np.ndarray] | None:
    try:
        model = SVM(C).fit(X, y)
    except NotSeparableError:
        return None
    return model.coef_, model.intercept_


def adapt(target: Any, C: float | None) -> tuple[Fit, About]:
    return _adapt_named(target, C) if isinstance(target, str) else _adapt(target, C)


@cache
def _adapt_named(target: str, C: float | None) -> tuple[Fit, About]:
    """Only ever runs in the trainer's own process."""
    place, _, name = target.rpartition(":")
    if not place or not name:
        raise TargetError(f"write it as module:name or file.py:name, such as {place or name or 'trainer.py'}:fit")
    sys.dont_write_bytecode = True
    sys.argv = [place]
    found: Any = _import(place)
    for part in name.split("."):
        if not hasattr(found, part):
            known = [name for name in dir(found) if not name.startswith("_")]
            close = get_close_matches(part, known, 1)
            raise TargetError(
                f"{place} has no {part!r}; " + (f"did you mean {close[0]!r}?" if close else f"name {EXPECTED}")
            )
        found = getattr(found, part)
    return _adapt(found, C)


def _import(place: str) -> ModuleType:
    is_file = place.lower().endswith(".py")
    if is_file and not os.path.isfile(place):
        raise TargetError(f"there is no file {place}; check the path")
    sys.path.insert(0, str(Path(place).resolve().parent) if is_file else os.getcwd())
    try:
        return _import_file(Path(place).resolve()) if is_file else importlib.import_module(place)
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError) and not is_file and f"{place}.".startswith(f"{error.name}."):
            raise TargetError(f"there is no module {place}; install it, or name a file that ends in .py") from None
        raise TargetError(f"importing {place} failed: {_located(error)}") from None


def _import_file(path: Path) -> ModuleType:
    parts, root = [path.stem], path.parent
    while (root / "__init__.py").is_file() and root != root.parent:  # inside a package, it may import relatively
        parts, root = [root.name, *parts], root.parent
    sys.path.insert(1, str(root))
    name = ".".join(parts)
    name = f"{name}_under_test" if name in sys.modules else name
    spec = importlib.util.spec_from_file_location(name, path)
    if spec is None or spec.loader is None:
        raise ImportError("the suffix must be .py")
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _located(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}:{error.offset}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    last = [frame for frame in frames if not frame.filename.startswith("<")][-1]
    return shorten(f"{last.filename}:{last.lineno}: {type(error).__name__}: {error}")


def _adapt(found: Any, C: float | None) -> tuple[Fit, About]:
    if hasattr(found, "fit") and not inspect.isclass(found) and not inspect.ismodule(found):
        return partial(_fit_estimator, found), About(True, _other_penalty(getattr(found, "C", C), C))
    if not callable(found):
        raise TargetError(f"it is of type {type(found).__name__}; name {EXPECTED}")
    try:
        signature = inspect.signature(found)
    except ValueError:  # compiled code may have none
        return found, About(False)
    if not inspect.isclass(found):
        for more, named in _ways_to_pass(C, signature.parameters):
            if _accepts(signature, None, None, *more, **named):
                own = signature.parameters["C"].default if C is None and "C" in signature.parameters else C
                return partial(_call, found, more, named), About(False, _other_penalty(own, C))
    return _build_estimator(found, signature, C)


def _other_penalty(own: Any, C: float | None) -> tuple[str, ...]:
    if own == C or (C is None and own == math.inf):
        return ()
    shown = f"{own:g}" if isinstance(own, float) else own
    return (f"it has C = {shown}, but is checked for " + ("a hard margin: see --C" if C is None else f"C = {C:g}"),)


def _ways_to_pass(C: float | None, parameters: Mapping[str, Any]) -> list[tuple[tuple[float, ...], dict[str, float]]]:
    if C is None:
        return [((), {})]
    return [((), {name: C for name in ("C", "c") if name in parameters}), ((C,), {})]


def _call(function: Any, more: tuple[float, ...], named: dict[str, float], X: np.ndarray, y: np.ndarray) -> Any:
    result = function(X, y, *more, **named)
    return _plane_of(result, X) if hasattr(result, "coef_") else result


def _accepts(signature: inspect.Signature, *arguments: Any, **named: Any) -> bool:
    try:
        signature.bind(*arguments, **named)
    except TypeError:
        return False
    return True


def _build_estimator(make: Any, signature: inspect.Signature, C: float | None) -> tuple[Fit, About]:
    """From its class, or from a function that returns one."""
    settings: dict[str, Any] = {"kernel": "linear"} if "kernel" in signature.parameters else {}
    if "C" in signature.parameters and (C is not None or signature.parameters["C"].default not in (None, math.inf)):
        settings["C"] = NEARLY_HARD if C is None else C
    if not _accepts(signature, **settings):
        fix = "give --C if it is a soft-margin trainer, or " if C is None and not inspect.isclass(make) else ""
        raise TargetError(f"it takes {shorten(str(signature), LONGEST_SIGNATURE)}; {fix}name {EXPECTED}")
    arguments = (f"C={value:g}" if name == "C" else f"{name}={value!r}" for name, value in settings.items())
    call = f"{getattr(make, '__name__', 'it')}({', '.join(arguments)})"
    try:
        estimator = make(**settings)
    except BaseException as error:
        raise TargetError(f"{call} failed: {_located(error)}") from None
    if not hasattr(estimator, "fit"):
        raise TargetError(f"{call} has no method fit; name {EXPECTED}")
    return partial(_fit_estimator, estimator), About(True, (f"the estimator is made as {call}",))


def _fit_estimator(estimator: Any, X: np.ndarray, y: np.ndarray) -> tuple[Any, Any]:
    model = copy.deepcopy(estimator)
    model.fit(X.copy(), y)
    return _plane_of(model, X)


def _plane_of(model: Any, X: np.ndarray) -> tuple[Any, Any]:
    if hasattr(model, "coef_") and hasattr(model, "intercept_"):
        return model.coef_, model.intercept_
    if not hasattr(model, "decision_function"):
        raise TargetError("after fit it has neither coef_ and intercept_ nor decision_function, so it gives no plane")
    # A pipeline has no coefficients of its own. A long step keeps the rounding of the differences small.
    step = 2.0 ** math.frexp(abs(X).max())[1]
    probes = np.vstack([np.zeros(X.shape[1]), step * np.eye(X.shape[1]), -step * np.ones(X.shape[1]) / 3, X])
    scores = np.ravel(model.decision_function(probes))
    w, b = (scores[1 : X.shape[1] + 1] - scores[0]) / step, scores[0]
    if abs(probes @ w + b - scores).max() > MOST_CURVATURE * abs(scores).max():
        raise TargetError('its decision function is not linear; give it kernel="linear"')
    return w, b
