"""Reads and drafts the table of `add --map`, from a word list's labels to a grammar's types."""

from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize

from lexconv.errors import LexconvError, OpenLabelsError, Problem, raise_errors, suggestion
from lexconv.filing.labels import FREE_TEXT, Labelling, Labels
from lexconv.formats.common.grammar import Grammar
from lexconv.formats.common.options import Options
from lexconv.model import ROOT, TYPE, TYPE_LABEL, Hierarchy, Layout, Node, Pairs, Path
from lexconv.model.values import spelling
from lexconv.pipeline.files import STREAM, File
from lexconv.pipeline.options import ReadOptions
from lexconv.pipeline.reading import read_lexicon
from lexconv.pipeline.writing import plan_outputs, render

#: In the place of a type, it leaves the words out.
LEFT_OUT = "-"
#: A draft's columns that are only for reading.
_EXAMPLES, _LIKELY = "{examples}", "{likely}"
_MOST_EXAMPLES = 3


class LabelMap(NamedTuple):
    columns: list[Path]
    types: dict[Labels, str]


def read_map(file: File, columns: list[Path], grammar: Grammar, options: ReadOptions) -> LabelMap:
    """Read the rows that have a type. `columns` are those that the word list has."""
    # A draft guards a word such as -s with an apostrophe, and a typed - has none.
    formats = Options(name_column="1", table_layout="wide", apostrophes="guards")
    table = read_lexicon(file, ReadOptions(formats, encodings=options.encodings))
    first, others = table.layout or Layout("", ())
    first = TYPE if first.lower() == TYPE_LABEL else first
    if TYPE not in (first, *others):
        message = f"a map is a table of label columns and {TYPE_LABEL}; this has no {TYPE_LABEL}"
        raise LexconvError(Problem(message, str(file), 1))
    known = {column.lower(): column for column in columns} | {column: column for column in columns}
    labelled = {
        header: known.get(header) or known.get(header.lower(), header)
        for header in (first, *others)
        if header not in (TYPE, _EXAMPLES, _LIKELY)
        if header.lower() in known or not FREE_TEXT.search(header)
    }
    problems = [
        Problem(f"the word list has no column {column}{suggestion(column, columns)}", str(file), 1)
        for column in labelled.values()
        if column not in columns
    ]
    types: dict[Labels, str] = {}
    for row in table.entries:
        cells = {first: row.name} | {p: spelling(v) or "" for p, v in row.features.items()}
        labels = tuple(normalize("NFC", cells.get(header, "")).strip() for header in labelled)
        if not (type_ := cells.get(TYPE, "").strip().lower()):
            continue
        if type_ != LEFT_OUT and not grammar.lineage(type_):
            message = f"undefined type {type_}{suggestion(type_, grammar.names)}"
            problems.append(Problem(message, row.file, row.line))
        elif types.setdefault(labels, type_) != type_:
            message = f"an earlier row gives these labels the type {types[labels]}"
            problems.append(Problem(message, row.file, row.line))
    raise_errors(problems)
    return LabelMap(list(labelled.values()), types)


def refuse_open_labels(labelling: Labelling) -> None:
    """Raise, with a draft of the map, if a word's labels stand for no type."""
    open_labels = [labels for labels in labelling.words if labels not in labelling.types]
    if not open_labels:
        return
    remedy = (
        f"save the draft on standard output as a .csv file, fill in its column {TYPE_LABEL} "
        f"({LEFT_OUT} leaves the words out), and give it with --map"
    )
    error = OpenLabelsError(*_open_problems(labelling, open_labels), remedy)
    rows = [_row(labelling, labels) for labels in sorted(labelling.words)]
    layout = Layout(_EXAMPLES, (*labelling.columns, TYPE, _LIKELY))
    options = Options(table_layout="wide")
    [output] = plan_outputs(STREAM, "csv", options)
    error.draft = render(Hierarchy.flat(rows, layout), output, options).decode("utf-8-sig")
    raise error


def _open_problems(labelling: Labelling, open_labels: list[Labels]) -> Iterator[Problem]:
    for labels in open_labels:
        pairs = zip(labelling.columns, labels, strict=True)
        named = ", ".join(f"{column} = {label}" for column, label in pairs if label)
        first = labelling.words[labels][0]
        message = f"{first.text}: no type is known for {named or 'a word without labels'}"
        yield Problem(message, first.entry.file, first.entry.line)


def _row(labelling: Labelling, labels: Labels) -> Node:
    cells = dict(zip(labelling.columns, labels, strict=True))
    if labels in labelling.types:
        cells[TYPE] = labelling.types[labels]
    else:
        cells[_LIKELY] = " ".join(labelling.likely_types(labels))
    examples = " / ".join(word.text for word in labelling.words[labels][:_MOST_EXAMPLES])
    filled: Pairs = {column: text for column, text in cells.items() if text}
    return Node(examples, (ROOT,), filled)
