import csv
from pathlib import Path

import pytest

from lexconv.errors import LexconvError
from lexconv.formats.tei import document
from lexconv.model import Node
from lexconv.model.inheritance import full_entries
from lexconv.model.values import atom, spelling
from tests.tei.documents import alt, check, declare, entries, f, inner, read, symbol

A, B = symbol("a"), symbol("b")


@pytest.mark.parametrize(
    ("value", "pairs"),
    [
        ('<symbol value=" sg "/>', {"X": "sg"}),
        ("<string> a <!-- b -->c</string>", {"X": '" a c"', "{doc}": "b"}),
        ("<string>{atom a} _x0041_</string>", {"X": '"{atom a} _x0041_"'}),
        ("<string><![CDATA[<a>]]><g>b</g></string>", {"X": '"<a>b"'}),
        ('<symbol value=""/>', {"X": "{atom }"}),
        ('<binary value="1"/>', {"X": "{binary true}"}),
        ('<numeric value="007"/>', {"X": "{number 007}"}),
        ('<numeric value="0" max="1.3" trunc="true"/>', {"X": "{number 0..1.3 whole}"}),
        (" plain text ", {"X": "plain text"}),
        ("", {"X": "{node empty}"}),
        ("<default/>", {"X": "{default }"}),
        (f"<vColl>{A}</vColl>", {"X|FIRST": "a", "X|REST": "{list empty}"}),
        (f'<vColl org="bag">{A}{A}</vColl>', {"X": "{bag a|a}"}),
        (f'<vMerge org="set"><vColl>{A}{B}</vColl>{A}</vMerge>', {"X": "{set a|b}"}),
        (f"<vNot>{alt('a', 'b')}</vNot>", {"X": r"{not {alt a\|b}}"}),
        (f"<vAlt>{A}<fs>{f('Y', B)}</fs></vAlt>", {"X": r"{alt a|{structure Y\|b}}"}),
        (f'<fs type="t">{f("Y", A)}</fs>', {"X": "t", "X|Y": "a"}),
    ],
)
def test_values(value, pairs):
    assert entries(f'<fs n="e"><f name="X">{value}</f></fs>') == {"e": pairs}


def test_pointers_copy_and_may_point_forward():
    found = entries(
        f"""<fs n="e" feats="#one #two"><f name="Z" fVal="#v"/><f copyOf="#three"/></fs>
        <fs n="copy" copyOf="#v">{f("MORE", B)}</fs>
        <fLib><f xml:id="one" name="X">{A}</f><f xml:id="two" name="Y" fVal="#b"/>
          <f xml:id="three" name="W"><symbol copyOf="#b"/></f></fLib>
        <fvLib><symbol xml:id="b" value="b"/><fs xml:id="v" type="t" feats="#one"/></fvLib>"""
    )
    assert found == {
        "e": {"X": "a", "Y": "b", "Z": "t", "Z|X": "a", "W": "b"},
        "copy": {"": "t", "X": "a", "MORE": "b"},
        "v": {"": "t", "X": "a"},
    }


def test_labels_share_within_one_structure_and_not_between_copies():
    label = '<vLabel name="L"/>'
    found = entries(
        f"""<fs xml:id="v">{f("Q", f'<vLabel name="L">{A}</vLabel>')}{f("P", label)}</fs>
        <fs n="e"><f name="X" fVal="#v"/><f name="Y" fVal="#v"/>{f("Z", label)}</fs>
        <fs n="copy" copyOf="#v">{f("Z", label)}</fs>"""
    )
    assert found["v"] == {"P": "a", "Q": "{same P}"}
    assert found["copy"] == found["v"] | {"Z": "{node empty}"}
    assert found["e"] == {
        **{"X|P": "a", "X|Q": "{same X|P}", "Y|P": "a", "Y|Q": "{same Y|P}"},
        "Z": "{node empty}",
    }


def test_base_types_are_unified_in_any_order_of_declaration():
    found = entries(
        f"""<fs n="e" type="both"/><fsdDecl>
        <fsDecl type="both" baseTypes="one two">{declare("Y", A)}</fsDecl>
        <fsDecl type="one">{declare("X", alt("a", "b"))}{declare("UNUSED", A, True)}</fsDecl>
        <fsDecl type="two">{declare("X", alt("b", "c"))}</fsDecl></fsdDecl>"""
    )
    assert found == {"e": {"X": "b", "Y": "a"}}


def test_a_required_range_is_the_value_of_an_entry_that_gives_none():
    found = entries(
        f"""<fsDecl type="t" rend="class">{declare("X", alt("a", "b"))}</fsDecl>
        <fs n="open" type="t"/><fs n="chosen" type="t">{f("X", A)}</fs>"""
    )
    assert found == {"open": {"X": "{alt a|b}"}, "chosen": {"X": "a"}}


