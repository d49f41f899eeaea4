"""Sound rules and slots are found in small tables, and not made up where there are none."""

import random

import pytest

import lexconv
from lexconv.model import ROOT, Hierarchy, Node


def analysed(rows):
    lexicon = Hierarchy.flat([Node(name, (ROOT,), pairs) for name, pairs in rows])
    return lexconv.induce(lexicon, stem=True, shape="defaults")


def rules_of(hierarchy, tmp_path):
    """Give the rewrites, without their examples."""
    lexconv.write(hierarchy, tmp_path / "found.rules")
    lines = (tmp_path / "found.rules").read_text("utf-8").splitlines()
    return [line.partition("%")[0].strip() for line in lines if "->" in line.partition("%")[0]]


def roots(count, onsets="ptkmnsl", vowels="aeiou", end=""):
    chance = random.Random(count)
    made = ("".join(chance.choice(each) for each in (onsets, vowels) * 2) for _ in range(3 * count))
    return [root + end for root in dict.fromkeys(made)][:count]


def test_turkish_is_one_class_with_the_textbooks_affixes(samples, tmp_path):
    found = lexconv.convert(samples / "turkish-nouns.csv", tmp_path / "t.dtr").hierarchy
    [noun] = found.classes
    affixes = {path: noun.features[path] for path in found.hidden if noun.features.get(path)}
    assert affixes == {
        "number|pl": "l{A}r",
        "case|acc": "[y]{I}",
        "case|gen": "[n]{I}n",
        "case|dat": "[y]{A}",
        "case|loc": "{D}{A}",
        "case|abl": "{D}{A}n",
    }
    entries = {entry.name: entry.features for entry in found.entries}
    assert entries["sokak"] == {"root": "soka{K}"}
    assert entries["saat"] == {"root": "saa{e}t"}
    assert all(list(own) == ["root"] for own in entries.values())
    assert "{D} -> t / Voiceless _" in rules_of(found, tmp_path)


def test_a_dozen_words_show_harmony_and_buffers(samples, tmp_path):
    words = lexconv.read(samples / "turkish-nouns.csv").entries[:12]
    rules = rules_of(analysed((word.name, word.features) for word in words), tmp_path)
    assert {"{A} -> a / Back C* _", "[y] -> y / V _"} <= set(rules)


def test_harmony_passes_through_neutral_vowels(tmp_path):
    words = roots(20, vowels="aou") + roots(21, vowels="äöy")
    words += [root[:2] + "pi" for root in words[::2]]
    endings = {"nom": "", "iness": "ssA", "ela": "stA", "adess": "llA", "ess": "nA"}
    rows = []
    for word in dict.fromkeys(words):
        vowel = "a" if word[1] in "aou" else "ä"
        rows.append((word, {c: word + e.replace("A", vowel) for c, e in endings.items()}))
    found = analysed(rows)
    assert len(found.classes) == 1
    assert rules_of(found, tmp_path) == ["{A} -> a / Back Neutral* _", "{A} -> ä"]


def test_a_mutation_is_no_infix(tmp_path):
    soft = dict(zip("ptc", "bdg", strict=True))
    rows = [
        (w, {"sg": w, "pl": w + "au", "his|sg": (m := soft[w[0]] + w[1:]), "his|pl": m + "au"})
        for w in roots(30, onsets="ptc", end="n")
    ]
    found = analysed(rows)
    assert [entry.features for entry in found.entries] == [{"root": name} for name, _ in rows]
    assert len(found.classes) == 1
    assert "{mutation} p -> b" in rules_of(found, tmp_path)


@pytest.mark.parametrize("size", [6, 60])
def test_declensions_get_no_sound_rules_and_no_slots(size):
    cells = [f"{case}|{number}" for number in ("sg", "pl") for case in ("nom", "acc", "gen", "dat")]
    endings = [
        ["a", "am", "ae", "ae", "ae", "ās", "ārum", "īs"],
        ["us", "um", "ī", "ō", "ī", "ōs", "ōrum", "īs"],
    ]
    rows = [
        (root, {cell: root + ending for cell, ending in zip(cells, endings[n % 2], strict=True)})
        for n, root in enumerate(roots(size, end="r"))
    ]
    found = analysed(rows)
    assert len(found.classes) == 3
    assert found.hidden == {"root"}
    assert not any(getattr(value, "phonology", None) for value in found.values())


def test_noun_class_prefixes_are_cut_whole():
    classes = [("ki", "vi"), ("m", "wa"), ("m", "mi"), ("", "ma")]
    stems = roots(24, onsets="ptkzsl")
    rows = [
        (stem, {"sg": classes[n % 4][0] + stem, "pl": classes[n % 4][1] + stem})
        for n, stem in enumerate(stems)
    ]
    assert [entry.features for entry in analysed(rows).entries] == [{"root": s} for s in stems]


def test_doubled_consonants_make_one_class():
    plain, doubling = ["walk", "jump", "call", "wait", "open"], ["stop", "beg", "plan", "chat"]
    stems = {verb: verb for verb in plain} | {verb: verb + verb[-1] for verb in doubling}
    found = analysed(
        (verb, {"inf": verb, "3sg": verb + "s", "ptcp": stem + "ing", "past": stem + "ed"})
        for verb, stem in stems.items()
    )
    assert [entry.features for entry in found.entries] == [{"root": verb} for verb in stems]
    assert len({entry.parents for entry in found.entries}) == 2
