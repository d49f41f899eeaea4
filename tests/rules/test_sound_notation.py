import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexconv.errors import LexconvError
from lexconv.formats.common.sound_notation import (
    parse_phonology,
    phonology_text,
)
from lexconv.model.sound_rules import Phonology, Rewrite, SoundRule, Sounds

AWKWARD = [*"aığVC0∅Ø _*/%:=>-,(\"\\'\n\u2028", "a\u0301", "\u064e", "{A}", "[y]", "{a/o}", "{a,b}"]
CLASSES = {"V": ("a", "{A}", "V"), "Back": ("a",), "stop": ("%", "#", "0")}


@st.composite
def phonologies(draw):
    has_segments = draw(st.booleans())
    sound = st.sampled_from(AWKWARD + ["tʃ", "stop", "a:", "segments"] * has_segments)
    sounds = st.lists(sound, max_size=3).map(tuple)
    unnamed = st.lists(sound | st.sampled_from("#+"), min_size=1, max_size=3).map(tuple).map(Sounds)
    place = unnamed | st.sampled_from([Sounds(members, name) for name, members in CLASSES.items()])
    starred = st.lists(place.map(lambda each: each._replace(repeats=True)), max_size=1)
    context = st.tuples(st.lists(place, max_size=2), starred).map(lambda two: (*two[0], *two[1]))
    rewrite = st.builds(Rewrite, sounds, sounds, context, context)
    rewrites = st.lists(rewrite.filter(lambda r: r.target or r.left), max_size=3).map(tuple)
    name = st.sampled_from(["", "harmony", "vowel harmony", "{K}", "a: b", "1.", "segments"])
    rules = draw(st.lists(st.builds(SoundRule, name, rewrites), max_size=3))
    return Phonology(tuple(rules), has_segments)


@given(phonologies())
def test_what_is_printed_parses_back(phonology):
    assert parse_phonology(phonology_text(phonology, lambda _: "a\nnote")) == phonology


@pytest.mark.parametrize(
    ("text", "morphs", "word"),
    [
        ("k -> ğ / V _ + V", "sokak ı", "sokağı"),
        ("k→ğ/V__+V\r\n", "sokak ı", "sokağı"),
        ("\ufeff# mine\rk > g\u0306 / V_+V % soft\r", "sokak ı", "sokağı"),
        ("nt -> nn\nn -> m / _ #", "rant", "ranm"),
        ("both:\nnt -> nn\nn -> m / _ #", "rant", "rann"),
        ("1. nt -> nn\n2. n -> m / _ #", "rant", "ranm"),
        ("V -> ∅ / _ + V", "soka ı", "sokı"),
        ("{t,k} -> {d,g} / _ (s) V", "tatsak", "dadsak"),
        ("0 -> ı / C + _ C", "at s", "atıs"),
        ("{A} -> a / BackC*_\n{A} -> e\nBack = aıo", "ok l{A}r", "oklar"),
        ("Low = {a, o}\nBack = Low ı\nk -> g / Back _", "ık ak", "ıgag"),
        ("[y] -> y / V _\n[y] -> 0\n{A} -> a", "t{A} [y]{A}", "taya"),
        ("segments\ntʃ -> dʒ / _ a", "tʃ a", "dʒ a"),
    ],
)
def test_rules_as_people_type_them(text, morphs, word):
    phonology = parse_phonology(text, sounds=[*"aıoklsğrnt"], vowels="aıo")
    assert phonology.spell(morphs.split()) == word


def test_each_bad_line_is_located_in_one_run():
    lines = {
        "Back = a o": None,
        "k -> g / V V": (13, "unexpected end of line"),
        "k g": (4, "'->'"),
        "a -> e / Bakc _": (10, "did you mean Back?"),
        "a -> e / C* V* _": (13, "only one *"),
        "a -> e # raising": (8, "comment starts with %"),
        "a -> e / _ k # raising": (16, "comment starts with %"),
        "a -> Back": (1, "same size"),
        "0 -> e": (1, "needs a context"),
        "k -> g / _ [+voice]": (12, "define a class"),
        "Stop = p ch": (10, "2 sounds"),
        "Back = u": (1, "twice"),
        "a -> e / Stop _": None,
    }
    with pytest.raises(LexconvError) as raised:
        parse_phonology("\r\n".join(lines), sounds="aeokg", vowels="aeo")
    due = [(number, *error) for number, error in enumerate(lines.values(), 1) if error]
    assert [(p.line, p.column) for p in raised.value.problems] == [each[:2] for each in due]
    for problem, (_, _, words) in zip(raised.value.problems, due, strict=True):
        assert words in problem.message
