"""Small model-written tables that are easily misread."""

from pathlib import Path

import pytest

import lexconv

CASES = Path(__file__).with_name("cases")
VERBS = "parler chanter marcher porter danser"
#: The names in each file, and some pairs of its first entry.
READ = {
    "quote-as-word.tsv": ('" oars', {"lemma": '"'}),
    "sampa.tsv": ("Tag Hund Gast Frau", {"sampa": '"ta:k'}),
    "unimorph-bare-tag.tsv": ("goose ox", {"N": "geese", "N|GEN|SG": "goose's"}),
    "unimorph-segmented.tsv": ("eat", {"V|PRS|3|SG": "eats", "V|PST": "ate"}),
    "unimorph-derivations.tsv": ("bake kind row", {"V:N": "baker", "affix|V:N": "-er"}),
    "unimorph-with-counts.tsv": (VERBS, {"V|NFIN": "parler", "count|V|NFIN": "500"}),
    "comment-on-top.csv": ("Tag Frau", {"pos": "n", "gender": "m"}),
    "name-not-first.csv": ("Tag Frau Hund", {"pos": "n"}),
    "line-ends.csv": ("weiß wissen weißen", {"Wort": "weiß"}),
    "glossed-header.csv": ("Englisch Hund Katze Maus", {"English": "English"}),
    "tones.csv": ("ma ba", {"1": "1", "3": "2"}),
    "wide-title.csv": ("Tag Frau", {"plural": "Tage"}),
    "stray-quotes.csv": ("Zoll Maus", {"gloss": "inch\ngehen,v,go"}),
    "merged-header.xlsx": ("Tag Frau", {"gender": "m"}),
    "corner-label.xlsx": (VERBS, {"SINGULAR|1": "parle", "PLURAL|3": "parlent"}),
}


@pytest.mark.parametrize("file", READ)
def test_read(entries_of, file):
    names, pairs = READ[file]
    data = (CASES / file).read_bytes()
    entries = entries_of(data, file)
    assert [name for name, _ in entries] == names.split()
    assert entries[0][1].items() >= pairs.items()
    if not file.endswith(".xlsx"):
        assert entries_of(data.replace(b"\n", b"\r\n"), file) == entries


@pytest.mark.parametrize(
    ("file", "line", "words"),
    [
        ("no-header.csv", 1, "recur in their columns; if it is an entry, give --no-header"),
        ("no-header-paradigms.csv", 1, "inflects like the others; if it is an entry, give --no-"),
        ("stray-quotes.csv", 2, "read as one row"),
        ("unimorph-blank-lemma.tsv", 13, "no lexeme"),
        ("paralex-blank-lexeme.csv", 2, "no lexeme"),
    ],
)
def test_warned(file, line, words):
    [warning] = [note for note in lexconv.read(CASES / file).notes if note.severity == "warning"]
    assert warning.line == line and words in warning.message


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("ditto.csv", ':3:6: this " could be text'),
        ("word-list.csv", ":9:4: the row has more cells"),
        ("apostrophes.csv", "--apostrophes text .* --apostrophes guards"),
        ("shared-formula.xlsx", "formula"),
        ("array-formula.xlsx", "formula"),
        ("legend.xlsx", "--sheet"),
    ],
)
def test_refused(file, message):
    with pytest.raises(lexconv.LexconvError, match=message):
        lexconv.read(CASES / file)


def test_the_first_row_can_be_an_entry():
    assert len(lexconv.read(CASES / "no-header.csv", no_header=True).entries) == 3


def test_the_order_of_tags_makes_no_column():
    assert lexconv.read(CASES / "unimorph-tag-order.tsv").paths() == ["V|PST", "V|PRS|3|SG"]


def test_a_semicolon_in_a_cell_survives_csv(write_and_read):
    lexicon = lexconv.read(CASES / "semicolon-in-cell.tsv")
    assert write_and_read(lexicon, "a.csv") == [("Tag", {"N;PL": "Tage; Täge"})]


def test_unicode_text(entries_of):
    file = CASES / "unicode-text.txt"
    assert entries_of(file.read_bytes(), "a.txt") == entries_of(file.read_text("utf-16"), "a.tsv")


def test_a_byte_order_mark_wins_over_the_encoding_of_another_file():
    lexicon = lexconv.read([CASES / "bom.csv", CASES / "cp1252.csv"], encoding="cp1252")
    assert [entry.name for entry in lexicon.entries] == ["Bär", "Tür", "Hund", "Käse"]


def test_number_formats():
    assert {"007", "1.10"} <= set(lexconv.read(CASES / "number-formats.xlsx").values())
