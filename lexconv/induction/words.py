"""Makes a word for each condition, to build class names from: `noun`, `non-nasal`, `person-3`."""

import re
import unicodedata
from collections import Counter

from lexconv.induction.glossary import (
    BINARY_FEATURES,
    CLASSIFYING,
    LETTERS,
    PARTS_OF_SPEECH,
    SELECTING,
    SELF_EVIDENT,
    VAGUE,
)
from lexconv.induction.table import Coding
from lexconv.model import TYPE, Form, Group, Hierarchy, Path, Value, paths
from lexconv.model.definitions import Condition
from lexconv.model.values import EMPTY_LIST, is_shared, spelling

_YES = frozenset({"+", "yes", "true", "plus"})
_NO = frozenset({"-", "−", "no", "false", "minus"})
#: Accents, and the optional vowel points of Hebrew and Arabic.
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0652\u0670]")
_NEGATION = re.compile("(^|-)non?-")
_SIGNS = {"+": "plus", "-": "minus", "¨": "umlaut", "*": "any", "?": "unknown"}
#: The usual word for the minus value of a binary feature, where that is not `non-` and its name.
_OPPOSITES = {
    "sonorant": "obstruent",
    "tense": "lax",
    **dict.fromkeys(("voice", "voiced"), "voiceless"),
    **dict.fromkeys(("round", "rounded"), "unrounded"),
    **dict.fromkeys(("stress", "stressed"), "unstressed"),
    **{word: f"in{word}" for word in ("animate", "definite", "separable", "transitive")},
    **{word: f"un{word}" for word in ("aspirated", "countable", "productive")},
    "regular": "irregular",
}
_CATEGORY_FEATURES = frozenset({"pos", "cat", "category", "maj"})
_BUILT_IN = ("string", "list", "cons", "null", "top", "avm")
#: A value with this many of its feature's first letters speaks for itself: `unrounded`.
_STEM = 5
_LONGEST_WORD = 24
_LONGEST_TYPE = 32


class Words(dict[int, str]):
    """Maps each pair's code to its word, which is made when it is first needed."""

    def __init__(self, coding: Coding) -> None:
        self._pairs = coding.pairs
        self._texts: dict[Path, Counter[str]] = {path: Counter() for path in coding.attributes}
        for code, (path, value) in coding.pairs.items():
            self._texts[path][_text(value).casefold()] += coding.counts[code]
        #: The paths that end in each feature, the shortest first.
        self._namesakes: dict[str, list[Path]] = {}
        for path in sorted(coding.attributes, key=lambda path: path.count("|")):
            self._namesakes.setdefault(_features(path)[-1], []).append(path)
        self._made: dict[tuple[Condition, bool], str] = {}

    def __missing__(self, code: int) -> str:
        return self.of(Condition(*self._pairs[code]))

    def of(self, condition: Condition, full: bool = False) -> str:
        """Give the word. In `full`, it spells out all that might tell it from another."""
        if (condition, full) not in self._made:
            self._made[condition, full] = self._word(condition, full)
        return self._made[condition, full]

    def is_negation(self, condition: Condition) -> bool:
        """Tell whether a condition's word says only what an entry is not, or does not have."""
        return bool(_NEGATION.search(self.of(condition)))

    def _word(self, condition: Condition, full: bool) -> str:
        path, value, present, _ = condition
        if path == TYPE:
            return (
                spell(self._value(path, value or "", full), _LONGEST_TYPE * (1 + full)) or "untyped"
            )
        *context, last = self._feature(path, full)
        feature = "-".join([*context, last])
        if value is None:
            if not (present or full or context) and last in _CATEGORY_FEATURES:
                return "acategorial"
            return f"with-{feature}" if present else f"no-{feature}"
        if is_shared(value):
            return f"shared-{feature}"
        if value == EMPTY_LIST:
            items = paths.split(path).count(paths.REST)
            return f"{feature}-of-{items}" if items else f"empty-{feature}"
        text, texts = _text(value).casefold(), self._texts[path]
        if text in _YES | _NO and self._is_binary(texts) and not (full and len(text) > 1):
            word = BINARY_FEATURES.get(last, last)
            if text in _NO:
                word = f"non-{word}" if full else _OPPOSITES.get(word, f"non-{word}")
            return "-".join([*context, word])
        text = self._value(path, value, full)
        signs = re.sub(r"[-+¨*?]", lambda sign: f" {_SIGNS[sign[0]]} ", text)
        signs = spell(signs, _LONGEST_WORD * (4 if full else 1))
        word = signs if full or not any(map(str.isalpha, text)) else spell(text) or signs
        if text == "+" and not full:
            # Among endings such as +en, this is the one that adds nothing.
            word = text = "zero"
        is_word = len(word) > 2 and text[0].isalpha() and text not in VAGUE
        says_feature = len(last) > _STEM and last[:_STEM] in word
        if is_word and not full and (says_feature or is_self_evident(path)):
            return "-".join([*context, word])
        # One says "final stress" and "en-plural", but "person 3" and "class B".
        is_code = any(map(str.isdigit, word)) or not (is_word or _text(value).islower())
        if word == last:
            return feature
        if word and not is_code and text not in VAGUE:
            selected = [each for each in context if each.rstrip("0123456789") in SELECTING]
            return "-".join([*selected, word, *context[len(selected) :], last])
        return f"{feature}-{word}" if word else feature

    def _value(self, path: Path, value: Value, full: bool) -> str:
        """Give a value's text, spelling out a part of speech and sorting a long list by rarity."""
        text, texts = _text(value).casefold(), self._texts[path]
        if full:
            return text
        if len(texts.keys() & {"n", "nn", "v", "adj", "adv"}) > 1 and text in PARTS_OF_SPEECH:
            return PARTS_OF_SPEECH[text]
        text = LETTERS.get(_features(path)[-1].casefold(), {}).get(text, text)
        items = text.split(",")
        if len(text) > _LONGEST_WORD and len(items) > 1:
            items.sort(key=lambda item: sum(n for other, n in texts.items() if item in other))
        return ",".join(items)

    @staticmethod
    def _is_binary(texts: Counter[str]) -> bool:
        """Whether `+` means yes here. Among endings such as `+en`, it is a value like them."""
        return not any(len(text) > 1 and text[0] in "+-" and spell(text) for text in texts)

    def _feature(self, path: Path, full: bool) -> list[str]:
        """Give the words of a path's last feature, after any that tell it from a namesake."""
        *above, last = features = _features(path)
        shortest, *others = self._namesakes[last]
        rival = shortest if shortest != path else next(iter(others), None)
        context = [feature for feature in above if feature.casefold() in SELECTING][:1]
        if not context and rival and rival.count("|") <= path.count("|"):
            context = [feature for feature in above if feature not in _features(rival)][-1:]
        shown = features[-4:] if full else [*context, last]
        words = ["-".join(words_of_feature(feature)) or "feature" for feature in shown]
        if paths.FIRST in (steps := paths.split(path)) and len(words) > 1:
            place = steps[: steps.index(paths.FIRST)].count(paths.REST) + 1
            words[0] += str(place) if place > 1 else ""
        return words if words[0][0].isalpha() else [f"f{words[0]}", *words[1:]]


