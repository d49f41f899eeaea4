"""What the bracket notation of AVM and NLTK means: from a parse tree to pairs."""

import ast
import warnings
from collections.abc import Callable
from typing import NamedTuple, cast

from lexconv.errors import LexconvError
from lexconv.formats.common.syntax import Item
from lexconv.model import MAX_DEPTH, TYPE, Group, Leaf, Pairs, Value
from lexconv.model.pairs import TooDeep, as_member, flatten
from lexconv.model.paths import FIRST, REST
from lexconv.model.structure import Structure, refuse
from lexconv.model.values import EMPTY_LIST, OPEN_LIST, GroupKind, atom, same_value

#: NLTK's name for the feature that `VP/NP` sets.
SLASH = "*slash*"
MAX_GROUP_NESTING = 16
# A level is at most a feature, a tag, a prefix and a matrix; the deepest must fit Python's stack.
_MAX_TREE_DEPTH = 4 * MAX_DEPTH + 8

_GROUPS: dict[str, GroupKind] = {"set": "set", "tuple": "tuple", "conjunction": "and"}
_FEATURES = ("feature", "flag")


class Dialect(NamedTuple):
    """What a format makes of a word. Either function may raise LexconvError."""

    path: Callable[[str], list[str]]
    value: Callable[[str], Value]


class Blank(NamedTuple):
    """Stands for the value of a word, in pairs that serve many passages."""

    slot: int


def word_value(word: str, quoted: Callable[[str, str], Value]) -> Value:
    """Return a word's value. `quoted` gives it for a quoted word, from its quote sign and text."""
    if word[0] == "<":
        return Leaf("expression", word[1:-1].strip())
    if word[0] == "?" and word[1:2].replace("_", "a").isalnum():
        return Leaf("variable", word[1:])
    return quoted(word[-1], unquote(word)) if _is_quoted(word) else atom(word)


def _is_quoted(word: str) -> bool:
    return word[-1] in "'\"" and word.lstrip("uUrR")[0] == word[-1] and word.count(word[-1]) > 1


def unquote(word: str) -> str:
    """Return the text of a word, whose quotes and escapes are Python's, as in NLTK.

    >>> unquote("'ice cream'")
    'ice cream'
    """
    if not _is_quoted(word):
        return word
    if word[0] == word[-1] != word[1] and "\\" not in word:
        return word[1:-1]
    try:
        with warnings.catch_warnings(action="ignore"):
            text: str = ast.literal_eval(word)
        text.encode()
    except (SyntaxError, ValueError) as error:
        raise LexconvError("bad escape in quotes; write \\\\ for a backslash") from error
    return text


class Builder:
    """Builds one structure. With `blanks`, each value outside a group is left as a Blank."""

    def __init__(self, dialect: Dialect, words: list[str], *, blanks: bool) -> None:
        #: The slots whose words decided anything but a Blank's value.
        self.consulted: list[int] = []
        #: Messages and their slots.
        self.faults: list[tuple[str, int]] = []
        self._dialect = dialect
        self._words = words
        self._blanks = blanks
        self._tags: dict[str, tuple[Structure, Item | None]] = {}
        self._lone_tags: dict[str, int] = {}
        self._member: Item | None = None
        self._group_nesting = 0
        self._depth = 0
        self._root = Structure()

    def build(self, item: Item) -> Pairs:
        self._fill(item, self._root)
        for tag, slot in self._lone_tags.items():
            self.faults.append((f"{tag} has no value and occurs only once", slot))
        try:
            return {} if self.faults else flatten(self._root)
        except LexconvError as error:
            self.faults.append((str(error), item.slot))
            return {}

    def _word(self, item: Item) -> str:
        self.consulted.append(item.slot)
        return self._words[item.slot]

    def _fill(self, item: Item, node: Structure) -> None:
        """Add all that `item` says to `node`."""
        kind, children = item.type, item.children
        self._depth += 1
        try:
            if self._depth > _MAX_TREE_DEPTH:
                raise TooDeep
            if kind == "feature":
                self._fill(children[1], node.at(self._dialect.path(self._word(item))))
            elif kind.isupper() and kind != "REFERENCE":
                _state(node, self._leaf(item))
            elif kind == "flag":
                word = self._word(item)
                _state(node.at([word[1:]]), atom(word[0]))
            elif kind == "matrix" and self._is_list(children, node):
                self._fill_list(children, node)
            elif kind in ("matrix", "prefixed"):
                for child in children:
                    self._fill(child, node)
            elif kind == "slashed":
                self._fill(children[0], node)
                self._fill(children[1], node.at([SLASH]))
            elif kind == "list":
                self._fill_list(children, node)
            elif kind in _GROUPS:
                _state(node, Group(_GROUPS[kind], tuple(map(self._member_value, children))))
            else:
                self._share(item, node)
                for content in children[1:]:
                    self._fill(content, node)
        except LexconvError as error:
            self.faults.append((str(error), item.slot))
        self._depth -= 1

    def _leaf(self, item: Item) -> Value:
        if self._blanks and not self._member:
            return cast(Value, Blank(item.slot))
        return self._dialect.value(self._word(item))

    def _is_list(self, children: list[Item], node: Structure) -> bool:
        """Whether square brackets hold an NLTK list, and not a type or features."""
        if not children or children[0].type in _FEATURES:
            return False
        if children[-1].type in _FEATURES:
            if children[1].type not in _FEATURES:
                raise LexconvError("only one type stands before the features; join several with &")
            return False
        only = children[0]
        if len(children) > 1:
            return True
        if node.current() is self._root.current() or only.type == "conjunction":
            return False
        return only.type != "WORD" or self._word(only).removeprefix("-").isdigit()

    def _fill_list(self, items: list[Item], node: Structure) -> None:
        for item in items:
            if item.type == "tail":
                return self._fill(item.children[0], node)
            if item.type == "open_end":
                return _state(node, OPEN_LIST)
            self._fill(item, node.at([FIRST]))
            node = node.at([REST])
        return _state(node, EMPTY_LIST)

    def _member_value(self, item: Item) -> Value:
        if self._group_nesting == MAX_GROUP_NESTING:
            raise LexconvError(f"sets and tuples nest deeper than the limit of {MAX_GROUP_NESTING}")
        outer, self._member, node = self._member, item, Structure()
        self._group_nesting += 1
        self._fill(item, node)
        self._group_nesting -= 1
        self._member = outer
        pairs = flatten(node)
        if pairs.keys() == {TYPE}:
            return pairs[TYPE]
        return as_member(pairs)

    def _share(self, item: Item, node: Structure) -> None:
        word = self._word(item)
        tag = word.removeprefix("->").strip()
        if tag not in self._tags:
            if item.type == "REFERENCE":
                raise LexconvError(f"no earlier value is marked {tag}")
            self._tags[tag] = node, self._member
            if len(item.children) == 1:
                self._lone_tags[tag] = item.slot
            return
        if word[0] == "(":
            raise LexconvError(f"{tag} marks two values; refer to the first with ->{tag}")
        self._lone_tags.pop(tag, None)
        earlier, member = self._tags[tag]
        if member is not self._member:
            raise LexconvError(f"{tag} cannot reach into or out of a member of a set or tuple")
        earlier.unify(node, _agree)


def _agree(one: Value, other: Value) -> Value:
    if isinstance(cast(object, one), Blank) or isinstance(cast(object, other), Blank):
        raise LexconvError("only the real values can tell whether these agree")
    return refuse(one, other)


def _state(node: Structure, value: Value) -> None:
    node = node.current()
    if node.value is None:
        node.value = value
    elif not same_value(node.value, value):
        _agree(node.value, value)
