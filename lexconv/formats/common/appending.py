"""Adding entries to a file whose own text stays. A format's `appending` module fills this in."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Group, Hierarchy, Path
from lexconv.model.placement import Candidate, Placement


class TextAppender(ABC):
    """`hierarchy` is what was read from `source`."""

    def __init__(self, source: Source, hierarchy: Hierarchy, options: Options) -> None:
        self.source = source
        self.hierarchy = hierarchy
        self.options = options

    def candidates(self) -> Iterable[Candidate]:
        """The places that the file offers besides the hierarchy's classes."""
        return ()

    def spaced_forms(self) -> Iterable[dict[Path, Group]]:
        """For each candidate, the forms in which a space only parts atoms, as in `ros a`."""
        return ()

    def admits(self, placement: Placement) -> bool:
        """Whether the file's own declarations allow it."""
        return True

    @abstractmethod
    def appended(self, placements: list[Placement]) -> bytes:
        """The file with the new entries. Raises LexconvError if its text would have to change."""

    def after_text(self, addition: str) -> tuple[int, int, str]:
        """The change that puts something at the end, after an empty line."""
        text = self.source.text
        return len(text), len(text), ("\n" if text.endswith("\n") else "\n\n") + addition

    def changed(self, *changes: tuple[int, int, str]) -> bytes:
        """The file with some spans of its text replaced, in its own line ends and encoding."""
        text = self.source.text
        line_end = "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
        for start, end, replacement in sorted(changes, key=lambda change: change[0])[::-1]:
            text = text[:start] + replacement.replace("\n", line_end) + text[end:]
        return self.source.encode(text)
