"""A claim as bytes: to send to a worker, and to recognise it in the cache wherever its lines have moved."""

from __future__ import annotations

import hashlib
import io
import pickle
from collections.abc import Callable
from importlib import import_module
from typing import Any

from verify.documents.source import Span
from verify.language.tree.claims import Claim, Need, Obligation


def fingerprint(claim: Claim | Need | Obligation) -> tuple[str, list[Span]]:
    """A hash of the claim or check, its definitions and the statements that it cites, and its spans in a fixed order.

    Equal hashes mean equal trees, spans aside, since the pickle could rebuild either.
    """
    numbers: dict[Span, int] = {}
    data = _pickled(claim, claim, {Span: lambda span: (int, (numbers.setdefault(span, len(numbers)),))})
    return hashlib.sha256(data).hexdigest(), list(numbers)


def pack(function: str, claim: Claim, *arguments: object) -> bytes:
    """A call of `module:name` on a claim, for `unpack_and_call`. By name, so that only workers import the solvers."""
    return _pickled((function, claim, *arguments), claim, {})


def unpack_and_call(packed: bytes) -> Any:
    return call_by_name(*pickle.loads(packed))


def call_by_name(function: str, *arguments: object) -> Any:
    module, name = function.split(":")
    return getattr(import_module(module), name)(*arguments)


def _pickled(value: object, own: object, reducers: dict[type, Callable[[Any], Any]]) -> bytes:
    def without_proof(claim: Claim) -> tuple[Any, ...]:
        """Else a claim would drag along every proof beneath it."""
        state = vars(claim) if claim is own else {**vars(claim), "proof": None, "witness": None}
        return object.__new__, (Claim,), state

    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)
    pickler.dispatch_table = {Claim: without_proof, **reducers}
    pickler.dump(value)
    return stream.getvalue()
