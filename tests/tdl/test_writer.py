import pytest

from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.writing import write as tdl_write
from lexconv.model import Group, Hierarchy, Node
from lexconv.model.values import EMPTY_LIST, atom, string
from lexconv.verification import verify
from tests.strategies import lexicon_of


def written(hierarchy):
    data = tdl.write_file(hierarchy, Options())
    verify(hierarchy, tdl.read_file(Source("out.tdl", data), Options()))
    return data.decode()


def hierarchy_of(classes, entries):
    def nodes(rows):
        return [Node(name, tuple(parents.split()), pairs) for name, parents, pairs in rows]

    return Hierarchy(nodes([("entry", "", {}), *classes]), nodes(entries))


def test_the_layout_is_a_linguists():
    text = """\
geben := verb &
  [ ORTH <! "geben" !>,
    SYN [ HEAD #head &
               [ AUX - ],
          COMPS < [ CASE dat ],
                  np &
                  [ CASE acc ] >,
          SPR < a, b, ... >,
          MOD < > ],
    KEY.LOC.HEAD #head ].
"""
    assert written(tdl.read_file(Source("in.tdl", text.encode()), Options())).endswith(
        "\n\n" + text
    )


def test_a_feature_is_introduced_by_the_lowest_class_above_its_uses():
    text = written(
        hierarchy_of(
            [("nominal", "entry", {"POS": "n"}), ("strong", "nominal", {"CLASS": "s"})],
            [
                ("e1", "strong", {}),
                ("e2", "nominal", {"CLASS": "w"}),
                ("e3", "entry", {"POS": "v"}),
            ],
        )
    )
    assert "entry := *top* &\n  [ POS *pos* ]." in text
    assert "nominal := entry &\n  [ POS n,\n    CLASS *class* ]." in text


def test_a_feature_of_several_depths_has_a_carrier():
    text = written(lexicon_of([("e", {"CAT": "n", "SUBCAT|CAT": "v"})]))
    assert "*subcat-features* := *subcat* &\n  [ CAT *cat* ]." in text
    assert "entry := *subcat-features* &\n  [ SUBCAT *subcat* ]." in text


def test_a_features_only_value_is_not_its_range():
    text = written(lexicon_of([("e1", {"F": "+"}), ("e2", {})]))
    assert "+ := *f*." in text and "[ F *f* ]" in text


def test_a_recurring_set_of_values_is_stated_at_the_classes():
    classes = [(name, "entry", {"G": name.upper() * 2}) for name in "xy"]
    rows = [(name + case, name, {"CASE": case}) for name in "xy" for case in ("nom", "acc")]
    text = written(hierarchy_of(classes, [*rows, ("z", "entry", {"CASE": "dat"})]))
    assert "nom := *acc-or-nom*." in text and text.count("CASE *acc-or-nom*") == 2


def test_a_parent_above_another_parent_is_left_out():
    classes = [("a", "entry", {"A": "1"}), ("b", "a", {"B": "1"}), ("c", "a b", {"C": "1"})]
    assert "c := b &\n" in written(hierarchy_of(classes, [("e", "c", {})]))


@pytest.mark.parametrize("cells", [("N", "n"), ("e1", "x"), ("string", "x"), ("*top*", "x")])
def test_text_that_cannot_be_types_is_quoted_and_not_escaped(cells):
    text = written(lexicon_of([("e1", {"F": cells[0]}), ("e2", {"F": cells[1]})]))
    assert all(f'[ F "{cell}" ]' in text for cell in cells)


def test_text_with_too_many_values_is_quoted(monkeypatch):
    monkeypatch.setattr(tdl_write, "MAX_VALUE_TYPES", 3)
    text = written(lexicon_of((f"e{n}", {"LEMMA": f"w{n}", "POS": "n"}) for n in range(4)))
    assert '[ LEMMA "w0",\n    POS n ]' in text


def test_headers_that_differ_in_case_stay_apart():
    assert "[ Case_n2_ a,\n    CASE b ]" in written(lexicon_of([("e", {"Case": "a", "CASE": "b"})]))


def test_a_lexicon_with_declared_types_defines_only_its_classes():
    classes = [("nouns", "entry", {"": atom("noun")}), ("fem", "nouns", {"G": atom("f")})]
    text = written(hierarchy_of(classes, [("e1", "fem", {}), ("e2", "nouns", {})]))
    definitions = [line for line in text.splitlines() if ":=" in line]
    assert definitions == ["fem := noun &", "e1 := fem.", "e2 := noun."]


def test_an_entry_called_top_does_not_hide_the_top_type():
    assert "*top*_n2_ := t." in written(lexicon_of([("*top*", {"": atom("t")}), ("e", {})]))


def test_orthography_stays_in_the_entry():
    stem = {"STEM|FIRST": string("Bank"), "STEM|REST": EMPTY_LIST}
    hierarchy = hierarchy_of(
        [("c", "entry", {"": atom("t"), "F": atom("x"), **stem})], [("e", "c", {})]
    )
    assert 'e := c &\n  [ STEM < "Bank" > ].' in written(hierarchy)
    assert tdl.requirements(lexicon_of([("e", stem | {"F": "x"})]), Options()).local == stem.keys()


def test_a_stem_column_of_classes_is_not_orthography():
    assert not tdl.requirements(lexicon_of([("e", {"STEM": "deriv"})]), Options()).local


def test_a_value_that_is_called_like_an_entry_gets_an_ending():
    pairs = {"A": atom("n"), "B": atom("x_value"), "C": atom("string")}
    text = written(lexicon_of([("n", pairs)]))
    assert "A n_value,\n    B x_value_value,\n    C string_value ]" in text
    assert tdl.read_file(Source("out.tdl", text.encode()), Options()).entries[0].features == pairs


def test_a_class_below_two_declared_types_is_not_their_meet():
    both = {"": Group("and", (atom("noun"), atom("verb"))), "X": atom("a")}
    text = written(hierarchy_of([("gerund", "entry", both)], [("e", "gerund", {})]))
    assert "gerund := noun & verb &" in text


def test_add_declares_a_feature_by_its_range_and_not_by_a_value(run, tmp_path):
    classes = [("noun", "entry", {"POS": "n", "CASE": "nom"})]
    entries = [("a", "noun", {}), ("b", "noun", {}), ("c", "entry", {"POS": "v"})]
    old, new, out = (tmp_path / name for name in ("old.tdl", "new.csv", "out.tdl"))
    old.write_text(written(hierarchy_of(classes, entries)) + "; mine\n")
    new.write_text("id,POS,CASE\nd,adj,gen\n")
    assert run("add", old, new, "-o", out).exit_code == 0
    assert "entry :+ [ CASE *case* ]." in out.read_text() and "; mine" in out.read_text()
