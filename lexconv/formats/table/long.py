"""Paradigms from tables with one word form a row."""

from collections.abc import Iterable
from typing import NamedTuple

from lexconv.errors import Problem
from lexconv.formats.table.table import Table
from lexconv.model import ROOT, Group, Node, Path, paths
from lexconv.model.pairs import path_fault


class Form(NamedTuple):
    table: Table
    line: int
    lexeme: str
    cell: Path
    values: tuple[str, ...]


def cell_path(features: Iterable[str]) -> Path:
    return paths.join(filter(None, map(str.strip, features)))


def gather(forms: Iterable[Form], prefixes: list[Path], problems: list[Problem]) -> dict[str, Node]:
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
