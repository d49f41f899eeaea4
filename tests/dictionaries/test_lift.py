import pytest

from lexconv.errors import LexconvError
from lexconv.formats import lift
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Group


def read(xml, encoding="utf-8"):
    return lift.read(Source("a.lift", xml.encode(encoding)), Options())


def entry(content):
    return read(f"<lift><entry>{content}</entry></lift>").entries[0]


def form(text, language="sw"):
    return f'<form lang="{language}"><text>{text}</text></form>'


def sense(category, traits=""):
    return f'<sense><grammatical-info value="{category}">{traits}</grammatical-info></sense>'


def test_the_citation_form_names_an_entry():
    citation = form("a.wav", "sw-Zxxx-x-audio") + form("mtu")
    found = entry(f"<lexical-unit>{form('tu')}</lexical-unit><citation>{citation}</citation>")
    assert (found.name, found.features["lexical-unit|sw"]) == ("mtu", "tu")


@pytest.mark.parametrize("attribute", ["type", "name"])
def test_fields_notes_and_spans(attribute):
    text = form('wa<span lang="en">tu</span> wote')
    found = entry(f'<field {attribute}="Plural">{text}</field><note>{form("x")}</note><note/>')
    assert found.features == {
        "field_Plural|sw": "watu wote",
        "field_Plural|sw|span": "tu",
        "field_Plural|sw|span|@lang": "en",
        "note|sw": "x",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{Infl}[agr:[class:3/4]]", {"": "Infl", "|agr|class": "3/4"}),
        ("[a:{T}[b:+ c:x y] d:1]", {"|a": "T", "|a|b": "+", "|a|c": "x y", "|d": "1"}),
        ("[a:b", {"": "[a:b"}),
        ("[a:b] c", {"": "[a:b] c"}),
    ],
)
def test_an_inflection_feature_is_a_structure_or_else_stays_text(text, expected):
    found = entry(sense("Noun", f'<trait name="inflection-feature" value="{text}"/>')).features
    assert found.pop("grammatical-info") == "Noun"
    assert found == {f"inflection-feature{path}": value for path, value in expected.items()}


def test_senses_that_differ_keep_their_parts_of_speech():
    found = entry(sense("Verb") + sense("Noun")).features
    assert found["grammatical-info"] == Group("variants", ("Noun", "Verb"))
    assert found["sense|FIRST|grammatical-info"] == "Verb"
    assert entry(sense("Verb") + sense("Verb")).features == {"grammatical-info": "Verb"}


def test_deleted_entries_are_counted():
    found = read('<lift>\n<entry id="a" dateDeleted="2020"/>\n<entry id="b"/></lift>')
    assert [(each.name, each.line) for each in found.entries] == [("b", 3)]
    assert found.notes[0].message.endswith("left out: 1")


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_a_declared_encoding(encoding):
    xml = f'<?xml version="1.0" encoding="{encoding}"?><lift><entry id="Bär"/></lift>'
    assert read(xml, encoding).entries[0].name == "Bär"


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        ("<lift>\n<entry></lift>", "2:10: not well-formed XML: mismatched tag"),
        ("<TEI/>", "1:1: the root of a LIFT file is <lift>"),
        ("<lift>\n <sense/></lift>", "2:2: <sense> stands outside any entry"),
        ("<lift><entry><entry/></entry></lift>", "1:14: an <entry> must stand directly"),
        ('<!DOCTYPE lift [<!ENTITY a "b">]><lift/>', r"1:\d+: LIFT has no DOCTYPE"),
        ("<lift><entry>" + "<a>" * 40, r"1:\d+: elements nest deeper"),
    ],
)
def test_errors_are_located(xml, message):
    with pytest.raises(LexconvError, match=f"a.lift:{message}"):
        read(xml)
