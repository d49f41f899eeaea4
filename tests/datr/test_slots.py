"""Affixes in slots, written with variables and defaults."""

import random
from dataclasses import replace
from itertools import product

import pytest

from lexconv.formats import datr
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.values import Column
from lexconv.model import Form, Hierarchy, Node, Reference
from lexconv.model.hierarchy import Layout
from lexconv.model.inheritance import full_entries
from lexconv.model.sound_rules import Phonology, Rewrite, SoundRule, Sounds
from lexconv.model.values import ABSENCE
from lexconv.morphology.cells import Grid
from tests.sussex import needs_sussex, theorems

CASES = {"NOM": "", "ACC": "ta", "GEN": "pa", "ESS": "pi"}
NUMBERS = {"SG": "", "PL": "kuna"}
POSSESSORS = {"PSS1S": "y", "PSS2S": "yki", "PSS3S": "n"}
_BACK, _OTHERS = Sounds(("a", "u"), "Back"), Sounds(tuple("knprstwy"), "C", repeats=True)
_REWRITES = Rewrite(("{A}",), ("a",), (_BACK, _OTHERS)), Rewrite(("{A}",), ("e",))
HARMONY = Phonology((SoundRule("harmony", _REWRITES),))

NOUN = """Noun:
    <'N' $case $number _value> == "<root>" "<number $number>" "<case $case>"
    <'N' $case $number $possessor> == "<root>" "<possessor $possessor>" "<number $number>" \
"<case $case $possessor>"

    <stem 2> == "<root>" i

    <possessor 'PSS1S'> == y
    <possessor 'PSS2S'> == yki
    <possessor 'PSS3S'> == n

    <number> ==
    <number 'PL'> == kuna

    <case> ==
    <case 'ACC'> == ta
    <case 'GEN'> == pa
    <case 'ESS'> == pi
    <case 'ESS' 'PSS3S'> == npi
."""


def form(*paths, phonology=None):
    return Form(tuple(map(Reference, paths)), phonology)


def noun_pairs(phonology=None):
    pairs = {}
    for possessor, number, case in product([None, *POSSESSORS], NUMBERS, CASES):
        affixes = {f"possessor|{possessor}": POSSESSORS[possessor]} if possessor else {}
        affixes[f"number|{number}"] = NUMBERS[number]
        affixes["|".join(filter(None, ["case", case, possessor]))] = CASES[case]
        cell = "|".join(filter(None, ["N", case, number, possessor]))
        pairs |= {cell: form("root", *affixes, phonology=phonology), **affixes}
    return pairs


def analysed(classes, entries, has_layout=True):
    hierarchy = Hierarchy(classes, entries)
    cells = [path for path in hierarchy.paths() if path.startswith("N|")]
    hidden = [path for path in hierarchy.paths() if path not in cells and path != "gender"]
    return replace(
        hierarchy,
        hidden=frozenset(hidden),
        path_order=(*hidden, *Grid(cells).cells),
        layout=Layout("lemma", tuple(sorted(cells))) if has_layout else None,
    )


def written(hierarchy):
    return datr.write(hierarchy, Options()).decode()


def test_a_class_has_its_cells_then_its_stems_then_its_slots():
    noun = noun_pairs() | {"case|ESS|PSS3S": "npi", "stem|2": Form.parse("<root>i")}
    short = {"case|GEN": "p"} | {f"case|GEN|{possessor}": "p" for possessor in POSSESSORS}
    classes = [Node("Noun", (), noun), Node("Short", ("Noun",), short)]
    text = written(analysed(classes, [Node("Wasi", ("Short",), {"root": "wasi"})]))
    assert "#vars $case: 'NOM' 'ACC' 'GEN' 'ESS'.\n" in text
    assert NOUN in text
    assert "Short:\n    <> == Noun\n    <case 'GEN'> == p\n." in text
    assert "PATH_KINDS:\n    <'N'> == form\n." in text
    assert text.endswith("#show <'N' $case $number _value> <'N' $case $number $possessor>.\n")


def test_cells_that_do_not_exist_under_one_prefix_take_one_equation():
    noun = noun_pairs()
    lacking = {cell: ABSENCE for cell in noun if cell.startswith("N|GEN")}
    entry = Node("Wasi", ("Noun",), {"root": "wasi"} | lacking)
    text = written(analysed([Node("Noun", (), noun)], [entry]))
    assert "<root> == wasi\n    <'N' 'GEN'> == NO_FORM\n." in text


