"""Cells whose form was not recorded. Rules may give one, which the full entry still lacks."""

from collections.abc import Mapping

from lexconv.model.paths import UNRECORDED, Path
from lexconv.model.values import Group, Value


def unrecorded_value(gaps: Mapping[Path, Value]) -> Value:
    """Make the value at UNRECORDED, from each cell's mark. That of an empty cell is ABSENCE."""
    return Group("structure", tuple(each for gap in gaps.items() for each in gap))


def with_unrecorded(pairs: Mapping[Path, Value], gaps: Mapping[Path, Value]) -> dict[Path, Value]:
    """Give the pairs with this list of unrecorded cells in place of any other."""
    others = {path: value for path, value in pairs.items() if path != UNRECORDED}
    return others | {UNRECORDED: unrecorded_value(gaps)} if gaps else others


def unrecorded_cells(value: Value | None) -> dict[Path, Value]:
    """Give each cell that a value at UNRECORDED lists, with its mark.

    >>> unrecorded_cells(unrecorded_value({"gen|pl": "#MISSING#"}))
    {'gen|pl': '#MISSING#'}
    """
    if not isinstance(value, Group):
        return {}
    return dict(zip(map(str, value.members[::2]), value.members[1::2], strict=True))
