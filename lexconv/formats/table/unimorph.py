"""UniMorph's rows of lemma, form and bundle of tags, with perhaps a fourth column."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from lexconv.errors import Problem, raise_errors
from lexconv.formats.table.columns import is_name_header
from lexconv.formats.table.grid import SAMPLE, Row, filled
from lexconv.formats.table.long import Form, cell_path, gather, note_layout
from lexconv.formats.table.table import Table
from lexconv.model import Hierarchy, Path

_DERIVATION = re.compile(r"[A-Z][A-Z.]*:[A-Z][A-Z.]*")
_BUNDLE = re.compile(rf"[A-Z0-9][A-Z0-9.|]*;[^\sa-z][^\s]*|{_DERIVATION.pattern}")
_PART_OF_SPEECH = re.compile(
    r"N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|V\.[A-Z]+|ADP|COMP|CONJ|NUM|PART|INTJ"
)
_HEADER = re.compile(r"(lemma|lexeme) (form|inflected|inflection|word) (features|feats|tags?|msd)")
#: A tag with its arguments, such as `ACC(3;PL)`.
_TAG = re.compile(r"(?:\([^()]*\)|[^;|])+")
_PERSONS = {"1", "2", "3", "4"}
_NUMBERS = {"SG", "DU", "PL"}


def recognises(table: Table) -> bool:
    """Whether the rows have bundles of tags, and the first is one of them or UniMorph's header."""
    rows = [cells for _, cells in table.sample[:SAMPLE]]
    bundles = [cells[2] for cells in rows if _has_bundle(cells)]
    if _has_header(table) or _has_bundle(table.raw_headers):
        return bool(bundles) or not rows or (not _has_header(table) and all(map(_has_tag, rows)))
    if not bundles or 2 * (len(bundles) + sum(map(_has_tag, rows))) < len(rows):
        return False
    if table.no_header or _has_tag(table.raw_headers):
        return True
    known = {tag for bundle in bundles for tag in _tags(bundle)}
    if not _has_shape(table.raw_headers):
        return False
    lemma = table.raw_headers[0]
    recurs = not is_name_header(lemma) and any(cells[0] == lemma for cells in rows)
    return recurs or not known.isdisjoint(_tags(table.headers[2]))


def read(table: Table) -> Hierarchy:
    problems: list[Problem] = []
    derives = all(
        _DERIVATION.fullmatch("".join(cells[2:3]))
        for _, cells in table.sample or [(0, table.headers)]
    )
    prefixes = ["", "affix" if derives else "segmentation", "segmented_tags"]
    entries = gather(_forms(table, problems), prefixes, problems)
    raise_errors(problems)
    note_layout(table, "UniMorph")
    return Hierarchy.flat(list(entries.values()))


def _rows(table: Table) -> Iterator[Row]:
    """The rows with forms, among them any that a wide table would have for titles or header."""
    top = [row for row in table.above if _has_bundle(row[1]) or _has_tag(row[1])]
    if len(top) < len(table.above):
        table.note(f"passed over what is above line {table.header_line} and has no tags")
    if not table.no_header and not _has_header(table):
        top.append((table.header_line, table.raw_headers))
    return chain(top, table.rows)


def _forms(table: Table, problems: list[Problem]) -> Iterator[Form]:
    first_spellings: dict[tuple[str, ...], Path] = {}

    @cache
    def path_of(bundle: str) -> Path:
        tags = _tags(bundle)
        # Only their order says which of two persons goes with which of two numbers.
        ordered = len(_PERSONS.intersection(tags)) > 1 and len(_NUMBERS.intersection(tags)) > 1
        key = tuple(tags if ordered else sorted(tags))
        return first_spellings.setdefault(key, cell_path(re.split("[;|]", bundle)))

    for line, cells in _rows(table):
        if _has_shape(cells):
            values = cells[1], "".join(cells[3:4]), cells[2] if "|" in cells[2] else ""
            yield Form(table, line, cells[0], path_of(cells[2]), values)
        else:
            message = "a UniMorph row has three cells: lemma, form and features"
            problems.append(table.locate(message, line, 0))


def _tags(bundle: str) -> list[str]:
    return list(filter(None, map(str.strip, _TAG.findall(bundle))))


def _has_header(table: Table) -> bool:
    return bool(_HEADER.fullmatch(" ".join(table.headers).strip().lower()))


def _has_shape(cells: list[str]) -> bool:
    return len(cells) > 2 and bool(cells[0].strip() and cells[2].strip()) and not filled(cells[4:])


def _has_bundle(cells: list[str]) -> bool:
    return _has_shape(cells) and bool(_BUNDLE.fullmatch(cells[2].strip()))


def _has_tag(cells: list[str]) -> bool:
    """Whether the row's bundle is a part of speech alone."""
    return _has_shape(cells) and bool(_PART_OF_SPEECH.fullmatch(cells[2].strip()))
