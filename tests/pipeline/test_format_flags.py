"""A format gets what it declares, whether or not it is one of the built-in ones."""

import pytest

import lexconv
from lexconv.formats import Folder, Format
from lexconv.pipeline.formats import FORMATS

given = []


def write(hierarchy, options):
    given.append(hierarchy)
    return b"rules\n"


def write_folder(hierarchy, options):
    return {"lexicon": write(hierarchy, options)}


FILE = Format("file", "defaults", write=write, has_rules=True)
FOLDER = Format("folder", "defaults", folder=Folder(("lexicon",), write_folder), has_rules=True)
VIEW = Format("view", "defaults", write=write)


@pytest.fixture(autouse=True)
def formats(monkeypatch):
    given.clear()
    for name in ("file", "folder", "view"):
        monkeypatch.setitem(FORMATS, name, f"{__name__}:{name.upper()}")


@pytest.mark.parametrize("kind", ["file", "folder"])
def test_a_write_only_format_with_rules_gets_stems_and_defaults(samples, tmp_path, kind):
    theory = lexconv.convert(samples / "verbs.csv", tmp_path / "verbs.dtr")
    done = lexconv.convert(samples / "verbs.csv", tmp_path / "out", to_format=kind)
    assert done.settings.shape == "defaults"
    assert given == [theory.hierarchy] and given[0].hidden


def test_a_view_has_no_say(samples, tmp_path):
    done = lexconv.convert(samples / "verbs.csv", tmp_path / "out.view")
    assert done.settings.shape == "multiple" and not given[0].hidden


@pytest.mark.parametrize("suffix", ["dtr", "json", "avm", "tdl"])
def test_the_start_file_is_read_by_its_own_format(samples, tmp_path, suffix):
    start = tmp_path / f"start.{suffix}"
    lexconv.convert(samples / "five-nouns.csv", start)
    start.write_text(start.read_text().replace("asc-noun", "ine").replace("asc_noun", "ine"))
    lexconv.convert(samples / "five-nouns.csv", tmp_path / "out.file", start=start)
    assert "mine" in [node.name.lower() for node in given[0].classes]
    assert (tmp_path / "out.file").read_text() == "rules\n"
