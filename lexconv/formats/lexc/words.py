"""Sorts each word's cells into those that its class gives, irregular forms, and gaps."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from lexconv.errors import LexconvError, Problem
from lexconv.formats.lexc.templates import Template, Templates, cell_words, kind_of, own_texts
from lexconv.model import Hierarchy, Node, Pairs, Path
from lexconv.model.inheritance import class_pairs, expand, full_entries
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import forms_in
from lexconv.model.sound_rules import Phonology
from lexconv.morphology.cells import Grid
from lexconv.morphology.columns import form_columns, has_paradigms

#: foma crashes on a string of 1,000 bytes, and a line also holds tags and marks.
_MOST_BYTES = 600


class Paradigm(NamedTuple):
    """The templates that are built on the same texts of a word, and so share its line."""

    #: The same for all the words that have these templates.
    number: int
    own_paths: tuple[Path, ...]
    templates: list[Template]


class Word(NamedTuple):
    entry: Node
    #: Its roots, and any stems and particle that are stated as text.
    own: dict[Path, str]
    #: It states nothing against its class but whole forms and gaps.
    is_regular: bool
    #: One of its cells with the form, unless it has none.
    example: dict[Path, str]
    paradigms: list[Paradigm]
    irregular: dict[Path, list[str]]
    #: The cells that its paradigms would fill, though the table has no form there.
    gaps: tuple[Path, ...]


def cells_of(hierarchy: Hierarchy) -> list[Path]:
    """List the paths of the word forms, in paradigm order."""
    if hierarchy.cells:
        return Grid(hierarchy.cells).cells
    cells = {path for path, value in hierarchy.pairs() if forms_in(value)} - hierarchy.hidden
    if has_paradigms(lexicon := expand(hierarchy)):
        cells.update(form_columns(lexicon))
    if not cells:
        raise LexconvError(
            "--to lexc needs word forms, and found no columns of them; name them with --forms"
        )
    return Grid([path for path in hierarchy.paths() if path in cells]).cells


def words_of(
    hierarchy: Hierarchy, cells: Sequence[Path], phonology: Phonology | None
) -> Iterator[Word]:
    held, hidden, is_cell = class_pairs(hierarchy), hierarchy.hidden, set(cells).__contains__
    known: dict[Hashable, list[Paradigm]] = {}
    count = 0
    for entry, full in zip(hierarchy.entries, full_entries(hierarchy), strict=True):
        rules = {
            path: value
            for path, value in entry.features.items()
            if (path in hidden and path != UNRECORDED) or (is_cell(path) and forms_in(value))
        }
        pairs = held[entry.parents[0]] | rules
        own = own_texts(pairs, hidden)
        key = entry.parents, tuple((p, None if p in own else v) for p, v in rules.items())
        if key not in known:
            known[key] = _paradigms(pairs, hidden, cells, count)
            count += len(known[key])
        is_regular = all(kind_of(path) in ("root", "particle") for path in rules)
        forms = {cell: cell_words(full.get(cell), entry.name) for cell in cells}
        _check(entry, [entry.name, *cells, *(word for each in forms.values() for word in each)])
        example = next(({cell: each[0]} for cell, each in reversed(forms.items()) if each), {})
        yield Word(entry, own, is_regular, example, *_compared(known[key], own, forms, phonology))


def _paradigms(
    pairs: Pairs, hidden: frozenset[Path], cells: Sequence[Path], first: int
) -> list[Paradigm]:
    templates = Templates(pairs, hidden)
    groups: dict[tuple[Path, ...], list[Template]] = {}
    for cell in cells:
        for template in templates.of(cell):
            groups.setdefault(template.own_paths(), []).append(template)
    return [Paradigm(number, *group) for number, group in enumerate(groups.items(), first)]


def _compared(
    paradigms: list[Paradigm],
    own: dict[Path, str],
    forms: dict[Path, list[str]],
    phonology: Phonology | None,
) -> tuple[list[Paradigm], dict[Path, list[str]], tuple[Path, ...]]:
    """Give the paradigms that the word needs, and the cells where the table differs."""
    built: dict[Path, set[str]] = {cell: set() for cell in forms}
    for paradigm in paradigms:
        for template in paradigm.templates:
            if forms[template.cell]:
                built[template.cell].add(template.word(own, phonology))
    irregular = {cell: words for cell, words in forms.items() if set(words) != built[cell]}
    regular = {cell for cell, words in forms.items() if words and cell not in irregular}
    needed = [each for each in paradigms if any(t.cell in regular for t in each.templates)]
    filled = {template.cell for paradigm in needed for template in paradigm.templates}
    return needed, irregular, tuple(cell for cell in forms if cell in filled and not forms[cell])


def _check(entry: Node, texts: list[str]) -> None:
    if min("".join(texts)) < " ":
        text = next(text for text in texts if text and min(text) < " ")
        fault = f"lexc cannot hold the line break, tab or control character in {text!r}"
    elif max(len(text.encode()) for text in texts) > _MOST_BYTES:
        fault = f"foma cannot read a name or form of more than {_MOST_BYTES} bytes"
    else:
        return
    raise LexconvError(Problem(fault, entry.file, entry.line))
