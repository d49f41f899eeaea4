import csv
import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.formats.table import delimited
from lexconv.model import DOC
from lexconv.model.values import spelling, string
from tests.strategies import lexicon_of

SAMPA = 'lemma\tsampa\tpos\tnote\nTag\t"ta:k\tn\nHund\thUnt\tn\nGast\tgast"\tn\nFrau\tfraU\tn\n'
DITTO = 'lemma,gender,pos\nTag,m,n\nHund,",n\nGast,",n\nFrau,f,n\n'


def test_a_quote_is_a_word(entries_of):
    assert entries_of('form\tlemma\tpos\n"\t"\tpunct\noars\toar\tnoun\n', "a.tsv") == [
        ('"', {"lemma": '"', "pos": "punct"}),
        ("oars", {"lemma": "oar", "pos": "noun"}),
    ]


@pytest.mark.parametrize(
    "text",
    [SAMPA, SAMPA.replace("\tnote", ""), "Nouns\n" + SAMPA.replace("\tnote", "")],
    ids=["short rows", "whole rows", "title"],
)
def test_stress_marks_swallow_no_row(entries_of, text):
    sampa = [pairs["sampa"] for _, pairs in entries_of(text, "a.tsv")]
    assert sampa == ['"ta:k', "hUnt", 'gast"', "fraU"]


def test_a_short_row_with_a_stress_mark_does_not_run_into_a_whole_one(entries_of):
    entries = entries_of(SAMPA.replace('gast"\tn', 'gast"\tn\trare'), "a.tsv")
    assert [name for name, _ in entries] == ["Tag", "Hund", "Gast", "Frau"]


def test_a_file_with_stray_quotes_keeps_its_paired_ones(entries_of):
    assert entries_of('id\tx\ty\na\t"ta\nb\t"hello"\tc\n', "a.tsv") == [
        ("a", {"x": '"ta'}),
        ("b", {"x": '"hello"', "y": "c"}),
    ]


@pytest.mark.parametrize(
    "text",
    [DITTO, DITTO.replace(",", ";"), DITTO.replace('",n\nG', '"\nG'), DITTO.replace("\n", "\r\n")],
)
def test_ditto_signs_in_csv_are_refused(entries_of, text):
    with pytest.raises(lexconv.LexconvError, match=r'a\.csv:3:6: this " could be text.*line.* 4'):
        entries_of(text)


def test_either_edit_settles_ditto_signs(entries_of):
    assert len(entries_of(DITTO.replace('"', '""""'))) == 4
    assert entries_of(DITTO.replace("lemma", '"lemma"'))[1][1]["gender"] == ",n\nGast,"


def test_prose_over_two_lines_is_one_cell(entries_of):
    assert entries_of('id,gloss\nTag,"day, date\nera, age"\n') == [
        ("Tag", {"gloss": "day, date\nera, age"})
    ]


def test_an_empty_last_header_declares_the_quotes(entries_of):
    assert entries_of('id\tx\t\nb\t"\nc\t"\n', "a.tsv") == [("b", {"x": "\nc\t"})]


def test_a_semicolon_in_every_row_is_written_as_csv(write_and_read):
    rows = [("Tag", {"N;PL": "Tage; Täge"})]
    assert write_and_read(lexicon_of(rows), "a.csv") == rows


@pytest.fixture
def usual_limit():
    """Other libraries lift the limit when they are imported."""
    before = csv.field_size_limit(131_072)
    yield
    csv.field_size_limit(before)


def test_a_huge_cell_leaves_the_limit_of_the_csv_module_alone(entries_of, usual_limit):
    assert entries_of(f"id,x\na,{'y' * 200_000}\n") == [("a", {"x": "y" * 200_000})]
    with pytest.raises(lexconv.LexconvError):
        entries_of('id,x\na,"')
    assert csv.field_size_limit() == 131_072


def test_two_threads_leave_the_limit_of_the_csv_module_alone(tmp_path, monkeypatch, usual_limit):
    """The second starts while the first is reading, and goes on after the first has ended."""
    first_reads, second_reads, first_ended = (threading.Event() for _ in range(3))
    split_into_rows = delimited.read

    def paused(source, options):
        if first_reads.is_set():
            second_reads.set()
            assert first_ended.wait(10)
        else:
            first_reads.set()
            second_reads.wait(0.3)  # in vain, if the reader makes the threads take turns
        return split_into_rows(source, options)

    monkeypatch.setattr(delimited, "read", paused)
    file, huge = tmp_path / "a.csv", "y" * 200_000
    file.write_text(f"id,x\na,{huge}\n")
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(lexconv.read, file)
        first.add_done_callback(lambda _: first_ended.set())
        assert first_reads.wait(10)
        second = pool.submit(lexconv.read, file)
    assert [read.result().entries[0].features for read in (first, second)] == [{"x": huge}] * 2
    assert csv.field_size_limit() == 131_072


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_docstrings_are_a_column(write_and_read, suffix):
    texts = ["dog", '\n  A "dog",\tor hound.\r\n\n- pet\n', "a\nb,c", "a\nb\tc", "", " ", "=1"]
    for given_texts in (texts, ["dog", "{not used}"]):
        for kind in (str, string):
            lexicon = lexicon_of(("e", {DOC: kind(text)}) for text in given_texts)
            back = write_and_read(lexicon, f"a.{suffix}")
            assert [spelling(pairs[DOC]) for _, pairs in back] == given_texts


