"""Decide which entries may get a new type, and move entries to types that the grammar has."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from functools import cache, cached_property

from lexconv.errors import LexconvError
from lexconv.formats.tdl.grammar.demands import root_type
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.model_file import Weights
from lexconv.formats.tdl.grammar.rows import body_of, resolve_text
from lexconv.formats.tdl.syntax.tree import String, word_term
from lexconv.model import DOC, TYPE, Group, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.values import atom, is_shared, is_string, spelling, string


def entries_that_keep_their_type(lexicon: Hierarchy, grammar: Grammar) -> set[int]:
    """Give the positions of the entries that would lose unifications under a new subtype."""
    retyper = _Retyper(grammar)
    entries = resolve_text(lexicon, grammar).entries
    return {position for position, entry in enumerate(entries) if retyper.keeps_type(entry)}


def under_existing_types(lexicon: Hierarchy, grammar: Grammar) -> Hierarchy:
    """Give the flat lexicon, with each entry under the subtype that leaves it least to state.

    An entry moves only if it then states less, expands to the same structure, unifies with all
    that it did and has the same weights in the ranking model.
    """
    flat = resolve_text(lexicon, grammar)
    return flat.with_nodes(flat.classes, list(map(_Retyper(grammar).moved, flat.entries)))


class _Retyper:
    """Judges entries, once for all those that differ only in strings which no type mentions.

    An entry that the grammar does not allow is left as it is, for the checks to report.
    """

    def __init__(self, grammar: Grammar) -> None:
        self._grammar, self._system = grammar, grammar.system
        self._keeps: dict[Hashable, bool] = {}
        self._moves: dict[Hashable, tuple[Type, set[Path]] | None] = {}
        self._gives: dict[tuple[Type, Path, Value], bool] = {}
        self._pairs_of = cache(lambda t: grammar.expander.pairs(grammar.system.constraint(t)))
        self._ranks_alike = cache(lambda old, new: self._weights.are_alike(old.name, new.name))

    def keeps_type(self, entry: Node) -> bool:
        declared = self._declared(entry.features.get(TYPE))
        if not any(type_.code for type_ in declared):
            return False
        if len(declared) == 1 and self._is_settled(declared[0], entry.features):
            return False
        if (key := self._key(entry)) not in self._keeps:
            try:
                body = body_of(entry, entry.features)
                actual = root_type(self._system.expand([body]))
                # A new subtype of the declared type would not be below one that features imply.
                is_implied = actual not in declared and (bool(actual.parts) or len(declared) == 1)
                self._keeps[key] = is_implied or any(self._grammar.demands.met_by_narrowing(body))
            except LexconvError:
                self._keeps[key] = False
        return self._keeps[key]

    def moved(self, entry: Node) -> Node:
        declared = self._declared(entry.features.get(TYPE))
        if len(declared) != 1 or not declared[0].code:
            return entry
        if (key := self._key(entry)) not in self._moves:
            try:
                self._moves[key] = self._best_move(entry, declared[0])
            except LexconvError:
                self._moves[key] = None
        if not (move := self._moves[key]):
            return entry
        type_, given = move
        pairs = {path: value for path, value in entry.features.items() if path not in given}
        return entry.stating(pairs | {TYPE: atom(type_.parts[0].name)})

    def _best_move(self, entry: Node, old: Type) -> tuple[Type, set[Path]] | None:
        """Of types that give as much, take the one with most entries, and then the highest."""
        needless = len(self._given(entry, old))
        moves = [(type_, self._given(entry, type_)) for type_ in self._fitting(entry, old)]
        if not (moves := [move for move in moves if len(move[1]) > needless]):
            return None
        demanded = list(self._grammar.demands.met_by_narrowing(body_of(entry, entry.features)))
        safe = (
            (new, given)
            for new, given in moves
            if all(self._still_meets(each, old, new) for each in demanded)
            and self._ranks_alike(old, new)
        )
        return max(safe, key=lambda m: (len(m[1]), self._entry_counts[m[0].name]), default=None)

    def _still_meets(self, demanded: Type, old: Type, new: Type) -> bool:
        """Tell whether a demand holds of the new type, or led to that type in any case."""
        result = self._system.glb(old, demanded)
        return demanded.subsumes(new) or (result is not None and new.subsumes(result))

    def _fitting(self, entry: Node, old: Type) -> list[Type]:
        """List the subtypes that add nothing to the entry's structure, highest first."""
        expanded = self._expanded(entry, entry.features)
        actual = self._system.hierarchy.find(spelling(expanded.pop(TYPE)) or "") or old
        found, seen = [old], {old}
        for parent in found:
            for child in self._children[parent]:
                if child not in seen and self._adds_nothing(child, entry, expanded):
                    found.append(child)
                seen.add(child)
        return [type_ for type_ in found[1:] if actual.subsumes(type_)]

    def _adds_nothing(self, type_: Type, entry: Node, expanded: Pairs) -> bool:
        try:
            under = self._expanded(entry, entry.features | {TYPE: atom(type_.name)})
        except LexconvError:
            return False
        del under[TYPE]
        return under == expanded

    def _given(self, entry: Node, type_: Type) -> set[Path]:
        """Find the pairs that a type makes needless. Lists and shared nodes stay whole."""
        pairs = {p: v for p, v in entry.features.items() if p not in (TYPE, DOC)}
        given = {p for p, value in pairs.items() if self._is_given(entry, type_, p, value)}
        while True:
            kept = pairs.keys() - given
            homes = [value.text for path in kept if is_shared(value := pairs[path])]
            wholes = {*map(_outermost_list, [*kept, *homes]), self._grammar.orth_path}
            below = tuple(f"{whole}|".upper() for whole in wholes)
            if not (needed := {path for path in given if f"{path}|".upper().startswith(below)}):
                return given
            given -= needed

    def _is_given(self, entry: Node, type_: Type, path: Path, value: Value) -> bool:
        if self._is_own_string(value):
            return False
        if (key := (type_, path, value)) not in self._gives:
            stating = self._expanded(entry, {TYPE: atom(type_.name), path: value})
            self._gives[key] = stating == self._pairs_of(type_)
        return self._gives[key]

    def _expanded(self, entry: Node, pairs: Pairs) -> Pairs:
        return self._grammar.expander.pairs(self._system.expand([body_of(entry, pairs)]))

    def _is_settled(self, type_: Type, pairs: Pairs) -> bool:
        """Tell, without expanding, that neither a demand nor a feature can narrow the type."""
        features = {path.partition("|")[0].upper() for path in pairs if path not in (TYPE, DOC)}
        bearers = (self._system.features.bearer(feature, type_) for feature in features)
        return not self._grammar.demands.narrowing(type_) and all(
            bearer and bearer.subsumes(type_) for bearer in bearers
        )

    def _declared(self, value: Value | None) -> list[Type]:
        if isinstance(value, Group):
            return [type_ for member in value.members for type_ in self._declared(member)]
        type_ = value and self._system.hierarchy.named.get((spelling(value) or "").lower())
        return [type_] if type_ else []

    def _key(self, entry: Node) -> Hashable:
        slots: dict[Value, int] = {}
        return tuple(
            (path, slots.setdefault(value, len(slots)) if self._is_own_string(value) else value)
            for path, value in entry.features.items()
        )

    def _is_own_string(self, value: Value) -> bool:
        return is_string(value) and value not in self._strings

    @cached_property
    def _strings(self) -> set[Leaf]:
        types = self._grammar.inventory.types.values()
        terms = (word_term(text) for parts in types for part in parts for text in part.strings)
        return {string(term.text) for term in terms if isinstance(term, String)}

    @cached_property
    def _children(self) -> dict[Type, list[Type]]:
        children = defaultdict(list)
        for type_ in self._system.hierarchy.descending:
            for parent in type_.parents:
                children[parent].append(type_)
        return children

    @cached_property
    def _entry_counts(self) -> Counter[str]:
        return Counter(name.lower() for entry in self._grammar.entries for name in entry.supertypes)

    @cached_property
    def _weights(self) -> Weights:
        return Weights(self._grammar)


def _outermost_list(path: Path) -> Path:
    """Give the path of the first list that a path goes through, or else the path itself."""
    features = paths.split(path)
    inside = (n for n, name in enumerate(features) if name in (paths.FIRST, paths.REST, "LIST"))
    return paths.join(features[: next(inside, len(features))])
