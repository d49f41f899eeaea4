"""Make a lexicon of a field dictionary, whose entries are trees of named fields."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from lexconv.formats.common.dictionary import ORDER, entry_pairs, order_of, repeated, runs
from lexconv.model import ROOT, Hierarchy, Node, Path
from lexconv.model.hierarchy import DictionaryPaths
from lexconv.model.structure import Structure

SENSE = "sense"


class Field(NamedTuple):
    name: str
    text: str = ""
    parts: tuple["Field", ...] = ()


def filled(fields: Iterable[Field]) -> tuple[Field, ...]:
    """Leave out the empty fields, which a template has left behind."""
    return tuple(field for field in fields if field.text or field.parts)


def with_grammar_raised(fields: Sequence[Field], names: Collection[str]) -> tuple[Field, ...]:
    """State in the entry what its senses say in these fields, so that it has one path everywhere.

    What all senses say alike moves up. Where their texts differ, the entry has each as a variant.

    >>> senses = [Field(SENSE, "", (Field("ps", "n"), Field("ge", ge))) for ge in ("day", "date")]
    >>> [field.name for field in with_grammar_raised(senses, ["ps"])]
    ['ps', 'sense', 'sense']
    """
    senses = [field for field in fields if field.name == SENSE]
    stated = dict.fromkeys(part.name for sense in senses for part in sense.parts)
    own = {field.name for field in fields}
    raised: list[Field] = []
    moved = set()
    for name in stated:
        if name not in names or name in own:
            continue
        said = [[part for part in sense.parts if part.name == name] for sense in senses]
        if all(each == said[0] for each in said):
            raised += said[0]
            moved.add(name)
        else:
            distinct = {part for each in said for part in each}
            if len(distinct) == 1 or not any(part.parts for part in distinct):
                raised += sorted(distinct)
    for field in fields:
        if field.name == SENSE:
            raised.append(
                field._replace(parts=tuple(p for p in field.parts if p.name not in moved))
            )
        else:
            raised.append(field)
    return filled(raised)


def entry_of(name: str, fields: tuple[Field, ...], file: str, line: int) -> Node:
    """Make an entry with each field as a feature."""
    return Node(
        name, (ROOT,), entry_pairs(partial(_structure, Field(name, "", fields))), file, line
    )


def _structure(field: Field, longest_list: int) -> Structure:
    node = Structure(field.text or None)
    if not field.parts:
        return node
    by_name: dict[str, list[Structure]] = {}
    for part in field.parts:
        by_name.setdefault(part.name, []).append(_structure(part, longest_list))
    for name, parts in by_name.items():
        # A bar would divide the path, so it is escaped as in an entry's name.
        node.features[name.replace("|", "_x007C_")] = repeated(parts, longest_list)
    names = [part.name for part in field.parts]
    # Where fields alternate, only their order says which belong together.
    if len(runs(names)) > len(by_name):
        node.features[ORDER] = order_of(names)
    return node


def dictionary_of(
    entries: list[Node],
    classifiers: tuple[str, ...],
    may_be_grammar: Callable[[Path], bool],
    is_cell: Callable[[Path], bool],
) -> Hierarchy:
    """Make the flat lexicon, and note what its paths hold."""
    lexicon = Hierarchy.flat(entries)
    known = lexicon.paths()
    cells = frozenset(filter(is_cell, known))
    remarks = frozenset(path for path in known if not may_be_grammar(path)) - cells
    lexicon.dictionary = DictionaryPaths(classifiers, cells, remarks)
    return lexicon
