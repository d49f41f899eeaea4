"""The documents and tables here are model-written."""

from pathlib import Path

import pytest

HEADER = (
    "<teiHeader><fileDesc><titleStmt><title>t</title></titleStmt><publicationStmt><p>x</p>"
    "</publicationStmt><sourceDesc><p>x</p></sourceDesc></fileDesc></teiHeader>"
)
DOG = (
    '<entry xml:id="d1"><form><orth>dog</orth></form>'
    '<sense><def>a <hi rend="it">tame</hi> wolf</def></sense></entry>'
)
CAT = '<entry xml:id="c1"><form><orth>cat</orth></form><sense><def>feline</def></sense></entry>'
COLUMNS = "id,@id,form|orth,sense|def,sense|def|hi,sense|def|hi|@rend,sense|def|{text},gramGrp|pos"
DOG_ROW = "dog,d1,dog,a tame wolf,tame,it,a <hi/> wolf,"
CAT_ROW = "cat,c1,cat,feline,,,,"
NOUN = '<f name="cat"><symbol value="n"/></f>'


def document(*entries, header=HEADER):
    body = "".join(f"\n  {entry}" for entry in entries)
    tei = '<TEI xmlns="http://www.tei-c.org/ns/1.0">'
    return f"{tei}{header}<text><body><div><p/>{body}\n</div></body></text></TEI>\n"


@pytest.fixture
def edit(run):
    """Gives the edited text, or else the refusal."""

    def edited(command, text, *rows, options=()):
        Path("a.xml").write_text(text, "utf-8")
        Path("b.xml").unlink(missing_ok=True)
        Path("t.csv").write_text("\n".join(rows) + "\n", "utf-8")
        files = ["t.csv", "--start", "a.xml"] if command == "convert" else ["a.xml", "t.csv"]
        result = run(command, *files, "-o", "b.xml", *options)
        assert Path("b.xml").exists() == (result.exit_code == 0)
        return result.stderr if result.exit_code else Path("b.xml").read_text("utf-8")

    return edited


@pytest.mark.parametrize(
    ("row", "was", "now"),
    [
        ("puss,c1,puss,feline,,,,", ">cat<", ">puss<"),
        ("cat,c2,cat,feline,,,,", "c1", "c2"),
        ("cat,c1,cat,,,,,", "<sense><def>feline</def></sense>", ""),
        (f"{CAT_ROW}n", "cat</orth></form>", "cat</orth></form><gramGrp><pos>n</pos></gramGrp>"),
    ],
)
def test_an_entry_changes_only_where_its_row_does(edit, row, was, now):
    text = document(DOG, CAT)
    assert edit("update", text, COLUMNS, DOG_ROW, row) == text.replace(was, now)


@pytest.mark.parametrize(
    ("rows", "place", "remedy"),
    [
        (
            [DOG_ROW.replace("tame wolf", "tame wolf or hound"), CAT_ROW],
            "t.csv:2",
            "sense|def|{text}",
        ),
        ([DOG_ROW, "puss,c1,kitty,feline,,,,"], "t.csv:3", "put puss in form|orth"),
        ([DOG_ROW, CAT_ROW, "cow,,ox,bovine,,,,"], "t.csv:4", "put cow in form|orth"),
        ([DOG_ROW, CAT_ROW, "cow,c1,cow,bovine,,,,"], "t.csv:4", "the xml:id c1 is taken"),
    ],
)
def test_a_row_that_makes_no_entry_is_refused_there(edit, rows, place, remedy):
    refusal = edit("update", document(DOG, CAT), COLUMNS, *rows)
    assert f"{place}:" in refusal
    assert remedy in refusal


def test_a_new_row_is_an_entry_even_with_a_column_that_is_no_element(edit, validate):
    text = edit("add", document(DOG, CAT), "id,form|orth,Checked by", "cow,cow,JS")
    assert text.count("<entry") == 3
    validate(text.encode())


def test_a_new_entry_has_the_language_of_its_dictionary(edit):
    text = document(CAT).replace("<text>", '<text xml:lang="en">')
    assert '<entry xml:lang="en">' in edit("add", text, "id,form|orth", "cow,cow")


