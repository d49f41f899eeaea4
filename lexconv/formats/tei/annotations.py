"""Turn XML attributes and the comments in an entry into pairs.

What is noted on the elements inside an `fs` is no part of its feature structure. It is therefore
kept apart while types and constraints are applied, and joins the entry afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.xml_tree import XML
from lexconv.model import DOC, Group, Pairs, Path, Value, paths
from lexconv.model.inheritance import is_plain
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_NODE, same_value, spelling

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: The pairs that attributes and comments give. A path may recur.
Annotations = tuple[tuple[Path, str], ...]

#: The namespace of an element, where it is not that of the parent.
NAMESPACE = "@xmlns"
#: For each element of a feature structure, the attributes that give it its meaning.
MEANINGFUL = {
    tag: frozenset(f"copyOf {names}".split())
    for tag, names in {
        "f": "name fVal value",
        "fs": "type feats",
        "vLabel": "name",
        "numeric": "value max trunc",
        **dict.fromkeys(("symbol", "binary"), "value"),
        **dict.fromkeys(("vColl", "vMerge"), "org"),
        **dict.fromkeys(("string", "default", "vAlt", "vNot"), ""),
    }.items()
}
#: These place an element among others in its library, and are not true of a copy.
_OF_THE_ORIGINAL = {"@id", "@corresp", "@sameAs", "@next", "@prev"}


def type_in_name(element: Element) -> str:
    """Give the `type`, where it can be a part of a feature's name."""
    kind = element.get("type", "").strip()
    return "" if "|" in kind else kind


def attribute_pairs(element: Element, named_by_type: bool) -> Iterator[tuple[str, str]]:
    """Give each attribute as a feature and its value. A foreign one comes with its namespace."""
    declared = set()
    for key, value in element.items():
        name = str(key).removeprefix(XML)
        if name.startswith("{"):
            space, _, local = name[1:].partition("}")
            prefix = min(p for p, known in element.nsmap.items() if p and known == space)
            if prefix not in declared:
                declared.add(prefix)
                yield f"{NAMESPACE}:{prefix}", space
            yield f"@{prefix}:{local}", value
        elif not (name == "type" and named_by_type and type_in_name(element)):
            yield f"@{name}", value


def further_attributes(element: Element, tag: str, is_pointed_to: bool) -> Annotations:
    """Give the attributes of an element in a structure that nothing else has used."""
    spent = {f"@{name}" for name in MEANINGFUL.get(tag, ())}
    rend, name = element.get("rend", ""), element.get("name", "")
    if is_pointed_to:
        spent |= _OF_THE_ORIGINAL
    if tag == "f" and name != element.get("n") == vocabulary.plain_name(name):
        spent.add("@n")
    is_kind = vocabulary.COLLECTIONS.get(rend) == element.get("org", "list").strip()
    is_marked = tag == "string" or name == vocabulary.OWN_VALUE
    if is_kind or (is_marked and rend in (vocabulary.ESCAPED, vocabulary.PLAIN)):
        spent.add("@rend")
    # Both a feature and its value may have a data category. TEI has this name for the second.
    holder = element.getparent()
    is_value = holder is not None and str(holder.tag).rpartition("}")[2] == "f"
    return tuple(
        (_of_value(feature) if is_value else feature, value)
        for feature, value in attribute_pairs(element, False)
        if feature not in spent
    )


def _of_value(feature: str) -> str:
    is_category = feature == "@datcat" or feature.endswith(":datcat")
    return f"{feature.removesuffix('datcat')}valueDatcat" if is_category else feature


def member_feature(number: int) -> str:
    """Name the feature below which the attributes of a group's member stand."""
    return f"{{member {number}}}"


def below(path: Path, annotations: Annotations) -> Annotations:
    """Put a path before those of the annotations."""
    return tuple((paths.extend(path, own), value) for own, value in annotations)


def gathered(noted: Iterable[tuple[Structure, Annotations]]) -> dict[Structure, Annotations]:
    """Gather the annotations of nodes that unification has made one."""
    by_node: dict[Structure, Annotations] = {}
    for node, more in noted:
        by_node[node.current()] = by_node.get(node.current(), ()) + more
    return by_node


def annotations_in(root: Structure, by_node: dict[Structure, Annotations]) -> Annotations:
    """Give the annotations of the nodes that the root leads to, each below a path to its node."""
    found: list[tuple[Path, str]] = []
    pending, seen = [("", root)], set()
    while pending:
        path, node = pending.pop()
        if (node := node.current()) not in seen:
            seen.add(node)
            found += below(path, by_node.get(node, ()))
            pending += ((paths.extend(path, f), n) for f, n in reversed(node.features.items()))
    return tuple(found)


def docstring(comments: Iterable[str]) -> Annotations:
    r"""Give the lines of an entry's comments as its docstring, if there are any.

    >>> docstring([" rare\n   in the south ", "", "check"])
    (('{doc}', 'rare\nin the south\ncheck'),)
    """
    lines = [line.strip() for comment in comments for line in comment.split("\n") if line.strip()]
    return ((DOC, "\n".join(lines)),) if lines else ()


def annotated(pairs: Pairs, annotations: Annotations) -> Pairs:
    """Give an entry's pairs with its annotations. Different values of one path become variants."""
    pairs = dict(pairs)
    for path, value in annotations:
        if path == DOC and (earlier := spelling(pairs.get(DOC))):
            pairs[DOC] = f"{earlier}\n{value}"
        else:
            pairs[path] = _both(pairs[path], value) if path in pairs else value
    return pairs if is_plain(pairs) else flatten(unflatten(pairs, _both))


def _both(one: Value, other: Value) -> Value:
    known = one.members if isinstance(one, Group) and one.kind == "variants" else (one,)
    if any(same_value(value, other) for value in known):
        return one
    return other if one == EMPTY_NODE else Group("variants", (*known, other))
