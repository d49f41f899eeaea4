"""The comments that every writer makes, without the format's comment sign."""

import json
import re
from collections.abc import Iterable, Mapping

from lexconv.model import About, Hierarchy, Layout, Node
from lexconv.model.definitions import DEFINITION, conditions_in, describe

_EXAMPLES = 3
_EXAMPLE_WIDTH = 30
_MEMBERS_LINE = re.compile(r"0 entries|1 entry:.*|[\d,]+ entries:.*")
_COLUMNS = "Table columns: "
_COLUMNS_LINE = re.compile(rf"{_COLUMNS}(\[.*\])")


def class_comments(
    hierarchy: Hierarchy, docstrings: bool = True, names: Mapping[str, str] | None = None
) -> dict[str, list[str]]:
    """The lines above each class: a person's own, its definition, and `12 entries: keit, ...`.

    A format that has docstrings of its own passes False, and writes them itself. `names`
    has the format's own spelling of any class.
    """
    comments = {}
    for node, members in zip(hierarchy.classes, hierarchy.members().values(), strict=True):
        comment, docstring, definition = node.about or About()
        lines = [line for line in comment if not _MEMBERS_LINE.fullmatch(line)]
        if docstrings and docstring:
            lines += docstring.strip().splitlines()
        if definition is not None and node.parents:
            lines = [line for line in lines if not line.startswith(DEFINITION)]
            parents = [(names or {}).get(parent, parent) for parent in node.parents]
            lines.append(DEFINITION + describe(parents, definition))
        examples = [hierarchy.entries[m].name[:_EXAMPLE_WIDTH] for m in members[:_EXAMPLES]]
        if len(members) > _EXAMPLES:
            examples.append("...")
        count = "1 entry" if len(members) == 1 else f"{len(members):,} entries"
        lines.append(f"{count}: {', '.join(examples)}" if members else count)
        comments[node.name] = list(map(_one_line, lines))
    return comments


def about_class(comment: Iterable[str], docstring: str | None = None) -> About | None:
    """What a reader found above a class: each line of the comment, without its comment sign."""
    lines = tuple(line.removeprefix(" ").rstrip() for line in comment)
    lines = tuple(line for line in lines if not _COLUMNS_LINE.search(line))
    worded = [line.removeprefix(DEFINITION) for line in lines if line.startswith(DEFINITION)]
    definition = conditions_in(worded[-1]) if worded else None
    return About(lines, docstring, definition) if lines or docstring is not None else None


def is_described(node: Node) -> bool:
    """Whether a class has a docstring, or a comment beyond the lines that lexconv generates."""
    comment, docstring, _ = node.about or About()
    return docstring is not None or any(
        line and not (_MEMBERS_LINE.fullmatch(line) or line.startswith(DEFINITION))
        for line in comment
    )


def _one_line(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def layout_comment(layout: Layout) -> str:
    """One line with a table's headers, whose order and unused columns the entries do not show."""
    headers = json.dumps([layout.name_header, *layout.columns], ensure_ascii=False)
    return _COLUMNS + "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in headers)


def find_layout(text: str) -> Layout | None:
    """The layout in the first `layout_comment` of a text. A damaged one is just a comment."""
    found = _COLUMNS_LINE.search(text)
    try:
        headers = json.loads(found[1]) if found else []
        "".join(headers).encode()
    except (ValueError, TypeError, RecursionError):
        return None
    return Layout(headers[0], tuple(dict.fromkeys(headers[1:]))) if headers else None