@pytest.mark.parametrize("optional", [True, False])
def test_defaults_fill_gaps_and_stay_at_the_class(optional):
    text = f"""<fsDecl type="t" rend="class">{declare("X", alt("a", "b"), optional, A)}</fsDecl>
        <fsDecl type="fixed" baseTypes="t">{declare("X", B)}</fsDecl>
        <fsDecl type="other" rend="class" baseTypes="t">
          {declare("X", alt("a", "b"), optional, B)}</fsDecl>
        <fs n="absent" type="t"/><fs n="asked" type="t">{f("X", "<default/>")}</fs>
        <fs n="own" type="t">{f("X", B)}</fs><fs n="fixed" type="fixed"/>
        <fs n="other" type="other"/>"""
    values = {name: pairs["X"] for name, pairs in entries(text).items()}
    assert values == {"absent": "a", "asked": "a", "own": "b", "fixed": "b", "other": "b"}
    hierarchy = read(text)
    assert hierarchy.classes[0] == Node("t", (), {"X": atom("a")})
    assert hierarchy.entries[0].features == {}


def test_a_default_structure_does_not_leak_into_an_entrys_own():
    default = f"<fs>{f('P', A)}{f('Q', A)}</fs>"
    found = entries(
        f"""<fsDecl type="t" rend="class">{declare("X", "<fs/>", True, default)}</fsDecl>
        <fs n="absent" type="t"/><fs n="own" type="t">{f("X", f"<fs>{f('P', B)}</fs>")}</fs>"""
    )
    assert found == {"absent": {"X|P": "a", "X|Q": "a"}, "own": {"X|P": "b"}}


def test_conditional_defaults_and_constraints():
    default = f"<if>{f('K', A)}<then/>{B}</if>"
    found = entries(
        f"""<fsDecl type="t" rend="class">
          {declare("X", alt("a", "b"), True, default)}<fsConstraints>
          <bicond>{f("Z", A)}<iff/>{f("X", B)}</bicond></fsConstraints></fsDecl>
        <fs n="met" type="t">{f("K", A)}</fs><fs n="unmet" type="t">{f("K", B)}</fs>"""
    )
    assert found == {"met": {"K": "a", "X": "b", "Z": "a"}, "unmet": {"K": "b"}}


def test_an_inner_type_brings_its_declaration_but_a_symbol_does_not():
    found = entries(
        f"""<fsDecl type="agr">{declare("NUM", alt("sg", "pl"), True, symbol("sg"))}</fsDecl>
        <fsDecl type="third" baseTypes="agr">{declare("PER", symbol("3"))}</fsDecl>
        <fsDecl type="word" rend="class">{declare("AGR", '<fs type="agr"/>')}</fsDecl>
        <fs n="plain" type="word">{f("NAME", "third")}</fs>
        <fs n="sub" type="word">{f("AGR", '<fs type="third"/>')}</fs>"""
    )
    assert found == {
        "plain": {"AGR": "agr", "AGR|NUM": "sg", "NAME": "third"},
        "sub": {"AGR": "third", "AGR|NUM": "sg", "AGR|PER": "3"},
    }


def test_an_entry_chooses_among_structures():
    one, other = f"<fs>{f('P', A)}</fs>", f"<fs>{f('P', B)}</fs>"
    found = entries(
        f"""<fsDecl type="t" rend="class">{declare("X", f"<vAlt>{one}{other}</vAlt>")}</fsDecl>
        <fs n="e" type="t">{f("X", other)}</fs>"""
    )
    assert found == {"e": {"X|P": "b"}}


def test_a_structure_without_a_type_inherits_nothing():
    found = entries(f'<fsDecl type="t">{declare("X", A)}</fsDecl><fs n="e"/><fs n="u" type="u"/>')
    assert found == {"e": {}, "u": {"": "u"}}


RANGE = declare("G", alt("m", "f"))


@pytest.mark.parametrize(
    "content",
    [
        "",
        RANGE,
        declare("G", alt("m", "f"), True, symbol("m")),
        declare("G", "<fs type='g'/>"),
        declare("SAME", A),
    ],
)
def test_types_that_no_fixed_value_tells_apart_stay(content):
    found = entries(
        f"""<fsDecl type="noun">{content}</fsDecl><fsDecl type="verb">{content}</fsDecl>
        <fs n="walk" type="noun"/><fs n="talk" type="verb"/>"""
    )
    assert [pairs[""] for pairs in found.values()] == ["noun", "verb"]


@pytest.mark.parametrize("method", ["keep", "flat", "tdas"])
@pytest.mark.parametrize("suffix", ["xml", "tdl", "csv"])
def test_the_nearest_types_without_values_survive_conversion(run, method, suffix):
    bases = {"word": "", "noun": "word", "verb": "word", "name": "noun"}
    text = "".join(f'<fsDecl type="{t}" baseTypes="{b}">{RANGE}</fsDecl>' for t, b in bases.items())
    text += f"""<fsDecl type="gerund" baseTypes="noun verb">{declare("X", A)}</fsDecl>
        <fsDecl type="other" baseTypes="word">{declare("X", B)}</fsDecl>
        <fsDecl type="mass" baseTypes="noun">{declare("Y", A)}</fsDecl>"""
    expected = {"name": "name", "verb": "verb", "mass": "noun", "other": None, "gerund": "gerund"}
    text += "".join(f'<fs n="a-{name}" type="{name}">{f("G", "m")}</fs>' for name in expected)
    assert [pairs.get("") for pairs in entries(text).values()] == list(expected.values())
    Path("in.xml").write_text(f"<d>{text}</d>")
    assert run("convert", "in.xml", "--method", method, "-o", f"out.{suffix}").exit_code == 0
    assert run("diff", "in.xml", f"out.{suffix}").exit_code == 0