def test_entries_in_a_group_are_edited_in_it(edit):
    text = document(f"<superEntry>{CAT}{CAT.replace('c1', 'c2')}</superEntry>")
    rows = "id,@id,form|orth,sense|def,{superEntry}", "cat,c1,cat,feline,1", "cat,c2,cat,whip,2"
    assert edit("update", text, *rows) == "whip".join(text.rsplit("feline", 1))
    refusal = edit("update", text, rows[0], rows[2], options=["--remove-missing"])
    assert "a.xml:2:" in refusal
    assert "<superEntry>" in refusal


def test_a_name_that_is_an_id_is_renamed_in_its_pointers(edit):
    text = document(f'<fs xml:id="dog">{NOUN}</fs>', '<fs n="cur" copyOf="#dog"/>')
    assert edit("update", text, "id,cat", "hound,n", "cur,n") == text.replace("dog", "hound")


def test_what_is_pointed_to_is_not_removed(edit):
    text = document(CAT, '<note target="#c1"/>', DOG)
    refusal = edit("update", text, COLUMNS, DOG_ROW, options=["--remove-missing"])
    assert "a.xml:3:3: " in refusal
    assert "target points to #c1" in refusal


def test_a_value_from_a_pointer_is_not_spelt_out(edit):
    library = '<fLib><f xml:id="n" name="cat"><symbol value="n"/></f></fLib>'
    refusal = edit("update", document(library, '<fs n="dog" feats="#n"/>'), "id,cat", "dog,v")
    assert "dog has cat from its feats pointer" in refusal


def test_the_attributes_of_a_structure_stay_attributes(edit):
    text = document(f'<fs n="dog" xml:id="d1" xml:lang="en">{NOUN}</fs>')
    edited = edit("update", text, "id,@id,@lang,cat", "dog,d2,de,n")
    assert edited == text.replace("d1", "d2").replace('"en"', '"de"')


def test_new_markup_has_the_prefix_of_the_old(edit):
    entry = "<t:entry><t:form><t:orth>a</t:orth></t:form>{}</t:entry>"
    text = f'<t:div xmlns:t="http://www.tei-c.org/ns/1.0">{entry}</t:div>'
    edited = edit("update", text.format(""), "id,form|orth,note", "a,a,rare")
    assert edited == text.format("<t:note>rare</t:note>")


DECLARED = HEADER.replace(
    "</teiHeader>",
    '<encodingDesc><fsdDecl><fsDecl type="word"><fDecl name="cat" optional="false"><vRange>'
    '<symbol value="n"/></vRange></fDecl></fsDecl></fsdDecl></encodingDesc></teiHeader>',
)


@pytest.mark.parametrize(
    "text",
    [
        document("<!-- checked -->", f'<fs n="a0">{NOUN}</fs>'),
        document("<!-- checked -->", '<fs n="a0" type="word"/>', header=DECLARED),
        document("<!-- checked -->", header=DECLARED),
    ],
    ids=["no classes", "both", "no entries"],
)
def test_start_declares_new_classes_in_the_file(edit, run, validate, text):
    rows = [f"{kind}{n},n,{kind},{kind},{kind}" for kind in "ab" for n in range(5)]
    edited = edit("convert", text, "id,cat,x,y,z", *rows)
    assert edited.count('rend="class"') >= 2
    assert "<!-- checked -->" in edited
    assert not any(line.isspace() for line in edited.splitlines())
    validate(edited.encode())
    assert run("check", "b.xml").stderr.count("warning") == 0


def test_start_keeps_a_type_whose_entries_all_move_below_it(edit):
    header = DECLARED.replace(' optional="false"', "")
    rows = [f"{kind}{n},word,{kind},{kind},{kind}" for kind in "ab" for n in range(5)]
    edited = edit(
        "convert", document('<fs n="a0" type="word"/>', header=header), "id,{type},x,y,z", *rows
    )
    assert 'baseTypes="word"' in edited
