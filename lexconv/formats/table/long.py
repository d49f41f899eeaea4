"""Reads tables with one word form a row, and gathers each lexeme's forms into one entry.

A UniMorph row has a lemma, a form, a bundle of tags and perhaps a fourth cell.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from lexconv.errors import Problem, raise_errors
from lexconv.formats.table.columns import is_name_header
from lexconv.formats.table.grid import SAMPLE, Row, filled
from lexconv.formats.table.header import Table
from lexconv.model import ROOT, Group, Hierarchy, Node, Path, paths
from lexconv.model.pairs import path_fault

_DERIVATION = re.compile(r"[A-Z][A-Z.]*:[A-Z][A-Z.]*")
_BUNDLE = re.compile(rf"[A-Z0-9][A-Z0-9.|]*;[^\sa-z][^\s]*|{_DERIVATION.pattern}")
#: lexconv has never written a wide table with such a bundle as its third header and below it.
_PLAIN_BUNDLE = re.compile(r"\s*[A-Z0-9.]+;")
_PART_OF_SPEECH = re.compile(
    r"N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|V\.[A-Z]+|ADP|COMP|CONJ|NUM|PART|INTJ"
)
_HEADER = re.compile(r"(lemma|lexeme) (form|inflected|inflection|word) (features|feats|tags?|msd)")
#: A tag with its arguments, such as `ACC(3;PL)`.
_TAG = re.compile(r"(?:\([^()]*\)|[^;|])+")
_PERSONS = {"1", "2", "3", "4"}
_NUMBERS = {"SG", "DU", "PL"}


class Form(NamedTuple):
    """One row of a long table gives these `values` for a paradigm cell of a lexeme."""

    table: Table
    line: int
    lexeme: str
    cell: Path
    values: tuple[str, ...]


def cell_path(features: Iterable[str]) -> Path:
    return paths.join(filter(None, map(str.strip, features)))


def entries_of(
    forms: Iterable[Form], prefixes: list[Path], problems: list[Problem]
) -> dict[str, Node]:
    """One entry for each lexeme. A form's values go to its cell's path below each prefix."""
    entries: dict[str, Node] = {}
    paradigms: dict[str, dict[Path, dict[tuple[str, ...], None]]] = {}
    cell_paths: dict[Path, list[Path]] = {}
    for table, line, lexeme, cell, values in forms:
        if cell not in cell_paths:
            cell_paths[cell] = [
                paths.extend(prefix, cell) if cell else prefix for prefix in prefixes
            ]
            faults = (path_fault(p) if p else "the form has no cell" for p in cell_paths[cell])
            problems += [table.locate(fault, line, 0) for fault in faults if fault][:1]
        if not lexeme.strip():
            problems.append(table.locate("the form has no lexeme", line, 0))
        if lexeme not in entries:
            entries[lexeme] = Node(lexeme, (ROOT,), {}, table.file, line)
            paradigms[lexeme] = {}
        paradigms[lexeme].setdefault(cell, {})[values] = None
    for lexeme, paradigm in paradigms.items():
        pairs = entries[lexeme].features
        for cell, rows in paradigm.items():
            for path, variants in zip(cell_paths[cell], zip(*rows, strict=True), strict=False):
                if any(variants):
                    pairs[path] = Group("variants", variants) if len(rows) > 1 else variants[0]
    return entries


def note_layout(table: Table, layout: str) -> None:
    table.note(
        f"read as a {layout} table, one entry for each lexeme; --table wide reads it by rows"
    )


def is_unimorph(table: Table) -> bool:
    """Tell whether the rows have bundles of tags, under UniMorph's header or under none."""
    rows = [cells for _, cells in table.sample[:SAMPLE]]
    bundles = [cells[2] for cells in rows if _has_bundle(cells)]
    if _has_header(table):
        return bool(bundles) or not rows
    tagged = len(bundles) + sum(map(_has_tag, rows))
    if _has_bundle(table.raw_headers):
        is_plain = _PLAIN_BUNDLE.match(table.headers[2]) and any(map(_PLAIN_BUNDLE.match, bundles))
        if is_plain or not rows:
            return True
        return (bool(bundles) or tagged == len(rows)) and not _is_written_wide(table, tagged)
    if not bundles or 2 * tagged < len(rows) or _is_written_wide(table, tagged):
        return False
    if table.no_header or _has_tag(table.raw_headers):
        return True
    known = {tag for bundle in bundles for tag in _tags(bundle)}
    if not _has_shape(table.raw_headers):
        return False
    lemma = table.raw_headers[0]
    recurs = not is_name_header(lemma) and any(cells[0] == lemma for cells in rows)
    return recurs or not known.isdisjoint(_tags(table.headers[2]))


def _is_written_wide(table: Table, tagged: int) -> bool:
    """Whether lexconv wrote the first row as a header. `tagged` rows of the sample have tags."""
    is_likely = table.headers[0] in ("id", "id2") or 2 * tagged <= min(len(table.sample), SAMPLE)
    return table.is_stamped or (is_likely and not table.no_header and table.is_as_written())


def read_unimorph(table: Table) -> Hierarchy:
    """Read a UniMorph table. Each bundle of tags becomes a path, such as `N|GEN|SG`."""
    problems: list[Problem] = []
    derives = all(
        _DERIVATION.fullmatch("".join(cells[2:3]))
        for _, cells in table.sample or [(0, table.headers)]
    )
    prefixes = ["", "affix" if derives else "segmentation", "segmented_tags"]
    entries = entries_of(_forms(table, problems), prefixes, problems)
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
