import pytest
from delphin import tdl as delphin

import lexconv
from lexconv.errors import LexconvError
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import DOC, Group, Leaf
from lexconv.model.inheritance import full_entries
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, OPEN_LIST, atom, string

NOUNS = """\
case := *top*.
direct := case.
oblique := case.
non-nom := case.
nom := direct.
acc := direct & non-nom.
dat := oblique & non-nom.
gen := oblique.
sign := *top* & [ ORTH string, SUBCAT list, CASE case, AGR.CASE case ].
noun := sign & [ CASE #case & direct, AGR.CASE #case ].
noun :+ [ SUBCAT < > ].
object := sign & [ AGR.CASE non-nom ].
object-noun := noun & object.

Hund := noun & [ ORTH "Hund" ].
der := noun & [ ORTH "der", CASE Nom ].
ihn := object-noun & [ ORTH "ihn" ].
dich := noun & object & [ ORTH "dich" ].
"""


def read(*texts):
    sources = [Source(f"in{n}.tdl", text.encode()) for n, text in enumerate(texts)]
    return tdl.read_together(sources, Options())


def entries(hierarchy):
    return dict(zip((e.name for e in hierarchy.entries), full_entries(hierarchy), strict=True))


def errors(*texts):
    with pytest.raises(LexconvError) as raised:
        read(*texts)
    return [(problem.line, problem.message) for problem in raised.value.problems]


@pytest.mark.parametrize(
    ("body", "pairs"),
    [
        ("[ A.B x, A [ C 'y ] ]", {"A|B": atom("x"), "A|C": string("y")}),
        (r'[ a "q\"\\", B "", C [ ] ]', {"A": string('q"\\'), "B": string(""), "C": EMPTY_NODE}),
        ("[ A < x >, B < ... > ]", {"A|FIRST": atom("x"), "A|REST": EMPTY_LIST, "B": OPEN_LIST}),
        ("[ A < x . #r >, B #R ]", {"A|FIRST": atom("x"), "B": Leaf("same", "A|REST")}),
        ("[ A <! x !> ]", {"A|LIST|FIRST": atom("x"), "A|LIST|REST": Leaf("same", "A|LAST")}),
        ("[ B #1 & x, A #1 ]", {"A": atom("x"), "B": Leaf("same", "A")}),
        ("[ A x & y, B x & X ]", {"A": Group("and", (atom("x"), atom("y"))), "B": atom("x")}),
        ("[ A x & [ B ^a+$ ] ]", {"A": atom("x"), "A|B": Leaf("regex", "a+")}),
        ('"""doc""" [ A x ; why\n ] """more"""', {"A": atom("x"), DOC: string("doc\nmore")}),
    ],
)
def test_each_kind_of_term(body, pairs):
    assert entries(read(f"e := t & {body}.")) == {"e": {"": atom("t"), **pairs}}


def test_a_typed_hierarchy_is_unified():
    def noun(orth, case):
        shared = {"AGR|CASE": atom(case), "CASE": Leaf("same", "AGR|CASE")}
        return {"ORTH": string(orth), "SUBCAT": EMPTY_LIST, **shared}

    hierarchy = read(NOUNS)
    assert [node.name for node in hierarchy.classes] == ["sign", "noun", "object", "object-noun"]
    assert entries(hierarchy) == {
        "Hund": noun("Hund", "direct"),
        "der": noun("der", "nom"),
        "ihn": noun("ihn", "acc"),
        "dich": noun("dich", "acc"),
    }


def test_line_ends_and_a_byte_order_mark_change_nothing():
    assert read("\ufeff" + NOUNS.replace("\n", "\r\n")) == read(NOUNS)


def test_types_may_follow_their_uses():
    assert entries(read("e := b. b := a & [ G y ]. a := *top* & [ F x ].")) == {
        "e": {"F": atom("x"), "G": atom("y")}
    }


def test_every_clash_is_reported_at_its_entry():
    found = errors(
        NOUNS + 'mir := noun & [ ORTH "mir", CASE dat ].\nx := noun & [ ORTH "a" & "b" ].'
    )
    assert [line for line, _ in found] == [19, 20]
    assert found[0][1] == "mir: one path has two values, direct and dat"


def test_a_cycle_of_types_is_an_error():
    [(line, message)] = errors("a := b.\nb := a.\ne := a & [ F x ].")
    assert line in (1, 2) and "inherits from itself" in message


def test_a_list_past_the_limit_is_an_error():
    [(line, message)] = errors(f"\ne := t & [ A < {', '.join('x' * 200)} > ].")
    assert line == 2 and "limit of 100" in message


