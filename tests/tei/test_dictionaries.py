"""A dictionary keeps its text, its order and its header. The files in cases/ are model-written."""

import re
from pathlib import Path

import pytest
from lxml import etree

import lexconv
from lexconv.model import TYPE, Hierarchy, Node
from lexconv.model.hierarchy import TeiFrame
from lexconv.model.inheritance import expand
from lexconv.verification import verify
from tests.tei.documents import (
    CASES,
    case,
    check,
    declare,
    entries,
    f,
    inner,
    outline,
    read,
    symbol,
    write,
)

DICTIONARIES = "bad-id choice etym glyph licence nested-form oref range-and-text sibling-order"


def written(body):
    """The verified output for a document, on one line."""
    hierarchy = read(body)
    data = write(hierarchy)
    verify(hierarchy, read(data))
    return "".join(line.strip() for line in data.decode().splitlines())


def test_an_empty_element_keeps_its_place_in_the_text():
    assert entries(case("oref"))["oar"]["cit_example|quote"] == "pull the <oRef/> hard"
    assert list(entries(case("glyph"))) == ["t<g/>k", "t<gap/>k"]


def test_other_readings_and_notes_stand_apart_from_the_text():
    found = entries(case("choice"))
    assert list(found) == ["Tag", "Haus"]
    tag, haus = found.values()
    assert (tag["form|orth"], tag["form|orth|choice|sic"]) == ("Tag", "Tga")
    assert (tag["def"], tag["def|choice|abbr"]) == ("a Doctor x", "Dr")
    assert (haus["form|orth"], haus["form|orth|note"]) == ("Haus", "check this")


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("<form><form><orth>b</orth></form><orth>a</orth></form>", "a"),
        ('<form><form><orth>b</orth></form><form type="lemma"><orth>a</orth></form></form>', "a"),
        ("<form>a</form><etym><cit><form><orth>b</orth></form></cit></etym>", "a"),
        ("<orth>a</orth>, see <re><form><orth>b</orth></form></re>", "a"),
        ("<form><orth><seg>a</seg><seg>b</seg> <seg>c</seg></orth></form>", "ab c"),
        ('<form><orth>a<lb break="no"/>b<lb/>c<del>d</del></orth></form>', "ab c"),
        ("<form><orth>a<hi> b </hi>c</orth></form>", "a b c"),
    ],
)
def test_the_headword(content, name):
    assert list(entries(f"<entry>{content}</entry>")) == [name]
    assert "<entry>" in written(f"<entry>{content}</entry>")


def test_the_lemma_is_not_its_nested_variant():
    assert list(entries(case("nested-form"))) == ["color"]


def test_the_order_of_children_is_stated_where_it_is_not_the_usual_one():
    usual, other = (entry.features for entry in read(case("sibling-order")).entries)
    assert other == usual | {"sense|{order}": "def usg def"}
    assert entries(case("etym"))["a"]["etym|{order}"] == "lang mentioned lang lang mentioned"


@pytest.mark.parametrize("method", ["flat", "tdas"])
@pytest.mark.parametrize("name", DICTIONARIES.split())
def test_a_dictionary_is_written_as_a_valid_dictionary(tmp_path, validate, name, method):
    lexconv.convert(CASES / f"{name}.xml", tmp_path / "out.xml", method=method)
    data = (tmp_path / "out.xml").read_bytes()
    validate(data)
    assert check(data) == []
    if name not in ("bad-id", "licence"):
        assert outline(data) == outline(case(name))


@pytest.mark.parametrize("suffix", ["csv", "tdl", "dtr", "avm", "json"])
@pytest.mark.parametrize("name", ["oref", "glyph", "choice", "etym", "sibling-order"])
def test_elements_come_back_from_another_format(tmp_path, name, suffix):
    lexconv.convert(CASES / f"{name}.xml", tmp_path / f"a.{suffix}", method="flat")
    lexconv.convert(tmp_path / f"a.{suffix}", tmp_path / "b.xml", method="flat")
    assert outline((tmp_path / "b.xml").read_bytes()) == outline(case(name))


@pytest.mark.parametrize(
    "markup",
    [
        "<entryFree><orth>a</orth>, 1 &lt; 2 &amp; <pos>n</pos>.</entryFree>",
        '<superEntry n="3"><entry><form>a</form></entry><entry><form>b</form></entry></superEntry>',
        "<superEntry><form>c</form><entry><form>a</form></entry></superEntry>",
        '<entry><gram type="a|b">c</gram><usg type="two words">d</usg><def/></entry>',
        '<entry><def xml:space="preserve"> a  b</def></entry>',
        '<entry><def>\xa0<ref xmlns="urn:x">a</ref></def></entry>',
        '<entry><pos xmlns:d="urn:d" d:cat="x">n</pos></entry>',
        '<entry><gramGrp><fs type="u"/></gramGrp></entry>',
        f"<entry><form>a</form>{inner('pos', 'n')}<sense/></entry>",
        f"<entry><form>a</form>{inner('X', 'a')}{inner('X', 'b')}</entry>",
        "<entry>" + "<sense><def>a</def></sense>" * 40 + "</entry>",
        "<entry>" + ("<sense/>" * 24 + "<sense>") * 5 + "<def/>" + "</sense>" * 5 + "</entry>",
    ],
)
def test_markup_is_written_as_it_was(markup):
    assert markup in written(markup)


def test_a_class_is_named_by_an_fs_and_its_values_are_still_spelt_out():
    classes = [Node("r", (), {}), Node("noun", ("r",), {"gramGrp|pos": "n"})]
    hierarchy = Hierarchy(classes, [Node("a", ("noun",), {"form|orth": "a"})])
    hierarchy.tei_frame = TeiFrame(is_dictionary=True)
    data = write(hierarchy)
    assert b"<pos>n</pos>" in data
    assert b'<fs type="noun"/>' in data
    assert read(data).entries == hierarchy.entries


