"""Sets one class or entry as attribute-value matrices that fit on a page.

What is too deep, tall or long to stand in its place gets a tag there and is set out afterwards,
as in a paper's "where 1 is...". That also keeps it within TeX's limits on nesting and size.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from lexconv.formats.latex.text import breakable, escape
from lexconv.model import Form, Group, Leaf, Pairs, Value
from lexconv.model.notation import as_stored
from lexconv.model.pairs import member_pairs, unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, OPEN_LIST

MAX_ROWS = 45
MAX_NESTING = 6
MAX_TEXT = 60
_MOST_ITEMS = 12
_MOST_ON_A_LINE = 4
_LONGEST_PATH = 4

#: A group's opening, the sign between its members, and its closing.
_PUNCTUATION = {
    "alt": ("(", r" $\vee$", ")"),
    "and": ("(", r" $\wedge$", ")"),
    "not": (r"$\neg$(", ",", ")"),
    "set": (r"\{", ",", r"\}"),
    "variants": (r"\{", r" $\sim$", r"\}"),
    "bag": (r"\textnormal{bag}\{", ",", r"\}"),
}
_FORM = ("(", " $+$", ")")
_SEQUENCE = ("(", ",", ")")
_LIST = ("<", ",", ">")
_TYPE = r"\type{"
_SIGNS = {"+": "$+$", "-": "$-$"}
_TRUTH = {"true": "$+$", "false": "$-$"}


class Block(NamedTuple):
    """LaTeX for the inside of `\\avm`, and about how many rows high it is."""

    source: str
    rows: int = 1


class Part(NamedTuple):
    """A matrix, or else a paragraph of long text."""

    source: str
    is_matrix: bool = True


def parts(root: Structure, types: Sequence[str]) -> Iterator[Part]:
    """Give the structure's own matrix, headed by `types`, and then what its tags refer to."""
    return _Matrices(root).parts(types)