@pytest.mark.parametrize(
    "group", ["<vAlt>{}<fs/></vAlt>", "<vNot>{}</vNot>", "<vColl org='set'>{}</vColl>"]
)
@pytest.mark.parametrize(
    "member", ["{}", inner("Y", "<vNot>{}</vNot>"), '<fs><f name="Y">{}</f></fs>']
)
def test_a_typed_member_of_a_group_gets_its_types_values(group, member):
    def entry(content):
        return f'<fs n="e">{f("X", group.format(member.format(content)))}</fs>'

    declared = f'<fsDecl type="t">{declare("N", alt("a", "b"), True, A)}{declare("P", B)}</fsDecl>'
    spelt = f'<fs type="t">{f("P", B)}{f("N", A)}</fs>'
    assert entries(declared + entry('<fs type="t"/>')) == entries(entry(spelt))
    assert entries(declared + entry(symbol("t"))) == entries(entry(symbol("t")))


def test_a_type_may_offer_itself_as_a_choice():
    tail = f'<vAlt><fs type="t"/>{A}</vAlt>'
    found = entries(f'<fsDecl type="t">{declare("X", tail)}</fsDecl><fs n="e" type="t"/>')
    assert found["e"]["X"].endswith("|a}")


def test_names_of_entries():
    hierarchy = read(
        """<fs n="_x0041_" xml:id="a"/><fs xml:id="b"/><fs/><w>dogs<fs/></w>
        <egXML xmlns="http://www.tei-c.org/ns/Examples"><fs n="only an example"/></egXML>"""
    )
    assert [entry.name for entry in hierarchy.entries] == ["_x0041_", "b", "fs-3", "dogs"]


@pytest.mark.parametrize(
    ("start", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-8-sig"),
        ("\r\n\r\n", "utf-8"),
        ('<?xml version="1.0" encoding="UTF-16"?>', "utf-16"),
        ("<?xml version='1.0' encoding='ISO-8859-1'?>\r\n", "latin-1"),
        ('<!DOCTYPE fs [<!ENTITY a "ä">]>', "utf-8"),
    ],
)
def test_encodings_and_prologues_without_a_namespace(start, encoding):
    letter = "&a;" if "ENTITY" in start else "ä"
    text = f'{start}<fs n="ä">\r\n<f name="X"><string>{letter}</string></f></fs>'
    assert entries(text.encode(encoding)) == {"ä": {"X": '"ä"'}}


def test_a_large_file_reads_like_a_small_one(samples, monkeypatch):
    data = (samples / "latin-nouns.xml").read_bytes().replace(b"feats=", b"corresp=")
    whole = read(data)
    monkeypatch.setattr(document, "STREAM_ABOVE", 0)
    assert read(data) == whole


def test_the_english_half_of_the_slovene_library_is_the_table(corpus):
    hierarchy = read((corpus / "tei" / "msd-fslib-sl.xml").read_bytes())
    with (corpus / "tables" / "mte-sl.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(hierarchy.entries) == 2 * len(rows) == 3800
    for row, entry, pairs in zip(rows, hierarchy.entries, full_entries(hierarchy), strict=False):
        assert entry.name == row.pop("id")
        assert pairs["@corresp"].startswith("#")
        row |= {"@lang": "en", "@corresp": pairs["@corresp"]}
        assert {p: spelling(v) for p, v in pairs.items()} == {p: v for p, v in row.items() if v}


def test_pointers_and_spelt_out_features_give_the_same_library(corpus):
    pointed, spelt = ((corpus / "tei" / f"msd-fslib{n}-en.xml").read_bytes() for n in ("", "2"))
    # Only the features that are pointed to have attributes.
    bare = {
        name: {path: value for path, value in pairs.items() if "|@" not in path}
        for name, pairs in entries(pointed).items()
    }
    assert bare == entries(spelt) != {}


def test_the_other_corpus_files(corpus):
    files = {file.stem: file.read_bytes() for file in (corpus / "tei").glob("*.xml")}
    assert [name for name, data in files.items() if check(data)] == ["example"]
    assert {problem.severity for problem in check(files["example"])} == {"warning"}
    assert entries(files["example"])["-ung"] == {
        **{"TYPE": "suffix", "ORIGIN": "native", "CAT": "N", "SUBCAT|CAT": "V"},
        **{"GENDER": "fem", "PLURAL": "-en", "FORM": '"ung"'},
    }
    assert entries(files["testjustfs"]) == {
        "fs-1": {"lfg|mode": r"{not {alt infinitive\|participle}}"}
    }
    with pytest.raises(LexconvError, match=r"test.xml:30:\d+: no entries: <fsDecl> only declares"):
        read(files["testfsd"])
