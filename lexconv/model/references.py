"""Values that are built from other paths of the same entry, as a word form is from its stem.

Such a value is a "concat" group of text and references. A reference may lead to another of them.
"""

from collections.abc import Iterable, Mapping

from lexconv.errors import LexconvError
from lexconv.model import paths
from lexconv.model.paths import Path
from lexconv.model.values import ABSENCE, Group, Leaf, Value, spelling, string


class Unresolved(LexconvError):
    """A reference leads to no text, or back to itself."""


def reference(path: Path) -> Leaf:
    return Leaf("stem", path)


def target(part: Value) -> Path | None:
    """Give the path that a reference names, and None for any other value."""
    return part.text if isinstance(part, Leaf) and part.kind == "stem" else None


def referenced_paths(values: Iterable[Value]) -> set[Path]:
    """Find the paths that the values are built from.

    >>> referenced_paths(["masc", Group("concat", (reference("stem"), "es"))])
    {'stem'}
    """
    found: set[Path] = set()
    for kind, members in {value for value in values if type(value) is Group}:
        if kind == "concat":
            found.update(path for path in map(target, members) if path is not None)
        elif kind == "variants":
            found |= referenced_paths(members)
    return found


def needed_paths(values: Iterable[Value], pairs: Mapping[Path, Value]) -> set[Path]:
    """Find the paths that the values are built from, at any remove, among these pairs."""
    found = new = referenced_paths(values)
    while new := referenced_paths(pairs[path] for path in new if path in pairs) - found:
        found = found | new
    return found


def evaluate(value: Value, pairs: Mapping[Path, Value], _asked: tuple[Path, ...] = ()) -> Value:
    """Give the text that a value stands for in an entry with these pairs.

    >>> plural = Group("concat", (reference("stem"), "e"))
    >>> evaluate(Group("concat", (reference("pl"), "n")), {"stem": "Tag", "pl": plural})
    'Tagen'
    """
    if type(value) is not Group or value.kind not in ("variants", "concat"):
        return value
    if value.kind == "variants":
        members = tuple(evaluate(member, pairs, _asked) for member in value.members)
        return ABSENCE if ABSENCE in members else Group("variants", members)
    text, is_string = "", False
    for member in value.members:
        part: Value | None = member
        if (path := target(member)) is not None:
            part = pairs.get(path)
            if type(part) is Group:
                if path in _asked or len(_asked) > paths.MAX_DEPTH:
                    raise Unresolved(f"the form at {path} is built from itself")
                part = evaluate(part, pairs, (*_asked, path))
            if part == ABSENCE:
                return ABSENCE
            is_string |= isinstance(part, Leaf) and part.kind == "string"
        if (more := spelling(part)) is None:
            raise Unresolved("a form needs a stem that the entry does not have as text")
        text += more
    return string(text) if is_string else text
