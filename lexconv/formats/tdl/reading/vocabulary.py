"""Turn the words of a TDL input into features and values, and unify values by its own types."""

from collections.abc import Collection
from functools import reduce

from lexconv.errors import LexconvError
from lexconv.formats.tdl.syntax.spelling import (
    ANY_VALUE,
    BUILT_IN_RANGES,
    NAMES,
    SELF,
    STRING,
    TOP,
    VALUE_ENDING,
    looks_generated,
    unquoted,
)
from lexconv.formats.tdl.syntax.tree import QUOTES
from lexconv.formats.tdl.syntax.types_or_entries import DefinitionTable
from lexconv.model import Group, Leaf, Value
from lexconv.model.notation import from_text
from lexconv.model.order import Cycle, parents_first, reachable
from lexconv.model.structure import Clash, refuse
from lexconv.model.values import EMPTY_LIST, OPEN_LIST, same_value

MAX_CONJUNCTS = 100
_new_tuple = tuple.__new__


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


class Vocabulary:
    """Gives each feature and type one spelling, since TDL ignores letter case.

    A type is spelt as in its definition, or else as it is first used.
    """

    def __init__(self, types: DefinitionTable, subtypes: Subtypes, keep_case: bool) -> None:
        self._subtypes = subtypes
        self._keep_case = keep_case
        self._paths: dict[tuple[str, ...], list[str]] = {}
        self._features: dict[str, str] = {}
        self._atoms: dict[str, Value] = {}
        self._keys: dict[Value, str] = {}
        for definition in types.definitions.values():
            self.atom(definition.name)

    def features(self, path: tuple[str, ...]) -> list[str]:
        """Give the features of a path, in a list that is shared and so must not be changed."""
        if (known := self._paths.get(path)) is None:
            known = self._paths[path] = [self.feature(word) for word in path if word != SELF]
        return known

    def feature(self, word: str) -> str:
        """Give the name of the feature that a word stands for."""
        if (key := word.lower()) not in self._features:
            name = NAMES.unescape(word)
            name = name if name and "|" not in name else word
            self._features[key] = name if self._keep_case else name.upper()
        return self._features[key]

    def atom(self, word: str) -> Value:
        """Give the value that a type's name stands for."""
        if (key := word.lower()) not in self._atoms:
            value = self._atoms[key] = from_text(self._subtypes.value_text(word), "atom")
            self._keys[value] = key
        return self._atoms[key]

    def unify(self, one: Value, other: Value) -> Value:
        """Unify two values, or raise Clash. Where only a grammar could tell, both are kept."""
        if same_value(one, other):
            return one
        kept = list(_conjuncts(one))
        for value in _conjuncts(other):
            for place, earlier in enumerate(kept):
                if (common := self._common(earlier, value)) is not None:
                    kept[place] = common
                    break
            else:
                kept.append(value)
        if len(kept) > MAX_CONJUNCTS:
            raise Clash(f"one node has more than the limit of {MAX_CONJUNCTS} types")
        return Group("and", tuple(kept)) if len(kept) > 1 else kept[0]

    def unify_all(self, values: Collection[Value]) -> Value:
        """Unify one or more values."""
        return reduce(self.unify, values)

    def _common(self, one: Value, other: Value) -> Value | None:
        """Give the one value that is both, or None if the input does not tell."""
        if same_value(one, other):
            return one
        first, second = self._keys.get(one), self._keys.get(other)
        if first and second and TOP not in (first, second):
            if self._subtypes.parents.keys().isdisjoint((first, second)):
                # Both are a grammar's, which may have more below them than the input has.
                return None
            greatest = self._subtypes.greatest_common(first, second)
            if not greatest and {first, second} <= self._subtypes.parents.keys():
                refuse(one, other)
            return self.atom(greatest[0]) if len(greatest) == 1 else None
        for general, specific in ((one, other), (other, one)):
            key = self._keys.get(general)
            if key == TOP or (general == OPEN_LIST and specific == EMPTY_LIST):
                return specific
            if specific not in self._keys and (
                key in BUILT_IN_RANGES or (key and STRING in self._subtypes.below(key))
            ):
                return specific
        return None if first or second or _is_regex(one) or _is_regex(other) else refuse(one, other)


class WordValues(dict[str | int, Value | None]):
    """Maps each word to its value. A string's place in an outline has None, as a mere range has."""

    def __init__(self, vocabulary: Vocabulary, ranges: Collection[str]) -> None:
        self._vocabulary = vocabulary
        self._ranges = ranges

    def __missing__(self, word: str | int) -> Value | None:
        value: Value | None = None
        if isinstance(word, int):
            pass
        elif word[0] == '"' and "{" not in word and "\\" not in word and "_x00" not in word:
            # Nearly every string of a lexicon is new, so this is the reader's inner loop.
            value = _new_tuple(Leaf, ("string", word[1:-1]))
        elif word[0] in QUOTES:
            value = unquoted(word)
        elif word.lower() not in self._ranges:
            value = self._vocabulary.atom(word)
        self[word] = value
        return value


def _conjuncts(value: Value) -> tuple[Value, ...]:
    return value.members if isinstance(value, Group) and value.kind == "and" else (value,)


def _is_regex(value: Value) -> bool:
    return isinstance(value, Leaf) and value.kind == "regex"
