"""Hierarchies with sound rules. The words and rules are model-written."""

from dataclasses import replace
from itertools import product

from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.model import ROOT, Form, Hierarchy, Node, Reference
from lexconv.model.sound_rules import Phonology, Rewrite, SoundRule, Sounds

TURKISH = parse_phonology("""
Back = a ı o u
Front = e i ö ü
V = a ı o u e i ö ü {A} {I}
Voiceless = ç f h k p s ş t
C = ç f h k p s ş t b c d g ğ j l m n r v y z {D} {K}

buffer:
    [y] -> y / V _
    [y] -> 0
    [I] -> {I} / C _
    [I] -> 0

final k:
    {K} -> ğ / _ V
    {K} -> k

voicing:
    {D} -> t / Voiceless _
    {D} -> d

harmony:
    {A} -> a / Back C* _
    {A} -> e
    {I} -> ı / {a, ı} C* _
    {I} -> u / {o, u} C* _
    {I} -> ü / {ö, ü} C* _
    {I} -> i
""")
AFFIXES = {
    "number": {"sg": "", "pl": "l{A}r"},
    "possessor": {"none": "", "1sg": "[I]m", "1pl": "[I]m{I}z"},
    "case": {"nom": "", "acc": "[y]{I}", "dat": "[y]{A}", "loc": "{D}{A}", "abl": "{D}{A}n"},
}
ROOTS = {"ev": "ev", "kedi": "kedi", "okul": "okul", "göç": "göç", "sokak": "soka{K}"}


def analysed(shared, roots):
    entries = [Node(name, (ROOT,), {"root": root}) for name, root in roots.items()]
    hidden = {"root", *(path for path, value in shared.items() if isinstance(value, str))}
    return Hierarchy([Node(ROOT, (), shared)], entries, hidden=frozenset(hidden))


def in_slots(phonology=TURKISH, affixes=AFFIXES, roots=ROOTS):
    shared = {f"{slot}|{f}": text for slot, own in affixes.items() for f, text in own.items()}
    for features in product(*affixes.values()):
        parts = [Reference("root")]
        for slot, feature in zip(affixes, features, strict=True):
            parts += [" " * phonology.has_segments, Reference(f"{slot}|{feature}")]
        shared["|".join(features)] = Form.of(parts, phonology)
    return replace(analysed(shared, roots), path_order=("root", *shared))


def random_hierarchy(chance):
    """Any rules that the model allows, over so few sounds that they often apply."""
    has_segments = chance.random() < 0.25
    sounds = ["a", "b", "-", "{A}", "ts" if has_segments else "K"]
    signs = ["#", *["+"] * (chance.random() < 0.4)]

    def some(least, most, pool=sounds):
        return tuple(chance.choices(pool, k=chance.randint(least, most)))

    def context():
        places = [
            sorted(set(some(1, 3, sounds + signs))) for _ in range(chance.choice([0, 1, 1, 2, 3]))
        ]
        star = chance.randrange(5)
        return tuple(Sounds(tuple(each), repeats=n == star) for n, each in enumerate(places))

    def rule():
        targets = [some(n, n) for n in some(1, 4, [0, 1, 1, 1, 2, 2, 3])]
        return SoundRule("r", tuple(Rewrite(t, some(0, 2), context(), context()) for t in targets))

    def morph(most):
        return (" " * has_segments).join(some(0, most, [*sounds, *sounds, "z", " ", "7"])).strip()

    phonology = Phonology(tuple(rule() for _ in range(chance.randint(1, 3))), has_segments)
    affixes = {slot: {f"{slot}{n}": morph(2) for n in range(2)} for slot in ("one", "two")}
    return in_slots(phonology, affixes, {f"W{n}": morph(6) for n in range(8)})
