"""Whatever the method, shape and options: the entries come back, and the shape's rule holds."""

import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from lexconv.induction import Settings, induce
from lexconv.model import TYPE, Leaf, paths
from lexconv.model.inheritance import class_pairs, full_entries
from lexconv.model.values import atom, is_shared, spelling
from tests.strategies import lexica, lexicon_of


@st.composite
def regular_lexica(draw):
    """More entries than `lexica` has, varied from a few models, so that classes pay."""
    chance = draw(st.randoms(use_true_random=True))
    models = [entry.features for entry in draw(lexica).entries]
    columns = [f"c{n}" for n in range(chance.randint(1, 7))]
    gaps, typed = chance.choice([0, 0.3]), chance.random() < 0.2
    rows = []
    for number in range(chance.randint(2, 40)):
        pairs = dict(chance.choice(models))
        for column in columns:
            if chance.random() >= gaps:
                pairs[column] = chance.choice(["a", "a", "a", "b", "b", "c", f"own{number}"])
        if typed and chance.random() < 0.9:
            pairs[TYPE] = atom(chance.choice(["noun", "verb", f"type{number}"]))
        rows += [(f"e{number}", pairs)] * chance.choice([1, 1, 1, 2, 5])
    return lexicon_of(rows)


@st.composite
def cases(draw, methods=("compact", "compact", "compact", "tdas", "cohesive")):
    lexicon = draw(regular_lexica() | regular_lexica() | lexica)
    plain = [path for path in lexicon.paths() if re.fullmatch(r"[A-Za-z0-9|]+", path)]
    steered = {"prefer": (), "defer": (), "local": ()}
    # No path may be given to two options, itself or through one above it.
    unrelated = st.lists(st.sampled_from(plain), max_size=4, unique_by=lambda p: p.split("|")[0])
    for path in draw(st.just([]) | unrelated) if plain else ():
        steered[draw(st.sampled_from(list(steered)))] += (path,)
    chosen = Settings(
        method=draw(st.sampled_from(methods)),
        shape=draw(st.sampled_from(["tree", "defaults", "multiple"])),
        **steered,
        max_classes=draw(st.none() | st.integers(1, 8)),
        min_members=draw(st.none() | st.integers(1, 6)),
        effort=draw(st.sampled_from([0, 1, 3, None])),
    )
    if chosen.method == "tdas":
        chosen = replace(
            chosen,
            select=draw(st.sampled_from(["noc", "iig"])),
            n_best=draw(st.integers(1, 3)),
            exceptions=draw(st.sampled_from([None, 0, 0.2, 0.5, 0.9])),
            no_nil=draw(st.booleans()),
        )
    return lexicon, chosen


def size(hierarchy):
    return sum(len(n.features) + len(n.parents) for n in (*hierarchy.classes, *hierarchy.entries))


def is_at_or_below(path, others):
    return not others.isdisjoint(paths.prefixes(path))


def may_be_overridden(path, value, entry):
    shared = {p for path, v in entry.items() if is_shared(v) for p in (path, v.text)}
    is_inner_node = any(other.startswith(f"{path}|") for other in entry)
    structural = any(
        isinstance(v, Leaf) and v.kind in ("same", "list", "node") for v in (value, entry[path])
    )
    return not (path == TYPE or structural or is_inner_node or is_at_or_below(path, shared))


@settings(max_examples=settings().max_examples * 8)
@given(cases())
def test_the_entries_come_back_and_every_rule_holds(case):
    lexicon, chosen = case
    result = induce(lexicon, chosen)
    entries = [entry.features for entry in lexicon.entries]
    assert [entry.name for entry in result.entries] == [entry.name for entry in lexicon.entries]
    assert list(full_entries(result)) == entries
    assert all(len(entry.parents) == 1 for entry in result.entries)

    root, *classes = result.classes
    members = result.members()
    assert not root.parents
    assert len(result.classes) <= (chosen.max_classes or len(result.classes))
    for node in classes:
        assert len(node.parents) == 1 or (chosen.shape == "multiple" and chosen.method != "tdas")
        assert len(members[node.name]) >= (chosen.min_members or 1)
        assert len({entries[member].get(TYPE) for member in members[node.name]}) == 1
    if any(TYPE in entry for entry in entries):
        assert not root.features

    for node in result.classes:
        for path, value in node.features.items():
            assert not is_at_or_below(path, set(chosen.local))
            below = [entries[member] for member in members[node.name]]
            lacking = sum(path not in entry for entry in below)
            may_lack = (chosen.method, chosen.shape) == ("cohesive", "defaults")
            assert not lacking or (may_lack and 2 * lacking < len(below))
            overriding = [entry for entry in below if entry.get(path, value) != value]
            assert not overriding or chosen.shape == "defaults"
            assert all(may_be_overridden(path, value, entry) for entry in overriding)
            if chosen.exceptions is not None and not chosen.max_classes and not chosen.min_members:
                assert len(overriding) / len(below) <= chosen.exceptions


@given(cases())
def test_names_are_safe_and_taken_by_nothing_else(case):
    lexicon, chosen = case
    names = [node.name for node in induce(lexicon, chosen).classes]
    others = {entry.name for entry in lexicon.entries} | {"string", "list", "cons", "null"}
    others |= {spelling(value) or "" for e in lexicon.entries for value in e.features.values()}
    assert all(name[0].isalpha() and re.fullmatch(r"[\w-]+", name) for name in names)
    assert len({name.casefold() for name in names}) == len(names)
    assert {name.casefold() for name in names}.isdisjoint(map(str.casefold, others))


@settings(max_examples=settings().max_examples * 2)
@given(cases(methods=["compact"]))
def test_compact_is_never_larger_than_tdas_nor_multiple_than_tree(case):
    lexicon, chosen = case
    found = size(induce(lexicon, chosen))
    assert found <= size(induce(lexicon, replace(chosen, method="tdas")))
    if chosen.shape == "multiple":
        assert found <= size(induce(lexicon, replace(chosen, shape="tree")))


@given(regular_lexica(), st.sampled_from(["tree", "defaults", "multiple"]), st.booleans())
def test_no_class_below_the_top_mixes_the_values_of_a_preferred_attribute(lexicon, shape, tdas):
    if "c0" not in lexicon.paths():
        return
    result = induce(lexicon, Settings("tdas" if tdas else "compact", shape, prefer=("c0",)))
    members, held = result.members(), class_pairs(result)
    for node in result.classes[1:]:
        values = {lexicon.entries[member].features.get("c0") for member in members[node.name]}
        is_top = node.parents == (result.classes[0].name,) and TYPE in lexicon.paths()
        assert is_top or values == {held[node.name].get("c0")}
