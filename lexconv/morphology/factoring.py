"""Whole word forms as stems and what surrounds them, and back.

Tag and Hund share no form, but both have the plural `stem + e`. A stem that changes is a further
stem, so Baum and Gast both have the plural `stem2 + e`.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, islice
from typing import NamedTuple

from lexconv.errors import Problem
from lexconv.model import Group, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.references import reference
from lexconv.model.values import natural_kind, spelling, string
from lexconv.morphology.alignment import Family, Span, families
from lexconv.morphology.columns import SEPARATOR, form_columns, forms_in, variants

#: The most forms of one entry that are aligned.
_MOST_FORMS = 2_000
#: A character of an affix costs this many of a stem, shared among all words that have the affixes.
_AFFIX_COST = 2


def factor_stems(lexicon: Hierarchy) -> Hierarchy:
    """The flat lexicon with stems added to its entries, and their forms made of those stems."""
    columns = form_columns(lexicon)
    factored = lexicon.with_nodes(lexicon.classes, lexicon.entries)
    if not columns:
        message = "--stem found no column of word forms, and changed nothing"
        factored.notes.append(Problem(message, severity="warning"))
        return factored
    factoring = _Factoring(lexicon, columns)
    factored.entries = list(factoring.entries())
    factored.hidden = frozenset(factored.referenced_paths())
    others = [paths.label(path) for path in lexicon.paths() if path not in columns]
    message = f"word forms in {len(columns)} of {len(columns) + len(others)} columns"
    if others:
        message += f"; left whole: {', '.join(others[:8])}{', ...' if others[8:] else ''}"
    factored.notes.append(Problem(message, severity="note"))
    return factored


def _is_string(value: Value | None) -> bool:
    return isinstance(value, Leaf) and value.kind == "string"


class _Cut(NamedTuple):
    """One way to cut the forms of a family."""

    spans: dict[str, Span]
    affixes: frozenset[tuple[str, str]]

    @classmethod
    def all_of(cls, family: Family) -> Iterator["_Cut"]:
        for spans in family.cuts():
            cut = dict(zip(family.forms, spans, strict=True))
            yield cls(cut, frozenset((form[:i], form[j:]) for form, (i, j) in cut.items()))

    def cost(self, uses: Counter[frozenset[tuple[str, str]]]) -> float:
        stems = {form[start:end] for form, (start, end) in self.spans.items()}
        affixes = sum(len(prefix) + len(suffix) for prefix, suffix in self.affixes)
        return sum(len(stem) + 1 for stem in stems) + _AFFIX_COST * affixes / uses[self.affixes]


class _Factoring:
    def __init__(self, lexicon: Hierarchy, columns: list[Path]) -> None:
        self._lexicon = lexicon
        self._columns = columns
        self._name = _free_name([*lexicon.paths(), *(lexicon.layout or ("", ()))[1]])
        values = (e.features[p] for e in lexicon.entries for p in columns if p in e.features)
        self._has_strings = any(_is_string(cell) for value in values for cell in variants(value))
        self._concats: dict[Group, Group] = {}

    def entries(self) -> Iterator[Node]:
        options = [self._cuts(entry) for entry in self._lexicon.entries]
        uses = Counter(cut.affixes for entry in options for cuts in entry for cut in cuts)
        for entry, choices in zip(self._lexicon.entries, options, strict=True):
            spans: dict[str, Span] = {}
            for cuts in choices:
                spans |= (min(cuts, key=lambda cut: cut.cost(uses)) if cuts[1:] else cuts[0]).spans
            stems: dict[Value, Path] = {}
            forms = {
                path: self._factored(entry.features[path], spans, stems)
                for path in self._columns
                if path in entry.features
            }
            added: Pairs = {path: stem for stem, path in stems.items()}
            yield entry.stating(added | entry.features | forms)

    def _cuts(self, entry: Node) -> list[list[_Cut]]:
        """For each family of the entry's forms, the ways to cut it."""
        values = Counter(entry.features[p] for p in self._columns if p in entry.features)
        uses: dict[str, int] = {}
        for value, times in values.items():
            for form in forms_in(value):
                uses[form] = uses.get(form, 0) + times
        if len(self._columns) == 1 and uses:
            # The first column of such a table is the other form.
            uses = dict.fromkeys(forms_in(entry.name), 1) | uses
        found = families(islice(uses, _MOST_FORMS))
        # A form that is unlike all the others stays whole, as an exception.
        kept = [family for family in found if sum(uses[form] for form in family.forms) > 1]
        kept = kept or [family for family in found if next(iter(uses)) in family.forms]
        return [list(_Cut.all_of(family)) for family in kept]

    def _factored(self, value: Value, spans: dict[str, Span], stems: dict[Value, Path]) -> Value:
        if isinstance(value, Group):
            members = tuple(self._factored(cell, spans, stems) for cell in value.members)
            return Group(value.kind, members) if value.kind == "variants" else value
        text = spelling(value)
        if text is None or not self._keeps_kind(value):
            return value
        parts: list[Value] = []
        literal = ""
        for piece in SEPARATOR.split(text):
            if piece not in spans:
                literal += piece
                continue
            start, end = spans[piece]
            stem = string(piece[start:end]) if _is_string(value) else piece[start:end]
            path = stems.setdefault(stem, f"{self._name}{len(stems) + 1 if stems else ''}")
            parts += [literal + piece[:start], reference(path)]
            literal = piece[end:]
        if not parts:
            return value
        concat = Group("concat", tuple(filter(None, [*parts, literal])))
        return self._concats.setdefault(concat, concat)

    def _keeps_kind(self, value: Value) -> bool:
        """Whether the joined form will be of the value's kind."""
        if isinstance(value, Leaf) and value.kind == "atom":
            return natural_kind(value.text) == "atom" and not self._has_strings
        return True


def _free_name(taken: list[Path]) -> str:
    """A name for stems that, with any number after it, is no feature of the lexicon."""
    firsts = {path.partition("|")[0].casefold().rstrip("0123456789") for path in taken}
    names = chain(("stem", "root", "base"), ("stem" + "_" * length for length in count(1)))
    return next(name for name in names if name not in firsts)
