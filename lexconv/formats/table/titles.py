"""Counts the titles and comments that stand above a table's header."""

import re

from lexconv.formats.table.columns import is_name_header, marked_column
from lexconv.formats.table.grid import MAX_TITLE_ROWS, SAMPLE, Row, filled

_COMMENT_SIGN = re.compile(r"\s*(?:#+|%+|//+)\s*")


def count_above_header(rows: list[Row]) -> int:
    """Count them among the first rows that are not empty.

    >>> count_above_header([(1, ["# draft"]), (2, ["Nouns"]), (3, ["id", "pl"]), (4, ["Ei", "er"])])
    2
    """
    if not rows or marked_column(rows[0][1]) is not None:
        return 0
    comments = count_comments(rows)
    return comments + _count_titles(rows[comments : comments + SAMPLE])


def starts_like_comment(cells: list[str]) -> bool:
    """Whether the row opens with a comment sign. `#` alone heads a column of numbers."""
    sign = _COMMENT_SIGN.match(cells[0]) if cells else None
    return sign is not None and (sign.end() < len(cells[0]) or len(filled(cells)) == 1)


def count_comments(rows: list[Row]) -> int:
    """Count up to the first row that has no comment sign, or is a header in spite of it."""
    signed = next((n for n, (_, cells) in enumerate(rows) if not starts_like_comment(cells)), 0)
    below = rows[signed + _count_titles(rows[signed : signed + SAMPLE])][1]
    return next((n for n in range(signed) if _is_signed_header(rows[n][1], below)), signed)


def _is_signed_header(cells: list[str], below: list[str]) -> bool:
    """Such a header has the table's width. A comment that has it too reads as prose."""
    if not filled(below)[-1] <= filled(cells)[-1] < len(below):
        return False
    if len(filled(cells)) == 1 < len(below):
        return False
    if is_name_header(_COMMENT_SIGN.sub("", cells[0], count=1)):
        return True
    has_prose_commas = len(cells) > 1 and cells[1].startswith(" ") and below[1][:1] != " "
    has_header_below = is_name_header(below[0]) and len(filled(below)) >= len(filled(cells))
    return not has_prose_commas and not (" " in cells[0] and has_header_below)


def _count_titles(rows: list[Row]) -> int:
    titles = 0
    while titles < min(MAX_TITLE_ROWS, len(rows) - 2) and _is_title(rows[titles:]):
        titles += 1
    return 0 if titles and _is_word_list(rows, titles) else titles


def _is_title(rows: list[Row]) -> bool:
    """A title would leave a column without a header. The names' column needs none."""
    (line, cells), (next_line, _) = rows[:2]
    below = next((more for _, more in rows[1:] if len(filled(more)) > 1), None)
    if below is None:
        return False
    used, needed = filled(cells), filled(below)
    if set(needed) <= {*used, min(used[0], needed[0])}:
        return False
    if len(used) == 1:
        return True
    # With several cells, it must differ from a header that has a gap.
    if used[0] > needed[0] or any(map(is_name_header, cells)):
        return False
    is_set_off = next_line > line + 1
    is_short = len(used) == 2 and (" " in cells[used[0]].strip() or len(needed) > 3)
    return is_set_off or is_short or is_name_header(below[needed[0]])


def _is_word_list(rows: list[Row], titles: int) -> bool:
    """Whether the would-be titles are the start of a list in which a few rows have more cells."""
    header = rows[titles][1]
    if any(map(is_name_header, header)):
        return len(filled(header)) < 2
    below = rows[titles + 1 :]
    wide = sum(len(filled(cells)) > 1 for _, cells in below)
    is_set_off = rows[titles][0] > rows[titles - 1][0] + 1
    is_seldom_wide = 2 * wide < len(below) or (wide < titles and not is_set_off)
    return is_name_header(rows[0][1][0]) or is_seldom_wide
