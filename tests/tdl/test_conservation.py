"""All that PyDelphin finds in a file is in the flat output. No code of the reader's is used."""

import csv
import re
import warnings

from delphin import tdl as delphin
from hypothesis import given
from hypothesis import strategies as st

import lexconv


def _words(conjunction):
    """The strings and the type names in a value, however deep."""
    for term in getattr(conjunction, "terms", [conjunction]):
        if isinstance(term, delphin.ConsList | delphin.DiffList):
            for item in term.values():
                yield from _words(item)
        elif isinstance(term, delphin.AVM):
            for _, value in term.features():
                yield from _words(value)
        elif isinstance(term, delphin.String):
            yield "string", re.sub(r"\\(.)", r"\1", str(term))
        elif isinstance(term, delphin.TypeIdentifier):
            yield "type", str(term)


def found_by_pydelphin(file, encoding="utf-8"):
    """By lower-case name, what each definition in force and its addenda hold."""
    found = {}
    with warnings.catch_warnings(action="ignore"):
        items = [item for _, item, _ in delphin.iterparse(file, encoding)]
    for item in items:
        if isinstance(item, delphin.TypeDefinition):
            if not isinstance(item, delphin.TypeAddendum):
                found[item.identifier.lower()] = []
            words = found[item.identifier.lower()]
            words += _words(item.conjunction)
            docstrings = [term.docstring for term in item.conjunction.terms] + [item.docstring]
            words += [("docstring", re.sub(r'\\(["\\])', r"\1", d)) for d in docstrings if d]
    return found


def missing_from_table(found, table):
    """A supertype that is itself an entry is there as that entry's own row."""
    with open(table, encoding="utf-8-sig", newline="") as stream:
        _, *rows = csv.reader(stream, delimiter="\t")
    cells = {row[0].lower().removeprefix("'"): row[1:] for row in rows}
    cells |= {row[0].lower(): row[1:] for row in rows}
    missing = [(name, "entry", name) for name in found if name not in cells]
    for name in found.keys() & cells.keys():
        for kind, word in found[name]:
            if kind == "type":
                parts = {
                    part for cell in cells[name] for part in re.split(r"[ |{}']", cell.lower())
                }
                kept = word.lower() in parts or word.lower() in found
            else:
                kept = any(word in cell or word.replace(" ", "\\ ") in cell for cell in cells[name])
            if not kept:
                missing.append((name, kind, word))
    return missing


TEXT = st.text("abß願;#|.:=%&[]<>'", min_size=1, max_size=6)
STRINGS = TEXT.map('"{}"'.format)
DOCSTRINGS = st.just("") | st.lists(TEXT, min_size=1, max_size=3).map("\n ".join).map(
    '"""{}"""'.format
)
GAPS = st.sampled_from([" ", "\n  ", " ; x := y.\n", " #| z := y. |# ", "\r\n\t"])


def _avms(values):
    features = st.dictionaries(st.sampled_from(["A", "B.C", "D"]), values, min_size=1)
    return features.map(lambda pairs: f"[ {', '.join(f'{f} {v}' for f, v in pairs.items())} ]")


def _nested(values):
    items = st.lists(values, min_size=1, max_size=3).map(", ".join)
    lists = st.builds(str.format, st.sampled_from(["< {} >", "< {}, ... >", "<! {} !>"]), items)
    return _avms(values) | lists


VALUES = st.recursive(STRINGS | st.sampled_from(["nom", "3sg", "e0", "e1"]), _nested, max_leaves=5)


@st.composite
def files(draw):
    """Entries may name each other, as supertypes and as values, and may have addenda."""
    statements = []
    for number in range(draw(st.integers(1, 5))):
        parent = draw(st.sampled_from(["noun_le", "verb_le", *(f"e{n}" for n in range(number))]))
        features = [f"F{number} {draw(VALUES)}"]
        if parent.endswith("_le"):
            features.append(f"ORTH < {draw(STRINGS)} >")
        body = [parent, "&", draw(DOCSTRINGS), "[", ", ".join(features), "]", draw(DOCSTRINGS)]
        statements.append(draw(GAPS).join([f"e{number}", ":=", *body]) + ".\n")
        if draw(st.booleans()):
            statements.append(f"e{number} :+ [ G{number} {draw(VALUES)} ] {draw(DOCSTRINGS)}.\n")
    return "".join(statements)


@given(files())
def test_every_entry_string_docstring_and_type_is_in_the_table(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp()
    (folder / "generated.tdl").write_bytes(text.encode())
    lexconv.convert(folder / "generated.tdl", folder / "generated.tsv", method="flat")
    found = found_by_pydelphin(folder / "generated.tdl")
    assert found and not missing_from_table(found, folder / "generated.tsv")
