from pathlib import Path

import pytest

from lexconv.formats.tei import document
from tests.tei.documents import check, declare, entries, f, inner, read, symbol, write

MASCULINE = inner("g", "m")
DICTIONARY = f"""<entry xml:id="e1" type="main">
    <form type="inflected"><orth>Hunde</orth>{inner("num", "pl")}</form>
    <form type="lemma"><orth>Hund</orth><pron>hUnt</pron><pron>hund</pron></form>
    <gramGrp><gram type="pos">n</gram></gramGrp>{MASCULINE}
    <sense n="1"><def>a <hi>tame</hi>
      wolf</def></sense><sense><xr target="#e2"/></sense></entry>
  <entry><form><orth>Katze</orth></form><gramGrp><pos>n</pos></gramGrp></entry>
  <entryFree><orth>Maus</orth>, a mouse</entryFree>"""


def test_a_dictionary_is_read_whole():
    assert entries(DICTIONARY) == {
        "Hund": {
            **{"@id": "e1", "@type": "main", "g": "m", "gramGrp|gram_pos": "n"},
            **{"form_inflected|orth": "Hunde", "form_inflected|num": "pl"},
            **{"form_lemma|orth": "Hund", "form_lemma|pron": "{variants hUnt|hund}"},
            **{"sense|FIRST|@n": "1", "sense|FIRST|def": "a tame wolf"},
            **{"sense|FIRST|def|hi": "tame", "sense|REST|FIRST|xr|@target": "#e2"},
            **{"sense|REST|REST": "{list empty}", "sense|FIRST|def|{text}": "a <hi/> wolf"},
            "{order}": "form_inflected form_lemma gramGrp fs sense sense",
        },
        "Katze": {"form|orth": "Katze", "gramGrp|pos": "n"},
        "Maus": {
            "orth": "Maus",
            "@text": "Maus, a mouse",
            "{text}": "<orth/>, a mouse",
            "{element}": "entryFree",
        },
    }


def test_a_large_dictionary_reads_like_a_small_one(monkeypatch):
    whole = read(DICTIONARY)
    monkeypatch.setattr(document, "STREAM_ABOVE", 0)
    assert read(DICTIONARY) == whole


@pytest.mark.parametrize("suffix", ["xml", "tdl", "dtr", "avm", "csv", "json"])
def test_a_dictionary_goes_to_other_formats(run, suffix):
    Path("in.xml").write_text(f"<body>{DICTIONARY}</body>")
    assert run("convert", "in.xml", "-o", f"out.{suffix}").exit_code == 0
    assert run("diff", "in.xml", f"out.{suffix}").exit_code == 0


@pytest.mark.parametrize(
    ("content", "pairs"),
    [
        (f"<g>f</g>{MASCULINE}", {"g": "f", "fs|g": "m", "{order}": "g fs"}),
        ('<p>x<fs type="u"/></p>', {"p": "x", "p|fs": "u", "p|{text}": "x<fs/>", "{order}": "p"}),
        (
            MASCULINE + inner("g", "f"),
            {
                "fs|FIRST|g": "m",
                "fs|REST|FIRST|g": "f",
                "fs|REST|REST": "{list empty}",
                "{order}": "fs fs",
            },
        ),
        ('<fs type="t"/>', {"X": "a"}),
        ('<fs type="u"/>', {"": "u"}),
    ],
)
def test_structures_in_a_dictionary_entry(content, pairs):
    declared = f'<fsDecl type="t">{declare("X", symbol("a"))}</fsDecl>'
    assert entries(f"{declared}<entry>{content}</entry>") == {"entry-1": pairs}


def test_a_long_paradigm_is_a_tuple():
    forms = "".join(f"<form><orth>a{number}</orth></form>" for number in range(300))
    [entry] = read(f"<entry>{forms}</entry>").entries
    assert (entry.name, entry.features["form"].kind) == ("a0", "tuple")
    assert entry.features["form"].members[299].members == ("orth", "a299")


def test_a_super_entry_is_one_entry_only_if_it_says_something_itself():
    two = "<entry><form>a</form></entry><entry><form>b</form></entry>"
    assert entries(f"<superEntry>{two}</superEntry>") == {
        "a": {"form": "a", "{superEntry}": "1"},
        "b": {"form": "b", "{superEntry}": "2"},
    }
    [(name, pairs)] = entries(f"<superEntry><form>c</form>{two}</superEntry>").items()
    assert (name, pairs["entry|REST|FIRST|form"]) == ("c", "b")


def stated(body):
    return [(entry.name, entry.features["n"].text) for entry in read(body).entries]


def test_alternative_structures_are_homographs_unless_they_are_a_value():
    more = f'<vAlt>{inner("n", "du")}<fs n="flock">{f("n", "pl")}</fs></vAlt>'
    sheep = f'<fvLib><vAlt n="sheep" xml:id="s">{inner("n", "sg")}{more}</vAlt></fvLib>'
    assert stated(sheep) == [("sheep", "sg"), ("sheep", "du"), ("flock", "pl")]
    assert list(entries(f'{sheep}<fs n="e"><f name="X" fVal="#s"/></fs>')) == ["e"]


def test_a_word_is_an_entry_once_for_each_structure_that_it_points_to():
    text = f"""<w ana="#a">dog</w><w ana="#a #b"><m>cat</m></w><w ana="#a">dog</w>
        <phr ana="#b">hot dog</phr><w>bare</w><w ana="other.xml#a">far</w>
        <fs xml:id="a">{f("n", "1")}</fs><fs xml:id="b">{f("n", "2")}</fs>"""
    assert stated(text)[2:] == [("dog", "1"), ("cat", "1"), ("cat", "2"), ("hot dog", "2")]
    [note] = read(text).notes
    assert (note.severity, note.line) == ("note", 2)
    assert note.message.endswith("2 left out")


def test_the_attributes_of_a_structure_are_kept():
    body = f"""<fs n="Hund" xml:id="h" xml:lang="de" corresp="#dog">{f("g", "m")}</fs>
        <fs xml:id="dog">{f("g", "n")}</fs>"""
    kept = {"Hund": {"g": "m", "@id": "h", "@lang": "de", "@corresp": "#dog"}, "dog": {"g": "n"}}
    assert entries(body) == kept
    again = entries(write(read(body)))
    assert again == kept | {"Hund": kept["Hund"] | {"@corresp": '"#dog"'}}


def test_an_attribute_needs_no_declaration():
    declared = f'<fsDecl type="w">{declare("g", symbol("m"))}</fsDecl>'
    assert check(f'{declared}<fs type="w" n="Hund" xml:lang="de"/>') == []


def test_the_description_of_a_feature_joins_the_comment_of_its_class():
    feature = declare("g", symbol("m")).replace("<vRange>", "<fDescr>gender</fDescr><vRange>")
    hierarchy = read(f'<fsDecl type="w">{feature}</fsDecl><fs type="w" n="Hund"/>')
    assert hierarchy.classes[0].about.comment == ("g: gender",)
