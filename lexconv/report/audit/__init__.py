"""Finds the cells of a lexicon that are most likely to be mistakes.

`columns` codes the lexicon as numbers. The `exact` findings come first: stray `characters`,
`copies` and odd `predicates`. Then `prediction` predicts each cell from the `clues` in the rest of
its entry, with a `forest` of decision trees. `scoring` ranks the cells that differ from their
prediction, `evidence` words the reasons, and `doubts` keeps those that have good ones.
"""

from lexconv.model import TYPE, Hierarchy
from lexconv.report.audit.suspect import Suspect, by_kind

__all__ = ["Suspect", "by_kind", "suspects"]


def suspects(
    hierarchy: Hierarchy,
    limit: int | None = None,
    *,
    scored: bool | None = None,
    grouped: bool = False,
) -> list[Suspect]:
    """List the likely mistakes, likeliest first. The ranking does not depend on the classes.

    Unless `scored` decides, a grammar's lexicon gets only exact findings: what is rare there is
    nearly always meant. With `grouped`, all the exact findings of a kind count as one to the limit.
    """
    from threadpoolctl import threadpool_limits

    from lexconv.report.audit.columns import Cells
    from lexconv.report.audit.doubts import doubts
    from lexconv.report.audit.exact import exact_findings
    from lexconv.report.audit.words import last_feature, meaning_paths, stem_paths

    cells = Cells(hierarchy)
    columns = cells.columns_as_read
    stems, meanings = stem_paths(cells.entries, columns), meaning_paths(columns)
    tokens = [path for path in stems if last_feature(path) == "FIRST"]
    if scored is None:
        scored = not (tokens and all(TYPE in entry.features for entry in cells.entries))
    found = exact_findings(cells.entries, columns, stems, meanings)
    if grouped:
        groups = list(by_kind(found).values())[:limit]
        found, listed = [finding for group in groups for finding in group], len(groups)
    else:
        found = found[:limit]
        listed = len(found)
    if listed == limit or not scored or not cells.columns:
        return found
    # On these small matrices threads only wait on each other, and their number could change a sum.
    with threadpool_limits(1):
        rest = None if limit is None else limit - listed
        return found + doubts(hierarchy, cells, {*tokens, *meanings}, found, rest)
