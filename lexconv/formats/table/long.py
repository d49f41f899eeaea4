"""Reads tables with one word form a row, and gathers each lexeme's forms into one entry.

A UniMorph row has a lemma, a form, a bundle of tags and perhaps more cells.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from lexconv.errors import Problem, raise_errors
from lexconv.formats.table.columns import is_name_header
from lexconv.formats.table.grid import SAMPLE, Row, filled
from lexconv.formats.table.header import Table
from lexconv.model import ROOT, Group, Hierarchy, Node, Path, paths
from lexconv.model.pairs import path_fault
from lexconv.model.values import GAP_MARKS

_DERIVATION = re.compile(r"[A-Z][A-Z.]*:[A-Z][A-Z.]*")
_BUNDLE = re.compile(rf"[A-Z0-9][A-Z0-9.|]*;[^\sa-z][^\s]*|{_DERIVATION.pattern}")
_PART_OF_SPEECH = re.compile(
    r"N|PROPN|ADJ|PRO|CLF|ART|DET|V|ADV|AUX|V\.[A-Z]+|ADP|COMP|CONJ|NUM|PART|INTJ"
)
#: The headers of a lemma, a form and a bundle of tags.
_HEADERS = (
    re.compile(r"lemma|lexeme"),
    re.compile(r"(word|inflected|surface)?[ _-]?form|inflected|inflection|word"),
    re.compile(r"features|feats|tags?|msd"),
)
_COUNT = re.compile(r"\s*(\d[\d.,]*)?\s*")
#: A tag with its arguments, such as `ACC(3;PL)`.
_TAG = re.compile(r"(?:\([^()]*\)|[^;|])+")
_, _MISSING = GAP_MARKS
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
            unnamed = table.locate("the form has no lexeme", line, 0)
            table.notes.append(unnamed._replace(severity="warning"))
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
    if named := _named_columns(table):
        return not rows or any(_BUNDLE.fullmatch(_cell(cells, named[2]).strip()) for cells in rows)
    first = rows[0] if table.no_header else table.raw_headers
    bundles = [cells[2] for cells in (first, *rows) if _has_bundle(cells)]
    tagged = sum(map(_is_tagged, rows))
    if not bundles or not _has_shape(first) or (rows and 2 * tagged <= len(rows)):
        return False
    if table.no_header:
        return True
    has_more_forms = any(cells[0] == first[0] for cells in rows)
    if table.is_stamped or (first[0] == "id" and not has_more_forms):
        return False
    # A first row with unusual tags is a form if it has something in common with the others.
    known = {tag for bundle in bundles for tag in _tags(bundle)}
    recurs = has_more_forms and not is_name_header(first[0])
    return _is_tagged(first) or recurs or not known.isdisjoint(_tags(first[2].upper()))


def read_unimorph(table: Table) -> Hierarchy:
    """Read a UniMorph table. Each bundle of tags becomes a path, such as `N|GEN|SG`."""
    named = _named_columns(table)
    rows = list(table.rows if named else _rows_without_header(table))
    own = named or [0, 1, 2]
    more = {
        p: header for p, header in enumerate(table.headers) if named and header and p not in own
    }
    problems = list(table.repeated_headers(more))
    if not more and max(own) == 2:
        more = {3: _fourth_header(rows, own[2])}
    forms = _forms(table, rows, [*own, *more], problems)
    entries = entries_of(forms, ["", *more.values(), "segmented_tags"], problems)
    raise_errors(problems)
    note_layout(table, "UniMorph")
    return Hierarchy.flat(list(entries.values()))


def _named_columns(table: Table) -> list[int] | None:
    """The positions of the lemma, the form and the tags, if the header names all three."""
    headers = [header.lower() for header in table.headers]
    found = [[p for p, h in enumerate(headers) if role.fullmatch(h)] for role in _HEADERS]
    return [positions[0] for positions in found] if all(found) else None


def _fourth_header(rows: list[Row], tags: int) -> str:
    if all(_COUNT.fullmatch(_cell(cells, 3)) for _, cells in rows):
        return "count"
    derives = all(_DERIVATION.fullmatch(_cell(cells, tags)) for _, cells in rows)
    return "affix" if derives else "segmentation"


def _rows_without_header(table: Table) -> Iterator[Row]:
    """The rows with forms, among them any that a wide table would have for titles or header."""
    top = [row for row in table.above if _is_tagged(row[1])]
    if len(top) < len(table.above):
        table.note(f"passed over what is above line {table.header_line} and has no tags")
    if not table.no_header:
        top.append((table.header_line, table.raw_headers))
    return chain(top, table.rows)


def _forms(
    table: Table, rows: list[Row], columns: list[int], problems: list[Problem]
) -> Iterator[Form]:
    """The `columns` are those of the lemma, the form, the tags and any more values."""
    first_spellings: dict[tuple[str, ...], Path] = {}

    @cache
    def path_of(bundle: str) -> Path:
        tags = _tags(bundle)
        # Only their order says which of two persons goes with which of two numbers.
        ordered = len(_PERSONS.intersection(tags)) > 1 and len(_NUMBERS.intersection(tags)) > 1
        key = tuple(tags if ordered else sorted(tags))
        return first_spellings.setdefault(key, cell_path(re.split("[;|]", bundle)))

    pick, padding, known = itemgetter(*columns), [""] * max(columns), set(columns)
    for line, cells in rows:
        lemma, form, bundle, *more = pick(cells + padding)
        if not bundle.strip():
            message = "a UniMorph row has three cells: lemma, form and features"
            problems.append(table.locate(message, line, 0))
        elif len(cells) > 3 and (stray := set(filled(cells)) - known):
            problems.append(table.stray_cell(line, min(stray)))
        else:
            values = form or _MISSING, *more, bundle if "|" in bundle else ""
            yield Form(table, line, lemma, path_of(bundle), values)


def _cell(cells: list[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def _tags(bundle: str) -> list[str]:
    return list(filter(None, map(str.strip, _TAG.findall(bundle))))


def _has_shape(cells: list[str]) -> bool:
    return len(cells) > 2 and bool(cells[2].strip()) and not filled(cells[4:])


def _has_bundle(cells: list[str]) -> bool:
    return _has_shape(cells) and bool(_BUNDLE.fullmatch(cells[2].strip()))


def _is_tagged(cells: list[str]) -> bool:
    """Whether the row has a bundle of tags, or a part of speech alone."""
    is_bare = _has_shape(cells) and bool(_PART_OF_SPEECH.fullmatch(cells[2].strip()))
    return is_bare or _has_bundle(cells)