def is_sign(value: Value) -> bool:
    """Tell whether a value means yes or no, as `+` and `false` do."""
    return _text(value).casefold() in _YES | _NO


def is_self_evident(path: Path) -> bool:
    """Whether the attribute is a well-known category, whose values need no feature beside them."""
    words = words_of_feature(_features(path)[-1])
    # A feature of several words counts only if it classifies: SegmentClass, but not Owner_Number.
    return bool(words) and words[-1] in (SELF_EVIDENT if len(words) == 1 else CLASSIFYING)


def words_of_feature(feature: str) -> list[str]:
    """Split a feature into its words.

    >>> words_of_feature("SegmentClass"), words_of_feature("MORPH|KIND")
    (['segment', 'class'], ['morph', 'kind'])
    """
    spaced = re.sub("(?<=[a-z])(?=[A-Z])|_", " ", feature)
    return [word for word in spell(spaced.casefold(), _LONGEST_TYPE).split("-") if word]


def spell(text: str, longest: int = _LONGEST_WORD) -> str:
    """Reduce a text to letters without accents, digits, underscores and single hyphens.

    >>> spell("Präteritum (schwach)")
    'Prateritum-schwach'
    >>> spell("كَتَبَ"), spell("किताब")
    ('كتب', 'किताब')
    """
    letters = unicodedata.normalize("NFD", text[: 4 * longest].replace("¨", "umlaut "))
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", letters))
    # The vowel signs of Indic scripts are marks too, but no word is written without them.
    kept = (
        c if c.isalnum() or c == "_" or unicodedata.category(c)[0] == "M" else " " for c in bare
    )
    whole = "-".join("".join(kept).split()).strip("-_")
    if len(whole) > longest:
        whole = whole[: longest + 1].rpartition("-")[0] or whole[:longest]
    return whole.rstrip("-_")


def taken_names(lexicon: Hierarchy, reserved: frozenset[str]) -> set[str]:
    """Give the case-folded names of all values and entries, which TDL lets no class have."""
    names = [*_BUILT_IN, *reserved, *(entry.name for entry in lexicon.entries)]
    pending = list(lexicon.values())
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            names.append(value)
        elif isinstance(value, Group):
            pending += value.members
        elif isinstance(value, Form):
            names += (part for part in value.parts if isinstance(part, str))
        elif text := spelling(value):
            names.append(text)
    return set(map(str.casefold, names))


def _features(path: Path) -> list[str]:
    features = path.split("|")
    return [f for f in features if f not in (paths.FIRST, paths.REST)] or features


def _text(value: Value) -> str:
    if isinstance(value, Form):
        # The first stem goes without saying. Further stems have a number.
        said = [p for p in value.parts if isinstance(p, str) or p.path[-1:].isdigit()]
        return " ".join(p if isinstance(p, str) else p.path for p in said) or "bare"
    if isinstance(value, Group):
        return ("not " if value.kind == "not" else "") + " ".join(map(_text, value.members))
    return value if isinstance(value, str) else value.text
