"""A file gives the same result with any line ends, and an edit keeps them and its encoding."""

import re

import pytest

import lexconv

HEADER = "id,cat,gender,pl\n"
ROWS = [f"Bär{n},n,{'mf'[n % 2]},{'äö'[n % 2]}e\n" for n in range(8)]
NEW = "Öl,n,m,äe\n"


def saved(text, encoding, line_end):
    text = re.sub(r'(?i)(encoding="|coding: )utf-8', rf"\1{encoding}", text.lstrip("\ufeff"))
    return text.replace("\n", line_end).encode(encoding)


@pytest.mark.parametrize("suffix", ["tdl", "dtr", "avm", "xml"])
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\r"), ("utf-16", "\r"), ("iso-8859-1", "\r\n")]
)
def test_edits_keep_line_ends_and_encoding(tmp_path, suffix, encoding, line_end):
    table, plain, other, output = (
        tmp_path / n for n in ("a.csv", *(f"{n}.{suffix}" for n in "abc"))
    )
    table.write_text("".join([HEADER, *ROWS]), "utf-8")
    lexconv.convert(table, plain)
    other.write_bytes(saved(plain.read_text("utf-8"), encoding, line_end))
    edited = [*ROWS[:3], ROWS[3].replace("öe", "ü"), *ROWS[5:], NEW]
    for command, rows in ((lexconv.update, edited), (lexconv.add, [NEW])):
        table.write_text("".join([HEADER, *rows]), "utf-8")
        command(plain, table, output)
        expected = saved(output.read_text("utf-8"), encoding, line_end)
        command(other, table, output, encoding=f"{other}={encoding}")
        assert output.read_bytes() == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.avm", b"a: [ f: x ]\r\rb: [ f: ] ]\r"),
        ("a.avm", b"a: [ f: x ]\r\rb: [ f: \xe4 ]\r"),
        ("a.dtr", b"A: <f> == x.\r\rB: <f> == == y.\r"),
        ("a.xml", b'<fvLib>\r<fs n="a"/>\r<fs n="b"><f/></fs></fvLib>\r'),
    ],
)
def test_a_fault_has_its_line_where_lines_end_in_cr(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(lexconv.LexconvError) as caught:
        lexconv.read(tmp_path / name)
    assert [problem.line for problem in caught.value.problems] == [3]


def test_a_coding_comment_is_found_in_the_second_line_after_a_cr(tmp_path):
    (tmp_path / "a.tdl").write_bytes(b"\r; coding: latin-1\rb\xe4r := n & [ F x ].\r")
    assert lexconv.read(tmp_path / "a.tdl").entries[0].name == "bär"


@pytest.mark.parametrize("suffix", ["csv", "txt"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_cell_has_the_same_lines_whatever_ends_them(tmp_path, suffix, end):
    (table := tmp_path / f"a.{suffix}").write_text('id,note\nx,"p\nq"\n', newline=end)
    assert lexconv.read(table).entries[0].features == {"note": "p\nq"}


def test_an_edit_keeps_mixed_line_ends_in_tdl(tmp_path):
    old, table, new = tmp_path / "a.tdl", tmp_path / "a.csv", tmp_path / "b.tdl"
    old.write_bytes(b"; Nouns\r\r\na := t & [ F x ].\r; Rare\rb := t & [ F y ].\n")
    table.write_text("id,{type},F\na,t,x\nb,t,z\n")
    lexconv.update(old, table, new)
    assert new.read_bytes() == old.read_bytes().replace(b"F y", b"F z")
