"""Write and read the comments on classes.

The lines are without a comment sign, which each format adds or removes itself.
"""

import re
from collections.abc import Iterable, Mapping

from lexconv.formats.common.header import is_header
from lexconv.model import About, Hierarchy, Node
from lexconv.model.definitions import DEFINITION, conditions_in, describe

_EXAMPLES = 3
_EXAMPLE_WIDTH = 30
#: The last line of the comment that lexconv writes above each class.
MEMBERS_LINE = re.compile(r"0 entries|1 entry:.*|[\d,]+ entries:.*")


def class_comments(
    hierarchy: Hierarchy, docstrings: bool = True, names: Mapping[str, str] | None = None
) -> dict[str, list[str]]:
    """Give the lines above each class: a person's own, its definition, and `12 entries: ...`.

    A format that has docstrings of its own passes False, and writes them itself. `names`
    has the format's own spelling of any class.
    """
    comments = {}
    for node, members in zip(hierarchy.classes, hierarchy.members().values(), strict=True):
        comment, docstring, definition, *_ = node.about or About()
        lines = [line for line in comment if not MEMBERS_LINE.fullmatch(line)]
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
    """Record a class's comment and docstring, and the definition that the comment gives."""
    lines = tuple(line.removeprefix(" ").rstrip() for line in comment)
    lines = tuple(line for line in lines if not is_header(line))
    worded = [line.removeprefix(DEFINITION) for line in lines if line.startswith(DEFINITION)]
    definition = conditions_in(worded[-1]) if worded else None
    return About(lines, docstring, definition) if lines or docstring is not None else None


def comments_inside(text: str, start: int, end: int, comment: str, others: str) -> list[str]:
    r"""Find the comments in a definition's text and directly after it, with their comment signs.

    `comment` and `others` are regular expressions. The second is for the tokens, such as strings,
    in which a comment sign is only a character.

    >>> text = 'a := b & ; one\n [ F ";" ]. ; two\n; not this'
    >>> comments_inside(text, 0, text.index(".") + 1, ";.*", '".*?"')
    ['; one', '; two']
    """
    found = re.compile(f"({comment})|{others}").finditer(text, start, end)
    last = re.compile(rf"[ \t]*+({comment})").match(text, end)
    return [match[1] for match in (*found, last) if match and match[1]]


def is_described(node: Node) -> bool:
    """Tell whether a class has a docstring, or a comment beyond the lines that lexconv writes."""
    comment, docstring, *_ = node.about or About()
    return docstring is not None or any(
        line and not (MEMBERS_LINE.fullmatch(line) or line.startswith(DEFINITION))
        for line in comment
    )


def _one_line(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
