"""Finds the words that show a sound rule at work, and those that escape it."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from lexconv.model import Form, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs, entry_pairs
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import Unresolved, evaluate, forms_in
from lexconv.model.sound_rules import EDGE, Phonology, Rewrite, SoundRule, is_symbol, sounds_of
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import spelling

Morphs = tuple[str, ...]


def examples(hierarchy: Hierarchy, phonology: Phonology) -> dict[Rewrite, Morphs]:
    """Give each rewrite a short recorded word that would be spelt otherwise without it."""
    words: dict[Morphs, str] = {}
    irregular: set[Morphs] = set()
    held = class_pairs(hierarchy)
    for entry, pairs in zip(hierarchy.entries, entry_pairs(hierarchy), strict=True):
        own = [m for path in _recorded(hierarchy, pairs) for m in _morphs(pairs[path], pairs)]
        words.update((morphs, "+".join(morphs)) for morphs in own)
        if any(held[parent].keys() & entry.features.keys() for parent in entry.parents):
            irregular.update(own)
    # A regular word's root with one affix shows a rule best.
    ranked = sorted(words, key=lambda m: (m in irregular, abs(len(m) - 2), len(words[m])))
    shown = {}
    made: set[str] = set()
    for number, rule in enumerate(phonology.rules):
        made.update(sound for rewrite in rule.rewrites for sound in rewrite.result)
        for rewrite in rule.rewrites:
            without = _without(phonology, number, rewrite)
            needed = [sound for sound in _fixed_sounds(rewrite) if sound not in made]
            likely = (morphs for morphs in ranked if all(s in words[morphs] for s in needed))
            if found := next((m for m in likely if without.spell(m) != phonology.spell(m)), None):
                shown[rewrite] = found
    return shown


def example_text(morphs: Morphs) -> str:
    """Write the morphs of an example. A space between words is none.

    >>> example_text(("look", " ", "up"))
    'look + up'
    """
    return " + ".join(filter(None, map(str.strip, morphs)))


def _without(phonology: Phonology, number: int, rewrite: Rewrite) -> Phonology:
    rules = list(phonology.rules)
    name, rewrites = rules[number]
    rules[number] = SoundRule(name, tuple(each for each in rewrites if each != rewrite))
    return Phonology(tuple(rules), phonology.has_segments)


def _fixed_sounds(rewrite: Rewrite) -> list[str]:
    places = (place for place in (*rewrite.left, *rewrite.right) if not place.repeats)
    single = (place.members[0] for place in places if len(place.members) == 1)
    return [sound for sound in (*rewrite.target, *single) if sound != EDGE]


def _recorded(hierarchy: Hierarchy, pairs: Pairs) -> list[Path]:
    gaps = unrecorded_cells(pairs.get(UNRECORDED))
    return [path for path in pairs if path not in hierarchy.hidden and path not in gaps]


def _morphs(value: Value, pairs: Pairs) -> Iterator[Morphs]:
    """Give the morphs of each of a cell's variants that passes through sound rules."""
    for form in forms_in(value):
        if form.phonology:
            texts = [p if isinstance(p, str) else _text(Form((p,)), pairs) for p in form.parts]
            if None not in texts:
                yield tuple(filter(None, texts))


def _text(value: Value, pairs: Pairs) -> str | None:
    try:
        return spelling(evaluate(value, pairs))
    except Unresolved:
        return None


def exceptions(hierarchy: Hierarchy, phonology: Phonology) -> dict[SoundRule, list[str]]:
    """Name, for each rule, the words that have another of its sounds than a regular word would."""
    regular = _Regular(hierarchy, phonology)
    escaping: dict[SoundRule, list[str]] = {rule: [] for rule in phonology.rules}
    for entry, pairs in zip(hierarchy.entries, entry_pairs(hierarchy), strict=True):
        cells = set(_recorded(hierarchy, pairs))
        escaped: set[SoundRule] = set()
        for change in regular.changes(entry, pairs):
            changed = pairs | change
            for path in cells if change.keys() <= hierarchy.hidden else change:
                word = _text(pairs[path], pairs) if path in cells else None
                for morphs in _morphs(changed[path], changed) if word else ():
                    escaped |= regular.escaped_rules(morphs, str(word))
        for rule in escaped:
            escaping[rule].append(entry.name)
    return escaping


