import pytest

from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tei.read import read

ENTRIES = [
    '<fs n="é𝔞"><f name="a"><fs/></f></fs>',
    '<fs n="é𝔞" xml:id="x"/>',
    '<fs\r\n n="a>b"/>',
    "<entry><form><orth>a</orth></form><entry><![CDATA[<entry>]]></entry></entry>",
    "<entry><!-- <entry> --><form><orth>b</orth></form></entry >",
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("body", "entries", "words"),
    [
        ('{}{}<?pi <fs/>?><vAlt>{}</vAlt><w ana="#x">one</w>', ENTRIES[:3], [""]),
        ("<superEntry>{}{}</superEntry>", ENTRIES[3:], []),
    ],
)
def test_each_entry_has_a_span_of_its_own(encoding, body, entries, words):
    text = (
        """<!DOCTYPE div [<!ENTITY two "<fs n='p'/><fs n='q'/>">]>\r\n<div>&two;"""
        f"{body.format(*entries)}</div>"
    )
    found = read(Source("a.xml", text.encode(encoding)), Options(for_editing=True)).entries
    assert [text[slice(*entry.span)] for entry in found] == ["", "", *entries, *words]
    assert len({entry.span for entry in found}) == len(found)
