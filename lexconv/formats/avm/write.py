"""Writes a hierarchy as attribute-value matrices."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from lexconv.formats.avm.classes import leading_names
from lexconv.formats.avm.words import CLASS_SPELLING, spell_encoded, spell_name, spell_value
from lexconv.formats.common.comments import class_comments
from lexconv.formats.common.header import Header
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.model import DOC, ROOT, TYPE, Group, Hierarchy, Leaf, Node, Value
from lexconv.model.pairs import unflatten
from lexconv.model.paths import FIRST, REST
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, OPEN_LIST, settled, spelling, string

_WIDTH = 100
_INDENT = "  "


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Return the AVM file for a monotonic hierarchy: first its classes, then its entries.

    >>> lexicon = Hierarchy.flat([Node("she", (ROOT,), {"AGR|NUM": "sg", "CASE": "nom"})])
    >>> print(write(lexicon, Options()).decode().strip())
    she: [ AGR|NUM: sg  CASE: nom ]
    """
    classes = [] if hierarchy.classes == [Node(ROOT, (), {})] else hierarchy.classes
    writer = Writer(hierarchy, class_names(hierarchy, classes))
    blocks = [f"% {header}"] if (header := Header.of(hierarchy).line()) else []
    blocks += writer.classes(classes)
    blocks += map(writer.entry, hierarchy.entries)
    return ("\n\n".join(blocks) + "\n").encode()


class Writer:
    """Writes one definition at a time, and numbers the tags within each.

    `names` spells the classes. One that it lacks is the root of a file that does not name it.
    """

    def __init__(self, hierarchy: Hierarchy, names: Mapping[str, str]) -> None:
        self._hierarchy, self._class_names = hierarchy, names
        self._rank = {path: rank for rank, path in enumerate(hierarchy.paths())}
        self._name = cache(spell_name)
        self._value = cache(spell_value)
        self._shared: set[Structure] = set()
        self._tags: dict[Structure, str] = {}

    def classes(self, classes: list[Node]) -> Iterator[str]:
        """Write each class below its comment."""
        comments = class_comments(self._hierarchy) if classes else {}
        for node in classes:
            above = "".join(f"% {line}\n" for line in comments[node.name])
            yield above + self._definition(f"class {self._class_names[node.name]}", node)

    def entry(self, node: Node) -> str:
        return self._definition(spell_name(node.name), node)

    def _definition(self, heading: str, node: Node) -> str:
        pairs = {p: node.features[p] for p in sorted(node.features, key=self._rank.__getitem__)}
        if isinstance(docstring := pairs.get(DOC), str):
            pairs[DOC] = string(docstring)
        root = unflatten(pairs)
        self._shared, self._tags = root.shared_nodes(), {}
        names = list(filter(None, map(self._class_names.get, node.parents)))
        if root.value is not None:
            names.extend(_type_names(root.value))
        heading += f": {self._new_tag(root)}"
        return heading + self._matrix(" & ".join(names), root, "", len(heading))

    def _new_tag(self, node: Structure) -> str:
        if node not in self._shared:
            return ""
        self._tags[node] = f"#{len(self._tags) + 1}"
        return f"{self._tags[node]} "

    def _node(self, node: Structure, indent: str, column: int) -> str:
        """Write a value that starts at `column`, on a line that is indented by `indent`."""
        if node in self._tags:
            return self._tags[node]
        tag = self._new_tag(node)
        column += len(tag)
        if node.features:
            if node.value is None and node.features.keys() == {FIRST, REST}:
                return tag + self._list(node, indent, column)
            leading = "" if node.value is None else self._leaf(node.value, signed=False)
            return tag + self._matrix(leading, node, indent, column)
        if node.value is None:
            return tag.rstrip() or "[ ]"
        return tag + self._leaf(node.value, signed=not tag)

    def _leaf(self, value: Value, *, signed: bool) -> str:
        if value == EMPTY_LIST:
            return "< >"
        return "< ... >" if value == OPEN_LIST else self._value(value, signed=signed)

    def _matrix(self, leading: str, node: Structure, indent: str, column: int) -> str:
        inner = indent + _INDENT
        parts = []
        for feature, child in node.features.items():
            path = self._name(feature)
            while self._only_leads_on(child):
                [(feature, child)] = child.features.items()
                path += f"|{self._name(feature)}"
            parts.append(f"{path}: {self._node(child, inner, len(inner) + len(path) + 2)}")
        opening = f"[ {leading}" if leading else "["
        line = "  ".join(filter(None, (leading, *parts)))
        if not parts or _fits(line, column):
            return f"[ {line} ]" if line else "[ ]"
        return f"\n{inner}".join((opening, *parts)) + " ]"

    def _only_leads_on(self, node: Structure) -> bool:
        return len(node.features) == 1 and node.value is None and node not in self._shared

    def _list(self, node: Structure, indent: str, column: int) -> str:
        inner = indent + _INDENT
        items, tail = node.as_list(self._shared)
        parts = [self._node(item, inner, len(inner)) for item in items]
        is_end = not tail.features and tail not in self._shared
        if is_end and tail.value == OPEN_LIST:
            parts.append("...")
        elif not (is_end and tail.value == EMPTY_LIST):
            parts[-1] += f" . {self._node(tail, inner, len(inner))}"
        line = ", ".join(parts)
        return (
            f"< {line} >"
            if _fits(line, column)
            else f"<\n{inner}" + f",\n{inner}".join(parts) + " >"
        )


def _fits(line: str, column: int) -> bool:
    return column + len(line) + len("[  ]") <= _WIDTH and "\n" not in line


def class_names(
    hierarchy: Hierarchy, classes: list[Node], taken: Iterable[str] = ()
) -> dict[str, str]:
    """Spell these classes so that each differs from all declared types, and from `taken`."""
    nodes = (*hierarchy.classes, *hierarchy.entries) if classes else ()
    types = {node.features.get(TYPE) for node in nodes}
    spelt = (spelling(name) for value in types for name in leading_names(value))
    names = Namespace(CLASS_SPELLING, taken=[*taken, *filter(None, spelt)])
    return {node.name: spell_name(names.claim(node.name), signed=False) for node in classes}


def _type_names(declared: Value) -> list[str]:
    """Spell a declared type, as several names if it is a conjunction of atoms and strings."""
    names = leading_names(settled(declared))
    joinable = all(isinstance(name, Leaf) and spelling(name) is not None for name in names)
    if joinable and (len(names) > 1 or not isinstance(declared, Group)):
        return [spell_value(name, signed=False) for name in names]
    return [spell_encoded(declared)]