@pytest.mark.parametrize(
    "change", [{"cit_example|quote": "edited"}, {"{order}": "gone"}, {"{text}": "<a"}]
)
def test_an_entry_that_no_markup_gives_is_written_as_a_structure(validate, change):
    hierarchy = read(case("oref"))
    hierarchy.entries = [e.stating(e.features | change) for e in hierarchy.entries]
    data = write(hierarchy)
    validate(data)
    verify(hierarchy, read(data))
    assert b'<fs n="oar">' in data


def test_a_feature_that_is_no_element_goes_into_the_entrys_structure(validate):
    hierarchy = read(case("oref"))
    more = {"frequency": "12", TYPE: "t"}
    hierarchy.entries = [e.stating(e.features | more) for e in hierarchy.entries]
    data = write(hierarchy)
    validate(data)
    verify(hierarchy, read(data))
    assert outline(data) == outline(case("oref"))


@pytest.mark.parametrize("value", ["dog", "a:1"])
def test_an_id_that_recurs_or_is_no_name_is_kept_in_valid_xml(validate, value):
    body = f'<entry xml:id="{value}"><form>a</form></entry>' * 2
    assert [entry.features["@id"] for entry in read(body).entries] == [value, value]
    validate(written(body).encode())


def test_a_language_is_inherited_and_a_scrap_is_an_entry():
    assert entries(case("licence")) == {
        "Gift": {"form|orth": "Gift", "@lang": "de"},
        "Tag": {"dictScrap|orth": "Tag"},
    }


def test_a_part_of_an_entry_is_an_entry_unless_prose_only_shows_it():
    body = f"""<p>Read <form>x</form> and <def>y</def> so.</p><form>a</form>
        <div><entry><form>b</form></entry></div><p><form>c{inner("X", "x")}</form></p>"""
    assert list(entries(body)) == ["a", "b", "c"]


def framed(header, text='<body><fs n="e"/></body>'):
    return (
        f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader>'
        f"<text>{text}</text></TEI>"
    ).encode()


def licensed(licence):
    statement = f"<publisher>P</publisher><availability><p>{licence}</p></availability>"
    return f"<fileDesc><!-- mind --><publicationStmt>{statement}</publicationStmt></fileDesc>"


def test_the_header_and_the_front_and_back_matter_are_kept(validate):
    assert "<licence>CC BY-NC</licence>" in written(case("licence"))
    front, back = "<front><p>Preface</p></front>", "<back><p>Sources</p></back>"
    text = written(framed(licensed("GPL"), f'{front}<body><fs n="e"/></body>{back}'))
    validate(text.encode())
    assert all(part in text for part in (front, back, "<p>GPL</p>", "<!-- mind -->"))


def test_a_notice_before_the_root_moves_into_the_header():
    assert "<!-- © A --><!-- B --></teiHeader>" in written(
        "<!-- © A --><!-- B -->".encode() + framed("")
    )


def test_the_headers_of_several_inputs_are_all_kept(tmp_path, validate):
    files = [tmp_path / "GPL.xml", tmp_path / "CC0.xml"]
    for file in files:
        file.write_bytes(framed(licensed(file.stem)))
    lexconv.convert(files, tmp_path / "out.xml")
    validate(data := (tmp_path / "out.xml").read_bytes())
    licences = etree.fromstring(data).xpath("//*[local-name()='availability']//text()")
    assert licences == ["GPL", "CC0"]


@pytest.mark.parametrize("space", ["", ' xmlns="urn:other"', ' xmlns:t="urn:other"'])
def test_a_header_in_any_namespace_is_written_in_that_of_tei(validate, space):
    declared = f'<fsDecl type="t">{declare("X", symbol("a"))}</fsDecl>'
    text = f'<TEI{space}><teiHeader>{licensed("GPL")}{declared}</teiHeader><fs type="t"/></TEI>'
    if ":t" in space:
        text = re.sub(r"<(/?)(?=\w)", r"<\1t:", text)
    validate((output := written(text.encode())).encode())
    assert "<p>GPL</p>" in output


def test_writing_again_adds_nothing_to_the_header(samples):
    once = write(expand(read((samples / "latin-nouns.xml").read_bytes())))
    assert write(read(once)) == once


@pytest.mark.parametrize("holder", ["person", "bibl", "titlePage", "egXML", "teiHeader"])
def test_metadata_is_no_entry(holder):
    described = f'<{holder}><fs feats="#far"/><entry><form>x</form></entry></{holder}>'
    assert list(entries(f'{described}<fs n="e"/>')) == ["e"]
    assert list(entries(case("fs-in-header"))) == ["ox"]


def test_a_word_may_point_to_a_library_in_the_header():
    library = f'<fvLib><fs xml:id="n">{f("pos", "n")}</fs></fvLib>'
    assert entries(framed(library, '<w ana="#n">dog</w>')) == {"dog": {"pos": "n"}}


def test_add_puts_an_entry_into_a_dictionary(run, validate):
    assert (
        run("convert", CASES / "range-and-text.xml", "--method", "tdas", "-o", "a.xml").exit_code
        == 0
    )
    Path("new.csv").write_text("id,form|orth,form|gen,frequency\nthé,thé,m,3\n", encoding="utf-8")
    result = run("add", "a.xml", "new.csv", "-o", "b.xml")
    assert result.exit_code == 0
    assert "afresh" not in result.output
    validate(data := Path("b.xml").read_bytes())
    assert "<orth>thé</orth>" in data.decode()
    assert check(data) == []
