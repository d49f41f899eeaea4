"""Make and parse the keys by which `update` knows an exported row again.

A key is made of hashes, so the original needs no identifiers of its own. It starts with a letter,
which keeps a spreadsheet from taking it for a number, a date or a formula.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

from lexconv.model import Node, Pairs
from lexconv.model.notation import to_text

_HASH = "([0-9a-f]{8})"
_KEY = re.compile(rf"k{_HASH}-{_HASH}(?:-([0-9]{{1,9}})of([0-9]{{1,9}}))?-{_HASH}-{_HASH}")


class Identifier(NamedTuple):
    """Says which entry a row was made from, and what that entry then held."""

    name: str
    pairs: str
    #: Its number among the entries with just this name and these pairs, and how many there are.
    copy: int
    copies: int


class Key(NamedTuple):
    """Holds the parts of a `{key}` cell.

    >>> key = Key.parse("k0000000a-0000000b-1of2-0000000c-0000000d")
    >>> key.entry.copies, key.row, str(key)
    (2, '0000000c', 'k0000000a-0000000b-1of2-0000000c-0000000d')
    """

    entry: Identifier
    is_homograph: bool
    #: The hash of the row's name and cells, which may be only a part of the entry.
    row: str
    #: The `checksum` of all the entries that were exported.
    export: str

    @classmethod
    def parse(cls, cell: str) -> "Key | None":
        """Read a key, or give None for other text."""
        if not (found := _KEY.fullmatch(cell.lower())):
            return None
        name, pairs, copy, copies, row, export = found.groups()
        entry = Identifier(name, pairs, int(copy or 1), int(copies or 1))
        return cls(entry, bool(copy), row, export)

    def __str__(self) -> str:
        name, pairs, copy, copies = self.entry
        number = f"-{copy}of{copies}" if self.is_homograph else ""
        return f"k{name}-{pairs}{number}-{self.row}-{self.export}"


def keys_of(entries: Sequence[Node], rows: Sequence[Node]) -> list[Key]:
    """Give the key of each row, which holds all or a part of the full entry at its position."""
    found = identifiers(entries)
    names = Counter(identifier.name for identifier in found)
    export = checksum(found)
    return [
        Key(identifier, names[identifier.name] > 1, row_hash(row.name, row.features), export)
        for identifier, row in zip(found, rows, strict=True)
    ]


def identifiers(entries: Sequence[Node]) -> list[Identifier]:
    """Identify each full entry. Only exact copies are told apart by their order."""
    hashes = [(text_hash(entry.name), pairs_hash(entry.features)) for entry in entries]
    copies = Counter(hashes)
    seen: Counter[tuple[str, str]] = Counter()
    found = []
    for both in hashes:
        seen[both] += 1
        found.append(Identifier(*both, seen[both], copies[both]))
    return found


def checksum(entries: Iterable[Identifier]) -> str:
    """Hash some entries, in any order."""
    return text_hash("".join(sorted(entry.name + entry.pairs for entry in entries)))


def row_hash(name: str, cells: Pairs) -> str:
    """Hash a row, whatever the order of its columns."""
    return text_hash(pairs_hash(cells) + name)


def pairs_hash(pairs: Pairs) -> str:
    """Hash pairs, whatever their order. Text counts as the atom or string that it would become."""
    return text_hash("\0".join([f"{path}\0{to_text(pairs[path])}" for path in sorted(pairs)]))


def text_hash(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=4).hexdigest()
