"""Open an input, decode its bytes, and point to lines and columns in its text."""

import re
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Sequence
from contextvars import ContextVar
from functools import cached_property
from itertools import chain
from pathlib import Path

import webencodings

from lexconv.errors import LexconvError, Problem, Severity

#: Packed input may grow by this factor, within the two bounds below.
MAX_EXPANSION = 200
_ALWAYS_ALLOWED = 64 << 20
_NEVER_ALLOWED = 400 << 20
_MOST_PASSES = 4
_LINE_END = re.compile(r"\r*\n|\r")
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")

STANDARD_INPUT = "<stdin>"

#: Where set, collects every file opened, includes too, so that no output replaces one.
opened_files: ContextVar[list[Path]] = ContextVar("opened_files")


def unpacked_limit(packed_size: int) -> int:
    """Give the most bytes that a packed input of this size may unpack to."""
    return min(_NEVER_ALLOWED, max(_ALWAYS_ALLOWED, MAX_EXPANSION * packed_size))


def has_only_cr(content: str | bytes) -> bool:
    """Tell whether the lines of a text, or of its UTF-8, all end in a lone CR."""
    if isinstance(content, str):
        return "\n" not in content and "\r" in content
    return b"\n" not in content and b"\r" in content


class PresumedEncoding(str):
    """The name of an encoding that was given for a whole run, or for another file."""


