"""Putting outputs in place, whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import opened_files
from lexconv.pipeline.files import STREAM, File, standard_stream


@contextmanager
def recording_inputs() -> Iterator[list[Path]]:
    """Collects every file that is opened meanwhile, those of a grammar too."""
    opened: list[Path] = []
    token = opened_files.set(opened)
    try:
        yield opened
    finally:
        opened_files.reset(token)


def refuse_clashes(outputs: Iterable[str], inputs: Iterable[File]) -> None:
    """Raise for an output that is an input, another output, a folder or a read-only file."""
    statuses = (_status(file, sys.stdin) for file in inputs)
    read = {(s.st_dev, s.st_ino) for s in statuses if s and stat.S_ISREG(s.st_mode)}
    written = set()
    for name in outputs:
        status = _status(name, sys.stdout)
        identity = (status.st_dev, status.st_ino) if status else os.path.realpath(name)
        fault = None
        if identity in read:
            fault = "an output never replaces an input; name another file"
        elif identity in written:
            fault = "two outputs go to this one place"
        elif status and stat.S_ISDIR(status.st_mode):
            fault = "cannot write: this is a folder"
        elif status and name != STREAM and _is_read_only(name, status):
            fault = "cannot write: this file is read-only; name another, or make it writable"
        if fault:
            raise LexconvError(Problem(fault, name))
        written.add(identity)


def _status(file: File, stream: TextIO | None = None) -> os.stat_result | None:
    """That of the file which writing would reach: `new/../a` is `a`, even if `new` is missing."""
    if file == STREAM:
        with suppress(OSError, ValueError):
            return os.fstat(stream.fileno()) if stream else None
        return None
    for path in (file, os.path.realpath(file)):
        with suppress(OSError):
            return os.stat(path)
    return None


def _is_read_only(name: str, status: os.stat_result) -> bool:
    # A rename asks only the folder's permission, and root may write anywhere.
    is_barred = not status.st_mode & 0o222 or not os.access(os.path.realpath(name), os.W_OK)
    return stat.S_ISREG(status.st_mode) and is_barred


def _is_stream(name: str) -> bool:
    """Devices and pipes cannot be replaced, only written to."""
    status = _status(name)
    return name == STREAM or bool(status and not stat.S_ISREG(status.st_mode))


def put_in_place(files: dict[str, bytes]) -> None:
    """No file is replaced until all of them are safely on the disk."""
    staged: dict[str, Path] = {}
    name = ""
    try:
        streams = list(filter(_is_stream, files))
        for name in files:
            if name not in streams:
                target = Path(os.path.realpath(name))
                staged[name] = target.with_name(f".lexconv-{os.urandom(6).hex()}.tmp")
                _stage(staged[name], target, _packed(name, files[name]))
        for name in streams:
            _pour(name, _packed(name, files[name]))
        for name, temporary in staged.items():
            temporary.replace(os.path.realpath(name))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LexconvError(Problem(f"cannot write: {error.strerror}", name)) from error
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()


def _packed(name: str, data: bytes) -> bytes:
    if not name.lower().endswith(".gz"):
        return data
    import gzip

    return gzip.compress(data, compresslevel=6, mtime=0)


def _stage(temporary: Path, target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with temporary.open("xb") as file:
        with suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _pour(name: str, data: bytes) -> None:
    if name != STREAM:
        Path(name).write_bytes(data)
        return
    stream = standard_stream(sys.stdout, "<stdout>")
    if not hasattr(stream, "buffer"):
        # A notebook's output takes only text.
        stream.write(data.decode(errors="backslashreplace"))
        return
    # A write to a pipe may take only part of the data.
    rest = memoryview(data)
    while rest:
        rest = rest[stream.buffer.write(rest) :]
    stream.buffer.flush()
