"""How the commands name files and the standard streams."""

import os
from collections.abc import Sequence
from typing import TextIO

from lexconv.errors import LexconvError, Problem

File = str | os.PathLike[str]
Files = File | Sequence[File]
#: Standard input or output.
STREAM = "-"


def file_names(files: Files) -> list[str]:
    """Give one file or several as a list of names.

    >>> file_names("nouns.csv"), file_names(["nouns.csv", "verbs.csv"])
    (['nouns.csv'], ['nouns.csv', 'verbs.csv'])
    """
    listed = [files] if isinstance(files, str | os.PathLike) else files
    names = [os.fspath(file) for file in listed]
    if any("\0" in name for name in names):
        raise LexconvError("a file's name cannot hold a null character")
    return names


def real_path(file: File) -> str:
    return STREAM if file == STREAM else os.path.realpath(file)


def standard_stream(stream: TextIO | None, name: str) -> TextIO:
    """Give the stream, unless it is closed. Python has None for one closed from the start."""
    if stream is None or stream.closed:
        raise LexconvError(Problem("this stream is closed", name))
    return stream
