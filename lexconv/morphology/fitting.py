"""Finds the root and stems with which a class's word forms come out as a new entry's.

Sound rules cannot be run backwards, so a root is first taken as it stands in some form. Others
that it might spell are then tried.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice

from lexconv.model import Form, Group, Pairs, Path, Value
from lexconv.model.references import (
    Unresolved,
    evaluate,
    forms_in,
    inlined,
    needed_paths,
    phonologies,
    referenced_paths,
)
from lexconv.model.sound_rules import Phonology, is_symbol, sounds_of
from lexconv.model.values import ABSENCE, is_string, same_value, spelling, string
from lexconv.morphology.alignment import MAX_FORM
from lexconv.morphology.marks import is_gap_mark
from lexconv.morphology.templates import SEPARATOR

_MOST_CUTS = 12
#: How many of a large paradigm's forms propose a root, or a stem or an affix.
_FORMS_SAMPLED = 24
#: A rule is undone this near to the end of a morph.
_EDGE_LENGTH = 4
#: So many wrong forms are looked at, to find a rule that would mend one.
_FORMS_MENDED = 3

Cut = tuple[tuple[Path, Value], ...]


def forms_of(pairs: Pairs) -> Pairs:
    """Pick the values that are built from other paths."""
    return {p: v for p, v in pairs.items() if isinstance(v, Form | Group) and referenced_paths([v])}


class ClassRules:
    """Holds how one class builds its forms. `hidden` are the paths of roots, stems and affixes."""

    def __init__(self, pairs: Pairs, hidden: Collection[Path] = ()) -> None:
        self.pairs = pairs
        self.forms = {path: form for path, form in forms_of(pairs).items() if path not in hidden}
        built_on = referenced_paths(pairs.values())
        #: What each entry has to supply.
        self.roots = sorted(built_on - pairs.keys())
        #: The stems and affixes that the class supplies, and that an entry may override.
        self.helpers = [path for path in pairs if path in hidden and path in built_on]

    def built_on(self) -> Pairs:
        """Give the forms in terms of the root alone."""
        return self._on_root

    @cached_property
    def _on_root(self) -> Pairs:
        # An entry may supply a stem that its class lacks, so no form is taken to be absent.
        known = {p: "" if v == ABSENCE else v for p, v in self.pairs.items()}
        found = {}
        for path, form in self.forms.items():
            used = referenced_paths([form := inlined(form, known)])
            if used and used.isdisjoint(known):
                found[path] = form
        return found

    @cached_property
    def users(self) -> dict[Path, list[Path]]:
        """Give each helper the cells that are built on it. Those that serve most come first."""
        users: dict[Path, list[Path]] = {helper: [] for helper in self.helpers}
        for path, form in self.forms.items():
            for helper in needed_paths([form], self.pairs) & users.keys():
                users[helper].append(path)
        return dict(sorted(users.items(), key=lambda item: -len(item[1])))

    @cached_property
    def phonology(self) -> Phonology | None:
        return next(iter(phonologies(self.forms.values())), None)


class Words:
    """Holds one entry's whole forms, and remembers what was tried on them for another class."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._cuts: dict[tuple[Value, Value], list[Cut]] = {}
        self._verdicts: dict[Cut, dict[tuple[Path, Value], bool]] = {}

    @cached_property
    def _recorded(self) -> set[Path]:
        return {path for path, value in self._pairs.items() if not is_gap_mark(value)}

    def stems(self, forms: Mapping[Path, Value]) -> Pairs:
        """Find the stems that the most forms point to. Pieces of one root are chosen together."""
        votes: Counter[Cut] = Counter()
        for path, form in forms.items():
            if path in self._pairs:
                if (key := (self._pairs[path], form)) not in self._cuts:
                    self._cuts[key] = _cuts_of(form, self._pairs[path])
                votes.update(self._cuts[key])
        found: Pairs = {}
        for cut, _ in votes.most_common():
            if all(found.get(path, stem) == stem for path, stem in cut):
                found.update(cut)
        return found

    def likely_misses(self, rules: ClassRules) -> int:
        """Count the wrong forms in a sample, with the best root alone."""
        sample = _sample(self._among(rules.built_on()))
        return len(list(self._wrong(sample, self._underlying(sample, rules.phonology))))

    def misses(self, rules: ClassRules, most: int) -> int:
        """Count the forms that the best root alone gets wrong, stopping once they exceed `most`."""
        forms = self._among(rules.built_on())
        root = self._underlying(sample := _sample(forms), rules.phonology)
        if (wrong := list(islice(self._wrong(forms, root), most + 1))) and rules.phonology:
            sample |= _sample({path: forms[path] for path in wrong}, _FORMS_MENDED)
            root = self._mended(sample, root, rules.phonology)
        return len(list(islice(self._wrong(forms, root), most + 1)))

    def fitted(
        self, rules: ClassRules, open_helpers: list[Path], unrecorded: Collection[Path] = ()
    ) -> tuple[Pairs, set[Path]]:
        """Give the root and helpers for the entry to state, and the forms that then come out right.

        A form is also right if the entry lacks it and it comes out absent. What the `unrecorded`
        cells get does not matter. One of the `open_helpers` is overridden where that leaves less
        to state.
        """
        guessed = self._underlying(self._among(rules.built_on()), rules.phonology)
        # Forms may be built on a cell that the class leaves to the entry, which then has its own.
        own = {path: self._pairs.get(path, stem) for path, stem in guessed.items()}
        # A referral takes the form that the entry has, whether by rule or as an exception.
        visible = {p: self._pairs.get(p, ABSENCE) for p in rules.forms if p not in unrecorded}
        recorded = {path: value for path, value in self._pairs.items() if path not in unrecorded}
        around = rules.pairs | recorded | visible

        def right(stems: Pairs, paths: Collection[Path]) -> set[Path]:
            pairs = around | stems
            return {path for path in paths if spells(rules.forms[path], pairs, visible[path])}

        good = right(own, visible)
        for helper, users in rules.users.items() if len(good) < len(visible) else ():
            cells = [path for path in users if path in visible]
            wrong = [path for path in cells if path not in good]
            # Another value would spoil more forms than it mends.
            if helper not in open_helpers or 3 * len(wrong) <= len(cells):
                continue
            known = {p: v for p, v in (rules.pairs | own).items() if p != helper and v != ABSENCE}
            forms = _sample({path: rules.forms[path] for path in wrong if path in self._recorded})
            forms = {path: inlined(form, known) for path, form in forms.items()}
            found = self._underlying(forms, rules.phonology).get(helper)
            # A further variant is no part of the first one's affix.
            is_morph = found and not SEPARATOR.search(spelling(found) or "")
            for value in ("", found) if found and is_morph else ("",):
                better = good.difference(cells) | right(own | {helper: value}, cells)
                if len(better) > len(good):
                    own, good = own | {helper: value}, better
        given = (form for p, form in rules.forms.items() if p in good or p in unrecorded)
        needed = needed_paths(given, around | own)
        return {path: own[path] for path in sorted(needed.intersection(own))}, good

    def _among(self, forms: Pairs) -> Pairs:
        return {path: form for path, form in forms.items() if path in self._recorded}

    def _underlying(self, forms: Pairs, phonology: Phonology | None) -> Pairs:
        """Find the stems that give the most of these forms, through any sound rules."""
        if not phonology:
            return self.stems(forms)
        sample = _sample(forms)
        if stems := self.stems(sample):
            return self._mended(forms, stems, phonology)
        # No form shows the root as it is.
        for path in sorted(sample, key=lambda path: len(spelling(self._pairs[path]) or ""))[:1]:
            word = (spelling(self._pairs[path]) or "")[:MAX_FORM]
            cuts = (cut for form in forms_in(forms[path]) for cut in form.possible_stems(word))
            for cut in islice(cuts, _MOST_CUTS):
                if self._mended({path: forms[path]}, {**cut}, phonology) != cut:
                    return self._mended(forms, {**cut}, phonology)
        return {}

    def _mended(self, forms: Pairs, stems: Pairs, phonology: Phonology) -> Pairs:
        """Undo one rule after another in the stems, for as long as that gives more of the forms."""
        sample = _sample(forms)
        while wrong := list(self._wrong(forms, stems)):
            tried = _sample({path: forms[path] for path in wrong}, _FORMS_MENDED)
            best, fewest = stems, len(wrong)
            for other in _with_rule_undone(stems, phonology):
                # Most fail at once, so the whole paradigm is spelt for only a few.
                if len(list(self._wrong(tried, other))) == len(tried):
                    continue
                spoilt = set(self._wrong(sample, other)).difference(wrong)
                if 2 * len(spoilt) <= len(sample):
                    count = len(list(islice(self._wrong(forms, other), fewest)))
                    best, fewest = (other, count) if count < fewest else (best, fewest)
            if best is stems:
                break
            stems = best
        return stems

    def _wrong(self, forms: Pairs, stems: Pairs) -> Iterator[Path]:
        verdicts = self._verdicts.setdefault(tuple(stems.items()), {})
        for cell in forms.items():
            if (is_right := verdicts.get(cell)) is None:
                is_right = verdicts[cell] = spells(cell[1], stems, self._pairs[cell[0]])
            if not is_right:
                yield cell[0]


