"""Build a feature structure from `f` and the value elements, before any type is applied."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, cast

from lexconv.errors import LexconvError
from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.annotations import (
    MEANINGFUL,
    Annotations,
    annotations_in,
    below,
    further_attributes,
    gathered,
    member_feature,
)
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.subsumption import TypeName, TypeOrder
from lexconv.formats.tei.vocabulary import OWN_VALUE, PLAIN, TYPE_FEATURE, plain_name
from lexconv.formats.tei.xml_tree import (
    MAX_NESTING,
    SINGLE_VALUE_TAGS,
    TOO_NESTED,
    VALUE_TAGS,
    Fault,
    enclosing,
    own_text,
    required,
    tag_of,
)
from lexconv.model import TYPE, Group, Leaf, Pairs, Value, paths
from lexconv.model.notation import from_text
from lexconv.model.pairs import flatten, member_value, path_fault
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, GroupKind, atom, is_shared, string

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: The most alternations, negations and sets inside each other.
MAX_GROUP_NESTING = 12
GROUPS_TOO_NESTED = f"sets, <vAlt> and <vNot> nest deeper than the limit of {MAX_GROUP_NESTING}"
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
#: What the schema takes as a number: a fraction or an `xsd:double`.
_NUMBER = re.compile(r"-?\d+/-?\d+|[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|INF)|NaN")
_UNTYPED = TypeOrder({})


def feature_name(element: Element) -> str:
    """Give the name of an `f` or `fDecl`, which is TYPE for the feature that holds a type."""
    spelt = required(element, "name")
    if "|" in (name := plain_name(spelt)):
        raise Fault(element, f"the feature name {name} holds |, which parts the features of a path")
    is_own_value = spelt == OWN_VALUE and element.get("rend") == PLAIN
    return TYPE if spelt == TYPE_FEATURE or is_own_value else name


def label_scope(f: Element) -> Element:
    """Give the element within which the labels of a feature reach: its `fs`, or else itself."""
    owner = f.getparent()
    return owner if owner is not None and tag_of(owner) == "fs" else f


def refuse_text(text: str | None, element: Element | None) -> None:
    """Raise Fault if text stands directly in a value element."""
    if text and not text.isspace() and element is not None and tag_of(element) in VALUE_TAGS:
        raise Fault(element, f"text directly inside <{tag_of(element)}> has no meaning")


def pairs_of(root: Structure, place: Element) -> Pairs:
    """Flatten a structure, or raise Fault at `place`."""
    try:
        return flatten(root)
    except LexconvError as error:
        raise Fault(place, str(error)) from error


class StructureBuilder:
    """Builds one outermost structure. It reads on past a fault, and `pairs` raises them all."""

    def __init__(self, pointers: Pointers) -> None:
        self._pointers = pointers
        self.root = Structure()
        #: By scope and name: the node, and the member of a group that it lies in.
        self.labels: dict[tuple[object, str], tuple[Structure, int]] = {}
        self.scope: object = None
        self.faults: list[tuple[Element, str]] = []
        #: The further attributes of the elements, each with the node that its element gave.
        self._noted: list[tuple[Structure, Annotations]] = []
        self._member = self._serial = self._groups = 0

    def pairs(self, place: Element) -> Pairs:
        """Give the pairs of all that was built, or raise its faults."""
        self.raise_faults()
        return pairs_of(self.root, place)

    def annotations(self, place: Element) -> Annotations:
        """Give the further attributes of all that was built, which `pairs` leaves out."""
        if not self._noted:
            return ()
        found = annotations_in(self.root, gathered(self._noted))
        if fault := next(filter(None, (path_fault(path) for path, _ in found)), None):
            raise Fault(place, fault)
        return found

    def _note(self, node: Structure, element: Element, feature: str = "") -> None:
        found = further_attributes(element, tag_of(element), element in self._pointers.used)
        if found:
            self._noted.append((node, below(feature, found)))

    def note_members(
        self, group: Structure, members: Iterable[tuple[int, Structure]], since: int = 0
    ) -> None:
        """Move what is noted on a group's members, each with its position, to the group's node."""
        by_node = gathered(self._noted[since:])
        for position, member in members if by_node else ():
            if found := annotations_in(member, by_node):
                self._noted.append((group, below(member_feature(position + 1), found)))

    def raise_faults(self) -> None:
        """Raise one Fault for all the faults that were met, if any were."""
        if self.faults:
            fault = Fault(*self.faults[0])
            fault.findings = self.faults
            raise fault

    def feature(self, node: Structure, f: Element, depth: int) -> None:
        """Add an `f` to a node, and note any fault in it."""
        try:
            self._feature(node, f, depth)
        except Fault as fault:
            self.faults += fault.findings

    def _copied_feature(self, node: Structure, f: Element, depth: int, scope: object) -> None:
        """A feature that a pointer brings in, whose labels are those of `scope`."""
        outer, self.scope = self.scope, scope
        self.feature(node, f, depth)
        self.scope = outer

    def _feature(self, node: Structure, f: Element, depth: int) -> None:
        if tag_of(f) != "f":
            raise Fault(f, f"<{tag_of(f)}> inside <fs> has no meaning: only <f> can stand there")
        refuse_text(f.tail, f.getparent())
        for original in self._pointers.targets(f, "copyOf"):
            self._copied_feature(node, original, depth + 1, object())
            if "name" not in f.attrib:
                while "name" not in original.attrib and original.get("copyOf"):
                    original = self._pointers.targets(original, "copyOf")[0]
                self._note(node.at(filter(None, [feature_name(original)])), f)
                return
        name = feature_name(f)
        values, has_more = [], len(f.keys()) > 1
        for target in self._pointers.targets(f, "fVal") if has_more else ():
            values.append(self.value_in_new_scope(target, depth))
        content = own_text(f)
        if len(f) + bool(content) > 1:
            raise Fault(f, f"<f> {name} has several values; put them in a <vColl> or <vAlt>")
        if len(f):
            values.append(self.value(f[0], depth + 1))
        elif content := content or f.get("value", ""):
            values.append(Structure(content))
        for value in values or [Structure()]:
            self.put(node, name, value, f)
        if has_more:
            self._note(value, f)

    def put(self, node: Structure, name: str, value: Structure, place: Element) -> None:
        """Give a node's feature a value, unified with any that it has."""
        node = node.current()
        if name and name not in node.features:
            node.features[name] = value
        else:
            self._unify(node.at([name] if name else []), value, place)

    def value(self, element: Element, depth: int) -> Structure:
        """Build the structure that a value element stands for."""
        tag = tag_of(element)
        if depth > MAX_NESTING:
            raise Fault(element, TOO_NESTED)
        if tag not in VALUE_TAGS:
            raise Fault(element, f"<{tag}> has no meaning as the value of a feature")
        if tag != "string":
            refuse_text(element.text, element)
            if tag in SINGLE_VALUE_TAGS and len(element):
                raise Fault(element, f"<{tag}> must be empty")
        refuse_text(element.tail, element.getparent())
        if tag == "fs":
            node = self._structure(element, depth)
        elif originals := self._pointers.targets(element, "copyOf"):
            node = self.value_in_new_scope(originals[0], depth)
        elif tag in SINGLE_VALUE_TAGS:
            node = self._single(element, tag)
        elif tag == "vLabel":
            node = self._label(element, depth)
        elif tag in ("vColl", "vMerge"):
            node = self._collection(element, depth)
        elif not len(element) or (tag == "vNot" and len(element) > 1):
            raise Fault(element, f"<{tag}> cannot hold {len(element)} values")
        elif tag == "vAlt" and len(element) == 1:
            node = self.value(element[0], depth + 1)
        else:
            node = self._group("alt" if tag == "vAlt" else "not", list(element), depth)
        if not MEANINGFUL[tag].issuperset(element.keys()):
            self._note(node, element)
        return node

    def _single(self, element: Element, tag: str) -> Structure:
        try:
            value = _single_value(element, tag)
        except Fault as fault:
            self.faults += fault.findings
            value = EMPTY_NODE
        node = Structure(None if value == EMPTY_NODE else value)
        for number, glyph in enumerate(element, 1) if len(element) else ():
            self._note(node, glyph, f"{{{tag_of(glyph).rpartition('}')[2]} {number}}}")
        return node

    def _structure(self, fs: Element, depth: int) -> Structure:
        name = fs.get("type", "").strip()
        node = Structure()
        for original in self._pointers.targets(fs, "copyOf"):
            self._unify(node, self.value_in_new_scope(original, depth), fs)
        if name:
            node.value = TypeName("atom", plain_name(name))
        copy = object()
        for f in self._pointers.targets(fs, "feats"):
            self._copied_feature(node, f, depth + 1, (copy, label_scope(f)))
        for f in fs:
            self.feature(node, f, depth + 1)
        return node

    def value_in_new_scope(self, target: Element, depth: int) -> Structure:
        """Build a value that has labels of its own, such as what a pointer brings in."""
        outer, self.scope = self.scope, object()
        try:
            return self.value(target, depth + 1)
        finally:
            self.scope = outer

    def _label(self, element: Element, depth: int) -> Structure:
        name = required(element, "name")
        new = (self.root, 0) if name == vocabulary.ROOT_LABEL else (Structure(), self._member)
        node, member = self.labels.setdefault((self.scope, name), new)
        if member != self._member:
            places = "a member of a set, <vAlt> or <vNot> to a place outside it"
            raise Fault(element, f"<vLabel> {name} joins {places}, which no path can express")
        for child in element:
            self._unify(node, self.value(child, depth + 1), element)
        return node

    def _collection(self, element: Element, depth: int) -> Structure:
        org, rend = element.get("org", "list").strip(), element.get("rend", "")
        if org not in ("list", "set", "bag"):
            raise Fault(element, f'org="{org}" is none of list, set and bag')
        kind = rend if vocabulary.COLLECTIONS.get(rend) == org else org
        merged = tag_of(element) == "vMerge"
        joined: list[Element] = []
        items = list(self._merged(element, joined) if merged else element)
        if kind != "list":
            node = self._group(cast(GroupKind, kind), items, depth, merged and org == "set")
        else:
            values = [self.value(item, depth + 1) for item in items]
            node = Structure.of_list(values, Structure(EMPTY_LIST))
        for collection in joined:
            self._note(node, collection)
        return node

    def _merged(self, merge: Element, joined: list[Element]) -> Iterator[Element]:
        """Give the members, and add to `joined` the collections that held them."""
        pending = list(reversed(merge))
        while pending:
            part = pending.pop()
            if tag_of(part) in ("vColl", "vMerge"):
                joined.append(part)
            if tag_of(part) in ("vColl", "vMerge") and part.get("copyOf", "").strip():
                pending += self._pointers.targets(part, "copyOf")[:1]
            elif tag_of(part) == "vMerge":
                pending += reversed(part)
            else:
                yield from part if tag_of(part) == "vColl" else [part]

    def _group(
        self, kind: GroupKind, items: list[Element], depth: int, distinct: bool = False
    ) -> Structure:
        if items and self._groups >= MAX_GROUP_NESTING:
            raise Fault(items[0], GROUPS_TOO_NESTED)
        members: list[Value] = []
        nodes: list[Structure] = []
        outer, earlier = self._member, len(self._noted)
        self._groups += 1
        try:
            for item in items:
                self._member = self._serial = self._serial + 1
                nodes.append(self.value(item, depth + 1))
                members.append(member_value(pairs_of(nodes[-1], item)))
        finally:
            self._member = outer
            self._groups -= 1
        kept = tuple(dict.fromkeys(members) if distinct else members)
        group = Structure(Group(kind, kept))
        if len(self._noted) > earlier:
            numbers = [kept.index(m) for m in members] if distinct else range(len(members))
            self.note_members(group, zip(numbers, nodes, strict=True), earlier)
        return group

    @staticmethod
    def _unify(node: Structure, other: Structure, place: Element) -> None:
        node, other = node.current(), other.current()
        try:
            node.unify(other, _UNTYPED.combine)
        except LexconvError as error:
            holders = [place, *enclosing(place, {"f", "fDecl"})][::-1]
            above = [plain_name(h.get("name", "")) for h in holders if tag_of(h) in ("f", "fDecl")]
            path = paths.join(filter(None, above + _way_to_clash(node, other)))
            raise Fault(place, f"at {paths.label(path)}, {error}") from error


