"""Find the encoding of a TDL input, and keep it in the output."""

import codecs
import re
from collections.abc import Sequence

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.edit import line_end_of
from lexconv.formats.common.source import Source

_CODING = re.compile(
    rb"(?:[^\r\n]*(?:\r*\n|\r))??[ \t]*;([^\r\n]*?)coding[:=][ \t]*(\w[\w.-]*)", re.IGNORECASE
)
_EMACS_LINE_ENDS = re.compile(r"-(unix|dos|mac)\Z")


def obey_coding_comment(source: Source) -> None:
    """A byte order mark wins over the comment, and the comment over --encoding."""
    if source.marked_encoding:
        source.encoding = "utf-8"
    elif declared := _CODING.match(source.data[:1000]):
        name = _EMACS_LINE_ENDS.sub("", declared[2].decode().lower())
        try:
            codecs.lookup(name)
            source.encoding = name
        except LookupError:
            # Outside an Emacs mode line, the word may just be part of a sentence.
            if b"-*-" in declared[1] and not source.encoding:
                message = f"unknown encoding {name}; name the file's encoding with --encoding"
                line = len(declared[0].splitlines())
                raise LexconvError(Problem(message, source.name, line)) from None


def coding_comment(encoding: str = "utf-8") -> str:
    return f";;; -*- Mode: tdl; Coding: {encoding} -*-\n"


def encoded(text: str, sources: Sequence[Source]) -> bytes:
    """In the sources' encoding, which a coding comment gives unless it is UTF-8."""
    first, encoding = sources[0], common_encoding(sources)
    mark = codecs.BOM_UTF8 * (first.marked_encoding == "utf-8")
    written = Source(first.name, mark + text.encode(encoding))
    obey_coding_comment(written)
    if _codec(written.encoding) == _codec(encoding):
        return written.data
    return coding_comment(encoding).replace("\n", line_end_of(first)).encode() + written.data


def common_encoding(sources: Sequence[Source]) -> str:
    """UTF-8 where they differ, or where a coding comment could not be found among the bytes."""
    first = sources[0].encoding or "utf-8"
    alike = all(_codec(source.encoding) == _codec(first) for source in sources)
    return first if alike and ";".encode(first) == b";" else "utf-8"


def _codec(encoding: str | None) -> str:
    return codecs.lookup(encoding or "utf-8").name
