"""What the Guidelines and TEI Lex-0 say. The documents here and in cases/ are model-written."""

import os
import re
from pathlib import Path

import pytest
from lxml import etree

import lexconv
from lexconv.verification import verify
from tests.tei.documents import CASES, case, check, entries, f, outline, read, write


def test_the_headwords_of_a_transcription():
    assert list(entries(case("tei-text"))) == [
        *("Haustür", "Tag", "Haus", "Baum", "Wald", "Hand", "Ko<gap/>f", "Fu- ss", "Arm", "Bein"),
        *("ice cream", "ice box", "AB", "color", "d<g/>g", "Mrister"),
    ]


@pytest.mark.parametrize(
    ("orth", "name"),
    [
        ('<hi>a <pb break="no"/></hi> <fw>12</fw> <lb break="no"/> b', "ab"),
        ('a <milestone unit="x" break="no"/>b<milestone unit="x"/>c<cb break="maybe"/>d', "abcd"),
        ("a<subst><del>x</del> <add>b</add> <add>c</add></subst>", "abc"),
        ("a<restore><del>b</del></restore><del>x<add>y</add></del>", "ab"),
        (
            "<supplied><unclear>a</unclear> <damage>b</damage><retrace>c</retrace></supplied>",
            "a bc",
        ),
        ("a<mod><del>x</del><add>b</add></mod><secl>x</secl>", "ab"),
        ("a<app><lem/><rdg>x</rdg></app>b", "ab"),
        ("a<app><rdg>x</rdg><rdgGrp><rdg>y</rdg><lem>b</lem></rdgGrp></app>", "ab"),
        ("a<app><note>x</note><rdg>b<wit>A</wit><witEnd/></rdg><rdg>y</rdg></app>", "ab"),
        ("<expan>D<am>.</am><ex>octo</ex>r</expan>", "Doctor"),
        ("<abbr>Dr<am>.</am></abbr>", "Dr."),
        (
            'a<handShift/><addSpan spanTo="#e"/>b<anchor xml:id="e"/><certainty locus="value"/>',
            "ab",
        ),
        ("a<space><desc>erased</desc></space>b", "a b"),
        ("a<ellipsis><metamark>…</metamark></ellipsis>", "a<ellipsis/>"),
        ("<ruby><rb>漢</rb> <rt>かん</rt></ruby>字", "漢字"),
    ],
)
def test_a_headword_is_the_edited_text_and_keeps_its_markup(orth, name):
    hierarchy = read(body := f"<entry><form><orth>{orth}</orth></form></entry>")
    assert [entry.name for entry in hierarchy.entries] == [name]
    verify(hierarchy, read(data := write(hierarchy)))
    assert outline(data) == outline(f'<div xmlns="http://www.tei-c.org/ns/1.0">{body}</div>')


def test_a_structure_beside_dictionary_entries_is_none():
    assert list(entries(case("fs-beside-entries"))) == ["Furt"]
    body = """<fs type="review"/><fvLib><fs xml:id="n" n="noun"/></fvLib><note><fs n="1"/></note>
        <entry ana="#n"/><p><w ana="#n">dog</w></p>"""
    hierarchy = read(body)
    assert [entry.name for entry in hierarchy.entries] == ["entry-1"]
    assert "3 left out" in hierarchy.notes[0].message


def test_a_library_that_entries_point_to_stays_in_the_back_matter():
    library = f'<back><fvLib><fs xml:id="n">{f("pos", "n")}</fs></fvLib></back>'
    text = case("lex0").decode().replace("</body>", f"</body>{library}")
    assert library in write(read(text.replace(' type="lex-0"', "").encode())).decode()


@pytest.mark.parametrize("release", ["3c3e22d", "7acd7dc"])
def test_what_a_release_wrote_is_read_whole(release):
    found = entries(data := case(f"written-by-{release}"))
    assert list(found) == ["Arm", "Bein", "Hand", "gehen", "und"]
    assert (found["Hand"]["gramGrp|pos"], found["Hand"]["usg|metamark"]) == ("n", "*")
    assert [problem for problem in check(data) if problem.severity == "error"] == []


@pytest.mark.parametrize("method", ["flat", "cohesive"])
@pytest.mark.parametrize("through", ["csv", "dtr"])
def test_a_word_form_is_a_string_and_no_type(tmp_path, validate, method, through):
    table, xml = tmp_path / f"a.{through}", tmp_path / "a.xml"
    lexconv.convert(CASES / "shorter-bundle.tsv", table)
    lexconv.convert(table, xml, method=method)
    validate(xml.read_bytes())
    root = etree.parse(xml)
    strings = {each.text for each in root.iter("{*}string")}
    assert strings == set(re.findall(r"ˈ\S+", (CASES / "shorter-bundle.tsv").read_text("utf-8")))
    assert not root.xpath("//*[@name='_type'] | //*[local-name()='f']/*[@type]")


def test_an_added_form_is_no_type_and_the_table_comes_back(run):
    assert run("convert", CASES / "shorter-bundle.tsv", "-o", "a.xml", "-o", "a.csv").exit_code == 0
    assert run("convert", "a.xml", "-o", "b.csv").exit_code == 0
    assert Path("b.csv").read_bytes() == Path("a.csv").read_bytes()
    Path("new.csv").write_text("id,N|NOM|SG,N|NOM|SG|DEF\nland,land,landið\n", "utf-8")
    assert run("add", "a.xml", "new.csv", "-o", "b.xml").exit_code == 0
    assert '<string rend="text">land</string>' in Path("b.xml").read_text("utf-8")


