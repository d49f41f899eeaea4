"""Entries that repeat each other share their pairs, and no stage lets that show in a result."""

import pytest

import lexconv
from lexconv import Hierarchy, Node, VerificationError
from lexconv.formats.common.source import Source
from lexconv.model.alike import distinct, map_alike, restated
from lexconv.pipeline.reading import read

ROWS = ["m\t-e\tder Art", "f\t-en\tdie art", "n\t\tDer Art"]


def table(folder, copies):
    rows = (f"word{n}\t{ROWS[n % len(ROWS)]}\n" for n in range(copies * len(ROWS)))
    (folder / "nouns.tsv").write_text("".join(["id\tgender\tplural\tnote\n", *rows]))
    return folder / "nouns.tsv"


def test_nodes_with_one_dictionary_and_other_parents_are_not_alike():
    pairs = {"gender": "m"}
    nodes = [Node("a", (parent,), pairs) for parent in ("noun", "name", "noun")]
    assert list(map_alike(lambda node: node.parents, nodes)) == [node.parents for node in nodes]
    assert [node.parents for node in distinct(nodes)] == [("noun",), ("name",)]
    assert len(distinct(restated(nodes, lambda node: node.features | {"pos": "n"}))) == 2


@pytest.mark.parametrize("suffix", ["tdl", "dtr", "xml"])
def test_repeated_rows_stay_alike_through_a_conversion_and_back(tmp_path, suffix):
    done = lexconv.convert(table(tmp_path, 50), tmp_path / f"a.{suffix}", max_classes=2)
    back = read(tmp_path / f"a.{suffix}")
    assert [len(distinct(h.entries)) for h in (done.lexicon, done.hierarchy, back)] == [3, 3, 3]
    assert len({entry.line for entry in back.entries}) == 150


@pytest.mark.parametrize("method", ["cohesive", "compact", "tdas"])
def test_sharing_changes_no_hierarchy(tmp_path, method):
    shared = read(table(tmp_path, 5))
    apart = Hierarchy.flat([e.stating(dict(e.features)) for e in shared.entries], shared.layout)
    assert lexconv.induce(shared, method=method) == lexconv.induce(apart, method=method)


@pytest.mark.parametrize("suffix", ["tsv", "tdl", "dtr", "xml"])
def test_a_caller_who_edits_one_entry_edits_no_other(tmp_path, suffix):
    lexconv.convert(table(tmp_path, 5), file := tmp_path / f"a.{suffix}")
    for stage in (lambda given: given, lexconv.flatten, lexconv.induce):
        entries = stage(lexconv.read(file)).entries
        entries[3].features["rare"] = "yes"
        assert [entry.name for entry in entries if "rare" in entry.features] == ["word3"]


def test_verification_finds_the_one_entry_that_left_its_like(tmp_path):
    lexicon = read(table(tmp_path, 5))
    entries = list(lexicon.entries)
    entries[9] = entries[9].stating(entries[1].features)
    with pytest.raises(VerificationError, match="word9: gender is m in the input, f in"):
        lexconv.verify(lexicon, Hierarchy.flat(entries))


def test_a_fault_is_reported_in_each_row_that_repeats_it(tmp_path):
    (tmp_path / "a.tsv").write_text("id\tgender\na\tm\nb\tm\nc\tm\nd\tf\tstray\ne\tf\tstray\n")
    with pytest.raises(lexconv.LexconvError) as raised:
        lexconv.read(tmp_path / "a.tsv")
    assert [problem.line for problem in raised.value.problems] == [5, 6]


@pytest.mark.parametrize("data", ["tʃ\r\n".encode(), "\ufeffé".encode(), "é".encode("utf-16")])
def test_a_source_gives_its_bytes_after_its_text(data):
    source = Source("a.tsv", data)
    assert source.text
    assert source.data == data
