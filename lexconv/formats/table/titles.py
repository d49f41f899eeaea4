"""The comments and titles that stand above a table's header."""

import re

from lexconv.formats.table.columns import is_field_header, is_name_header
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
    below = rows[signed][1]
    if all(len(cells) == 1 for _, cells in rows):
        return _count_above_list([cells for _, cells in rows[:signed]], below[0])
    # The first that could be the header is it, since names may start with such a sign too.
    fitting = [n for n in range(signed) if _could_be_header(rows[n][1], below)]
    if not fitting:
        return signed, False
    cells = rows[fitting[0]][1]
    if is_name_header(_without_sign(cells)):
        return fitting[0], False
    has_fields, fields_below = (any(map(is_field_header, row[1:])) for row in (cells, below))
    if is_name_header(below[0]) and fields_below and not has_fields:
        return signed, False
    has_rival = is_name_header(below[0]) or any(
        is_name_header(_without_sign(rows[n][1])) for n in fitting[1:]
    )
    is_evident = has_fields or (len(_without_sign(cells).split()) < 2 and not fields_below)
    return fitting[0], has_rival or not is_evident


def _count_above_list(signed: list[list[str]], below: str) -> tuple[int, bool]:
    """The same for one column, where a header taken for a comment would cost the first word."""
    first = _without_sign(signed[0])
    if is_name_header(first):
        return 0, False
    is_one_word = len(first.split()) == 1
    if not is_name_header(below):
        return 0, len(signed) > 1 and not is_one_word
    return (0, True) if is_one_word or (len(signed) == 1 and not first) else (len(signed), False)


def _without_sign(cells: list[str]) -> str:
    """The first cell of a row that starts like a comment, without the comment sign."""
    return _COMMENT_SIGN.sub("", cells[0], count=1)


def _could_be_header(cells: list[str], below: list[str]) -> bool:
    """Whether a row that starts like a comment has the table's width, and is no prose."""
    used, first = filled(cells), _without_sign(cells)
    if len(used) < 2 or not filled(below)[-1] <= used[-1] < len(below):
        return False
    if is_name_header(first) or not _has_prose_commas(cells) or _has_prose_commas(below):
        return True
    return not is_name_header(below[0]) and all(len(c.split()) < 2 for c in (first, *cells[1:]))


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
