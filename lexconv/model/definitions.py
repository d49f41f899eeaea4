"""The conditions that pick a class's members out of its parents'."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexconv.model import paths
from lexconv.model.notation import display
from lexconv.model.paths import Path
from lexconv.model.values import Value, same_value

#: How the line of a comment that gives a definition starts.
DEFINITION = "Definition: "


class Condition(NamedTuple):
    """A path has this value. Without a value: the path, or one below it, is present or absent."""

    path: Path
    value: Value | None = None
    present: bool = True

    def holds(self, pairs: Mapping[Path, Value]) -> bool:
        if self.value is not None:
            return self.path in pairs and same_value(pairs[self.path], self.value)
        below = f"{self.path}|"
        return self.present == (self.path in pairs or any(p.startswith(below) for p in pairs))

    def __str__(self) -> str:
        if self.value is not None:
            return f"{paths.label(self.path)} = {display(self.value)}"
        return f"{'with' if self.present else 'no'} {paths.label(self.path)}"


def describe(parents: Sequence[str], conditions: Sequence[Condition]) -> str:
    """A definition as people read it.

    >>> describe(["suffix"], [Condition("CAT", "n"), Condition("STEM", present=False)])
    'suffix, CAT = n, no STEM'
    """
    return ", ".join([" and ".join(parents), *map(str, conditions)])
