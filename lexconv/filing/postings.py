"""Count what one entry shares with each of many sets of pairs, by an inverted index."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from lexconv.model import Pairs, Path, Value
from lexconv.model.values import spelling


def keys_of(pairs: Pairs) -> list[tuple[Path, Value]]:
    """List the pairs so that text, an atom and a string of one spelling are equal."""
    return [(path, spelling(value) or value) for path, value in pairs.items()]


class Postings:
    """Records for each key the rows that have it."""

    def __init__(self, rows: Iterable[Iterable[Hashable]]) -> None:
        places: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._count = 0
        for row in rows:
            for key in row:
                places[key].append(self._count)
            self._count += 1
        self._places = {key: np.array(found, np.intp) for key, found in places.items()}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._places

    def counts(self, keys: Iterable[Hashable]) -> NDArray[np.intp]:
        """Count for each row how many of these keys it has."""
        found = [self._places[key] for key in keys if key in self._places]
        return np.bincount(np.concatenate([np.empty(0, np.intp), *found]), minlength=self._count)
