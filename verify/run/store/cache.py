"""Results kept between runs, in the user's cache folder. A cache that cannot be read or written is an empty one."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from verify.documents import changes
from verify.documents.files import listed
from verify.documents.source import Span
from verify.run import results
from verify.run.options import Options

_OWNER_ONLY = 0o700
_SOLVERS = ("z3_solver", "sympy", "mpmath", "numpy", "hypothesis")
_CLASSES = {
    name: kind
    for name, kind in (vars(changes) | vars(results)).items()
    if isinstance(kind, type) and dataclasses.is_dataclass(kind)
}


class Cache:
    """One file for each entry: a checksum, then JSON. Spans are stored as positions in `spans`, where that is given."""

    def __init__(self, options: Options) -> None:
        self._folder = Path(os.environ.get("VERIFY_CACHE_DIR") or _users_folder())
        self._is_private = False
        settings = dataclasses.replace(
            options, timeout=float(options.timeout), jobs=None, allow_axioms=True, second_opinion=False
        )
        self._settings = repr((_checker_version(), _solver_versions(), settings))

    def read(self, key: str, spans: Sequence[Span] | None = None) -> Any:
        path = self._path(key)
        try:
            checksum, _, body = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        return _decode(json.loads(body), spans) if checksum == _checksum(path, body) else None

    def write(self, key: str, value: object, spans: Sequence[Span] | None = None) -> None:
        numbers = None if spans is None else {span: number for number, span in enumerate(spans)}
        try:
            body = json.dumps(_encode(value, numbers and numbers.__getitem__), separators=(",", ":")).encode()
        except KeyError:  # a span that is not the claim's own could not follow it when lines move
            return
        path = self._path(key)
        with contextlib.suppress(OSError):
            self._make_private()
            path.parent.mkdir(mode=_OWNER_ONLY, exist_ok=True)
            replace_file(path, _checksum(path, body) + b"\n" + body, mode=0o600)

    def _make_private(self) -> None:
        """Results quote the claims. A folder that the user named may hold other things, and keeps its mode."""
        if not self._is_private:
            self._folder.mkdir(mode=_OWNER_ONLY, parents=True, exist_ok=True)
            if all(re.fullmatch("[0-9a-f]{2}", each.name) for each in self._folder.iterdir()):
                with contextlib.suppress(OSError):
                    self._folder.chmod(_OWNER_ONLY)
            self._is_private = True

    def _path(self, key: str) -> Path:
        name = hashlib.sha256(ascii((self._settings, key)).encode()).hexdigest()
        return self._folder / name[:2] / name[2:]


def cache_for(options: Options) -> Cache | None:
    """A cached result has no certificates to record."""
    return Cache(options) if options.cache and not options.record else None


def replace_file(path: Path, contents: bytes, mode: int = 0o666) -> None:
    """In one step, since another run may be reading it."""
    draft = path.with_name(f".{os.urandom(16).hex()}.draft")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(contents)
        draft.replace(path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise


def _users_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("verify", appauthor=False)


def _checksum(path: Path, body: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + body).hexdigest().encode()


@functools.cache
def _checker_version() -> str:
    package, digest = Path(__file__).parents[2], hashlib.sha256()
    for path in sorted(package.rglob("*.*")):
        if path.suffix != ".pyc" and path.is_file():
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@functools.cache
def _solver_versions() -> list[str]:
    """From the names of their metadata folders, since `importlib.metadata` takes longer to import than a cached run."""
    installed = (path.name for folder in sys.path for path in listed(Path(folder)) if path.suffix.endswith("-info"))
    return sorted({name for name in installed if name.partition("-")[0].lower() in _SOLVERS})


def _encode(value: Any, number: Callable[[Span], int] | Any) -> Any:
    """A tuple is a JSON array, and any other container an object with one key, which names its type."""
    if isinstance(value, Span) and number:
        return {"place": number(value)}
    if isinstance(value, tuple):
        return [_encode(member, number) for member in value]
    if isinstance(value, list):
        return {"list": _encode(tuple(value), number)}
    if isinstance(value, dict):
        return {"dict": _encode(tuple(value.items()), number)}
    if dataclasses.is_dataclass(value):
        members = tuple(getattr(value, field.name) for field in dataclasses.fields(value))
        return {type(value).__name__: _encode(members, number)}
    return value


def _decode(data: Any, spans: Any) -> Any:
    if isinstance(data, list):
        return tuple(_decode(member, spans) for member in data)
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    if kind == "place":
        return spans[content]
    members = _decode(content, spans)
    return list(members) if kind == "list" else dict(members) if kind == "dict" else _CLASSES[kind](*members)
