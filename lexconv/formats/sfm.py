"""Read a Toolbox dictionary. Markers are features, and MDF's markers say how the fields nest."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from lexconv.errors import LexconvError, Problem
from lexconv.formats import Format
from lexconv.formats.common.dictionary import ORDER
from lexconv.formats.common.fields import (
    SENSE,
    Field,
    dictionary_of,
    entry_of,
    filled,
    with_grammar_raised,
)
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Path

SUBENTRY, EXAMPLE, PARADIGM = "subentry", "example", "paradigm"

_MARKER = re.compile(r"^[ \t\ufeff]*\\(\S+)", re.MULTILINE)
_SUBCATEGORY = re.compile(r"[.:;,(/]")
_CLASSIFIERS = ("ps", "ps_*", "pd", "pd_*")
_BLANKS = " \t\r\n"


def _markers(text: str) -> frozenset[str]:
    return frozenset(text.split())


_CATEGORY = _markers("ps pn")
_INFLECTION = _markers("pd pdl pdv pde pdn pdr")
_TRANSLATIONS = _markers("x xe xn xr")
#: These are about the whole word, though they may follow its last sense.
_OF_THE_WORD = _markers("hm lc ph mr bw et eg es ec dt")
#: Each of these holds the form of one cell.
_CELLS = _markers("sg pl 1s 2s 3s 4s 1d 2d 3d 4d 1p 1i 1e 2p 3p 4p")
#: What MDF and FLEx have for all but grammar. `gn` is missing, since some use it for gender.
_REMARKS = _markers(
    """lx lc hm ph mr sn g ge gr gv d de dn dr dv re rn rr we wn wr lt sc u ue un ur uv e ee en er
    ev o oe on or ov lf lv le ln lr sy an cf ce cn cr mn va ve vn vr vt vet ct cet bw et eg es ec
    esl pdl pdv rd sd is th bb pc sf tb nt np ng nd na ns nq co so st dt"""
)


def read(source: Source, _: Options) -> Hierarchy:
    r"""Read each record as an entry, which is named by its headword.

    >>> text = "\\lx Tag\n\\ps n\n\\pdl Pl\n\\pdv Tage\n\\xv Guten\nTag!\n"
    >>> read(Source("a.sfm", text.encode()), Options()).entries[0].features
    {'ps': 'n', 'example|xv': 'Guten Tag!', 'paradigm|n|lx': 'Tag', 'paradigm|n|Pl': 'Tage'}
    """
    notes: list[Problem] = []
    records = _records(source, notes)
    labels = _Labels(f.text for _, fields in records for f in fields if _kind(f) == "pdl")
    entries = []
    for number, (line, fields) in enumerate(records, 1):
        headword = next((field for field in fields if field.name == "lx"), fields[0])
        fields.remove(headword)
        parts = _with_paradigm(_entry(fields, labels), headword)
        if not headword.text and parts:
            message = f"this record has no headword, so it is named entry-{number}"
            notes.append(source.problem(message, line, severity="warning"))
        if headword.text or parts:
            entries.append(entry_of(headword.text or f"entry-{number}", parts, source.name, line))
    lexicon = dictionary_of(entries, _CLASSIFIERS, _may_be_grammar, _is_cell)
    lexicon.notes = notes
    return lexicon


def _fields(source: Source) -> Iterator[tuple[int, Field]]:
    """Give each field with its line. Toolbox wraps a long field, so a line end is a space."""
    source.cr_ends_line = True
    before, *pieces = _MARKER.split(source.lined_text)
    if stray := re.search(r"\S", before):
        message = "a Toolbox file starts with a marker, such as \\lx, and this text has none"
        raise LexconvError(source.problem_at(message, stray.start()))
    line = 1 + before.count("\n")
    for marker, content in zip(pieces[::2], pieces[1::2], strict=True):
        lines = (each.strip(_BLANKS) for each in content.lstrip().split("\n"))
        yield line, Field(marker, " ".join(filter(None, lines)))
        line += content.count("\n")


def _records(source: Source, notes: list[Problem]) -> list[tuple[int, list[Field]]]:
    r"""Divide the fields at `\lx`, or at the first marker if that is the one that starts each."""
    fields = list(_fields(source))
    # Toolbox's own markers, such as \_sh, start with an underscore.
    counts = Counter(field.name for _, field in fields if not field.name.startswith("_"))
    first = next(iter(counts), "")
    opener = first if counts["lx"] in (0, counts[first]) else "lx"
    records: list[tuple[int, list[Field]]] = []
    for line, field in fields:
        if field.name == opener:
            records.append((line, [field]))
        elif field.name == "_sh":
            continue
        elif records:
            records[-1][1].append(field)
        elif field.text and field.name in counts:
            message = f"\\{field.name} stands before the first \\{opener}, so it is in no entry"
            notes.append(source.problem(message, line, severity="warning"))
    return records


class _Labels:
    """Knows the cells that the labels of one dictionary name.

    >>> labels = _Labels(["Obl", "Pl", "Obl, pl", "3sg, past"])
    >>> labels.cells("Obl, pl"), labels.cells("3sg, past")
    (['Obl', 'Pl'], ['3sg, past'])
    """

    def __init__(self, labels: Iterable[str]) -> None:
        self._commonest: dict[str, str] = {}
        for label, _ in Counter(filter(None, labels)).most_common():
            self._commonest.setdefault(label.casefold(), label)

    def cells(self, label: str) -> list[str]:
        """Letter case makes no difference, and commas may join labels that also stand alone."""
        listed = [each.strip().casefold() for each in label.split(",")]
        if not all(each in self._commonest for each in listed):
            listed = [label.casefold()]
        return [self._commonest[each] for each in listed]


def _kind(field: Field) -> str:
    """Give the marker without the language that FLEx adds, as in `ps_en`."""
    return field.name.partition("_")[0]


def _entry(fields: list[Field], labels: _Labels) -> tuple[Field, ...]:
    own, subentries = _divided(fields, _places(fields, "se"), {"dt"})
    nested = (Field(SUBENTRY, "", _word(each, labels)) for each in subentries)
    return filled([*_word(own, labels), *nested])


def _with_paradigm(fields: tuple[Field, ...], headword: Field) -> tuple[Field, ...]:
    """Make the headword a cell of a word that inflects, and keep the parts of speech apart.

    A noun's plural is not a verb's, but `n.masc` and `n.fem` have the same cells.
    """
    if not any(field.name == PARADIGM or _kind(field) == "pd" for field in fields):
        return fields
    cells = (headword, *(cell for f in fields if f.name == PARADIGM for cell in f.parts))
    category = next((field.text for field in fields if _kind(field) == "ps"), "")
    if major := _SUBCATEGORY.split(category)[0].strip():
        cells = (Field(major, "", filled(cells)),)
    others = (field for field in fields if field.name != PARADIGM)
    return filled([*others, Field(PARADIGM, "", filled(cells))])


def _word(fields: list[Field], labels: _Labels) -> tuple[Field, ...]:
    """Nest an entry or a subentry. Each of several parts of speech is a sense around its own."""
    categories = {field for field in fields if _kind(field) == "ps" and field.text}
    has_one_category = len(categories) == len({field.name for field in categories})
    shared = _OF_THE_WORD | _INFLECTION | _CELLS if has_one_category else _OF_THE_WORD
    own, groups = _divided(fields, _category_starts(fields), shared)
    nested = [*_with_senses(own, labels, shared)]
    nested += (Field(SENSE, "", _with_senses(group, labels, shared)) for group in groups)
    grammar = {field.name for field in fields if _kind(field) in _CATEGORY or field.name == "pd"}
    return with_grammar_raised(filled(nested), grammar)


def _with_senses(
    fields: list[Field], labels: _Labels, shared: Collection[str]
) -> tuple[Field, ...]:
    own, senses = _divided(fields, _places(fields, "sn"), shared)
    nested = (Field(SENSE, "", _with_cells(_with_examples(each), labels)) for each in senses)
    return filled([*_with_cells(_with_examples(own), labels), *nested])


def _places(fields: Sequence[Field], kind: str) -> list[int]:
    return [place for place, field in enumerate(fields) if _kind(field) == kind]


def _category_starts(fields: Sequence[Field]) -> list[int]:
    r"""Find each `\ps` that opens a part of speech, if several do. None in a sense does."""
    places, senses = _places(fields, "ps"), _places(fields, "sn")
    if len(places) < 2 or (senses and senses[0] < places[0]):
        return []
    inner = {place + 1 for place in (*places, *senses, *_places(fields, "pn"))}
    starts = [place for place in places if place not in inner and fields[place].text]
    return starts if len(starts) > 1 else []


def _divided(
    fields: list[Field], starts: list[int], shared: Collection[str]
) -> tuple[list[Field], list[list[Field]]]:
    """Give the fields before the first start, and the parts from each start on.

    A `shared` kind of field that only one part has belongs to the whole.
    """
    if not starts:
        return fields, []
    parts = [fields[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    bearers = Counter(kind for part in parts for kind in {_family(f) for f in part if f.text})

    def is_lifted(field: Field) -> bool:
        return _kind(field) in shared and bearers[_family(field)] == 1

    own = [*fields[: starts[0]], *filter(is_lifted, fields[starts[0] :])]
    return own, [[field for field in part if not is_lifted(field)] for part in parts]


def _family(field: Field) -> str:
    """A label, its form and their glosses move together, as do the parts of an etymology."""
    kind = _kind(field)
    return "et" if kind in ("eg", "es", "ec") else "pdl" if kind in _INFLECTION - {"pd"} else kind


def _with_examples(fields: Iterable[Field]) -> list[Field]:
    r"""Gather `\rf` and the markers that start with x."""
    others: list[Field] = []
    examples: list[list[Field]] = []
    for field in fields:
        if _kind(field) != "rf" and not field.name.startswith("x"):
            others.append(field)
        elif not examples or _opens_example(field, examples[-1]):
            examples.append([field])
        else:
            examples[-1].append(field)
    return [*others, *(Field(EXAMPLE, "", filled(example)) for example in examples)]


def _opens_example(field: Field, last: list[Field]) -> bool:
    r"""A second `\rf` or `\xv` does. An interlinear text repeats `\xv` until it is translated."""
    if _kind(field) != "xv":
        return _kind(field) == "rf"
    if all(other.name != field.name for other in last):
        return False
    is_translated = any(_kind(other) in _TRANSLATIONS for other in last)
    return is_translated or _kind(last[0]) != "rf" or _kind(last[-1]) == "xv"


def _with_cells(fields: Iterable[Field], labels: _Labels) -> tuple[Field, ...]:
    r"""Put each `\pdv`, and its glosses, under the last `\pdl`. One without a partner stays."""
    others: list[Field] = []
    labelled: dict[str, list[Field]] = {}
    label, is_used = Field("pdl"), False
    for field in fields:
        kind = _kind(field)
        if kind == "pdl":
            others += [] if is_used else [label]
            label, is_used = field, False
        elif kind in _INFLECTION and kind != "pd" and label.text and field.text:
            cells = labelled.setdefault(PARADIGM if field.name == "pdv" else field.name, [])
            cells += (Field(cell, field.text) for cell in labels.cells(label.text))
            is_used = True
        elif field.name in _CELLS and field.text:
            labelled.setdefault(PARADIGM, []).append(field)
        else:
            others.append(field)
    others += [] if is_used else [label]
    return filled([*others, *(Field(name, "", tuple(cells)) for name, cells in labelled.items())])


def _is_cell(path: Path) -> bool:
    return path.startswith(f"{PARADIGM}|") and not path.endswith(ORDER)


def _may_be_grammar(path: Path) -> bool:
    """A project's own markers may be, so their content decides."""
    return "|" not in path and path != ORDER and path.partition("_")[0] not in _REMARKS


FORMAT = Format("sfm", "entries", read)
