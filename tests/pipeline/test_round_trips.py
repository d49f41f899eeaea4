import gzip
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import lexconv
from lexconv.model.values import EMPTY_NODE
from tests.strategies import lexica, lexicon_of, tables

FORMATS = ["avm", "tdl", "dtr", "xml", "csv", "tsv", "xlsx", "json"]
SAMPLES = sorted(
    file.name
    for file in Path(__file__).parents[2].glob("samples/*.*")
    if file.suffix[1:] in (*FORMATS, "fcfg", "sfm", "lift")
)
TABLES = ["smor-affix", "whitaker-inflects", "mte-sl", "phoible"]
shapes = st.sampled_from(["tree", "defaults", "multiple"])


def through_every_format(source, folder, **options):
    """Each output is read by a run of its own, and must hold the source's entries in order."""
    outputs = [folder / f"out.{suffix}" for suffix in FORMATS]
    original = lexconv.convert(source, outputs, **options).lexicon
    for output in outputs:
        lexconv.verify(original, lexconv.read(output))
    return outputs


@pytest.mark.parametrize("sample", SAMPLES)
def test_samples(samples, tmp_path, sample):
    for output in through_every_format(samples / sample, tmp_path, effort=1):
        assert lexconv.diff(samples / sample, output) == []


@pytest.mark.parametrize("table", TABLES)
def test_a_table_comes_back_byte_for_byte(corpus, tmp_path, table):
    source = corpus / "tables" / f"{table}.tsv"
    for output in through_every_format(source, tmp_path, effort=1):
        lexconv.convert(output, tmp_path / "back.tsv")
        assert (tmp_path / "back.tsv").read_bytes() == source.read_bytes(), output.name


def test_the_largest_table(corpus, tmp_path):
    source = corpus / "tables" / "german-nouns-endings.tsv.gz"
    outputs = [tmp_path / f"out.{suffix}" for suffix in ("tdl", "dtr", "xml", "tsv")]
    lexconv.convert(source, outputs, effort=1)
    assert outputs[-1].read_bytes() == gzip.decompress(source.read_bytes())


@pytest.mark.parametrize("file", ["erg/lexicon.tdl", "norsource/lex_v.tdl", "jacy/vn-lex.tdl"])
def test_real_lexica_come_back_from_a_table_as_tdl(corpus, tmp_path, file):
    through_every_format(corpus / "tdl" / file, tmp_path, effort=1)
    lexconv.convert(tmp_path / "out.csv", tmp_path / "back.tdl", method="flat")
    assert lexconv.diff(corpus / "tdl" / file, tmp_path / "back.tdl") == []


@pytest.mark.parametrize("suffix", FORMATS)
@given(lexicon=lexica, shape=shapes)
def test_generated_lexica(tmp_path, suffix, lexicon, shape):
    lexconv.write(lexconv.induce(lexicon, shape=shape, effort=1), tmp_path / f"a.{suffix}")
    lexconv.verify(lexicon, lexconv.read(tmp_path / f"a.{suffix}"))


@given(lexicon=lexica, suffix=st.sampled_from(FORMATS), method=st.sampled_from(["compact", "keep"]))
def test_what_one_format_gives_back_goes_to_every_other(tmp_path, lexicon, suffix, method):
    lexconv.write(lexconv.induce(lexicon, effort=1), tmp_path / f"in.{suffix}")
    for output in through_every_format(tmp_path / f"in.{suffix}", tmp_path, method=method):
        assert len(lexconv.read(output).entries) == len(lexicon.entries)


def test_an_empty_node_beside_text_that_tdl_must_quote(tmp_path):
    lexicon = lexicon_of([("a", {"CAT": EMPTY_NODE}), ("b", {"CAT": "a"})])
    lexconv.write(lexicon, tmp_path / "a.tdl")
    assert lexconv.read(tmp_path / "a.tdl").entries[0].features == {"CAT": EMPTY_NODE}


@pytest.mark.parametrize("suffix", FORMATS)
@given(lexicon=tables())
@example(lexicon=lexicon_of([("a", {"A": "{string a}"})]))
def test_generated_tables_keep_their_headers_and_cells(tmp_path, suffix, lexicon):
    first, middle, last = (tmp_path / name for name in ("a.tsv", f"b.{suffix}", "c.tsv"))
    lexconv.write(lexicon, first)
    lexconv.convert(first, middle, effort=1)
    lexconv.convert(middle, last)
    assert last.read_bytes() == first.read_bytes()