def _way_to_clash(node: Structure, other: Structure) -> list[str]:
    """A failed unification leaves the nodes of `other` with the values that they had."""
    pending: list[tuple[list[str], Structure, Structure]] = [([], node, other)]
    seen = {other}
    for way, mine, theirs in pending:
        if mine.value and theirs.value and _UNTYPED.meet(mine.value, theirs.value) is None:
            return way
        for name, child in theirs.features.items():
            if name in mine.features and child not in seen:
                seen.add(child)
                pending.append(([*way, name], mine.features[name].current(), child))
    return []


def _single_value(element: Element, tag: str) -> Value:
    if tag == "symbol":
        # The schema forbids an empty symbol, but its meaning is plain.
        return atom("" if element.get("value") == "" else required(element, "value"))
    if tag == "string":
        for glyph in element:
            if not glyph.text:
                raise Fault(glyph, f"<{tag_of(glyph)}> in a <string> gives no characters")
        content = "".join(map(str, element.itertext()))
        if element.get("rend") != vocabulary.ESCAPED:
            return content if content and element.get("rend") == PLAIN else string(content)
        if is_shared(value := from_text(vocabulary.TEXT.unescape(content), "string")):
            raise Fault(element, "a reentrancy is a <vLabel>, not a <string>")
        return value
    if tag == "binary":
        return Leaf("binary", "true" if truth(element, "value") else "false")
    if tag == "numeric":
        limit = f"..{_number(element, 'max')}" if element.get("max") else ""
        whole = " whole" if element.get("trunc") and truth(element, "trunc") else ""
        return Leaf("number", _number(element, "value") + limit + whole)
    return vocabulary.DEFAULT


def _number(element: Element, attribute: str) -> str:
    if not _NUMBER.fullmatch(value := required(element, attribute)):
        raise Fault(element, f'{attribute}="{value}" of <numeric> is not a number')
    return value


def truth(element: Element, attribute: str) -> bool:
    """Read an attribute as true or false, or raise Fault."""
    if (value := required(element, attribute)).lower() not in _TRUTH:
        raise Fault(element, f'{attribute}="{value}" of <{tag_of(element)}> is not true or false')
    return _TRUTH[value.lower()]
