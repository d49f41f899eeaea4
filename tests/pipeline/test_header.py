"""The header line, and files that earlier releases wrote. The tables are model-written."""

import re
from pathlib import Path

import pytest

import lexconv
from lexconv.formats.common.header import Header, read_header
from lexconv.model import Layout
from lexconv.verification import verify

RELEASES = Path(__file__).parent / "releases"
COMMENTS = {"avm": "% {}\n", "tdl": "; {}\n", "dtr": "% {}\n", "xml": "<!-- {} -->\n"}
STORED = [
    *(f"{r}/nouns.{s}" for r in ("first", "second") for s in (*COMMENTS, "json")),
    *(f"{r}/{t}-*.tdl" for r in ("first", "second") for t in ("nouns", "typed")),
    *(f"second/docs.{suffix}" for suffix in (*COMMENTS, "json")),
    "second/docs-*.tdl",
]


@pytest.mark.parametrize("pattern", STORED)
def test_a_file_of_an_earlier_release_reads_whole(pattern):
    table = lexconv.read(RELEASES / (re.split("[/.-]", pattern)[1] + ".csv"))
    stored = lexconv.read(sorted(RELEASES.glob(pattern), reverse=True))
    roots = ["stem"] if pattern in ("first/nouns.avm", "first/nouns.tdl", "first/nouns.xml") else []
    if roots:
        stored = lexconv.read(RELEASES / pattern, drop=roots)
    verify(table, stored, pattern)
    assert stored.layout == table.layout


@pytest.fixture(params=COMMENTS)
def written(request, tmp_path):
    file = tmp_path / f"nouns.{request.param}"
    lexconv.convert(RELEASES / "nouns.csv", file, stem=True)
    return file


@pytest.mark.parametrize(
    "comment",
    [
        "lexconv: made this file",
        'It had Table columns: ["a", "b"]',
        'No Word forms: {"roots": ["gender"]}',
        "2 entries: Tag, Berg",
    ],
)
def test_an_ordinary_comment_changes_nothing(written, comment):
    before, text = lexconv.read(written), written.read_text()
    assert text.count("lexconv: {") == 1
    start = text.rfind("\n", 0, text.index("lexconv: {")) + 1
    line = COMMENTS[written.suffix[1:]].format(comment)
    written.write_text(text[:start] + line + re.sub(r"\d+ entries: ", "", text[start:]))
    verify(before, lexconv.read(written), "the commented file")
    assert lexconv.read(written).layout == before.layout


@pytest.mark.parametrize("damage", ['"column"', "columns", '"columns": 1, "keep_case"'])
def test_a_damaged_header_is_refused_at_its_line(written, damage):
    text = written.read_text()
    written.write_text(text.replace('"columns"', damage))
    with pytest.raises(lexconv.LexconvError, match="header line is damaged") as caught:
        lexconv.read(written)
    assert caught.value.problems[0].line == text[: text.index("lexconv: {")].count("\n") + 1


@pytest.mark.parametrize("suffix", COMMENTS)
def test_an_edit_keeps_the_header_true(run, tmp_path, suffix):
    old, new = RELEASES / f"second/nouns.{suffix}", tmp_path / f"new.{suffix}"
    (tmp_path / "new.csv").write_text("lemma,gender,nom|sg,gen|sg,gloss\nWeg,m,Weg,Weges,way\n")
    assert run("add", str(old), "new.csv", "-o", new.name).exit_code == 0
    before, after = (read_header(file.read_text(), "") for file in (old, new))
    assert after.columns.columns == (*before.columns.columns, "gloss")
    assert after._replace(columns=None) == before._replace(columns=None)


def test_any_column_survives_any_comment():
    header = Header(Layout("a--->", ("#|", "|#", "x\ny", "%;", "\u2028")))
    assert not re.search(r"--|#\||\|#", header.line())
    for comment in COMMENTS.values():
        assert read_header(comment.format(header.line()), "") == header