def test_columns_in_an_order_of_their_own_come_back_in_it():
    hierarchy = generated(0)
    hierarchy.path_order = hierarchy.path_order[::-1]
    read_back = datr.read(Source("t.dtr", written(hierarchy).encode()), Options())
    cells = [[p for p in each.paths() if p.startswith("N|")] for each in (read_back, hierarchy)]
    assert cells[0] == cells[1]


def test_a_class_states_only_the_affixes_that_no_default_above_gives():
    own = {"case|GEN": "p", "case|ACC|PSS1P": "ta"}
    classes = [Node("Noun", (), noun_pairs()), Node("Short", ("Noun",), own)]
    text = written(analysed(classes, [Node("Wasi", ("Short",), {"root": "wasi"})]))
    assert "<> == Noun\n    <case 'GEN'> == p\n    <case 'GEN' $possessor> == pa\n." in text


def generated(seed):
    chance = random.Random(seed)
    phonology = chance.choice([None, HARMONY])
    noun = noun_pairs(phonology) | {"gender": "m", "stem|2": Form.parse("<root>i")}
    for cell in [path for path in noun if path.startswith("N|")]:
        if "GEN|PL|" in cell and seed % 2:
            noun[f"{cell}|{cell.split('|')[-1]}"] = noun.pop(cell)
        elif chance.random() < 0.1 * (seed % 3):
            del noun[cell]
    cells = [path for path in noun if path.startswith("N|")]
    affixes = [path for path in noun if path.startswith(("case", "number", "possessor"))]

    def some(paths):
        feature = chance.choice([*CASES, *NUMBERS, *POSSESSORS])
        return [path for path in paths if feature in path and chance.random() < 0.9]

    def overrides():
        affix = chance.choice(["", "k", "r{A}" if phonology else "ra"])
        own = dict.fromkeys(some(affixes), affix)
        for cell in some(cells) if chance.random() < 0.6 else ():
            parts = (Reference("stem|2"), *noun[cell].parts[1:])
            own[cell] = noun[cell]._replace(parts=parts)
        value = chance.choice([ABSENCE, "#DEF#", "odd", None, None])
        return own | (dict.fromkeys(some(cells), value) if value else {})

    classes = [Node("Noun", (), noun), *(Node(name, ("Noun",), overrides()) for name in "AB")]
    classes += [Node("C", ("A",), overrides()), Node("D", ("A", "B"), {})]
    entries = [
        Node(f"W{n}", (node.name,), {"root": chance.choice(["wasi", "runa"])} | overrides())
        for n, node in enumerate(classes)
    ]
    return analysed(classes, entries, has_layout=seed % 4)


@pytest.mark.parametrize("seed", range(24))
def test_a_theory_is_read_back_and_no_two_equations_with_variables_meet(seed):
    hierarchy = generated(seed)
    source = Source("t.dtr", written(hierarchy).encode())
    read_back = datr.read(source, Options())
    assert list(full_entries(read_back)) == list(full_entries(hierarchy))
    cells = [[p for p in each.paths() if p.startswith("N|")] for each in (read_back, hierarchy)]
    assert cells[0] == cells[1] or not hierarchy.layout
    theory = load(source)
    for node in [*"ABCD", "Noun", *(entry.name for entry in hierarchy.entries)]:
        for path in theory.shown:
            lefts = [x for x in theory.nodes[node].shape.slots if len(x) == len(path)]
            assert sum(theory.variables.bind(left, path) is not None for left in lefts) <= 1


@needs_sussex
@pytest.mark.parametrize("seed", range(6))
def test_sussex_datr_gives_every_form_and_no_other(seed, tmp_path):
    hierarchy = generated(seed)
    (file := tmp_path / "t.dtr").write_text(written(hierarchy))
    found = {(n, Column.of_atoms(path).path): "".join(atoms) for n, path, atoms in theorems(file)}
    entries = zip(hierarchy.entries, full_entries(hierarchy), strict=True)
    forms = {(e.name, path): value for e, pairs in entries for path, value in pairs.items()}
    assert found == {key: value for key, value in forms.items() if value != "#DEF#"}
