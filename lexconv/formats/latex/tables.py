"""Sets the tables of a grammar sketch, each as a `tabular` that can be copied into a paper."""

from collections.abc import Iterator
from itertools import groupby

from lexconv.formats.common.paradigm_grid import Row
from lexconv.formats.common.sketch import Section, Table
from lexconv.formats.latex.matrices import MAX_TEXT
from lexconv.formats.latex.text import breakable, escape

FOR_TABLES = r"""
% Each tabular can be copied into any document that has the next two lines.
\usepackage{booktabs}
\newcommand*\form[1]{\textit{#1}}
\newcommand\tablehead[2]{\bigbreak{\interlinepenalty=10000 \textbf{#1}\quad{\small #2}\par}\nobreak}
"""
#: So many rows fit on a page, and so many below a section's heading. A gap counts as half a row.
_FULL_PAGE, _PART_PAGE = 59, 50


def section_source(section: Section) -> str:
    """Give the LaTeX of a section: its heading, paragraphs and tables."""
    lines = [f"\\section*{{{escape(section.title)}}}"]
    lines += (f"{_prose(paragraph)}\\par\\nopagebreak" for paragraph in section.paragraphs)
    for table in section.tables:
        heading = f"\\tablehead{{{_prose(table.title)}}}{{{_prose(table.remark)}}}"
        lines.append(heading if table.title else r"\smallskip")
        lines += (f"\\fitted{{\\small\n{_tabular(table, page)}}}" for page in _pages(table.rows))
    return "\n".join([*lines, ""])


def _pages(rows: list[Row]) -> Iterator[list[Row]]:
    """Divide a long table between its groups, and inside one only if that is too long itself."""
    room = _FULL_PAGE if _height(rows) <= _FULL_PAGE else _PART_PAGE
    page: list[Row] = []
    for _, grouped in groupby(rows, key=lambda row: row.group):
        group = list(grouped)
        for start in range(0, len(group), room):
            part = group[start : start + room]
            if page and _height(page + part) > room:
                yield page
                page = []
            page += part
    yield page


def _height(rows: list[Row]) -> float:
    return len(rows) + len({row.group for row in rows}) / 2


def _tabular(table: Table, rows: list[Row]) -> str:
    has_groups, has_labels = any(row.group for row in rows), any(row.label for row in rows)
    stubs, width = has_groups + has_labels, len(table.columns) or 1
    lines = [f"\\begin{{tabular}}[t]{{{'l' * (stubs + width)}}}", r"\toprule"]
    if table.columns:
        lines += [_line([*[""] * stubs, *map(_text, table.columns)]), r"\midrule"]
    is_spaced = False
    for number, (name, grouped) in enumerate(groupby(rows, key=lambda row: row.group)):
        group = list(grouped)
        lines += [r"\addlinespace"] * bool(number and (is_spaced or group[1:]))
        is_spaced = len(group) > 1
        for place, row in enumerate(group):
            headings = [_text("" if place else name)] * has_groups + [_text(row.label)] * has_labels
            lines.append(_line([*headings, *_forms(row, width)]))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _forms(row: Row, width: int) -> list[str]:
    forms = [text and f"\\form{{{_text(text)}}}" for text in row.cells]
    return forms if len(forms) == width else [f"\\multicolumn{{{width}}}{{l}}{{{forms[0]}}}"]


def _text(text: str) -> str:
    if len(text) <= MAX_TEXT:
        return escape(text)
    return f"\\parbox[t]{{20em}}{{\\raggedright {_prose(text)}\\strut}}"


def _prose(text: str) -> str:
    """Lines break between words, and inside only a very long one."""
    return " ".join(map(breakable, text.split(" ")))


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
