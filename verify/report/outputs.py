"""Writes files in one step, and replaces only what is not somebody's work.

An output ends with a seal: a comment that holds a digest of the rest. So it is known again, unless it has been edited.
"""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path

_WORDS = b"Written by verify, sha256 "
_PNG, _JPEG = b"\x89PNG\r\n", b"\xff\xd8"
# What version 0.1.0 wrote has no seal: how such a file starts, and something that it holds.
_UNSEALED = (
    (b"<!DOCTYPE html>\n<html", b'<body class="verify page"><main>'),
    (b"; ", b"\n; The kernel accepted the step because this query is unsat.\n"),
)


def check_output(path: Path, inputs: Iterable[str | Path], force: bool) -> None:
    """Raises OSError unless `path` may be written. Called before the work too, so that a bad name costs no run."""
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "this is a folder: name a file", str(path))
    if not path.is_file():
        return
    if any(os.path.exists(each) and path.samefile(each) for each in inputs):
        raise FileExistsError(errno.EEXIST, "this is an input, so it is left as it is: choose another name", str(path))
    if not force and not _is_expendable(path.read_bytes()):
        why = "verify did not write this file, or it was edited since: choose another name, or give --force"
        raise FileExistsError(errno.EEXIST, why, str(path))
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "this file is read-only: choose another name", str(path))


def write_outputs(contents: dict[Path, bytes], inputs: Iterable[str | Path], force: bool) -> None:
    """If one of the files may not be replaced, none is written."""
    inputs = list(inputs)
    for path in contents:
        check_output(path, inputs, force)
    for path, content in contents.items():
        write_whole(path, _sealed(content))


def write_whole(path: Path, content: bytes) -> None:
    """Whoever reads the file sees the old one or the new one. A link stays a link."""
    if path.exists() and not path.is_file():  # a device or a pipe, such as /dev/stdout
        path.write_bytes(content)
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(16).hex()}.draft")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _is_expendable(content: bytes) -> bool:
    if not content.startswith((_PNG, _JPEG, b"%PDF")):
        content = content.replace(b"\r\n", b"\n")  # as git may check it out
    if _WORDS not in content:
        return not content or any(content.startswith(start) and sign in content for start, sign in _UNSEALED)
    seal, from_end = _seal(content)
    end = len(content) - from_end
    return _sealed(content[: end - len(seal)] + content[end:]) == content


def _sealed(content: bytes) -> bytes:
    seal, from_end = _seal(content)
    end = len(content) - from_end
    return content[:end] + seal + content[end:]


def _seal(content: bytes) -> tuple[bytes, int]:
    """A comment in the content's format, and how many bytes before the end it belongs."""
    text = _WORDS + hashlib.sha256(content).hexdigest().encode()
    if content.startswith(_PNG):
        chunk = b"tEXtComment\0" + text
        return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4), 12
    if content.startswith(_JPEG):
        return b"\xff\xfe" + (len(text) + 2).to_bytes(2) + text, 2
    if content.startswith(b"%PDF"):
        return b"% " + text + b"\n", len(content) - content.rfind(b"startxref")
    return {b"<": b"<!-- %s -->\n", b"%": b"%% %s\n"}.get(content[:1], b"; %s\n") % text, 0