def test_a_docstring_needs_no_mark(entries_of):
    assert entries_of("id,{doc}\na,{not used}\n") == [("a", {DOC: string("{not used}")})]


pieces = st.sampled_from([*'a",;\t\n\r #', "'", "-", "N;PL", "id", "sep=;"])
cells = st.lists(pieces, min_size=1, max_size=4).map("".join)


@given(
    st.lists(cells, max_size=3, unique=True),
    st.lists(st.lists(cells, min_size=1, max_size=4), min_size=1, max_size=4),
    cells,
    st.sampled_from(["csv", "tsv"]),
)
def test_whatever_is_written_reads_back(tmp_path_factory, headers, rows, name_header, suffix):
    lexicon = lexicon_of((name, zip(headers, rest, strict=False)) for name, *rest in rows)
    lexicon.layout = lexconv.model.Layout(name_header.strip(), tuple(headers))
    file = tmp_path_factory.getbasetemp() / f"written.{suffix}"
    lexconv.write(lexicon, file)
    assert lexconv.read(file) == lexicon


@pytest.mark.parametrize(("separator", "name"), [(",", "a.csv"), (";", "a.csv"), ("\t", "a.tsv")])
@pytest.mark.parametrize("cell", ["a\nb", "a,b\nc,d,e,f\ng,h", "day\n\nera,age"])
def test_a_quoted_cell_whose_lines_lack_the_width_of_rows(entries_of, separator, name, cell):
    cell = cell.replace(",", separator)
    text = 'lemma,gloss,pos\nTag,"{}",n\nFrau,"wife\nwoman",n\n'.replace(",", separator)
    assert entries_of(text.format(cell), name) == [
        ("Tag", {"gloss": cell, "pos": "n"}),
        ("Frau", {"gloss": "wife\nwoman", "pos": "n"}),
    ]


def test_a_cell_whose_lines_could_be_short_rows_is_pointed_out(tmp_path):
    (tmp_path / "a.csv").write_text('id,gloss,pos\nTag,"day\nera,age",n\n')
    warnings = [n for n in lexconv.read(tmp_path / "a.csv").notes if n.severity == "warning"]
    assert [(warning.line, warning.column) for warning in warnings] == [(2, 5)]


@pytest.mark.parametrize(
    "text",
    [
        'id,sampa,gloss\nTag,"ta:k,day\nHund,hUnt,dog\n\nGast,gast",guest\n',
        'id;gloss\nTag;"day\nZoll;1"\n',
        'id,gloss\r\nTag,"day\r\nZoll, 1"\r\n',
        'id,gloss,sampa\nTag,"day,era","ta:k\nGast,guest,gast"',
        'id,gloss,,\nTag,"day,,\nZoll,1",,\n',
        'id,gloss,{doc}\nTag,"day,a\nZoll,1",b\nx,-y,z\n',
        'id\n"a\nb"\nc\n',
        'id,gloss\nTag,"day\nHund\nGast,guest"\n',
    ],
)
def test_a_cell_whose_lines_look_like_rows_is_one_cell(entries_of, warnings_of, text):
    separator = text[2] if text[2] == ";" else ","
    _, *rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
    assert [name for name, _ in entries_of(text)] == [cells[0] for cells in rows]
    assert re.search(r"a\.csv:2:.*read as one row", warnings_of(text))
    assert "one row" not in warnings_of(text.replace("id", '"id"', 1))


def test_a_warning_points_at_the_quote_that_stays_open(warnings_of):
    assert "a.csv:2:15: " in warnings_of('id,gloss,sampa\nTag,"day,era","ta:k\nGast,guest,gast"')


@pytest.mark.parametrize("title", ["", "Nouns\n"])
def test_a_quoted_first_header_makes_quotes_count_in_tsv(entries_of, warnings_of, title):
    text = title + SAMPA.replace("\tnote", "")
    assert "is read as text" in warnings_of(text, "a.tsv")
    assert len(entries_of(text.replace("lemma", '"lemma"'), "a.tsv")) == 2


@pytest.mark.parametrize(
    "rows",
    [
        'a,",n\nb,m,"',
        'a,m,"\nb,m,"',
        '",m,n\n",f,n',
        'a,","\nb,m,n',
        'a, ", n\nb, ", n',
        'a,"\nb,"',
    ],
)
def test_ditto_marks_in_any_column_are_refused(entries_of, rows):
    with pytest.raises(lexconv.LexconvError, match=r'a\.csv:2:.*this " could be text'):
        entries_of(f"lemma,gender,pos\n{rows}\n")


def test_a_docstring_may_start_and_end_with_a_line_break(entries_of):
    assert entries_of('id,{doc}\na,"\nb\n"\n') == [("a", {DOC: string("\nb\n")})]


@given(st.lists(st.sampled_from([*'ab"",,\t\n\n #', "lemma", "N;PL"]), max_size=20).map("".join))
def test_line_ends_change_nothing(tmp_path_factory, text):
    def outcome(name, end):
        (file := tmp_path_factory.getbasetemp() / name).write_text(text, newline=end)
        try:
            return [(entry.name, entry.features) for entry in lexconv.read(file).entries]
        except lexconv.LexconvError as error:
            return [problem.message for problem in error.problems]

    for name in ("ends.csv", "ends.tsv"):
        assert outcome(name, "\n") == outcome(name, "\r\n") == outcome(name, "\r")