class _Matrices:
    def __init__(self, root: Structure) -> None:
        self._root = root
        self._shared = root.shared_nodes()
        self._numbers = count(1)
        self._tags: dict[Structure, str] = {}
        self._waiting: deque[Callable[[], Iterator[Part]]] = deque()

    def parts(self, types: Sequence[str]) -> Iterator[Part]:
        tag = self._tags[self._root] = self._new_tag() if self._root in self._shared else ""
        names = [rf"\type{{{self._text(name)}}}" for name in types]
        yield from _tagged(tag, self._matrices(self._root, 0, names))
        while self._waiting:
            yield from self._waiting.popleft()()

    def _new_tag(self) -> str:
        return rf"\tag{{{next(self._numbers)}}}"

    def _later(self, blocks: Callable[[], list[Block]], tag: str = "") -> Block:
        tag = tag or self._new_tag()
        self._waiting.append(lambda: _tagged(tag, blocks()))
        return Block(tag)

    def _text(self, text: str) -> str:
        if len(text) <= MAX_TEXT:
            return escape(text)
        number = next(self._numbers)
        paragraph = Part(rf"\fbox{{\footnotesize {number}}} {breakable(text)}", is_matrix=False)
        self._waiting.append(lambda: iter([paragraph]))
        return rf"\tag{{{number}}}"

    def _node(self, node: Structure, depth: int) -> Block:
        if node in self._tags:
            return Block(self._tags[node])
        tag = ""
        if node in self._shared:
            tag = self._tags[node] = self._new_tag()
            if node.value is None and not node.features:
                return Block(tag)
        if depth >= MAX_NESTING and (node.features or isinstance(node.value, Group | Form)):
            return self._later(partial(self._content, node, 0), tag)
        blocks = self._content(node, depth)
        if len(blocks) > 1 or blocks[0].rows >= MAX_ROWS:
            return self._later(lambda: blocks, tag)
        return Block(f"{tag} {blocks[0].source}".lstrip(), blocks[0].rows)

    def _content(self, node: Structure, depth: int) -> list[Block]:
        if not node.features:
            return [Block("[ ]") if node.value is None else self._value(node.value, depth)]
        items, tail = node.as_list(self._shared)
        if not items or node.value is not None:
            return self._matrices(node, depth, [])
        plain = tail not in self._shared and not tail.features
        if plain and tail.value in (EMPTY_LIST, OPEN_LIST):
            return [self._sequence(items, _LIST, depth, is_open=tail.value == OPEN_LIST)]
        start, rest = self._sequence(items, _LIST, depth), self._node(tail, depth + 1)
        return [Block(rf"{start.source} \+ {rest.source}", max(start.rows, rest.rows))]

    def _matrices(self, node: Structure, depth: int, types: list[str]) -> list[Block]:
        """One matrix, or several where the rows are too many."""
        if node.value is not None:
            types = [*types, self._value(node.value, depth + 1).source]
        heading = r" $\wedge$ ".join(types)
        if not node.features:
            return [Block(f"[ {heading} ]")]
        pages = [[Block(rf"\type*{{{heading}}}")] if heading else []]
        for name, child in node.features.items():
            row = self._row(name, child, depth)
            if pages[-1] and sum(block.rows for block in pages[-1]) + row.rows > MAX_ROWS:
                pages.append([])
            pages[-1].append(row)
        return [_stacked("[", page, "]") for page in pages]

    def _row(self, name: str, child: Structure, depth: int) -> Block:
        path = [name]
        while len(child.features) == 1 and child.value is None and child not in self._shared:
            if len(path) == _LONGEST_PATH:
                break
            [(name, child)] = child.features.items()
            path.append(name)
        value = self._node(child, depth + 1)
        source = value.source
        if source.startswith(_TYPE):
            # The column of values has that font already.
            source = source[len(_TYPE) : -1]
        return Block(f"{'$|$'.join(map(self._text, path))} & {source}", value.rows)

    def _sequence(
        self, items: list[Structure], signs: tuple[str, str, str], depth: int, is_open: bool = False
    ) -> Block:
        opening, separator, closing = signs
        blocks = [self._node(item, depth + 1) for item in items[:_MOST_ITEMS]]
        if sum(block.rows for block in blocks) > MAX_ROWS:
            blocks = [self._later(partial(list, [b])) if b.rows > 3 else b for b in blocks]
        if rest := items[_MOST_ITEMS:]:
            more = self._later(lambda: [self._sequence(rest, signs, 0, is_open)])
            blocks.append(Block(rf"\ldots{{}} {more.source}"))
        elif is_open:
            blocks.append(Block(r"\ldots{}"))
        blocks[:-1] = [Block(block.source + separator, block.rows) for block in blocks[:-1]]
        if len(blocks) + any(block.rows > 1 for block in blocks) > _MOST_ON_A_LINE:
            # In the first column, langsci-avm would leave the longer rows no room.
            return _stacked(opening, [Block(f"& {b.source}", b.rows) for b in blocks], closing)
        source = " ".join([opening, *(block.source for block in blocks), closing])
        return Block(source, max((block.rows for block in blocks), default=1))

    def _value(self, value: Value, depth: int) -> Block:
        if isinstance(value, Form):
            return self._sequence(list(map(Structure, as_stored(value).members)), _FORM, depth)
        if isinstance(value, Group):
            if (pairs := member_pairs(value)) is not None:
                return self._structure(pairs, depth)
            signs = _PUNCTUATION.get(value.kind, _SEQUENCE)
            return self._sequence(list(map(Structure, value.members)), signs, depth)
        kind, text = Leaf("atom", value) if isinstance(value, str) else value
        if kind == "atom" and text:
            return Block(_SIGNS.get(text) or rf"\type{{{self._text(text)}}}")
        if kind in ("atom", "string"):
            return Block(rf"\textnormal{{``{self._text(text)}''}}")
        if kind == "list":
            return Block("< >" if value == EMPTY_LIST else r"< \ldots{} >")
        if kind == "node":
            return Block("[ ]")
        if kind == "binary" and text in _TRUTH:
            return Block(_TRUTH[text])
        if kind == "absent":
            return Block(r"\textnormal{(absent)}")
        if kind == "stem":
            steps = "$|$".join(map(self._text, text.split("|")))
            return Block(rf"$\langle$\textnormal{{\textsc{{{steps}}}}}$\rangle$")
        label = "" if kind == "number" else f"{kind} "
        return Block(rf"\textnormal{{{label}{self._text(text)}}}")

    def _structure(self, pairs: Pairs, depth: int) -> Block:
        node = unflatten(pairs)
        self._shared |= node.shared_nodes()
        return self._node(node, depth + 1)


def _stacked(opening: str, rows: list[Block], closing: str) -> Block:
    lines = " \\\\\n".join(row.source for row in rows).replace("\n", "\n  ")
    return Block(f"{opening} {lines} {closing}", sum(row.rows for row in rows))


def _tagged(tag: str, blocks: list[Block]) -> Iterator[Part]:
    """Each matrix after the first says more of the same node."""
    for position, block in enumerate(blocks):
        start = r"$\wedge$" if position else tag
        yield Part(f"{start} {block.source}".lstrip())