class Source:
    r"""One input. `name` is for messages, and the files that it includes are sought in `folder`.

    >>> source = Source("nouns.avm", b"Mann: [ cat: n ]\nFrau: [ cat: n ]")
    >>> source.line_of(source.text.index("Frau")), source.line(2)
    (2, 'Frau: [ cat: n ]')
    """

    def __init__(
        self, name: str, data: bytes, encoding: str | None = None, folder: Path | None = None
    ) -> None:
        self.name = name
        self.data, self._plain_text = data, ""
        #: A format whose files declare their encoding sets this before it asks for `text`.
        self.encoding = encoding
        self.folder = folder or Path()
        #: A format whose values may hold a CR sets this before it asks for `text`.
        self.keeps_cr = False
        #: A format in which a lone CR ends a line even among other line ends sets this.
        self.cr_ends_line = False
        #: The last offset that `line_of` has counted to, its line, and the characters counted.
        self._last_asked = 0, 1, 0

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> "Source":
        """Read a file, and unpack it if it ends in `.gz`.

        The encoding is only presumed, since a file that another includes need not share it.
        """
        try:
            data = path.read_bytes()
        except OSError as error:
            raise LexconvError(Problem(f"cannot open: {error.strerror}", str(path))) from error
        opened_files.get([]).append(path)
        if path.suffix.lower() == ".gz":
            data = _gunzip(data, str(path))
        return cls(str(path), data, encoding and PresumedEncoding(encoding), path.parent)

    def with_data(self, data: bytes) -> "Source":
        """Give the same file with other bytes, such as those of an edit."""
        return Source(self.name, data, self.encoding, self.folder)

    @cached_property
    def data(self) -> bytes:
        """The bytes. Those of plain UTF-8 are freed once they are decoded, and made again here."""
        return self._plain_text.encode()

    @cached_property
    def marked_encoding(self) -> str | None:
        """The codec that a byte order mark declares. It wins over `encoding`."""
        _, found = webencodings.decode(self.data[:3], "windows-1252")
        return None if found.name == "windows-1252" else str(found.codec_info.name)

    def heed_xml_declaration(self) -> None:
        """Take the encoding that XML declares, unless one was named for this very file."""
        declared = _DECLARED_ENCODING.match(self.data)
        if declared and (not self.encoding or isinstance(self.encoding, PresumedEncoding)):
            self.encoding = declared[1].decode()

    @property
    def _codec(self) -> str:
        return self.marked_encoding or self.encoding or "utf-8"

    @cached_property
    def text(self) -> str:
        """The text without a byte order mark. Line ends are as in the file, unless all are CR.

        Those become LF, so that everything can find lines by LF. `encode` puts them back.
        """
        if isinstance(self.encoding, PresumedEncoding):
            self._refuse_if_utf8()
        text = self._decoded("strict")
        if text.startswith("\0") and self.marked_encoding:
            raise LexconvError(Problem("UTF-32 is not read; save it as UTF-8", self.name, 1))
        if self._codec == "utf-8" and not self.marked_encoding:
            self._plain_text = text
            del self.data
        return text.replace("\r", "\n") if has_only_cr(text) and not self.keeps_cr else text

    @cached_property
    def lined_text(self) -> str:
        """The text with LF for each CR that ends a line by itself, and so the same offsets."""
        has_any = self.cr_ends_line and "\r" in self.text
        return re.sub(r"\r(?!\n)", "\n", self.text) if has_any else self.text

    def _refuse_if_utf8(self) -> None:
        """Most encodings accept any bytes, so one that is meant for another file would garble."""
        try:
            plain = self.data.decode()
        except UnicodeDecodeError:
            return
        if self.data.isascii() or self.marked_encoding or self._decoded("replace") == plain:
            return
        lines = enumerate(plain.splitlines(), 1)
        number, line = next(((n, line) for n, line in lines if not line.isascii()), (1, ""))
        message = (
            f"this file reads as UTF-8, and differently as {self.encoding}; name the file that "
            f"the encoding is for with --encoding FILE={self.encoding}, or save this one with a "
            "byte order mark"
        )
        raise LexconvError(Problem(message, self.name, number, 0, line))

    def encode(self, text: str) -> bytes:
        """Encode other text as this file is encoded, with its byte order mark if it has one."""
        if has_only_cr(self._decoded("strict")):
            text = text.replace("\n", "\r")
        return ("\ufeff" + text if self.marked_encoding else text).encode(self._codec)

    def _decoded(self, errors: str) -> str:
        try:
            return self.data.decode(self._codec, errors).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            raise LexconvError(self._undecodable(error)) from error
        except (LookupError, ValueError) as error:
            raise LexconvError(Problem(f"unknown encoding {self._codec}", self.name, 1)) from error

    def _undecodable(self, error: UnicodeDecodeError) -> Problem:
        codec = self._codec
        start = error.object[: error.start].decode(codec, "replace").removeprefix("\ufeff")
        before = _LINE_END.split(start)
        after = _LINE_END.split(error.object[error.start :][:80].decode(codec, "replace"))[0]
        option = f"--encoding {'-' if self.name == STANDARD_INPUT else self.name}=NAME"
        message = f"not valid {codec}; name the file's encoding with {option}"
        if self.marked_encoding:
            message = f"not valid {codec}, which its byte order mark declares; save it again"
        return Problem(message, self.name, len(before), len(before[-1]) + 1, before[-1] + after)

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        ends = map(re.Match.end, re.finditer("\n", self.lined_text))
        return array("q", chain([0], ends, [len(self.text) + 1]))

    def line_of(self, offset: int) -> int:
        """Give the number, from 1, of the line in which a position in `text` lies."""
        last, line, counted = self._last_asked
        # Readers ask in the order of the text, where counting on is quicker than listing the lines.
        if (counted := counted + abs(offset - last)) > _MOST_PASSES * len(text := self.lined_text):
            return bisect_right(self._line_starts, offset)
        line += text.count("\n", last, offset) if last < offset else -text.count("\n", offset, last)
        self._last_asked = offset, line, counted
        return line

    def start_of(self, line: int) -> int:
        """Give the position in `text` at which a line starts."""
        return self._line_starts[line - 1]

    def line(self, number: int) -> str:
        """Give a line's text without its line end, or "" if there is no such line."""
        bounds = self._line_starts[number - 1 : number + 1]
        return self.text[bounds[0] : bounds[1]].rstrip("\r\n") if len(bounds) == 2 else ""

    def comment_above(self, offset: int, sign: str) -> list[str]:
        """Give the comment lines directly above what starts a line at `offset`, without signs."""
        text, lines = self.lined_text, []
        start = text.rfind("\n", 0, offset) + 1
        if text[start:offset].strip():
            return []
        while start:
            end, start = start, text.rfind("\n", 0, start - 1) + 1
            if not (line := text[start:end].rstrip("\r\n").lstrip()).startswith(sign):
                break
            lines.append(line.lstrip(sign))
        return lines[::-1]

    def problem(
        self, message: str, line: int = 1, column: int = 0, severity: Severity = "error"
    ) -> Problem:
        """Make a problem that quotes a line of this input."""
        return Problem(message, self.name, line, column, self.line(line), severity)

    def problem_at(self, message: str, offset: int, severity: Severity = "error") -> Problem:
        """Make a problem at a position in `text`."""
        line = self.line_of(offset)
        return self.problem(message, line, offset - self._line_starts[line - 1] + 1, severity)


def _gunzip(packed: bytes, name: str) -> bytes:
    import gzip
    import io

    limit = unpacked_limit(len(packed))
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise LexconvError(Problem(f"not a whole gzip file: {error}", name)) from error
    if len(data) > limit:
        message = f"unpacks to more than the limit of {limit >> 20} MB; unpack it yourself first"
        raise LexconvError(Problem(message, name))
    return data
