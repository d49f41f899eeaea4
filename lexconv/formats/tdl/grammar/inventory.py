"""Sort a grammar's definitions into types and instances, each with its addenda."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from lexconv.errors import Problem
from lexconv.formats.tdl.grammar.config import (
    LIST_NAMES,
)
from lexconv.formats.tdl.grammar.messages import Suggester
from lexconv.formats.tdl.syntax.tree import Avm, Begin, Definition
from lexconv.formats.tdl.syntax.types_or_entries import in_force, types_by_use

TYPE_STATUS = ":type"
LEXICAL_STATUS = "lex-entry"
GENERIC_STATUS = "generic-lex-entry"

#: A definition and then its addenda.
Parts = list[Definition]


class Inventory:
    """A grammar's types, and its instances by status. Keys are in lower case.

    Each status has names of its own, as in ACE.
    """

    def __init__(self, definitions: Iterable[tuple[Definition, str]]) -> None:
        by_status: dict[str, list[Definition]] = defaultdict(list)
        for definition, status in definitions:
            by_status[status].append(definition)
        self.problems: list[Problem] = []
        self.instances: dict[str, dict[str, Parts]] = {}
        for status, listed in by_status.items():
            named = in_force(listed, self.problems)
            known = self.instances[status] = {key: named.parts(key) for key in named.definitions}
            suggester = Suggester(known)
            self.problems += [_orphan_problem(orphan, known, suggester) for orphan in named.orphans]
        self.types = self.instances.pop(TYPE_STATUS, {})


def place_of(definition: Definition) -> str:
    """Give a definition's file and line, for a message."""
    return f"{definition.source.name}:{definition.line}"


def _orphan_problem(addendum: Definition, known: dict[str, Parts], suggester: Suggester) -> Problem:
    name = addendum.name
    if later := known.get(name.lower()):
        message = f"the addendum to {name} comes before its definition at {place_of(later[0])}"
        return addendum.problem(message)
    return addendum.problem(f"addendum to {name}, which is not defined{suggester.hint(name)}")


def top_level_features(definition: Definition) -> list[str]:
    """List the features that a definition puts on its root, in upper case."""
    avms = (term for term in definition.shape.terms if isinstance(term, Avm))
    return [path[0].upper() for avm in avms for path, _ in avm.features]


def with_statuses(
    definitions: list[tuple[Definition, Begin | None]], known_features: Collection[str] = ()
) -> list[tuple[Definition, str]]:
    """Pair each definition with its status, which is guessed where no environment gives it.

    `known_features` are those of a grammar that the definitions are meant for.
    """
    loose = [definition for definition, environment in definitions if environment is None]
    types = types_by_use(loose, definitions) if loose else set()
    if loose and (types or known_features):
        types |= _unused_types(loose, types, known_features)

    def status(definition: Definition, environment: Begin | None) -> str:
        if environment is None:
            return TYPE_STATUS if definition.name.lower() in types else LEXICAL_STATUS
        return TYPE_STATUS if environment.kind == "type" else environment.status

    return [(d, status(d, environment)) for d, environment in definitions]


def _unused_types(
    loose: list[Definition], types: set[str], known_features: Collection[str]
) -> set[str]:
    """Those that nothing names, but that lists imply, or that join types or introduce a feature.

    One that holds a string is taken for an entry all the same, so that its mistakes are found.
    """
    features = set(known_features)
    features.update(*(top_level_features(d) for d in loose if d.name.lower() in types))
    implied = {"string"}.union(*LIST_NAMES.values())
    return (implied if types else set()) | {
        definition.name.lower()
        for definition in loose
        if not definition.strings
        and (
            len(definition.supertypes) > 1
            or not features.issuperset(top_level_features(definition))
        )
    }
