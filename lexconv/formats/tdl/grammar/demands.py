"""Find the types that a grammar can ask of a lexical entry, and so would miss in a retyped one.

An entry unifies with a subtype of its type. Under a sibling of that subtype it no longer does.
"""

from collections.abc import Iterable, Iterator

from lexconv.errors import LexconvError
from lexconv.formats.tdl.grammar.constraints import Body, TypeSystem
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.inventory import LEXICAL_STATUS, Inventory
from lexconv.formats.tdl.grammar.unification import FeatureStructure
from lexconv.formats.tdl.syntax.tree import Avm, Conjunction, ConsList, DiffList, TypeIdentifier

#: These instances are edges themselves, so only their values are unified with an entry.
_EDGE_STATUSES = (LEXICAL_STATUS, "generic-lex-entry", "rule", "lex-rule")


class Demands:
    """The types that some value or root condition has, by name or by bearing a feature."""

    def __init__(self, inventory: Inventory, system: TypeSystem) -> None:
        self._system = system
        self._asked: dict[Type, None] = {}
        self._narrowing: dict[Type, list[Type]] = {}
        for status, named in [(LEXICAL_STATUS, inventory.types), *inventory.instances.items()]:
            outlines = {part.outline: part for parts in named.values() for part in parts}
            for part in outlines.values():
                self._note(part.terms, with_root=status not in _EDGE_STATUSES)

    def narrowing(self, type_: Type) -> list[Type]:
        """List the demanded types that are compatible with a type, but not above it."""
        if type_ not in self._narrowing:
            compatible = filter(type_.compatible, self._asked if type_.code else ())
            self._narrowing[type_] = [each for each in compatible if not each.subsumes(type_)]
        return self._narrowing[type_]

    def met_by_narrowing(self, entry: Body) -> Iterator[Type]:
        """Yield the demanded types that an entry unifies with, though it is not below them."""
        narrowing = self.narrowing(root_type(self._system.expand([entry])))
        return (type_ for type_ in narrowing if self._unifies(entry, type_))

    def met(self, entry: Body, under_new_type: bool = False) -> set[Type]:
        """Give the demanded types that an entry unifies with.

        With `under_new_type`, it is taken to have a subtype that the grammar does not know.
        """
        above = self._asked.keys() & root_type(self._system.expand([entry])).ancestors()
        return above if under_new_type else above.union(self.met_by_narrowing(entry))

    def loss(self, old: Body, new: Body) -> str | None:
        """Say what the old entry unifies with and the new one does not."""
        if lost := self.met(old) - self.met(new):
            return f"it no longer unifies with {min(map(str, lost))}, which the grammar asks for"
        return None

    def _unifies(self, entry: Body, type_: Type) -> bool:
        try:
            self._system.expand([entry, entry._replace(terms=(TypeIdentifier(type_.name),))])
        except LexconvError:
            return False
        return True

    def _note(self, body: Conjunction, with_root: bool) -> None:
        pending = [(body, with_root)]
        while pending:
            terms, is_asked = pending.pop()
            for term in terms:
                if isinstance(term, TypeIdentifier):
                    if is_asked and (type_ := self._system.hierarchy.named.get(term.name.lower())):
                        self._asked[type_] = None
                elif isinstance(term, Avm):
                    for path, value in term.features:
                        self._note_bearers(path if is_asked else path[1:])
                        pending.append((value, True))
                elif isinstance(term, ConsList | DiffList):
                    pending += [(item, True) for item in term.items]
                    if isinstance(term, ConsList) and term.tail:
                        pending.append((term.tail, True))

    def _note_bearers(self, features: Iterable[str]) -> None:
        for feature in features:
            for type_ in self._system.features.introducers.get(feature.upper(), ()):
                self._asked[type_] = None


def root_type(structure: FeatureStructure) -> Type:
    """Give the type of a whole structure, which its features may have made more specific."""
    return structure.types[structure.current(0)]
