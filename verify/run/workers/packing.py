"""A claim as bytes: to send to a worker, and to recognise it in the cache wherever its lines have moved."""

from __future__ import annotations

import hashlib
import io
import pickle
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from verify.documents.source import Span
from verify.language.tree.claims import Claim, Need, Obligation
from verify.run.workers.stack import deep


def fingerprint(claim: Claim | Need | Obligation) -> tuple[str, list[Span]]:
    """A hash of the claim or check, its definitions and the statements that it cites, and its spans in a fixed order.

    Equal hashes mean equal trees, since the pickle could rebuild either. Left aside are spans, and the names of
    marked formulas and theorems, which mostly go by their lines.
    """
    numbers: dict[Span, int] = {}
    data = _pickled(claim, claim, {Span: lambda span: (int, (numbers.setdefault(span, len(numbers)),))}, False)
    return hashlib.sha256(data).hexdigest(), list(numbers)


def packed(function: str, claim: Claim, *arguments: object) -> Callable[[], Any]:
    """A call of `module:name` on a claim, for a pool. By name, so that only workers import the solvers."""
    return partial(_unpack_and_call, deep(_pickled, (function, claim, *arguments), claim, {}))


def _unpack_and_call(call: bytes) -> Any:
    return call_by_name(*pickle.loads(call))


def call_by_name(function: str, *arguments: object) -> Any:
    module, name = function.split(":")
    return getattr(import_module(module), name)(*arguments)


def _pickled(value: object, own: object, reducers: dict[type, Callable[[Any], Any]], named: bool = True) -> bytes:
    def without_proof(claim: Claim) -> tuple[Any, ...]:
        """Else a claim would drag along every proof beneath it."""
        state = vars(claim) if claim is own else {**vars(claim), "proof": None, "witness": None}
        is_nameless = not named and (claim.is_check or claim.is_printed)
        return object.__new__, (Claim,), {**state, "name": ""} if is_nameless else state

    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)
    pickler.dispatch_table = {Claim: without_proof, **reducers}
    pickler.dump(value)
    return stream.getvalue()
