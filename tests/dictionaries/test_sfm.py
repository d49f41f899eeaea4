from collections import Counter

import pytest

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import sfm
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Group
from lexconv.model.values import EMPTY_LIST


def read(text):
    return sfm.read(Source("a.sfm", text.encode()), Options())


def pairs(fields):
    """Read one record, whose fields are given on one line."""
    (entry,) = read("\\lx a " + fields.replace("\\", "\n\\")).entries
    return {path: value for path, value in entry.features.items() if value != EMPTY_LIST}


def variants(*texts):
    return Group("variants", texts)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_records_start_at_their_marker(line_end):
    text = "\\_sh v3.0\n\\lx a\n\\hm 1\n\\de one\n\n  two \n\\nt\n\\lx a\n\\hm 2\n\\lx\n\\ge\n"
    found = read(text.replace("\n", line_end)).entries
    assert [(entry.name, entry.line, entry.features) for entry in found] == [
        ("a", 2, {"hm": "1", "de": "one two"}),
        ("a", 8, {"hm": "2"}),
    ]


def test_another_marker_may_start_the_records():
    numbered = read("\\ref 1\n\\lx a\n\\ref 2\n\\lx b\n").entries
    assert [(e.name, e.features) for e in numbered] == [("a", {"ref": "1"}), ("b", {"ref": "2"})]
    assert [entry.name for entry in read("\\w a\n\\g x\n\\w b\n").entries] == ["a", "b"]


def test_what_has_no_place_is_located():
    notes = read("\\id my words\n\\lx a\n\\lx\n\\ge b\n").notes
    assert [(note.line, note.severity) for note in notes] == [(1, "warning"), (3, "warning")]
    with pytest.raises(LexconvError, match=r"a.sfm:2:2: a Toolbox file starts with a marker"):
        read("\n my words\n\\lx a\n")


def test_senses_share_their_part_of_speech_and_leave_the_date_to_the_entry():
    assert pairs(r"\sn 1 \ps n \ge x \sn \ps n \ge y \xv Y \xe why \dt today") == {
        "ps": "n",
        "dt": "today",
        "sense|FIRST|sn": "1",
        "sense|FIRST|ge": "x",
        "sense|REST|FIRST|ge": "y",
        "sense|REST|FIRST|example|xv": "Y",
        "sense|REST|FIRST|example|xe": "why",
    }


def test_each_part_of_speech_keeps_its_senses_and_forms():
    assert pairs(r"\ps v \sn 1 \ge x \ps n \ge y \pl as \se a b \ps idiom") == {
        "ps": variants("n", "v"),
        "sense|FIRST|ps": "v",
        "sense|FIRST|sense|sn": "1",
        "sense|FIRST|sense|ge": "x",
        "sense|REST|FIRST|ps": "n",
        "sense|REST|FIRST|ge": "y",
        "sense|REST|FIRST|paradigm|pl": "as",
        "subentry|se": "a b",
        "subentry|ps": "idiom",
    }


def test_an_interlinear_example_goes_on_until_it_is_translated():
    assert pairs(r"\rf 1 \xv a \xg A \xv b \xg B \xe ab \xv c") == {
        "example|FIRST|rf": "1",
        "example|FIRST|xv": variants("a", "b"),
        "example|FIRST|xg": variants("A", "B"),
        "example|FIRST|xe": "ab",
        "example|FIRST|{order}": "rf xv xg xv xg xe",
        "example|REST|FIRST|xv": "c",
    }


def test_only_alternating_fields_have_an_order():
    assert pairs(r"\va x \va y \ve old") == {"va": variants("x", "y"), "ve": "old"}
    assert pairs(r"\va x \ve old \va y")["{order}"] == "va ve va"


def test_labelled_forms_are_cells():
    assert pairs(r"\ps n.m \pdv x \pdl Obl \pdv b \pdl Pl \pdv -c \pde cs \pdl obl, pl \pdv d") == {
        "ps": "n.m",
        "pdv": "x",
        "pde|Pl": "cs",
        "paradigm|n|lx": "a",
        "paradigm|n|Obl": variants("b", "d"),
        "paradigm|n|Pl": variants("-c", "d"),
        "paradigm|n|{order}": "lx Obl Pl Obl Pl",
    }
    assert pairs(r"\pdl Voc \pdv") == {"pdl": "Voc"}


def test_hundreds_of_examples_are_kept():
    assert len(pairs(r"\xv a \xe b " * 300)["example"].members) == 300


@pytest.mark.parametrize("start", ["\\_sh v3.0  400  MDF\n\n\\lx a", "\\lx a, b", "\\w a\n\\g b"])
def test_a_text_file_is_told_its_format(tmp_path, start):
    (file := tmp_path / "words.txt").write_text(f"{start}\n\\ps n\n")
    with pytest.raises(LexconvError, match=r"words.txt:1.*--from sfm"):
        lexconv.read(file)
    assert len(lexconv.read(file, from_format="sfm").entries) == 1


def texts(value):
    if not isinstance(value, Group):
        return [value] if isinstance(value, str) else []
    members = value.members[1::2] if value.kind == "structure" else value.members
    return [text for member in members for text in texts(member)]


def test_palula_has_every_text_that_nltk_finds(corpus):
    toolbox = pytest.importorskip("nltk.toolbox").StandardFormat()
    file = corpus / "dictionaries/palula.sfm"
    toolbox.open_string(file.read_text(encoding="utf-8"))
    theirs = Counter(" ".join(text.split()) for marker, text in toolbox.fields() if marker != "pdl")
    entries = lexconv.read(file).entries
    ours = [text for e in entries for v in (e.name, *e.features.values()) for text in texts(v)]
    assert len(entries) == 2700
    assert set(theirs - Counter(" ".join(text.split()) for text in ours)) == {""}