def _sample(forms: Pairs, size: int = _FORMS_SAMPLED) -> Pairs:
    """Pick forms from all over the paradigm."""
    cells: Sequence[Path] = list(forms)
    picked = range(min(size, len(cells)))
    return {path: forms[path] for path in (cells[n * len(cells) // len(picked)] for n in picked)}


def _with_rule_undone(stems: Pairs, phonology: Phonology) -> Iterator[Pairs]:
    """Put a rewrite's target for its result at a stem's edge: `soka{K}`, or `saa{e}t`."""
    # A trigger that changes the sound beside it belongs to an affix.
    local = (
        r for r in phonology.rewrites() if len(r.target) == 1 or not any(map(is_symbol, r.target))
    )
    changes = dict.fromkeys((each.target, each.result) for each in local)
    joined = (" " * phonology.has_segments).join
    for path, stem in stems.items():
        sounds = tuple(sounds_of(spelling(stem) or "", phonology.has_segments))
        for target, result in changes:
            # What leaves no trace is not put before the first sound.
            for start in range(max(not result, len(sounds) - _EDGE_LENGTH), len(sounds) + 1):
                if sounds[start : (end := start + len(result))] == result != target:
                    text = joined((*sounds[:start], *target, *sounds[end:]))
                    yield stems | {path: string(text) if is_string(stem) else text}


def spells(form: Value, stems: Pairs, value: Value) -> bool:
    """Tell whether the form, built from these stems, is the value."""
    try:
        built = evaluate(form, stems)
    except Unresolved:
        return False
    # A stem that is a string makes a string, which is the same form as the text.
    return same_value(built, value) or (spelling(built) or None) == (spelling(value) or "")


def _cuts_of(form: Value, value: Value) -> list[Cut]:
    if isinstance(form, Group) and isinstance(value, Group):
        alike = zip(form.members, value.members, strict=False)
        return [cut for variant, cell in alike for cut in _cuts_of(variant, cell)]
    text = spelling(value)
    if not isinstance(form, Form) or not text or len(text) > MAX_FORM:
        return []
    is_quoted = is_string(value)
    return [
        tuple((path, string(stem) if is_quoted else stem) for path, stem in sorted(cut.items()))
        for cut in islice(form.matches(text), _MOST_CUTS)
    ]