def test_a_dictionarys_text_is_no_type_in_its_classes(tmp_path):
    shared = '<usg xml:lang="en">rare</usg><pos norm="n">noun</pos>'
    body = "".join(f"<entry><form><orth>{w}</orth></form>{shared}</entry>" for w in "abcd")
    (tmp_path / "a.xml").write_text(f"<div>{body}<entry><form>e</form></entry></div>")
    lexconv.convert(tmp_path / "a.xml", tmp_path / "b.xml")
    assert "<fsDecl" in (text := (tmp_path / "b.xml").read_text("utf-8"))
    assert 'type="rare"' not in text


@pytest.mark.parametrize("name", ["lex0", "empty-f", "label-in-copy", "licence", "range-and-text"])
def test_a_comment_changes_nothing_but_a_docstring(name):
    comment = (
        """<!-- "_type" <!ENTITY feats xml:id="Tag" <?xml-model href="lex0"?> <fsdDecl/> -->"""
    )
    commented = re.sub(r"(?<=[^?]>)", comment, case(name).decode()).encode()
    verify(hierarchy := read(commented), read(data := write(hierarchy)))
    assert (b'"lex-0"' in data) == (name == "lex0")
    found = [{p: v for p, v in e.items() if p != "{doc}"} for e in entries(commented).values()]
    assert found == list(entries(case(name)).values())


@pytest.fixture(scope="module")
def is_lex0():
    """Checks what Lex-0 adds to TEI, and the whole schema if LEXCONV_LEX0_SCHEMA names it."""
    file = os.environ.get("LEXCONV_LEX0_SCHEMA")
    schema = file and etree.RelaxNG(file=file)

    def checked(name):
        root = etree.parse(name).getroot()
        assert root.get("type") == "lex-0"
        assert not list(root.iter("{*}fs", "{*}fsdDecl", "{*}gi", "{*}biblFull", "{*}sourceDesc"))
        assert not root.xpath("//*[local-name()='entry' and not(@xml:id and @xml:lang)]")
        assert not root.xpath("//*[local-name()='sense' and not(@xml:id)]")
        if schema:
            schema.assertValid(root)
        return [str(id_) for id_ in root.xpath("//@xml:id")]

    return checked


IDS = ["Tag", "Tag.1", "Hund", "Hund.1"]
COLUMNS = "id,form_lemma|orth,gramGrp|gram_pos,sense|def"
ROWS = [COLUMNS, "Tag,Tag,noun,day", "Hund,Hund,noun,dog"]


def edited(run, command, *rows):
    Path("t.csv").write_text("\n".join(rows) + "\n", "utf-8")
    lex0 = CASES / "lex0.xml"
    files = ["t.csv", "--start", lex0] if command == "convert" else [lex0, "t.csv"]
    return run(command, *files, "-o", "b.xml")


def test_lex0_comes_back_as_lex0(run, is_lex0):
    other = case("lex0").decode().replace("Tag", "Arm").replace("Hund", "Ohr")
    Path("other.xml").write_text(other.replace(">L<", ">GPL<"), "utf-8")
    assert run("convert", CASES / "lex0.xml", "-o", "a.xml").exit_code == 0
    assert is_lex0("a.xml") == IDS
    assert outline(Path("a.xml").read_bytes()) == outline(case("lex0"))
    assert run("convert", "a.xml", "other.xml", "-o", "b.xml").exit_code == 0
    assert len(is_lex0("b.xml")) == 8
    assert ">GPL<" in Path("b.xml").read_text("utf-8")


def test_only_what_is_lex0_says_so():
    text = case("lex0").decode()
    assert b'"lex-0"' in write(read(text.replace("<gramGrp>", "<gramGrp>m., ").encode()))
    assert b'"lex-0"' not in write(read(text.replace(' xml:id="Tag.1"', "").encode()))


@pytest.mark.parametrize("command", ["add", "update", "convert"])
def test_a_new_row_gets_ids_and_a_language(run, is_lex0, command):
    rows = ROWS[:1] if command == "add" else ROWS
    result = edited(run, command, *rows, "zu Fuß,zu Fuß,adverb,on foot", "1a,1a,adjective,")
    assert result.exit_code == 0, result.stderr
    assert is_lex0("b.xml") == [*IDS, "zu_Fuß", "zu_Fuß.1", "_x0031_a"]
    assert entries(Path("b.xml").read_bytes())["zu Fuß"]["@lang"] == "de"


def test_a_homograph_and_a_new_sense_get_ids_of_their_own(run, is_lex0):
    assert edited(run, "add", "id,sense|def", "Tag,label").exit_code == 0
    assert is_lex0("b.xml") == [*IDS, "Tag_2", "Tag_2.1"]
    assert edited(run, "update", "id,sense|sense|def", "Tag,daylight", "Hund,").exit_code == 0
    assert is_lex0("b.xml") == ["Tag", "Tag.1", "Tag.1.1", "Hund", "Hund.1"]


@pytest.mark.parametrize(
    ("column", "remedy"),
    [("frequency", "note_frequency"), ("gramGrp|gen", "gram_TYPE"), ("usg", "usg_TYPE")],
)
def test_a_column_that_lex0_lacks_is_refused_at_its_row(run, column, remedy):
    result = edited(run, "add", f"id,{column}", "Arm,m")
    assert "t.csv:2" in result.stderr
    assert remedy in result.stderr
    assert not Path("b.xml").exists()
