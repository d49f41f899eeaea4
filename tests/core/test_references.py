import pytest

import lexconv
from lexconv.model import Form, Hierarchy, Node, Reference

NOUNS = "id,sg,gen,pl\n" + "".join(
    f"{noun},{noun},{noun}es,{noun}e\n" for noun in ("Tag", "Hund", "Weg", "Berg", "Tisch")
)


def built(path, ending):
    return Form((Reference(path), ending))


def under(forms):
    entries = [Node("Tag", ("entry",), {"stem": "Tag"})]
    return Hierarchy([Node("entry", (), forms)], entries, hidden=frozenset({"stem"}))


@pytest.fixture
def nouns(tmp_path):
    (tmp_path / "nouns.csv").write_text(NOUNS)
    return lexconv.read(tmp_path / "nouns.csv")


def test_flatten_follows_a_chain_of_references():
    forms = {"dat": built("pl", "n"), "pl": built("stem", "e")}
    assert lexconv.flatten(under(forms)).entries[0].features == {"dat": "Tagen", "pl": "Tage"}


@pytest.mark.parametrize(
    "forms", [{"pl": built("pl", "e")}, {"pl": built("dat", "e"), "dat": built("pl", "n")}]
)
def test_flatten_refuses_a_cycle_of_references(forms):
    with pytest.raises(lexconv.LexconvError, match=r"Tag: .* built from itself"):
        lexconv.flatten(under(forms))


def test_induce_leaves_each_entry_only_its_root(nouns):
    hierarchy = lexconv.induce(nouns, stem=True)
    assert hierarchy.hidden == {"root"}
    assert [entry.features for entry in hierarchy.entries] == [
        {"root": entry.name} for entry in nouns.entries
    ]
    assert lexconv.flatten(hierarchy) == nouns


def test_verify_compares_the_forms_of_a_theory_with_stems(nouns, tmp_path):
    theory = tmp_path / "nouns.dtr"
    lexconv.convert(tmp_path / "nouns.csv", theory, stem=True)
    text = theory.read_text()
    assert "Hundes" not in text
    lexconv.verify(nouns, lexconv.read(theory))
    theory.write_text(text.replace("'Hund'", "'Mund'"))
    with pytest.raises(lexconv.VerificationError, match="Hund: gen is Hundes in the input"):
        lexconv.verify(nouns, lexconv.read(theory))
