"""Finds where else an entry's name stands: in other definitions of it, and in references to it."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from lexconv.formats.common.syntax import Located
from lexconv.formats.tdl.syntax.parts import located, within
from lexconv.formats.tdl.syntax.spelling import NAMES
from lexconv.formats.tdl.syntax.tree import Begin, Definition, string_text
from lexconv.model import Node, Path, Value, paths
from lexconv.model.values import is_string, spelling, string

#: The feature at which a trigger rule names an entry by a string.
_TRIGGER = "TRIGGER"


class Namesakes:
    """Holds the definitions and addenda of some files' instances, by name and in order."""

    def __init__(self, definitions: Iterable[tuple[Definition, Begin | None]]) -> None:
        self._by_name: dict[str, list[tuple[Definition, str]]] = {}
        for definition, environment in definitions:
            if not environment or environment.kind == "instance":
                found = self._by_name.setdefault(NAMES.unescape(definition.name).lower(), [])
                found.append((definition, environment.status if environment else ""))

    def around(self, entry: Node) -> tuple[list[Definition], list[Definition]]:
        """Give those before the entry's own definition, and that one with those after it.

        Both are empty if the entry is not from these files.
        """
        found = self._by_name.get(entry.name.lower(), [])
        for place in reversed(range(len(found))):
            own, status = found[place]
            if (own.start, own.end) == entry.span and own.is_in(entry.file):
                return _of_entry(found[:place], own, status), _of_entry(found[place:], own, status)
        return [], []


def _of_entry(
    found: list[tuple[Definition, str]], own: Definition, own_status: str
) -> list[Definition]:
    """A rule may have an entry's name, but a file that is read alone has no status."""
    return [
        definition
        for definition, status in found
        if definition.name.lower() == own.name.lower() and status in (own_status, "")
    ]


def references(
    definition: Definition, names: Collection[str], as_types: Collection[str]
) -> Iterator[tuple[str, Located]]:
    """Yield each of the entries' `names`, in lower case, that a definition's body refers to.

    Only those `as_types` are known to be no type's too, and so count where they stand as one.
    """
    text = definition.source.text
    has_trigger = _TRIGGER in definition.text.upper()
    if not has_trigger and not any(word.lower() in as_types for word in definition.words):
        return
    for node in within(located(text, (definition.start, definition.end))):
        if node.type == "type" and (name := text[slice(*node.span)].lower()) in as_types:
            yield name, node
        elif node.type == "feature" and text[slice(*node.children[-2].span)].upper() == _TRIGGER:
            for term in node.children[-1].children:
                name = string_text(text[slice(*term.span)]).lower()
                if term.type == "string" and name in names:
                    yield name, term


def renamed_value(
    names: Mapping[str, str], as_types: Collection[str], path: Path, value: Value
) -> Value | None:
    """Give the new name for a value that is one of the `references` to an entry in `names`."""
    old = (spelling(value) or "").lower()
    if old not in names:
        return None
    if is_string(value):
        return string(names[old]) if paths.split(path)[-1].upper() == _TRIGGER else None
    return names[old] if old in as_types else None
