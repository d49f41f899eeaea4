"""The replace rules spell a word as `Phonology.spell` does."""

import random
from itertools import product

import pytest

from lexconv.formats import lexc
from lexconv.formats.common.options import Options
from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.formats.lexc import replace_rules
from lexconv.model import Form, Hierarchy, Node, Reference
from lexconv.model.sound_rules import Phonology, Rewrite, SoundRule, Sounds
from tests.lexc.compilers import assert_pairs, needs_compilers

pytestmark = needs_compilers


def assert_spelt(folder, phonology, sounds, suffixes):
    """Try every root of up to four sounds, with each suffix."""
    joined = (" " * phonology.has_segments).join
    roots = [joined(each) for size in (1, 2, 3, 4) for each in product(sounds, repeat=size)]
    cells = {f"c{n}": Form((Reference("root"), *s), phonology) for n, s in enumerate(suffixes)}
    entries = [Node(f"w{n}", ("entry",), {"root": root}) for n, root in enumerate(roots)]
    hierarchy = Hierarchy([Node("entry", (), cells)], entries, hidden=frozenset(["root"]))
    for name, data in lexc.write(hierarchy, Options()).items():
        (folder / name).write_bytes(data)
    assert "LEXICON Irregular" not in (folder / "lexicon.lexc").read_text()
    expected = {
        (f"{entry.name}+{cell}", word)
        for entry in entries
        for cell, form in cells.items()
        if (word := form.evaluate(entry.features))
    }
    assert_pairs(folder, expected)


@pytest.mark.parametrize(
    "rules",
    [
        "a -> b / a _",
        "a -> b / b _",
        "r:\n a a -> k\n a -> b / _ k\n a k -> 0 / b _",
        "r:\n a -> k / b _ b\n a b -> b a / k _\n a -> b",
        "0 -> a / {b, k} {b, k} _ {b, k}",
        "r:\n 0 -> k / a _ #\n b -> a / # _",
        "r:\n k -> b / a _ + a\n k a -> a\n\nb -> 0 / + _",
    ],
)
def test_rules_that_feed_and_bleed_themselves(tmp_path, rules):
    assert_spelt(tmp_path, parse_phonology(rules), "abk", [(), ("a",), ("k", "b a")])


def test_harmony_with_many_contexts(tmp_path):
    copies = "".join(f" {{V}} -> {vowel} / {vowel} C* _\n" for vowel in "aeiouyäöé")
    phonology = parse_phonology(f'C = k "C"\ncopy:\n{copies} {{V}} -> e')
    assert_spelt(tmp_path, phonology, "aöC", [("{V}",), ("k{V}", "k{V}")])


def test_segments_stay_apart(tmp_path):
    phonology = parse_phonology("segments\ntʃ -> ʃ / t _\nt ʃ -> aː / _ #")
    assert_spelt(tmp_path, phonology, ["t", "ʃ", "tʃ"], [(), ("ʃ",), ("tʃ aː",)])


def random_rule(rng, signs):
    def side():
        places = [
            Sounds(tuple(rng.sample(signs, rng.randint(1, 2)))) for _ in range(rng.randrange(3))
        ]
        if places and rng.random() < 0.3:
            places[0] = places[0]._replace(repeats=True)
        return places

    def sounds():
        return tuple(rng.choices("abk", k=rng.choice([0, 1, 1, 1, 2, 2])))

    rewrites = (Rewrite(sounds(), sounds(), (*side(),)[::-1], (*side(),)) for _ in range(3))
    return SoundRule("", tuple(rewrites))


@pytest.mark.parametrize("is_parallel", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_random_rules(tmp_path, monkeypatch, seed, is_parallel):
    if not is_parallel:
        monkeypatch.setattr(replace_rules, "_MOST_CONTEXTS", {"//": 0, "||": 0})
    rule = random_rule(random.Random(seed), "abk#+"[: 4 + seed % 2])
    assert_spelt(tmp_path, Phonology((rule,)), "abk", [(), ("a",), ("k", "b a")])
