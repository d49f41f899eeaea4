"""A file that is read for its classes, and what people write about them."""

import pytest

import lexconv
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import About

FOR_CLASSES = Options(for_classes=True)
TYPES = """\
case := *top*.
nom := case.
dat := case.
agr := *top* & [ PER string ].
third := agr & [ PER "3" ].
sign := *top* & [ CASE case, AGR agr ].
noun := sign & [ CASE nom ].
verb := sign & [ SUBJ sign ].
modal := verb.
"""


def classes(text, options=FOR_CLASSES):
    return tdl.read_file(Source("in.tdl", text.encode()), options).classes


@pytest.mark.parametrize("text", [TYPES, f":begin :type.\n{TYPES}:end :type.\n"])
def test_types_alone_are_classes_unless_they_are_values(text):
    assert [node.name for node in classes(text)] == ["sign", "noun", "verb", "modal"]


@pytest.mark.parametrize("sample", ["morphs.avm", "grammar/lexicon.tdl"])
def test_a_written_types_file_has_the_classes_of_the_whole(samples, tmp_path, sample):
    types, lexicon = tmp_path / "types.tdl", tmp_path / "lexicon.tdl"
    lexconv.convert(samples / sample, lexicon, types=types, method="tdas")
    alone = tdl.read_file(Source.open(types), FOR_CLASSES)
    assert not alone.entries and len(alone.classes) > 2
    assert alone.classes == lexconv.read([types, lexicon]).classes


def test_entries_stay_entries_in_a_file_that_is_read_for_its_classes():
    source = Source("in.tdl", f'{TYPES}dog := noun & [ ORTH "dog" ].'.encode())
    assert [entry.name for entry in tdl.read_file(source, FOR_CLASSES).entries] == ["dog"]


def test_a_comment_and_a_docstring_are_written_again_once():
    text = ';;; -*- Coding: utf-8 -*-\n;; Reviewed.\n;\n;   Twice.\nnoun := *top* & """Nouns."""'
    text += ' [ CAT n ].\n\n; far\n\nmass := noun & [ COUNT - ].\nsand := mass & [ ORTH "sand" ].'
    noun, mass = classes(text)
    assert (noun.about, mass.about) == (About(("Reviewed.", "", "  Twice."), "Nouns."), None)

    def written(data):
        return tdl.write_file(tdl.read_file(Source("in.tdl", data), Options()), Options())

    once = written(text.encode())
    assert b"; Reviewed.\n;\n;   Twice.\n; 1 entry: sand\nnoun :=" in once
    assert once.count(b"Nouns.") == once.count(b'"""Nouns."""') == 1
    assert written(once) == once


@pytest.mark.parametrize(
    ("definition", "is_kept"),
    [
        ("; No plural.\nmass := n_le.", True),
        ('mass := n_le """No plural.""".', True),
        ("; 1 entry: milk\nmass := n_le.", False),
    ],
)
def test_a_class_with_only_a_declared_type_stays_if_it_is_described(tmp_path, definition, is_kept):
    text = f':begin :type.\n{definition}\n:end :type.\nmilk := mass & [ ORTH "milk" ].\n'
    (tmp_path / "in.tdl").write_text(text)
    lexconv.convert([tmp_path / "in.tdl"], [tmp_path / "h.json"], method="keep")
    lexconv.convert([tmp_path / "h.json"], [tmp_path / "out.tdl"], method="keep")
    written = (tmp_path / "out.tdl").read_text()
    assert ("milk := mass" in written) == ("No plural." in written) == is_kept
