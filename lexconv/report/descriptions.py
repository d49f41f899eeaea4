"""Gathers each class's definition, comment and docstring, for the picture and the explorer."""

from inspect import cleandoc
from typing import NamedTuple

from lexconv.formats.common.comments import class_comments
from lexconv.model import About, Form, Hierarchy, Node
from lexconv.model.definitions import DEFINITION, Condition, describe
from lexconv.model.values import spelling
from lexconv.report.wording import readable


class Description(NamedTuple):
    """Each part is empty where the class has none."""

    definition: str
    #: The same without the parents, one condition an item.
    conditions: list[str]
    comment: str
    docstring: str


def descriptions(hierarchy: Hierarchy) -> dict[str, Description]:
    """Describe each class, by its name."""
    comments = class_comments(hierarchy, docstrings=False)
    # The last line of each comment counts the members.
    return {node.name: _description(node, comments[node.name][:-1]) for node in hierarchy.classes}


def _description(node: Node, lines: list[str]) -> Description:
    about = node.about or About()
    written = [line for line in lines if line.startswith(DEFINITION)]
    if about.definition is not None and node.parents:
        worded = list(map(_worded, about.definition))
        definition, conditions = describe(node.parents, worded), list(map(str, worded))
    else:
        # A person may have worded the definition in some other way.
        definition = written[-1].removeprefix(DEFINITION) if written else ""
        conditions = []
    comment = "\n".join(line for line in lines if line not in written[-1:]).strip("\n")
    return Description(definition, conditions, comment, cleandoc(about.docstring or "").rstrip())


def _worded(condition: Condition) -> Condition:
    if condition.value is None or spelling(condition.value) is not None:
        return condition
    # A definition has its own wording for a single rule.
    if isinstance(condition.value, Form):
        return condition
    return condition._replace(value=readable(condition.value))