def test_a_conjunction_past_the_limit_is_an_error():
    [(_, message)] = errors(f"e := {' & '.join(f't{n}' for n in range(5000))}.")
    assert "limit of 100" in message


def test_the_later_definition_wins_with_a_warning():
    hierarchy = read("a := t & [ F x ].\nb := t.\nA := t & [ F y ].")
    assert entries(hierarchy) == {"b": {"": atom("t")}, "A": {"": atom("t"), "F": atom("y")}}
    [warning] = hierarchy.notes
    assert (warning.severity, warning.line) == ("warning", 3) and "in0.tdl:1" in warning.message


def test_an_entry_may_be_called_like_a_value():
    assert list(entries(read("nom := t & [ F x ].\nb := t & [ CASE nom ]."))) == ["nom", "b"]


def test_an_entry_may_be_called_like_its_type():
    assert list(entries(read("noun := noun & [ F x ].\nb := noun."))) == ["noun", "b"]


def test_a_types_file_has_no_entries():
    hierarchy = read("used := t & [ F x ].\nspare := t & [ F y ].", 'e := used & [ ORTH "e" ].')
    assert entries(hierarchy) == {"e": {"": atom("t"), "F": atom("x"), "ORTH": string("e")}}


def test_a_class_needs_no_entries_but_a_value_is_no_class():
    types = "avm := *top*. case := avm. noun := avm & [ F np ]. np := noun. mass := noun & [ G x ]."
    classes = read(types, 'e := noun & [ ORTH "e" ].').classes
    assert [node.name for node in classes] == ["avm", "noun", "mass"]


def test_only_lexical_instances_are_entries():
    text = ":begin :instance. root := t. :end :instance.\n"
    text += ":begin :instance :status lex-entry. e := t. :end :instance."
    assert list(entries(read(text))) == ["e"]


def test_includes_take_the_environment(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "types.tdl").write_text(':include "more.tdl".\nspare := *top*.')
    (tmp_path / "sub" / "more.tdl").write_text("noun := *top* & [ F x ].")
    (tmp_path / "top.tdl").write_text(':begin :type. :include "sub/types". :end :type.\ne := noun.')
    assert entries(lexconv.read(tmp_path / "top.tdl")) == {"e": {"F": atom("x")}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (':include "nowhere".', "there is no file"),
        (':include "top".', "circular"),
        (':include "a\0b".', "cannot include"),
        (":end :type.", "closes no :begin"),
        (":begin :type.", "has no :end"),
    ],
)
def test_faults_of_includes_and_environments_are_located(tmp_path, text, message):
    (tmp_path / "top.tdl").write_text(f"e := t.\n{text}")
    with pytest.raises(LexconvError, match=rf"top.tdl:2:1: .*{message}"):
        lexconv.read(tmp_path / "top.tdl")


@pytest.mark.parametrize(
    ("file", "count"),
    [
        ("jacy/vn-lex.tdl", 5075),
        ("norsource/lex_v.tdl", 15581),
        ("matrix-german/ace/config.tdl", 13),
        ("matrix-german/german-pet.tdl", 13),
    ],
)
def test_real_lexica(corpus, file, count):
    lexicon = entries(tdl.read_file(Source.open(corpus / "tdl" / file), Options()))
    assert len(lexicon) == count
    assert all("" in pairs for pairs in lexicon.values())


@pytest.mark.parametrize("file", ["erg/lexicon-rbst.tdl", "norsource/lex_p-adv.tdl"])
def test_pydelphin_finds_the_same_atoms_and_strings(corpus, file):
    def leaves(definition):
        terms = definition.features(expand=True)
        words = (
            pair for pair in terms if isinstance(pair[1], delphin.TypeIdentifier | delphin.String)
        )
        return {(path.replace(".", "|"), str(term).lower()) for path, term in words}

    file = corpus / "tdl" / file
    theirs = {d.identifier: leaves(d) for kind, d, _ in delphin.iterparse(file) if "Type" in kind}
    assert theirs == {
        name: {
            (path, leaf.text.lower())
            for path, value in pairs.items()
            for leaf in getattr(value, "members", [value])
            if path and leaf.kind in ("atom", "string")
        }
        for name, pairs in entries(lexconv.read(file)).items()
    }


def test_every_node_knows_where_its_definition_stands():
    texts = ["noun := *top* & [ CAT n ].", 'a := noun & [ ORTH "a" ].', 'b := noun & [ ORTH "a" ].']
    text = " ; remark\n".join(texts)
    hierarchy = tdl.read_file(Source("a.tdl", text.encode()), Options())
    assert [text[slice(*node.span)] for node in (*hierarchy.classes, *hierarchy.entries)] == texts
