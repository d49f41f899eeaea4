"""The comments and titles that stand above a table's header."""

import re

from lexconv.formats.table.columns import is_name_header
from lexconv.formats.table.grid import MAX_TITLE_ROWS, Row, filled

_COMMENT_SIGN = re.compile(r"\s*(?:#+|%+|//+)\s*")


def starts_like_comment(cells: list[str]) -> bool:
    """Whether the row opens with a comment sign. `#` alone heads a column of numbers."""
    sign = _COMMENT_SIGN.match(cells[0]) if cells else None
    return sign is not None and (sign.end() < len(cells[0]) or len(filled(cells)) == 1)


def count_comments(rows: list[Row]) -> tuple[int, bool]:
    """How many rows at the top are comments, and whether the next could be one more."""
    signed = next((n for n, (_, cells) in enumerate(rows) if not starts_like_comment(cells)), 0)
    if not signed:
        return 0, False
    # Only the last of them can be a header with a comment sign before it.
    last, below = rows[signed - 1][1], rows[signed][1]
    fits = len(filled(last)) > 1 and filled(below)[-1] <= filled(last)[-1] < len(below)
    first_words = _COMMENT_SIGN.sub("", last[0], count=1)
    if fits and is_name_header(first_words):
        return signed - 1, False
    if signed == 1 and all(len(cells) == 1 for _, cells in rows) and not is_name_header(below[0]):
        return 0, False  # the header of a list, whose first word would otherwise be lost
    if not fits or is_name_header(below[0]):
        return signed, False
    if all(len(cell.split()) < 2 for cell in (first_words, *last[1:])):
        return signed - 1, False
    if _has_prose_commas(last) and not _has_prose_commas(below):
        return signed, False
    return signed - 1, True


def _has_prose_commas(cells: list[str]) -> bool:
    return all(cell.startswith(" ") for cell in cells[1:] if cell)


def count_titles(rows: list[Row]) -> int:
    """A title has one cell, or is narrower than the table and set off from it by an empty row."""
    columns = [filled(cells) for _, cells in rows]
    # A few overlong rows must not make the true header look narrow.
    ends = sorted(used[-1] for used in columns[: 2 * MAX_TITLE_ROWS + 1])
    first_column = min(used[0] for used in columns)
    titles = 0
    for index, used in enumerate(columns[: min(MAX_TITLE_ROWS, len(rows) - 2)]):
        following = next((more for more in columns[index + 1 :] if len(more) > 1), None)
        if not following or used[-1] >= ends[-1]:
            break
        narrow = used[-1] < following[-1] and used[-1] < ends[len(ends) // 2]
        if used == [first_column] or (narrow and (len(used) == 1 or _is_set_off(rows, index))):
            titles = index + 1
        elif not narrow:
            break
    if not titles or len(columns[titles]) < 2 or _is_word_list(rows, titles):
        return 0
    return titles


def _is_set_off(rows: list[Row], index: int) -> bool:
    return rows[index + 1][0] > rows[index][0] + 1


def _is_word_list(rows: list[Row], titles: int) -> bool:
    """Whether the would-be titles are the start of a list in which a few rows have more cells."""
    if any(map(is_name_header, rows[titles][1])):
        return False
    if is_name_header(rows[0][1][0]):
        return True
    below = rows[titles + 1 :]
    wide = sum(len(filled(cells)) > 1 for _, cells in below)
    return 2 * wide < len(below) or (wide < titles and not _is_set_off(rows, titles - 1))
