"""The types that a lexicon defines beside its entries, when new classes take their place."""

import re

from lexconv.formats.tdl.roles import Roles
from lexconv.formats.tdl.subtypes import Subtypes
from lexconv.formats.tdl.tree import Definition
from lexconv.formats.tdl.uses import used_as_values

_REST_OF_LINE = re.compile(r"[ \t]*(?:;.*)?(?:\s*\n)?")
#: Not a heading, which has several semicolons, nor a coding comment or the end of a block.
_COMMENT_LINE = re.compile(r"[ \t]*;(?!;|.*(?:-\*-|coding[:=]|\|#))", re.IGNORECASE)


def replaced_types(roles: Roles) -> set[str]:
    """Those above the entries, unless a value or some other type needs them."""
    types, entries = roles.types, roles.entries
    if not types.definitions:
        return set()
    order = Subtypes(types)
    classes = set(order.above(entries.all_supertypes()))
    values = used_as_values([*types.all_parts(), *entries.all_parts()])
    return classes.difference(order.above({*values, *(types.definitions.keys() - classes)}))


def span_with_comments(definition: Definition) -> tuple[int, int]:
    """From the comment lines directly above a definition to the empty lines after it."""
    text, start = definition.source.text, definition.start
    line = text.rfind("\n", 0, start) + 1
    if not text[line:start].strip():
        start = line
        while start and _COMMENT_LINE.match(text, line := text.rfind("\n", 0, start - 1) + 1):
            start = line
    after = _REST_OF_LINE.match(text, definition.end)
    return start, after.end() if after else definition.end
