"""What is known of a language's sounds: which are vowels, and which form natural classes."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from lexconv.model.sound_rules import Sounds, sounds_of
from lexconv.morphology.alignment import fold
from lexconv.morphology.units import Units

#: Without their accents: Latin with the IPA, Greek, Cyrillic, Armenian and Georgian.
_VOWELS = frozenset("aeiouıæøœɐɑɒɔəɘɛɜɞɤɨɪɯɵɶʉʊʌʏαεηιουωаеиоуыэюяіїєәөүұաեէըիուօაეიოუ")
#: Vowels in some languages and glides in others.
_GLIDES = frozenset("ywû")
_VOWEL_SIGNS = ("VOWEL", "FATHA", "KASRA", "DAMMA")
_CYRILLIC_GLIDES = frozenset("йў")
_NATURAL_CLASSES = {
    "Back": "a á à â ā ı o ó ō u ú ū ɑ ɔ ɯ ʊ а о у ы ұ",
    "Front": "e é ē ë ä i í ī î ö ő ü ű y æ ø œ ɛ ɪ ʏ ə е и і э ә ө ү",
    "BackUnrounded": "a á â ā ı ɑ ɯ а ы",
    "BackRounded": "o ó ō u ú û ū ɔ ʊ о у ұ",
    "FrontUnrounded": "e é ē ä i í ī î æ ɛ ɪ ə е и і э ә",
    "FrontRounded": "ö ő ü ű y ø œ ʏ ө ү",
    "Round": "o ó ō u ú û ū ɔ ʊ ö ő ü ű y ø œ ʏ о у ұ ө ү",
    "Voiceless": "p t k q f s ş š ʃ ç č h x θ ts tʃ п т к ф с ш ч х ц щ қ",
    "Sibilant": "s z x ß ş š ž ʃ ʒ с з ш ж щ ц ч",
    "Hushing": "š ž č ř ş ʃ ʒ tʃ dʒ ш ж щ ч",
    "Velar": "k g x ɣ ŋ ɡ к г х",
    "VelarOrHushing": "k g x ɡ š ž č ʃ ʒ к г х ш ж щ ч",
    "Dental": "t d т д",
    "Labial": "p b m f v w п б м ф в",
    "Nasal": "m n ŋ ɲ м н",
    "Liquid": "l r л р",
}


def vowels_of(words: Iterable[str], are_segments: bool = False) -> frozenset[str]:
    """Find the vowels among the words' sounds. A `y` is one unless it mostly stands beside one.

    >>> sorted(vowels_of(["kylä", "hylly"])), sorted(vowels_of(["yol", "ayı"]))
    (['y', 'ä'], ['a', 'o', 'ı'])
    """
    return _vowels([sounds_of(word, are_segments) for word in words])


def _vowels(words: Sequence[Sequence[str]]) -> frozenset[str]:
    sounds = {sound for word in words for sound in word}
    vowels = set(filter(_is_vowel, sounds))
    glides = {sound: fold(sound[0]) for sound in sounds - vowels if fold(sound[0]) in _GLIDES}
    balance: Counter[str] = Counter()
    for word in words if glides else ():
        for place, sound in enumerate(word):
            if sound in glides:
                around = word[max(0, place - 1) : place + 2]
                balance[glides[sound]] += 2 if vowels.isdisjoint(around) else -1
    return frozenset(vowels).union(sound for sound in glides if balance[glides[sound]] > 0)


def _is_vowel(sound: str) -> bool:
    if fold(sound[0]) in _VOWELS:
        return sound.lower() not in _CYRILLIC_GLIDES
    return any(sign in unicodedata.name(sound[0], "") for sign in _VOWEL_SIGNS)


class Alphabet:
    """Holds the units of a table's words, with their classes. `given` classes are a user's own."""

    def __init__(
        self, words: Collection[str], units: Units, given: Mapping[str, frozenset[str]]
    ) -> None:
        self.units = units
        self.letters = frozenset("".join(words))
        sample = list(words)[:: 1 + len(words) // 2000]
        spelt = [[units.sound(unit) for unit in word] for word in (*sample, *self.letters)]
        self.vowels = frozenset(units.of(_vowels(spelt))) & self.letters
        self.consonants = self.letters - self.vowels
        self._classes = {"V": self.vowels, "C": self.consonants}
        built_in = {name: frozenset(sounds.split()) for name, sounds in _NATURAL_CLASSES.items()}
        named = {"".join(map(str.title, name.split("-"))): each for name, each in given.items()}
        for name, sounds in (named | (built_in | named)).items():
            members = frozenset(u for u in self.letters if units.sound(u).lower() in sounds)
            if name in ("Front", "FrontRounded", "Round") and name in built_in:
                members &= self.vowels
            self._classes.setdefault(name, members)
        self._masks = dict.fromkeys(map(ord, self.vowels), "\0")

    def skeleton(self, units: str) -> str:
        """Make all vowels the same."""
        return units.translate(self._masks)

    def natural_class(self, name: str) -> Sounds:
        return Sounds(self._in_order(self._classes.get(name, ())), name)

    def class_of(self, wanted: Mapping[str, int], unwanted: Mapping[str, int]) -> Sounds:
        """Give a natural class that parts the sounds, which come with counts, or else list them."""
        leeway = 0.08 * min(sum(wanted.values()), sum(unwanted.values()))
        for name, members in self._classes.items() if len(wanted) > 1 else ():
            missed = sum(count for unit, count in wanted.items() if unit not in members)
            if missed + sum(unwanted.get(unit, 0) for unit in members) <= leeway:
                return self.natural_class(name)
        return Sounds(self._in_order(wanted))

    def any_but(self, units: Collection[str], name: str) -> Sounds:
        """Give the class of all other sounds, to be skipped. It is C if `units` are the vowels."""
        others = self.letters.difference(units)
        return Sounds(self._in_order(others), "C" if others == self.consonants else name, True)

    def _in_order(self, units: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(units, key=lambda unit: (fold(self.units.sound(unit)), unit)))
