"""Lays out a TDL definition's features in nested brackets.

Where lines break depends on the paths alone, not on the values.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from lexconv.formats.common.form_lists import WHOLE
from lexconv.formats.tdl.memo import Memo
from lexconv.formats.tdl.syntax.spelling import docstring_literal, string_notation
from lexconv.model import DOC, TYPE, Leaf, Pairs, Path, Value
from lexconv.model.pairs import unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, OPEN_LIST

LIST_ENDS: dict[Value, str] = {EMPTY_LIST: "< >", OPEN_LIST: "< ... >"}
_INDENT = 2
_STRUCTURAL = ("same", "list", "node")
_PIECE = re.compile(rf"{WHOLE}|[0-9]")
_NUMBER_START = re.compile("[-0-9]")
_TAG_NAME = re.compile("[A-Za-z]+[0-9]?")


class Layout:
    """Writes definitions. Those with the same paths share one format string, for speed.

    `order` is the order of paths, `features` has each feature's TDL name, and `spell` writes a
    value.

    >>> layout = Layout(["AGR|NUM", "CASE"], {"AGR": "AGR", "NUM": "NUM", "CASE": "CASE"}, str)
    >>> print(layout.definition("she", "pronoun", {"CASE": "nom", "AGR|NUM": "sg"}).strip())
    she := pronoun &
      [ AGR.NUM sg,
        CASE nom ].
    """

    def __init__(
        self, order: Sequence[Path], features: Mapping[str, str], spell: Callable[[Value], str]
    ) -> None:
        self._ranks = {path: rank for rank, path in enumerate(order)}
        self.features = features
        self._spellings = Memo[Value, str](lambda v: "" if is_structural(v) else spell(v))
        self._formats: dict[tuple[object, ...], str] = {}

    def definition(
        self,
        name: str,
        supertypes: str,
        pairs: Pairs,
        ranges: Mapping[Path, str] | None = None,
        docstring: str | None = None,
    ) -> str:
        """Write one definition. `ranges` are generated types to add at some paths.

        A declared type among the `pairs` is left out, as it belongs in `supertypes`.
        """
        if DOC in pairs:
            pairs = pairs.copy()
            docstring = string_notation(pairs.pop(DOC))
        ending = "" if docstring is None else f"\n{' ' * _INDENT}{docstring_literal(docstring)}"
        words = list(map(self._spellings.__getitem__, pairs.values()))
        key: tuple[object, ...] = tuple(pairs)
        if "" in words:
            key += tuple(None if word else v for word, v in zip(words, pairs.values(), strict=True))
        if ranges:
            for path, word in zip(pairs, list(words), strict=True):
                if path in ranges:
                    words[key.index(path)] = f"{ranges[path]} & {word}"
            more = [path for path in ranges if path not in pairs]
            words += [ranges[path] for path in more]
            text = self._format(pairs | dict.fromkeys(more, "range"))
        elif (known := self._formats.get(key)) is not None:
            text = known
        else:
            text = self._formats[key] = self._format(pairs)
        return f"{name} := {supertypes}{text.format(*words)}{ending}.\n"

    def addendum(self, name: str, supertypes: Sequence[str], ranges: Mapping[str, str]) -> str:
        """Write what a type gains in supertypes and features, if anything."""
        terms = [*supertypes, *(f"[ {self.features[f]} {type_} ]" for f, type_ in ranges.items())]
        return f"{name} :+ {' & '.join(terms)}.\n" if terms else ""

    def _format(self, pairs: Pairs) -> str:
        slots: Pairs = {
            path: value if is_structural(value) else f"{{{slot}}}"
            for slot, (path, value) in enumerate(pairs.items())
            if path != TYPE
        }
        if not slots:
            return ""
        order = sorted(slots, key=lambda path: self._ranks.get(path, len(self._ranks)))
        root = unflatten({path: slots[path] for path in order})
        return _Brackets(root, self.features).body()


class _Brackets:
    """Writes one structure. Each method gives the text of something that starts at `column`."""

    def __init__(self, root: Structure, features: Mapping[str, str]) -> None:
        self._root = root
        self._features = features
        self._shared = root.shared_nodes()
        self._tags: dict[Structure, str] = {}
        self._arcs: Counter[Structure] = Counter()
        pending = [root] if self._shared else []
        while pending:
            for child in pending.pop().features.values():
                self._arcs[child] += 1
                if self._arcs[child] == 1 and child is not root:
                    pending.append(child)

    def body(self) -> str:
        tag = f" & {self._tag(self._root, 'self')}" if self._root in self._shared else ""
        return f"{tag} &\n{' ' * _INDENT}{self._avm(self._root, _INDENT)}"

    def _avm(self, node: Structure, column: int, owner: str = "") -> str:
        lines = []
        for feature, child in node.features.items():
            path, above = self._features[feature], owner
            while self._leads_on(feature, child):
                above = feature
                [(feature, child)] = child.features.items()
                path += "." + self._features[feature]
            # A root and its pieces, at `root.whole` or `root.1`, are tagged `#root` or `#root1`.
            name = above + feature.removesuffix(WHOLE) if _PIECE.fullmatch(feature) else feature
            value = self._value(child, name, column + 3 + len(path))
            lines.append(f"{path.replace('{', '{{').replace('}', '}}')} {value}")
        return "[ " + f",\n{' ' * (column + 2)}".join(lines) + " ]"

    def _leads_on(self, feature: str, node: Structure) -> bool:
        """Say whether a dot and the next feature may follow. flop takes `1.2` for a number."""
        is_bare = len(node.features) == 1 and node.value is None and node not in self._shared
        return is_bare and not _NUMBER_START.match(self._features[feature])

    def _value(self, node: Structure, feature: str, column: int) -> str:
        if node in self._tags:
            return self._tags[node]
        terms = [self._tag(node, feature)] if node in self._shared else []
        if node.value is not None:
            terms.append(LIST_ENDS.get(node.value, str(node.value)))
        if not node.features:
            return " & ".join(terms) or "[ ]"
        inner = self._list(node, column) or self._avm(node, column, feature)
        return f"{' & '.join(terms)} &\n{' ' * column}{inner}" if terms else inner

    def _tag(self, node: Structure, feature: str) -> str:
        name = feature.lower() if _TAG_NAME.fullmatch(feature) else "tag"
        name = {"first": "item"}.get(name, name)
        tag, number = f"#{name}", 1
        while tag in self._tags.values():
            number += 1
            tag = f"#{name}{number}"
        return self._tags.setdefault(node, tag)

    def _list(self, node: Structure, column: int) -> str | None:
        if node.features.keys() == {"LIST", "LAST"}:
            return self._difference_list(node, column)
        items, tail = node.as_list(self._shared)
        if not items:
            return None
        text = self._items(items, column + 2)
        if tail.features or tail in self._shared or tail.value not in (EMPTY_LIST, OPEN_LIST):
            gap = f"\n{' ' * (column + 2)}" if tail.features or "\n" in text else " "
            return f"< {text} .{gap}{self._value(tail, 'rest', column + 2)} >"
        return f"< {text}, ... >" if tail.value == OPEN_LIST else f"< {text} >"

    def _difference_list(self, node: Structure, column: int) -> str | None:
        first, last = node.features["LIST"], node.features["LAST"]
        items, tail = first.as_list(self._shared)
        if tail is not last or last.features or last.value is not None or self._arcs[last] != 2:
            return None
        if items and (first.value is not None or first in self._shared):
            return None
        return f"<! {self._items(items, column + 3)} !>" if items else "<! !>"

    def _items(self, items: list[Structure], column: int) -> str:
        gap = f",\n{' ' * column}" if any(item.features for item in items) else ", "
        return gap.join([self._value(item, "FIRST", column) for item in items])


def is_structural(value: Value) -> bool:
    """Say whether a value is written by brackets or tags, and not by a word."""
    return isinstance(value, Leaf) and value.kind in _STRUCTURAL
