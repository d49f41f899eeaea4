"""Whole word forms are each unlike all others. What surrounds their stems can be compared."""

from lexconv.model import Hierarchy, Pairs, Path, Value, paths
from lexconv.model.inheritance import entry_pairs, expand
from lexconv.model.references import Unresolved, evaluate
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, OPEN_LIST, is_shared
from lexconv.morphology.factoring import factor_stems
from lexconv.report.audit.columns import columns_of, form_columns

_FEWEST_FORM_COLUMNS = 2


class Cells:
    """`columns` hold patterns such as `stem+en` where the lexicon has word forms."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        lexicon = expand(hierarchy)
        self.columns = columns_of(lexicon)
        self._as_read = {column.path: column for column in self.columns}
        self._factored = lexicon
        if len(form_columns(self.columns)) >= _FEWEST_FORM_COLUMNS:
            self._factored = factor_stems(lexicon)
            # A slip of the pen makes a further stem, which must not be taken to explain the slip.
            self.columns = [c for c in columns_of(self._factored) if c.path in self._as_read]

    def value(self, row: int, path: Path) -> Value | None:
        return self._as_read[path].value_at(row)

    def has_otherwise(self, row: int, path: Path, expected: Value | None) -> bool:
        """Whether a cell is empty only because the entry shares it, or has a longer list there."""
        above = (p for p in paths.prefixes(path) if p in self._as_read)
        if any(is_shared(self.value(row, p)) for p in above):
            return True
        if expected not in (EMPTY_LIST, OPEN_LIST, EMPTY_NODE):
            return False
        below = (p for p in self._as_read if p.startswith(f"{path}|"))
        return any(self.value(row, p) is not None for p in below)

    def patterns(self) -> list[Pairs]:
        """Each entry's pairs, as the columns have them."""
        rows = list(entry_pairs(self._factored))
        if self._as_read.keys() >= set(self._factored.paths()):
            return rows
        return [{p: value for p, value in row.items() if p in self._as_read} for row in rows]

    def whole(self, row: int, path: Path, pattern: Value | None) -> Value | None:
        """The pattern with the entry's stems in it; None if the entry lacks one of them."""
        try:
            return pattern and evaluate(pattern, self._factored.entries[row].features)
        except Unresolved:
            return None
