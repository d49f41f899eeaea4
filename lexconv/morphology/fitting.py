"""Finds the root and stems with which a class's word forms come out as a new entry's."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from lexconv.model import Group, Pairs, Path, Value
from lexconv.model.references import Unresolved, evaluate, needed_paths, referenced_paths, target
from lexconv.model.values import ABSENCE, is_string, same_value, spelling, string
from lexconv.morphology.alignment import MAX_FORM

#: The ways to cut a form grow as a power of its stems, so both are limited.
_MOST_STEMS_IN_FORM, _MOST_CUTS = 6, 12

Cut = tuple[tuple[Path, Value], ...]


def forms_of(pairs: Pairs) -> dict[Path, Group]:
    """Pick the values that are built from other paths."""
    return {p: v for p, v in pairs.items() if isinstance(v, Group) and referenced_paths([v])}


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
        self._inlined: dict[Path | None, dict[Path, Group]] = {}

    def built_on(self, helper: Path | None = None) -> dict[Path, Group]:
        """Give the forms that depend on a helper, or else on the root, in terms of those alone."""
        if helper not in self._inlined:
            found = {path: self._inline(form, helper, (path,)) for path, form in self.forms.items()}
            self._inlined[helper] = {
                path: form
                for path, form in found.items()
                if (used := referenced_paths([form])) and (helper is None or helper in used)
            }
        return self._inlined[helper]

    def _inline(self, form: Group, kept: Path | None, above: tuple[Path, ...]) -> Group:
        parts: list[Value] = []
        for part in form.members:
            path = target(part)
            if isinstance(part, Group):
                parts.append(self._inline(part, kept, above))
            elif path is None or path == kept or path in above or path not in self.pairs:
                parts.append(part)
            elif isinstance(inner := self.pairs[path], Group):
                parts += self._inline(inner, kept, (*above, path)).members
            elif inner != ABSENCE:
                parts.append(inner)
        return Group(form.kind, tuple(parts))


class Words:
    """Holds one entry's whole forms."""

    def __init__(self, pairs: Pairs) -> None:
        self._pairs = pairs
        self._cuts: dict[tuple[Value, Group], list[Cut]] = {}

    def stems(self, forms: dict[Path, Group]) -> Pairs:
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
        own = self.stems(rules.built_on())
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


def _cuts_of(form: Group, value: Value) -> list[Cut]:
    if form.kind == "variants":
        alike = zip(form.members, value.members if isinstance(value, Group) else (), strict=False)
        return [cut for f, cell in alike if isinstance(f, Group) for cut in _cuts_of(f, cell)]
    text = spelling(value)
    cuts = _cut(form.members, text, {}) if text and len(text) <= MAX_FORM else ()
    is_quoted = is_string(value)
    return [
        tuple((path, string(stem) if is_quoted else stem) for path, stem in sorted(cut.items()))
        for cut in islice(cuts, _MOST_CUTS)
    ]


def _cut(parts: tuple[Value, ...], text: str, stems: dict[Path, str]) -> Iterator[dict[Path, str]]:
    """Yield the stems with which the parts join to the text, long earlier ones first."""
    for position, part in enumerate(parts):
        stem = target(part)
        if stem and stem not in stems:
            rest = parts[position + 1 :]
            if len(stems) < _MOST_STEMS_IN_FORM and _could_give(rest, text):
                for end in range(len(text), 0, -1):
                    yield from _cut(rest, text[end:], stems | {stem: text[:end]})
            return
        known = stems[stem] if stem else spelling(part) or ""
        if not text.startswith(known):
            return
        text = text[len(known) :]
    if not text:
        yield stems


def _could_give(parts: tuple[Value, ...], text: str) -> bool:
    """Tell quickly whether the text has the fixed parts in order, and the last one at its end."""
    end = 0
    for fixed in (spelling(part) or "" for part in parts if not target(part)):
        if (start := text.find(fixed, end)) < 0:
            return False
        end = start + len(fixed)
    return not parts or bool(target(parts[-1])) or text.endswith(spelling(parts[-1]) or "")
