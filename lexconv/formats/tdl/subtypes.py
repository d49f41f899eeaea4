"""Answer which of the types that a TDL input defines lie above and below which."""

from lexconv.errors import LexconvError
from lexconv.formats.tdl.roles import DefinitionTable
from lexconv.formats.tdl.spelling import (
    ANY_VALUE,
    BUILT_IN_RANGES,
    NAMES,
    VALUE_ENDING,
    looks_generated,
)
from lexconv.model.order import Cycle, parents_first, reachable


class Subtypes:
    """Holds the order of an input's own types. A key is a type's name in lower case."""

    def __init__(self, types: DefinitionTable) -> None:
        supertypes = {key: types.supertypes(key) for key in types.definitions}
        #: For each defined type its supertypes, which come before it if they are defined too.
        self.parents = {key: supertypes[key] for key in supertypes_first(supertypes, types)}
        self._below: dict[str, set[str]] = {}
        marked = self.below(ANY_VALUE) if ANY_VALUE in self.parents else ()
        self.generated = {key for key in marked if looks_generated(key) or key in BUILT_IN_RANGES}
        self._values = marked

    def value_text(self, name: str) -> str:
        """Give what a type's name, in any letter case, spells where it is a value."""
        text = NAMES.unescape(name)
        return text.removesuffix(VALUE_ENDING) if name.lower() in self._values else text

    def below(self, key: str) -> set[str]:
        """Give a type and its descendants."""
        if key not in self._below:
            found = self._below[key] = {key}
            for child, parents in self.parents.items():
                if not found.isdisjoint(parents):
                    found.add(child)
        return self._below[key]

    def above(self, keys: set[str]) -> list[str]:
        """List the defined types at and above some, parents first."""
        found = reachable(keys, self.parents)
        return [key for key in self.parents if key in found]

    def greatest_common(self, one: str, other: str) -> list[str]:
        """List the most general types that are below both of two types."""
        common = self.below(one) & self.below(other)
        return [key for key in common if common.isdisjoint(self.parents.get(key, ()))]


def supertypes_first(supertypes: dict[str, list[str]], table: DefinitionTable) -> list[str]:
    """Order definitions so that each follows its supertypes, or report one that is its own."""
    try:
        return parents_first(supertypes)
    except Cycle as error:
        cycle = [table.definitions[key] for key in error.cycle]
        message = f"a definition inherits from itself: {' < '.join(part.name for part in cycle)}"
        raise LexconvError(cycle[0].problem(message)) from None
