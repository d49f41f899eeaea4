"""Write and read the comments on classes, and the one that records columns and word forms.

The lines are without a comment sign, which each format adds or removes itself.
"""

import json
import re
from collections.abc import Iterable, Mapping

from lexconv.model import About, Hierarchy, Layout, Node
from lexconv.model.definitions import DEFINITION, conditions_in, describe
from lexconv.model.hierarchy import FormLists
from lexconv.model.pairs import path_fault

_EXAMPLES = 3
_EXAMPLE_WIDTH = 30
#: The last line of the comment that lexconv writes above each class.
MEMBERS_LINE = re.compile(r"0 entries|1 entry:.*|[\d,]+ entries:.*")
_COLUMNS = "Table columns: "
_COLUMNS_LINE = re.compile(rf"{_COLUMNS}(\[.*\])")
_FORMS = "Word forms: "
_FORMS_LINE = re.compile(rf'{_FORMS}(\{{"roots": .*\}})')


def class_comments(
    hierarchy: Hierarchy, docstrings: bool = True, names: Mapping[str, str] | None = None
) -> dict[str, list[str]]:
    """Give the lines above each class: a person's own, its definition, and `12 entries: ...`.

    A format that has docstrings of its own passes False, and writes them itself. `names`
    has the format's own spelling of any class.
    """
    comments = {}
    for node, members in zip(hierarchy.classes, hierarchy.members().values(), strict=True):
        comment, docstring, definition, _ = node.about or About()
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
    lines = tuple(line for line in lines if not is_opening_comment(line))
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


def layout_comment(layout: Layout) -> str:
    """Record a table's headers in one line, as entries show no order and no unused columns."""
    return _COLUMNS + _as_json([layout.name_header, *layout.columns])


def opening_comment(hierarchy: Hierarchy) -> str:
    """Record the headers and the lists that are word forms in one line, which may be empty."""
    parts = [layout_comment(hierarchy.layout)] if hierarchy.layout else []
    if lists := hierarchy.form_lists:
        parts.append(_FORMS + _as_json({key: v for key, v in lists._asdict().items() if v}))
    return " ".join(parts)


def is_opening_comment(text: str) -> bool:
    """Tell whether a comment is one that `opening_comment` writes."""
    return bool(_COLUMNS_LINE.search(text) or _FORMS_LINE.search(text))


def _as_json(content: object) -> str:
    text = json.dumps(content, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def find_form_lists(text: str) -> FormLists | None:
    """Read which lists are word forms from an `opening_comment`. A damaged one is just a comment.

    >>> find_form_lists('% Word forms: {"roots": ["root"], "forms": ["pl"]}')
    FormLists(roots=('root',), forms=('pl',), strings=(), whole=())
    """
    if not (found := _FORMS_LINE.search(text)):
        return None
    try:
        lists = FormLists(**{key: tuple(v) for key, v in json.loads(found[1]).items()})
        named = [path for each in lists for path in each]
        "".join(named).encode()
    except (ValueError, TypeError, RecursionError):
        return None
    return lists if all(named) and not any(map(path_fault, named)) else None


def find_layout(text: str) -> Layout | None:
    """Read the first `layout_comment` of a text. A damaged one is just a comment.

    >>> find_layout("% " + layout_comment(Layout("lemma", ("pos", "gender"))))
    Layout(name_header='lemma', columns=('pos', 'gender'))
    """
    found = _COLUMNS_LINE.search(_FORMS_LINE.sub("", text))
    try:
        headers = json.loads(found[1]) if found else []
        "".join(headers).encode()
    except (ValueError, TypeError, RecursionError):
        return None
    return Layout(headers[0], tuple(dict.fromkeys(headers[1:]))) if headers else None
