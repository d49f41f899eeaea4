r"""Sound rules, which turn the joined morphs of a word into its spelling.

A sound is a letter with its accents, a segment of a transcription, or a symbol such as `{A}` or
`[y]` that a rule spells out. Each rule makes one pass over the word, from left to right. At each
place the first of its rewrites that fits is made. That one's left context is sought in what the
pass has written so far, and its right context in what is still to be read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

#: In a context, the edge of a word: the start or end of the form, or a space in it.
EDGE = "#"
#: Stands between two morphs. A rewrite that does not name it looks through it.
BOUNDARY = "+"
#: A form with one of these characters could not be told from its morphs, and so stays whole.
RESERVED = re.compile(r"[{}\[\]#+]")

#: Accents, length marks and the like. The vowel signs of Arabic or Hindi are sounds of their own.
_ACCENTS = (
    "\u02b0-\u02b8\u02c0\u02c1\u02d0\u02d1\u02de-\u02e4\u0300-\u036f\u05bc\u05c1\u05c2"
    "\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc\u1ab0-\u1aff\u1d2c-\u1d6a\u1d9b-\u1dff\u200d\u207f"
    "\u3099\u309a"
)
_SYMBOL = r"\{[^{}\s]+\}|\[[^\[\]\s]+\]"
_SOUND = re.compile(f"{_SYMBOL}|.[{_ACCENTS}]*", re.DOTALL)
_SEGMENT = re.compile(rf"{_SYMBOL}|[^ {{\[]+|[^ ]")
#: Inside a rule, each sound is one character. A longer one gets one for private use.
_FIRST_CODE = 0x100000


def sounds_of(text: str, are_segments: bool = False) -> list[str]:
    """Divide a morph or a word into its sounds.

    >>> sounds_of("l{A}r[y]"), sounds_of("a tʃ aː", are_segments=True)
    (['l', '{A}', 'r', '[y]'], ['a', 'tʃ', 'aː'])
    """
    return (_SEGMENT if are_segments else _SOUND).findall(text)


def is_symbol(sound: str) -> bool:
    """Tell whether a sound is one that only underlies others, such as `{A}` or `[y]`."""
    return bool(re.fullmatch(_SYMBOL, sound))


class Sounds(NamedTuple):
    """One place of a context, with the sounds that may stand there."""

    members: tuple[str, ...]
    #: The name of their class, such as `Back`. A single sound needs none.
    name: str = ""
    #: Any number of them may stand there, or none. A context has at most one such place.
    repeats: bool = False


class Rewrite(NamedTuple):
    """`target -> result / left _ right`. An empty target inserts, after any boundary."""

    target: tuple[str, ...]
    result: tuple[str, ...]
    left: tuple[Sounds, ...] = ()
    right: tuple[Sounds, ...] = ()


class SoundRule(NamedTuple):
    """The rewrites of one pass, such as all those of vowel harmony."""

    name: str
    rewrites: tuple[Rewrite, ...]


@dataclass(frozen=True)
class Phonology:
    """Holds a language's sound rules, in the order in which they apply.

    >>> back, others = Sounds(("a", "o"), "Back"), Sounds(tuple("dlrvy"), "C", repeats=True)
    >>> harmony = Rewrite(("{A}",), ("a",), (back, others)), Rewrite(("{A}",), ("e",))
    >>> turkish = Phonology((SoundRule("harmony", harmony),))
    >>> turkish.spell(["ev", "l{A}r", "d{A}"]), turkish.spelt_morphs(["yol", "", "l{A}r"])
    ('evlerde', ['yol', '', 'lar'])
    """

    rules: tuple[SoundRule, ...] = ()
    #: The forms are transcriptions, with a space between each two segments.
    has_segments: bool = False
    _coded: dict[str, str] = field(default_factory=dict, compare=False, repr=False, init=False)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        # Each word form holds the rules, and is hashed often.
        return hash((self.rules, self.has_segments))

    def rewrites(self) -> Iterator[Rewrite]:
        return (rewrite for rule in self.rules for rewrite in rule.rewrites)

    @cached_property
    def names_boundary(self) -> bool:
        """Tell whether it matters to any rule where one morph ends and the next begins."""
        places = (place for each in self.rewrites() for place in (*each.left, *each.right))
        named = [*(place.members for place in places), *(each.target for each in self.rewrites())]
        return any(BOUNDARY in sounds for sounds in named)

    @cached_property
    def triggers(self) -> set[str]:
        """Give the symbols that are rewritten together with the sounds after them."""
        targets = (each.target for each in self.rewrites())
        return {target[0] for target in targets if target[1:] and is_symbol(target[0])}

    def spell(self, morphs: Iterable[str]) -> str:
        """Give the word that these morphs make."""
        word = BOUNDARY.join(filter(None, map(self._code, morphs)))
        return self._codes.text(self._applied(word).replace(BOUNDARY, ""))

    def spelt_morphs(self, morphs: Sequence[str]) -> list[str]:
        """Give each of the morphs as it is spelt in their word."""
        coded = list(map(self._code, morphs))
        spelt = iter(self._applied(BOUNDARY.join(filter(None, coded))).split(BOUNDARY))
        return [self._codes.text(next(spelt, "")) if each else "" for each in coded]

    def _applied(self, word: str) -> str:
        for each in self._passes:
            word = each.apply(word)
        return word

    def _code(self, morph: str) -> str:
        if (coded := self._coded.get(morph)) is None:
            coded = self._coded[morph] = self._codes.of(sounds_of(morph, self.has_segments))
        return coded

    @cached_property
    def _codes(self) -> "_Codes":
        return _Codes(self.has_segments)

    @cached_property
    def _passes(self) -> list["_Pass"]:
        return [_Pass(rule, self._codes) for rule in self.rules]


class _Codes:
    """Gives each sound one character, so that regular expressions can find it."""

    def __init__(self, has_segments: bool) -> None:
        self._separator = " " * has_segments
        self._codes: dict[str, str] = {}
        self._sounds: dict[int, str] = {}

    def of(self, sounds: Iterable[str]) -> str:
        return "".join([sound if len(sound) == 1 else self._code(sound) for sound in sounds])

    def text(self, coded: str) -> str:
        spaced = self._separator.join(coded) if self._separator else coded
        return spaced if spaced.isascii() else spaced.translate(self._sounds)

    def _code(self, sound: str) -> str:
        if sound not in self._codes:
            self._codes[sound] = chr(_FIRST_CODE + len(self._codes))
            self._sounds[ord(self._codes[sound])] = sound
        return self._codes[sound]


class _Step(NamedTuple):
    """A rewrite, with its left context reversed so that it can be matched from the target on."""

    ahead: re.Pattern[str]
    behind: re.Pattern[str] | None
    result: str


class _Pass:
    """Applies one rule."""

    def __init__(self, rule: SoundRule, codes: _Codes) -> None:
        firsts = [codes.of(rewrite.target[:1]) for rewrite in rule.rewrites]
        steps = [_step(rewrite, codes) for rewrite in rule.rewrites]
        #: By a sound, the steps that may apply to it. Those under "" insert.
        self._steps = {
            sound: [step for first, step in zip(firsts, steps, strict=True) if first in (sound, "")]
            for sound in {*firsts, ""}
        }
        self._start = re.compile("|".join(step.ahead.pattern for step in steps) or "(?!)")

    def apply(self, word: str) -> str:
        written, position = "", 0
        while position <= len(word) and (start := self._start.search(word, position)):
            at = start.start()
            written += word[position:at]
            position, behind = at, written[::-1]
            for step in self._steps.get(word[at : at + 1]) or self._steps[""]:
                found = step.ahead.match(word, at)
                if found and (step.behind is None or step.behind.match(behind)):
                    written += step.result + BOUNDARY * found[0].count(BOUNDARY)
                    position = found.end()
                    break
            if position == at:
                written += word[at : at + 1]
                position += 1
        return written + word[position:] if position else word


_BOUNDARIES = r"\+*"


def _step(rewrite: Rewrite, codes: _Codes) -> _Step:
    target = _BOUNDARIES.join(map(re.escape, codes.of(rewrite.target))) or r"(?!\+)"
    ahead = re.compile(f"{target}(?={_pattern(rewrite.right, codes)})")
    behind = re.compile(_pattern(rewrite.left[::-1], codes)) if rewrite.left else None
    return _Step(ahead, behind, codes.of(rewrite.result))


def _pattern(context: Sequence[Sounds], codes: _Codes) -> str:
    """Write a context as a regular expression, starting with the place next to the target."""
    places = []
    for members, _, repeats in context:
        sounds = re.escape(codes.of(members).replace(EDGE, " "))
        place = rf"(?:[{sounds}]|\Z)" if EDGE in members else f"[{sounds}]"
        places.append(f"(?:{_BOUNDARIES}{place}){'*' * repeats}")
    return "".join(places)
