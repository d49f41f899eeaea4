"""Attributes inside an `fs`, and comments inside an entry."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.formats.tei import document
from tests.tei.documents import alt, check, declare, entries, f, read, source, symbol, write

DCR = "http://www.isocat.org/ns/dcr"
DOG = """<fs n="Hund">
  <!-- check the plural -->
  <f name="POS" cert="high"><symbol value="noun"/></f>
  <f name="GLOSS"><string xml:lang="en">dog</string></f>
  <f name="PL"><string>Hunde</string></f>
</fs>"""


@pytest.mark.parametrize(
    ("feature", "pairs"),
    [
        ('<f name="X" cert="low">a</f>', {"X": "a", "X|@cert": "low"}),
        (f("X", '<string xml:lang="en">a</string>'), {"X": '"a"', "X|@lang": "en"}),
        (f("X", f'<fs n="1">{f("Y", "a")}</fs>'), {"X|Y": "a", "X|@n": "1"}),
        ('<f name="X" n="1"/>', {"X|@n": "1"}),
        ('<f name="_x002B_X" n="+X">a</f>', {"+X": "a"}),
        ('<f name="_x002B_X" n="1">a</f>', {"+X": "a", "+X|@n": "1"}),
        (
            '<f name="X" n="1"><symbol value="a" n="2"/></f>',
            {"X": "a", "X|@n": "{variants 2|1}"},
        ),
        (
            f'<f xmlns:d="{DCR}" name="X" d:datcat="#x"><symbol value="a" d:datcat="#a"/></f>',
            {"X": "a", "X|@d:datcat": "#x", "X|@d:valueDatcat": "#a", "X|@xmlns:d": DCR},
        ),
        (
            f("X", f'<vAlt>{symbol("a")}<symbol value="b" cert="low"/></vAlt>'),
            {"X": "{alt a|b}", "X|{member 2}|@cert": "low"},
        ),
        (
            f("X", '<vColl n="l"><symbol value="a" n="1"/></vColl>'),
            {"X|FIRST": "a", "X|REST": "{list empty}", "X|@n": "l", "X|FIRST|@n": "1"},
        ),
        (
            '<f name="Y" n="1"><vLabel name="L"/></f>' + f("X", '<vLabel name="L"/>'),
            {"Y": "{same X}", "X|@n": "1"},
        ),
        (
            f("X", '<string>a<g ref="#b">b</g></string>'),
            {"X": '"ab"', "X|{g 1}|@ref": "#b"},
        ),
    ],
)
def test_an_attribute_is_a_feature_below_its_value(feature, pairs):
    body = f'<fs n="e">{feature}</fs>'
    assert entries(body) == {"e": pairs}
    lexconv.verify(read(body), read(write(read(body))))


def test_a_copy_has_the_attributes_but_not_the_id_that_it_was_found_by():
    library = '<fLib><f xml:id="n" xml:lang="en" name="POS"><symbol value="noun"/></f></fLib>'
    body = f'{library}<fs n="a" feats="#n"/><fs n="b"><f copyOf="#n" cert="low"/></fs>'
    noun = {"POS": "noun", "POS|@lang": "en"}
    assert entries(body) == {"a": noun, "b": noun | {"POS|@cert": "low"}}


def test_a_language_that_only_repeats_the_entrys_is_no_pair():
    def gloss(language):
        return f'<f name="G" xml:lang="{language}">dog</f>'

    body = "".join(f'<fs n="{n}" xml:lang="en">{gloss(n)}</fs>' for n in ("en", "de"))
    assert entries(body) == {
        "en": {"G": "dog", "@lang": "en"},
        "de": {"G": "dog", "@lang": "en", "G|@lang": "de"},
    }


def test_attributes_take_no_part_in_ranges_and_defaults():
    features = declare("G", alt("m", "f")) + declare("N", alt("sg", "pl"), default=symbol("sg"))
    stated = f("G", '<symbol value="m" cert="low"/>') + '<f name="N" resp="#ab"/>'
    body = f'<fsDecl type="w" rend="class">{features}</fsDecl><fs type="w" n="e">{stated}</fs>'
    assert check(body) == []
    assert entries(body) == {"e": {"G": "m", "N": "sg", "G|@cert": "low", "N|@resp": "#ab"}}


@pytest.mark.parametrize("streamed", [False, True])
def test_the_comments_in_an_entry_are_its_docstring(monkeypatch, streamed):
    monkeypatch.setattr(document, "STREAM_ABOVE", 0 if streamed else 1 << 20)
    body = """<!-- above --><fs n="a"><!-- one
        two --><f name="X">a<!-- three -->b</f></fs><fs n="b"><f name="X">ab</f></fs>
        <!-- between --><fs n="c"><f name="_x007B_doc_x007D_">first</f><!-- second --></fs>
        <vAlt><!-- both --><fs n="d"><!-- own --></fs><fs n="e"/></vAlt>"""
    dictionary = "<entry><form><orth>Ha<!-- sic -->us</orth></form></entry>"
    assert entries(dictionary) == {"Haus": {"form|orth": "Haus", "{doc}": "sic"}}
    assert entries(body) == {
        "a": {"X": "ab", "{doc}": "one\ntwo\nthree"},
        "b": {"X": "ab"},
        "c": {"{doc}": "first\nsecond"},
        "d": {"{doc}": "both\nown"},
        "e": {"{doc}": "both"},
    }


@pytest.mark.parametrize("method", ["flat", "cohesive", "compact"])
def test_they_are_attributes_and_comments_again_in_xml(tmp_path, method):
    nouns = "".join(DOG.replace("Hund", name) for name in ("Hund", "Tag", "Arm"))
    (tmp_path / "a.xml").write_bytes(source(nouns).data)
    lexconv.convert(tmp_path / "a.xml", tmp_path / "b.xml", method=method)
    text = (tmp_path / "b.xml").read_text()
    for markup in ("<!-- check the plural -->", '"POS" cert="high"', '"GLOSS" xml:lang="en"'):
        assert text.count(markup) == 3
    assert symbol("noun") in text
    assert "_x0040_" not in text


@pytest.mark.parametrize("content", ["<form><orth>Haus</orth></form>", "a <hi>house</hi>", ""])
def test_a_dictionary_entry_gets_its_comment_back(content):
    body = f'<entry n="Haus"><!-- check -->{content}</entry>'
    written = write(read(body))
    assert re.search(rb'<entry n="Haus">\s*<!-- check -->', written)
    assert entries(written) == entries(body)


@pytest.mark.parametrize(
    ("header", "cell", "markup"),
    [
        ("PL", "Hünde", '<string xml:lang="en">dog'),
        ("GLOSS", "hound", "<string>hound</string>"),
        ("POS|@cert", "low", 'cert="low"'),
        ("{doc}", "is checked", "<!-- is checked -->"),
    ],
)
def test_an_update_keeps_them(tmp_path, header, cell, markup):
    original, table, updated = (tmp_path / name for name in ("a.xml", "a.csv", "b.xml"))
    original.write_bytes(source(DOG).data)
    lexconv.convert(original, table)
    headers, row = csv.reader(io.StringIO(table.read_text()))
    row[[each.split()[0] for each in headers].index(header)] = cell
    table.write_text(f"{','.join(headers)}\n{','.join(row)}\n")
    lexconv.update(original, table, updated)
    lexconv.verify(lexconv.read(table), lexconv.read(updated))
    assert markup in updated.read_text()
    assert updated.read_text().count("<!--") == 1


#: Each `§` becomes a number of its own, and `¶` a place for attributes or for none.
_NOTES = ["", "", ' n="v§"', ' resp="#v§"', ' xml:lang="x-v§"', ' xml:id="v§"', ' rend="v§"']
_LEAVES = ['<symbol value="a"¶/>', '<symbol value="b"¶/>', "<string¶>a b</string>", "<fs¶/>"]


def _structures(values):
    def features(named):
        return "".join(f'<f name="{name}"¶>{value}</f>' for name, value in named.items())

    return st.dictionaries(st.sampled_from("ABC"), values, min_size=1).map(features)


def _nested(values):
    several = st.lists(values, min_size=2, max_size=3).map("".join)
    return (
        _structures(values).map("<fs¶>{}<!--v§--></fs>".format)
        | several.map("<vAlt¶>{}</vAlt>".format)
        | several.map("<vColl¶>{}</vColl>".format)
        | several.map('<vColl org="set"¶>{}</vColl>'.format)
    )


_values = st.recursive(st.sampled_from(_LEAVES), _nested, max_leaves=5)
_contents = _structures(_values | st.just('<vLabel name="L"¶/>'))


@given(
    st.lists(_contents, min_size=1, max_size=3),
    st.randoms(use_true_random=False),
    st.sampled_from(["<fs>{}</fs>", "<entry><form><orth>a</orth></form><fs>{}</fs></entry>"]),
    st.sampled_from(["flat", "compact"]),
)
def test_each_is_kept_and_changes_no_value(
    validate, tmp_path_factory, contents, rng, entry, method
):
    bare = "".join(map(entry.format, contents * 2))
    numbers = iter(range(1000, 9999))
    body = re.sub("¶", lambda _: rng.choice(_NOTES), bare)
    body = re.sub("§", lambda _: str(next(numbers)), body)
    lexicon, plain = read(body), read(re.sub("¶|<!--v§-->", "", bare))
    assert set(re.findall(r"v\d+", repr(lexicon.entries))) == set(re.findall(r"v\d+", body))
    for one, other in zip(lexicon.entries, plain.entries, strict=True):
        assert all(one.features.get(p, v) == v for p, v in other.features.items())
    folder = tmp_path_factory.mktemp("annotated")
    (folder / "a.xml").write_bytes(source(body).data)
    lexconv.convert(folder / "a.xml", [folder / "b.xml", folder / "b.csv"], method=method)
    validate((folder / "b.xml").read_bytes())
