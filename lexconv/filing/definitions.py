"""Find the classes whose definitions an entry meets."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexconv.filing.postings import Postings, keys_of
from lexconv.model import Hierarchy, Pairs, paths
from lexconv.model.definitions import Condition
from lexconv.model.references import referenced_paths
from lexconv.model.values import spelling
from lexconv.morphology.marks import is_form


class Definitions:
    """Holds, for each of the `names`, the conditions of that class and of all those above it."""

    def __init__(self, hierarchy: Hierarchy, names: Sequence[str | None]) -> None:
        defined: dict[str | None, dict[str, tuple[Condition, ...]]] = {None: {}}
        for node in hierarchy.classes:
            lineage = defined[node.name] = {}
            for parent in node.parents:
                lineage |= defined[parent]
            if node.parents and node.about and node.about.definition is not None:
                lineage[node.name] = node.about.definition
        conditions = [[c for own in defined[name].values() for c in own] for name in names]
        # Any form can be cut so as to meet a condition on stems, so those lead no entry anywhere.
        leads = not any(_is_on_stems(c, hierarchy) for each in conditions for c in each)
        #: How many classes with a definition each one is, or is below.
        self.depths = np.array([len(defined[name]) * leads for name in names])
        #: The paths whose values define each one.
        self.paths = [frozenset(c.path for c in each if c.value is not None) for each in conditions]
        # A form that is made of stems can be tested only when the stems are known.
        conditions = [[c for c in each if not _is_on_stems(c, hierarchy)] for each in conditions]
        values = [{c.path: c.value for c in each if c.value is not None} for each in conditions]
        self._values = Postings(map(keys_of, values))
        self._sizes = np.array(list(map(len, values)))
        self._presences = Postings([c for c in each if c.value is None] for each in conditions)
        self._tested = {c for each in conditions for c in each if c.value is None}

    def met_by(self, pairs: Pairs) -> NDArray[np.bool_]:
        """Tell for each of the classes whether an entry with these pairs meets its conditions."""
        failed = (c for c in self._tested if not (c.holds(pairs) or asks_for_gap(c, pairs)))
        met: NDArray[np.bool_] = self._values.counts(keys_of(pairs)) == self._sizes
        met &= self._presences.counts(failed) == 0
        return met


def asks_for_gap(condition: Condition, pairs: Pairs) -> bool:
    """Tell whether a condition tests the ending of a cell in which the entry has no form."""
    return condition.ending is not None and not is_form(spelling(pairs.get(condition.path)))


def _is_on_stems(condition: Condition, hierarchy: Hierarchy) -> bool:
    is_hidden = any(condition.path in paths.prefixes(path) for path in hierarchy.hidden)
    return is_hidden or bool(condition.value and referenced_paths([condition.value]))
