"""Tables that earlier releases wrote. The folder `stored` has one of each format from each."""

import csv
import io
from pathlib import Path

import pytest

import lexconv
from lexconv.formats.common.options import Options
from lexconv.formats.table import workbook

STORED = {
    "prose": 'id,gloss\nTag,"day\nera, age"\nHund,dog\n',
    "prose of three lines": 'id,gloss\nTag,"day\nera, age\ndate, time"\n',
    "two lines of the table's width": 'id,forms,pos\nTag,"a,b\nc,d",n\nHund,e,n\n',
    "a short line": 'id,gloss,pos\nTag,"day\nera,age",n\n',
    "doubled quotes": 'id,gloss\nTag,"a ""day""\nb,c\nd,e"\n',
    "other cells of several lines": 'id,gloss\nTag,"a\nb,c\nd,e"\nFrau,"wife\nwoman"\n',
    "a table under a comment sign": "# my nouns,plural form\nTag,Tage\n",
    "a copy of the header": "Eintrag,m\nTag,m\nEintrag,m\n",
    "flags": "Eintrag,mass,count\nSand,mass,\nTag,,count\nHund,,count\n",
    "no header for the names": ",m\nTag,m\nHund,m\n",
    "homographs": "Eintrag,gloss\nBank,bench\nBank,bank\nBank,shoal\n",
    "cells that recur": "Tag,m\nHund,m\nFrau,f\n",
    "tags under id": "id,form,V:N\nbake,baker,V:N\n",
    "tags in few rows": "Eintrag,form,V:N\nbake,baker,V:N\nrow,rower,\nkind,unkind,\n",
}
#: As text, these cannot be told from what a person types. Each has the options that open it.
AMBIGUOUS = {
    "# nouns,2020\nlemma,pos\nTag,n\n": {"header_row": 1},
    "pos,lemma\nn,Tag\nn,Frau\n": {"name_column": "1"},
    "bake,baker,V:N\nrow,rower,V:N\n": {"table_layout": "wide", "header_row": 1},
}


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def plainly(text):
    header, *rows = rows_of(text)
    return [
        (name, {path: cell for path, cell in zip(header[1:], cells, strict=True) if cell})
        for name, *cells in rows
    ]


@pytest.mark.parametrize("text", STORED.values(), ids=STORED)
def test_stored_csv_is_read_plainly(entries_of, text):
    assert entries_of(text) == plainly(text)


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ('id\tx\ty\na\t"b\nc\td"\te\n', [("a", {"x": "b\nc\td", "y": "e"})]),
        ('# my nouns\tx y\t\na\t"b\nc\td"\n', [("a", {"x y": "b\nc\td"})]),
    ],
)
def test_stored_tsv_is_read_plainly(entries_of, text, entries):
    assert entries_of(text, "a.tsv") == entries


@pytest.mark.parametrize("release", ["3c3e22d", "7acd7dc"])
@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_a_file_of_each_release_reads_whole(release, suffix):
    lexicon = lexconv.read(Path(__file__).with_name("stored") / f"{release}.{suffix}")
    assert [(entry.name, entry.features) for entry in lexicon.entries] == [
        ("Englisch", {"English": "English", "sg|nom": "007"}),
        ("-ung", {"English": "=1+1", "sg|nom": 'a "b", c'}),
        ("Zoll", {"English": "inch\tx\ngehen\tgo", "sg|nom": "a,b"}),
        ("Tür", {"English": "English"}),
    ]


@pytest.mark.parametrize("text", [*STORED.values(), *AMBIGUOUS])
def test_a_stored_workbook_is_never_doubted(entries_of, text):
    stored = workbook.write(iter(rows_of(text)), Options())
    assert entries_of(stored, "a.xlsx") == plainly(text)


def test_a_title_is_skipped_even_if_the_date_was_kept(entries_of):
    titled = workbook.write(iter(rows_of("German nouns\nid,pos\nTag,n\nHund,n\n")), Options())
    assert entries_of(titled, "a.xlsx") == [("Tag", {"pos": "n"}), ("Hund", {"pos": "n"})]


def test_options_count_for_a_stored_workbook_too(entries_of):
    stored = workbook.write(iter(rows_of("Tag,m\nHund,m\n")), Options())
    assert [name for name, _ in entries_of(stored, "a.xlsx", no_header=True)] == ["Tag", "Hund"]
    assert entries_of(stored, "a.xlsx", name_column="2") == [("m", {"Tag": "Hund"})]


@pytest.mark.parametrize(("text", "options"), AMBIGUOUS.items())
def test_options_open_what_could_be_typed(entries_of, text, options):
    assert entries_of(text, **options) == plainly(text)
