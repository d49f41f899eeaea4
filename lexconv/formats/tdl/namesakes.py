"""Finds the other places at which an entry's name is defined, of which the last is in force."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path as FilePath

from lexconv.errors import Problem
from lexconv.formats.tdl.spelling import NAMES
from lexconv.formats.tdl.tree import Begin, Definition
from lexconv.model import Node


class Namesakes:
    """Holds the definitions and addenda of some files' instances, by name and in order."""

    def __init__(self, definitions: Iterable[tuple[Definition, Begin | None]]) -> None:
        self._by_name: dict[str, list[tuple[Definition, str]]] = {}
        for definition, within in definitions:
            if not within or within.kind == "instance":
                found = self._by_name.setdefault(NAMES.unescape(definition.name).lower(), [])
                found.append((definition, within.status if within else ""))

    def around(self, entry: Node) -> tuple[list[Definition], list[Definition]]:
        """Give those that come before the entry's own definition, and those that come after.

        Both are empty if the entry is not from these files.
        """
        found = self._by_name.get(entry.name.lower(), [])
        own = [
            place
            for place, (definition, _) in enumerate(found if found[1:] else ())
            if definition.line == entry.line and is_in(definition, entry.file)
            if definition.operator != ":+"
        ]
        if not own:
            return [], []
        # A rule may have an entry's name, but a file that is read alone has no status.
        statuses = {found[own[-1]][1], ""}
        before, after = found[: own[-1]], found[own[-1] + 1 :]
        return [d for d, s in before if s in statuses], [d for d, s in after if s in statuses]


def is_in(definition: Definition, file: str) -> bool:
    """Tell whether a definition stands in this file, however its path is spelt."""
    return FilePath(definition.source.name).resolve() == FilePath(file).resolve()


def warnings_on_other_definitions(
    entry: Node, is_edited: bool, ours: Namesakes, grammar: Namesakes | None, files: Collection[str]
) -> Iterator[Problem]:
    """Warn of each other definition of an entry that is edited, or else removed or renamed.

    `ours` are those of the `files` that are being edited, which go or are renamed with the entry.
    """
    name, here = entry.name, f"{entry.file}:{entry.line}"
    for other in ours.around(entry)[0]:
        if other.operator != ":+":
            fate = "stays as it is" if is_edited else "is removed or renamed with it"
            message = f"this definition of {name} is shadowed by the one at {here}, and {fate}"
            yield other.problem(message, severity="warning")
    earlier, later = grammar.around(entry) if grammar else ([], [])
    for other in later if is_edited else (*earlier, *later):
        if other.operator != ":+" and not any(is_in(other, file) for file in files):
            effect = "the edit has no effect" if is_edited else "the grammar still has it"
            message = (
                f"{name} is defined at {other.source.name}:{other.line} too, so {effect}; "
                "name that file as an original as well"
            )
            yield Problem(message, entry.file, entry.line, severity="warning")
