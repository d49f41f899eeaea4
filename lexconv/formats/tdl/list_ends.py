"""Lists that are described more than once, and to different lengths."""

from lexconv.errors import Problem, raise_errors
from lexconv.formats.tdl.orthography import moved_to_entries
from lexconv.model import Hierarchy, Path, paths
from lexconv.model.inheritance import entry_pairs
from lexconv.model.values import EMPTY_LIST, OPEN_LIST

_ENDS = (OPEN_LIST, EMPTY_LIST)


def with_lists_unified(hierarchy: Hierarchy) -> Hierarchy:
    """An open list does not end where more items follow. A closed one cannot have more."""
    cells = _cells(hierarchy)
    if not cells:
        return hierarchy
    passed: dict[int, list[Path]] = {}
    problems = []
    for place, pairs in enumerate(entry_pairs(hierarchy)):
        for path in cells.keys() & pairs.keys():
            if pairs[path] in _ENDS and not cells[path].isdisjoint(pairs):
                passed.setdefault(place, []).append(path)
                if pairs[path] == EMPTY_LIST:
                    entry = hierarchy.entries[place]
                    message = f"{entry.name}: at {path}, a list both ends and has another item"
                    problems.append(Problem(message, entry.file, entry.line))
    raise_errors(sorted(problems))
    if not passed:
        return hierarchy
    # An entry cannot take back what its class states.
    hierarchy = moved_to_entries(hierarchy, frozenset().union(*passed.values()))
    entries = list(hierarchy.entries)
    for place, ends in passed.items():
        stated = entries[place].features.items()
        entries[place] = entries[place].stating({p: v for p, v in stated if p not in ends})
    return hierarchy.with_nodes(hierarchy.classes, entries)


def _cells(hierarchy: Hierarchy) -> dict[Path, set[Path]]:
    """Each path that has a value in one place and list items in another, with their paths."""
    stated = set(hierarchy.paths())
    cells: dict[Path, set[Path]] = {}
    for path in stated:
        for prefix in paths.prefixes(path):
            above, _, feature = prefix.rpartition("|")
            if feature in (paths.FIRST, paths.REST) and above in stated:
                cells.setdefault(above, set()).add(path)
    return cells