class _Regular:
    """Knows how an entry would look if it escaped no rule."""

    def __init__(self, hierarchy: Hierarchy, phonology: Phonology) -> None:
        self._phonology, self._hidden = phonology, hierarchy.hidden
        self._held = class_pairs(hierarchy)
        #: Each symbol's last spelling, which it has where no other applies.
        usual = {r.target[0]: r.result for r in phonology.rewrites() if len(r.target) == 1}
        self._usual = {sound: result for sound, result in usual.items() if is_symbol(sound)}
        sounded = {r.target for r in phonology.rewrites() if r.result}
        self._silent = {symbol for symbol in self._usual if (symbol,) not in sounded}
        #: The symbols that roots have, each with its distance from the root's end.
        self._in_roots = {
            (sound, len(sounds) - place): None
            for entry in hierarchy.entries
            for sounds in self._roots(entry).values()
            for place, sound in enumerate(sounds)
            if self._usual.get(sound)
        }
        top = hierarchy.classes[0].features
        self._affixes = {
            path: value
            for path, value in top.items()
            if path in self._hidden and any(map(is_symbol, self._sounds(spelling(value) or "")))
        }
        #: For each target of each rule, with any triggers, the sounds that it has or may become.
        self._outcomes: dict[tuple[SoundRule, Morphs, frozenset[str]], set[str]] = {}
        for rule in phonology.rules:
            for rewrite in rule.rewrites:
                target, result, _, _ = rewrite
                triggers = frozenset(self._silent.intersection(_fixed_sounds(rewrite)))
                sounds = self._outcomes.setdefault((rule, target, triggers), set(target))
                sounds.update(result, [""] * (len(result) != len(target)))

    def _sounds(self, text: str) -> list[str]:
        return sounds_of(text, self._phonology.has_segments)

    def _roots(self, entry: Node) -> dict[Path, list[str]]:
        inherited = self._held[entry.parents[0]]
        own = ((p, spelling(v)) for p, v in entry.features.items() if p not in inherited)
        return {path: self._sounds(text) for path, text in own if text and path in self._hidden}

    def changes(self, entry: Node, pairs: Pairs) -> Iterator[Pairs]:
        """Give each change to an entry that may undo an exception."""
        joined = (" " * self._phonology.has_segments).join
        for path, sounds in self._roots(entry).items():
            if self._silent.intersection(sounds):
                yield {path: joined(sound for sound in sounds if sound not in self._silent)}
            for symbol, distance in self._in_roots:
                place = len(sounds) - distance
                if place >= 0 and (sounds[place],) == self._usual[symbol]:
                    yield {path: joined([*sounds[:place], symbol, *sounds[place + 1 :]])}
        if affixes := {p: affix for p, affix in self._affixes.items() if pairs[p] != affix}:
            yield affixes
        inherited = self._held[entry.parents[0]]
        whole = [p for p, value in entry.features.items() if p in inherited and spelling(value)]
        yield {path: inherited[path] for path in whole if path not in self._hidden}

    def escaped_rules(self, morphs: Morphs, word: str) -> set[SoundRule]:
        """Find the rules whose other outcomes explain all that the word has against the morphs."""
        if (due := self._phonology.spell(morphs)) == word:
            return set()
        underlying = [sound for morph in morphs for sound in self._sounds(morph)]
        one, other = self._sounds(due), self._sounds(word)
        escaped: set[SoundRule] = set()
        for sounds in _differences(one, other):
            rules = {
                rule
                for (rule, target, triggers), outcomes in self._outcomes.items()
                if sounds <= outcomes and triggers <= {*underlying} and _has(underlying, target)
            }
            if not rules:
                return set()
            escaped |= rules
        return escaped


def _has(sounds: list[str], target: Morphs) -> bool:
    return any(tuple(sounds[n : n + len(target)]) == target for n in range(len(sounds)))


def _differences(one: list[str], other: list[str]) -> Iterator[set[str]]:
    """Give the sounds at each place where two words differ. "" stands for one that is lacking."""
    if len(one) == len(other):
        yield from ({a, b} for a, b in zip(one, other, strict=True) if a != b)
        return
    for kind, start, end, first, last in SequenceMatcher(None, one, other).get_opcodes():
        if kind != "equal":
            yield {*one[start:end], *other[first:last], *[""] * (end - start != last - first)}
