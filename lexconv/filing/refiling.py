"""Give each entry its class in a hierarchy that exists, for `add`, `update` and `--start`."""

from dataclasses import replace
from functools import cached_property

from lexconv.errors import LexconvError
from lexconv.filing.completion import Completer, values_of
from lexconv.filing.definitions import Definitions
from lexconv.filing.filer import Filer
from lexconv.model import Hierarchy, Node, Pairs
from lexconv.model.inheritance import class_pairs, full_entries
from lexconv.model.paths import UNRECORDED
from lexconv.model.placement import Allowance, Candidate, Placement, placement_under
from lexconv.model.references import referenced_paths
from lexconv.model.unrecorded import unrecorded_cells, with_unrecorded
from lexconv.model.values import ABSENCE, EMPTY_NODE, same_pairs, same_value
from lexconv.morphology.fitting import spells
from lexconv.morphology.marks import is_unrecorded


class Refiler:
    """Places full entries. One that `old` has too keeps its class there, as long as that suits."""

    def __init__(self, old: Hierarchy, allowance: Allowance) -> None:
        self._old, self._allowance = old, allowance
        self._held = class_pairs(old)
        self.completer = Completer(old)

    @cached_property
    def filer(self) -> Filer:
        overriding, candidates, admits = self._allowance
        return Filer(self._old, overriding=overriding, more=candidates(), admits=admits)

    def place(self, entry: Node, position: int | None) -> Placement:
        """Place a new entry, or one that continues the old entry at this position."""
        if position is None:
            return self._placed_anew(entry)
        earlier = self._old.entries[position]
        pairs = self.completer.lexicon.entries[position].features
        before = self._under_parent(earlier, entry, earlier.features)
        if same_pairs(entry.features, pairs):
            return before
        staying = self._staying(earlier, pairs, entry)
        if not staying:
            return self._placed_anew(entry)
        if self._old.hidden and staying.cost > before.cost + 1:
            # Where several forms change, another root or class may give them all.
            moved = self._placed_anew(entry)
            # The class is a person's choice, so another must spare the entry some exception.
            if moved.cost < staying.cost and len(moved.stated) < staying.cost - before.cost:
                return moved
        return staying

    def _placed_anew(self, entry: Node) -> Placement:
        may_have_gaps = self._old.hidden and self._allowance.overriding
        likely = values_of(self.completer.predictions(entry)) if may_have_gaps else {}
        return self.filer.place(entry, likely)

    def _under_parent(self, earlier: Node, entry: Node, own: Pairs) -> Placement:
        parent = earlier.parents[0]
        return placement_under(Candidate(parent, self._held[parent]), entry, own, self._old.hidden)

    def _staying(self, earlier: Node, pairs: Pairs, entry: Node) -> Placement | None:
        """Place an edited entry in its old class, or give None if that does not allow it."""
        own = self._own_pairs(earlier, pairs, entry.features)
        if own is None or not self._gives(replace(earlier, features=own), entry.features):
            return None
        parent = earlier.parents[0]
        if not self._meets(parent, entry.features) and self._meets(parent, pairs):
            return None
        placement, admits = self._under_parent(earlier, entry, own), self._allowance.admits
        if admits(placement):
            return placement
        # A file may already have an entry where no new one would be put.
        as_it_was = self._under_parent(earlier, earlier.stating(pairs), earlier.features)
        return None if admits(as_it_was) else placement

    def _own_pairs(self, earlier: Node, old: Pairs, new: Pairs) -> Pairs | None:
        """Carry the change from `old` to `new` into the pairs that the entry states itself."""
        inherited, own = self._held[earlier.parents[0]], dict(earlier.features)
        gaps = unrecorded_cells(own.get(UNRECORDED))
        has_rules = bool(self._old.hidden and self._allowance.overriding)
        for path in old | new:
            value, given = new.get(path, ABSENCE), inherited.get(path, ABSENCE)
            if path in old and same_value(value, old[path]):
                continue
            gaps.pop(path, None)
            is_cell = has_rules and bool(referenced_paths([given]))
            if is_cell and is_unrecorded(value) and self._lists_gaps:
                gaps[path] = value
                own.pop(path, None)
            elif same_value(value, given) or (is_cell and spells(given, inherited | own, value)):
                own.pop(path, None)
            elif given in (ABSENCE, EMPTY_NODE) or self._allowance.overriding:
                own[path] = value
            else:
                return None
        return with_unrecorded(own, gaps)

    @cached_property
    def _lists_gaps(self) -> bool:
        """A file whose entries follow models has rules that its hierarchy does not show."""
        return not any(each.model is not None for each in self._allowance.candidates())

    def _gives(self, entry: Node, wanted: Pairs) -> bool:
        """Tell whether an entry comes to have these pairs, which rules and sharing may prevent."""
        parent = entry.parents[0]
        if not (self._held[parent] or self._old.hidden):
            return True
        hidden = self._old.hidden | {UNRECORDED}
        alone = Hierarchy([Node(parent, (), self._held[parent])], [entry], hidden=hidden)
        try:
            [pairs] = full_entries(alone)
        except LexconvError:
            return False
        return same_pairs(wanted, pairs)

    def _meets(self, name: str, pairs: Pairs) -> bool:
        """Tell whether an entry with these pairs meets the definition of a class."""
        return bool(self._definitions.met_by(pairs)[self._numbers[name]])

    @cached_property
    def _definitions(self) -> Definitions:
        return Definitions(self._old, list(self._held))

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self._held)}
