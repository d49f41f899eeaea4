"""Entries keep their lines past the last one that the XML parser can number."""

import pytest

import lexconv
from lexconv.formats.tei import document

FEATURE = '<f name="g"><symbol value="m"/></f>'
LAYOUTS = [
    f'<fs n="NAME">{FEATURE}</fs>\n',
    f'<fs n="NAME">\n{FEATURE}\n</fs>\n',
    f'<fs n="NAME"><f name="h"><fs>\n{FEATURE}</fs></f></fs>\n',
    f'<!-- <fs n="old"/> -->\n<fs n="NAME"><!-- a\nb -->\n{FEATURE}</fs>\n',
    f'<fs n="NAME">\n<!-- a\nb -->\n{FEATURE}</fs>\n',
    '<fs n="NAME"/>\n\n',
    '<fs n="NAME"/>',
    '<fs n="NAME"><f name="s"><string><![CDATA[<fs>]]></string></f></fs>\n',
]


@pytest.fixture(params=[0, 1 << 30], ids=["streamed", "whole"], autouse=True)
def streaming(request, monkeypatch):
    monkeypatch.setattr(document, "STREAM_ABOVE", request.param)


def far_in(layouts, file):
    """Write the entries far into a file, and give the line of each."""
    text, lines = "<fvLib>" + "\n" * 70_000, []
    for number, layout in enumerate(layouts):
        text += layout.replace("NAME", f"w{number}")
        lines.append(text.count("\n", 0, text.rindex(f'n="w{number}"')) + 1)
    file.write_text(text + "</fvLib>\n")
    return lines


def test_each_entry_has_its_line(tmp_path):
    lines = far_in(LAYOUTS * 100, tmp_path / "a.xml")
    assert [entry.line for entry in lexconv.read(tmp_path / "a.xml").entries] == lines


def test_each_fault_is_at_its_entry(tmp_path):
    faulty = '<fs n="NAME"><f name="g"><symbol/></f></fs>\n'
    lines = far_in([faulty, LAYOUTS[0]] * 3, tmp_path / "a.xml")
    assert [problem.line for problem in lexconv.check(tmp_path / "a.xml")] == lines[::2]


def test_update_finds_an_entry_in_one_line(tmp_path):
    old, table, new = tmp_path / "a.xml", tmp_path / "a.csv", tmp_path / "b.xml"
    far_in(LAYOUTS[:1] * 3, old)
    table.write_text("id,g\nw0,m\nw1,f\nw2,m\n")
    lexconv.update(old, table, new)
    entry = LAYOUTS[0].replace("NAME", "w1")
    assert new.read_text() == old.read_text().replace(entry, entry.replace('"m"', '"f"'))
