"""From a definition to its pairs. Each shape is flattened once, with slots for values."""

from collections.abc import Callable, Sequence
from typing import Any, TypeGuard

from lexconv.formats.tdl.reading.vocabulary import Vocabulary, WordValues
from lexconv.formats.tdl.syntax.tree import (
    Avm,
    Conjunction,
    ConsList,
    Coreference,
    DiffList,
    Outline,
    Regex,
    Shape,
    String,
    TypeIdentifier,
)
from lexconv.model import Group, Leaf, Pairs, Path, Value
from lexconv.model.pairs import flatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, OPEN_LIST

#: From a definition's strings to its pairs.
Filler = Callable[[Sequence[str]], Pairs]


class ShapePairs:
    """The pairs of all definitions of one shape, with a slot for each type and string."""

    def __init__(self, shape: Shape, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._tags: dict[str, Structure] = {}
        root = Structure()
        body = tuple(term for term in shape.terms if not isinstance(term, TypeIdentifier | String))
        self._describe(root, body)
        #: Slots are of the kind "variable". Where a node has several values, they are a Group.
        self._pairs = flatten(root)
        #: The paths that have just one slot, and those whose values must be unified.
        self._slots: dict[Path, int] = {}
        self._others: list[tuple[Path, tuple[Value, ...]]] = []
        for path, value in self._pairs.items():
            if _is_slot(value):
                self._slots[path] = int(value.text)
            elif value[0] == "atom" or isinstance(value, Group):
                self._others.append((path, _members(value)))

    @property
    def has_items_past_an_end(self) -> bool:
        ends = [p for p, value in self._pairs.items() if value in (OPEN_LIST, EMPTY_LIST)]
        below = tuple(f"{path}|" for path in ends)
        return any(path.startswith(below) for path in self._pairs)

    def filler(self, outline: Outline, values: WordValues, start: Pairs) -> Filler:
        """Put in the outline's types now, so that each definition need only add its strings.

        The pairs of `start` come first.
        """
        typed: dict[Path, Any] = start | self._pairs
        blanks = []
        for path, slot in self._slots.items():
            word = outline.words[slot]
            if isinstance(word, int):
                blanks.append((path, word))
            elif (value := values[word]) is not None:
                typed[path] = value
            else:
                del typed[path]

        def fill(strings: Sequence[str]) -> Pairs:
            pairs = typed.copy()
            for path, place in blanks:
                pairs[path] = values[strings[place]]
            for path, members in self._others:
                found = (_member(member, outline, strings, values) for member in members)
                if stated := [value for value in found if value is not None]:
                    pairs[path] = self._vocabulary.unify_all(stated)
                else:
                    del pairs[path]
            return pairs

        return fill

    def _describe(self, node: Structure, terms: Conjunction) -> None:
        for term in terms:
            if isinstance(term, String) and (node := node.current()).value is None:
                node.value = Leaf("variable", term.text)
            elif isinstance(term, Avm):
                for path, value in term.features:
                    self._describe(node.at(self._vocabulary.features(path)), value)
            elif isinstance(term, Coreference):
                self._tags.setdefault(term.name.lower(), node).unify(node, _both)
            else:
                node.unify(self._structure(term), _both)

    def _structure(self, term: TypeIdentifier | String | Regex | ConsList | DiffList) -> Structure:
        if isinstance(term, TypeIdentifier):
            return Structure(Leaf("atom", term.name))
        if isinstance(term, String):
            return Structure(Leaf("variable", term.text))
        if isinstance(term, Regex):
            return Structure(Leaf("regex", term.pattern))
        items = [Structure() for _ in term.items]
        for item, terms in zip(items, term.items, strict=True):
            self._describe(item, terms)
        tail = Structure()
        if isinstance(term, DiffList):
            return Structure(None, {"LIST": Structure.of_list(items, tail), "LAST": tail})
        if term.tail:
            self._describe(tail, term.tail)
        else:
            tail.value = OPEN_LIST if term.open else EMPTY_LIST
        return Structure.of_list(items, tail)


def _member(
    member: Value, outline: Outline, strings: Sequence[str], values: WordValues
) -> Value | None:
    if _is_slot(member):
        word = outline.words[int(member.text)]
        return values[word if isinstance(word, str) else strings[word]]
    return values[member.text] if isinstance(member, Leaf) and member.kind == "atom" else member


def _is_slot(value: Value) -> TypeGuard[Leaf]:
    return isinstance(value, Leaf) and value.kind == "variable"


def _members(value: Value) -> tuple[Value, ...]:
    return value.members if isinstance(value, Group) else (value,)


def _both(one: Value, other: Value) -> Value:
    return Group("and", _members(one) + _members(other))
