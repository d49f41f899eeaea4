"""Finds the cells of a lexicon that are most likely to be mistakes.

`columns` codes the lexicon as numbers. The `exact` findings come first: stray `characters`,
`copies` and odd `predicates`. Then `prediction` predicts each cell from the `clues` in the rest of
its entry, with a `forest` of decision trees. `scoring` ranks the cells that differ from their
prediction, `evidence` words the reasons, and `doubts` keeps those that have good ones.
"""

from lexconv.model import Hierarchy
from lexconv.report.audit.suspect import Suspect

__all__ = ["Suspect", "suspects"]


def suspects(hierarchy: Hierarchy, limit: int | None = None) -> list[Suspect]:
    """List the likely mistakes, likeliest first. The ranking does not depend on the classes."""
    from threadpoolctl import threadpool_limits

    from lexconv.report.audit.columns import Cells
    from lexconv.report.audit.doubts import doubts
    from lexconv.report.audit.exact import exact_findings
    from lexconv.report.audit.words import last_feature, meaning_paths, stem_paths

    cells = Cells(hierarchy)
    columns = cells.columns_as_read
    stems, meanings = stem_paths(cells.entries, columns), meaning_paths(columns)
    found = exact_findings(cells.entries, columns, stems, meanings)[:limit]
    if len(found) == limit or not cells.columns:
        return found
    # On these small matrices threads only wait on each other, and their number could change a sum.
    with threadpool_limits(1):
        rest = None if limit is None else limit - len(found)
        tokens = [path for path in stems if last_feature(path) == "FIRST"]
        return found + doubts(hierarchy, cells, {*tokens, *meanings}, found, rest)
