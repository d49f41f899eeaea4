"""Finds the root and stems with which a class's word forms come out as a new entry's."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice

from lexconv.model import Form, Group, Pairs, Path, Value
from lexconv.model.references import Unresolved, evaluate, inlined, needed_paths, referenced_paths
from lexconv.model.values import ABSENCE, is_string, same_value, spelling, string
from lexconv.morphology.alignment import MAX_FORM

_MOST_CUTS = 12

Cut = tuple[tuple[Path, Value], ...]


def forms_of(pairs: Pairs) -> Pairs:
    """Pick the values that are built from other paths."""
    return {p: v for p, v in pairs.items() if isinstance(v, Form | Group) and referenced_paths([v])}


class ClassRules:
    """Holds how one class builds its forms. `hidden` are the paths of roots, stems and switches."""

    def __init__(self, pairs: Pairs, hidden: Collection[Path] = ()) -> None:
        self.pairs = pairs
        self.forms = {path: form for path, form in forms_of(pairs).items() if path not in hidden}
        built_on = referenced_paths(pairs.values())
        #: What each entry has to supply.
        self.roots = sorted(built_on - pairs.keys())
        #: The stems and switches that the class supplies, and that an entry may override.
        self.helpers = [path for path in pairs if path in hidden and path in built_on]
        self._inlined: dict[Path | None, Pairs] = {}

    def built_on(self, helper: Path | None = None) -> Pairs:
        """Give the forms that depend on a helper, or else on the root, in terms of those alone."""
        if helper not in self._inlined:
            # An entry may switch on what its class lacks, so no form is taken to be absent.
            known = {p: "" if v == ABSENCE else v for p, v in self.pairs.items() if p != helper}
            found = self._inlined[helper] = {}
            for path, form in self.forms.items():
                used = referenced_paths([form := inlined(form, known)])
                if used and used.isdisjoint(known) and (helper is None or helper in used):
                    found[path] = form
        return self._inlined[helper]


class Words:
    """Holds one entry's whole forms."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._cuts: dict[tuple[Value, Value], list[Cut]] = {}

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

    def fitted(self, rules: ClassRules, open_helpers: list[Path]) -> tuple[Pairs, set[Path]]:
        """Give the root and helpers for the entry to state, and the forms that then come out right.

        A form is also right if the entry lacks it and it comes out absent. One of the
        `open_helpers` is overridden where that leaves less to state.
        """
        guessed = self.stems(rules.built_on())
        # Forms may be built on a cell that the class leaves to the entry, which then has its own.
        own = {path: self._pairs.get(path, stem) for path, stem in guessed.items()}
        # A referral takes the form that the entry has, whether by rule or as an exception.
        visible = {path: self._pairs.get(path, ABSENCE) for path in rules.forms}
        around = rules.pairs | self._pairs | visible

        def right(stems: Pairs, paths: Collection[Path]) -> set[Path]:
            pairs = around | stems
            return {path for path in paths if spells(rules.forms[path], pairs, visible[path])}

        good = right(own, rules.forms)
        for helper in open_helpers:
            forms = rules.built_on(helper)
            if not (wrong := forms.keys() - good):
                continue
            stem = self.stems({path: forms[path] for path in forms if path in wrong}).get(helper)
            is_switch = rules.pairs[helper] in ("", ABSENCE)
            for value in (*[""] * is_switch, *filter(None, [stem]), ABSENCE):
                better = good - forms.keys() | right(own | {helper: value}, forms)
                # One stem is better than one whole form, but a lone gap is stated as such.
                if len(better) > len(good) + (value == ABSENCE):
                    own, good = own | {helper: value}, better
        needed = needed_paths([rules.forms[path] for path in good], around | own)
        return {path: own[path] for path in sorted(needed.intersection(own))}, good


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
