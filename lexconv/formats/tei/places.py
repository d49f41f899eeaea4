"""Find where elements stand in the text. The parser keeps no columns, so tags are counted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import Problem, Severity
from lexconv.formats.common.source import Source

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_TAG = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<(/?)([^\s/<>!?]+)(?:[^<>"']|"[^"]*"|'[^']*')*+>""",
    re.DOTALL,
)
_MOST_PROBLEMS = 200


class Finding(NamedTuple):
    """Holds a problem at an element whose column is not yet known."""

    message: str
    severity: Severity
    line: int
    element: Element


def tags_in(text: str) -> Iterator[re.Match[str]]:
    """Find each tag of well-formed XML. Its groups are an end tag's slash and the name."""
    return (tag for tag in _TAG.finditer(text) if tag[2])


def located(findings: Iterable[Finding], source: Source, root: Element | None) -> list[Problem]:
    """Turn findings into problems, errors first. Without the whole tree, they have no columns."""
    found = sorted(findings, key=lambda finding: (finding.severity != "error", finding.line))
    found, more = found[:_MOST_PROBLEMS], found[_MOST_PROBLEMS:]
    wanted = {finding.element for finding in found}
    offsets = _offsets(wanted, root, source.text) if wanted and root is not None else {}
    shown = [
        source.problem_at(message, offsets[element], severity)
        if element in offsets
        else source.problem(message, line, 0, severity)
        for message, severity, line, element in found
    ]
    shown.sort(key=lambda problem: (problem.severity != "error", problem.line, problem.column))
    if more:
        shown.append(Problem(f"and {len(more):,} more", source.name, severity=more[0].severity))
    return shown


def _offsets(elements: set[Element], root: Element, text: str) -> dict[Element, int]:
    offsets: dict[Element, int] = {}
    starts = (tag for tag in tags_in(text) if not tag[1])
    for element, tag in zip(root.iter("{*}*"), starts, strict=False):
        # An entity that holds elements puts the count out of step.
        in_step = str(element.tag).endswith(tag[2].rpartition(":")[2])
        if len(offsets) == len(elements) or not in_step:
            break
        if element in elements:
            offsets[element] = tag.start()
    return offsets
