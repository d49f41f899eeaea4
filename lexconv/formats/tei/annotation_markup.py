"""Write as XML attributes the features that such attributes inside an `fs` have given."""

import re
from collections import Counter
from collections.abc import Iterable

from lexconv.formats.tei.annotations import NAMESPACE, member_feature
from lexconv.formats.tei.markup import Attributes, attribute, has_member_elements
from lexconv.formats.tei.vocabulary import FORBIDDEN, NAMES
from lexconv.formats.tei.xml_tree import is_xml_id
from lexconv.model import Group, Hierarchy, Pairs, Path
from lexconv.model.alike import restated
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import spelling

_IN_XML_NAMESPACE = {"@id", "@lang", "@space", "@base"}
_POINTING = (
    *("resp", "source", "corresp", "sameAs", "synch", "next", "prev", "exclude", "select"),
    *("facs", "change", "rendition", "datcat", "valueDatcat", "targetDatcat"),
)
_URI = r"[\w/.~?=&+,;@!$'()*-]*"
_POINTER = rf"(?=\S)(?:[a-zA-Z]+:(?={_URI}[\w/]))?{_URI}(?:#{_URI})?"
#: The attributes that the schema allows on every element of a structure, and their values.
_ALLOWED = {
    "@n": re.compile("(?s:.*)"),
    "@lang": re.compile("[a-zA-Z]{1,8}(?:-[a-zA-Z0-9]{1,8})*|"),
    "@cert": re.compile(r"high|medium|low|unknown|0(?:\.[0-9]+)?|1(?:\.0+)?"),
    **dict.fromkeys((f"@{name}" for name in _POINTING), re.compile(f"{_POINTER}(?: {_POINTER})*")),
}
_PREFIXED = re.compile(r"@(?!xml)([a-zA-Z][a-zA-Z0-9]*):[a-zA-Z][a-zA-Z0-9]*")


def xml_attribute(feature: str, value: str) -> str:
    """Write a feature that starts with `@` as an attribute."""
    return attribute(f"xml:{feature[1:]}" if feature in _IN_XML_NAMESPACE else feature[1:], value)


def is_inner_attribute(path: Path) -> bool:
    """Tell whether a path ends in an attribute of something below the entry itself."""
    return "|@" in path


class AttributeMarkup:
    """Takes from a node the features that can be attributes. `ids` may be used as `xml:id`."""

    def __init__(self, ids: frozenset[str] = frozenset()) -> None:
        self._ids = ids

    @classmethod
    def of(cls, hierarchy: Hierarchy, stated: Iterable[Path]) -> "AttributeMarkup":
        """Make one for a whole document, in which an id that occurs only once may be used."""
        id_paths = [path for path in stated if path.endswith("|@id")]
        ids = Counter(spelling(e.features.get(p)) for p in id_paths for e in hierarchy.entries)
        return cls(frozenset(id_ for id_, n in ids.items() if id_ and n == 1 and is_xml_id(id_)))

    def take(self, feature: str, node: Structure, shared: set[Structure]) -> Attributes:
        """Remove all the attributes from the value of a feature and write them, or else none."""
        own = {name: child for name, child in node.features.items() if name.startswith("@")}
        group = node.value if isinstance(node.value, Group) else None
        count = len(group.members) if group and has_member_elements(group) else 0
        members = [node.features.get(member_feature(n + 1), Structure()) for n in range(count)]
        written = [self._written(each, shared) for each in (own, *(m.features for m in members))]
        # An `n` that repeats an escaped name is not read as an attribute.
        repeats = "@n" in own and spelling(own["@n"].value) == feature != NAMES.escape(feature)
        taken = own.keys() | map(member_feature, range(1, count + 1))
        if None in written or repeats or any(m.value is not None or m in shared for m in members):
            return Attributes()
        if any(written[1:]) and not taken >= node.features.keys():
            return Attributes()
        if any(written):
            empty = {member_feature(n) for n, text in enumerate(written) if n and not text}
            if not empty.isdisjoint(node.features):
                return Attributes()
            node.features = {f: child for f, child in node.features.items() if f not in taken}
        first, *rest = (text or "" for text in written)
        return Attributes(first, tuple(rest), "@n" in own)

    def _written(self, features: dict[str, Structure], shared: set[Structure]) -> str | None:
        prefixed = (found[1] for name in features if (found := _PREFIXED.fullmatch(name)))
        namespaces = {f"{NAMESPACE}:{prefix}" for prefix in prefixed}
        written = ""
        for name, node in features.items():
            value = spelling(node.value)
            if value is None or node.features or node in shared or FORBIDDEN.search(value):
                return None
            if name in _ALLOWED or name in namespaces:
                fits = bool(_ALLOWED.get(name, _ALLOWED["@source"]).fullmatch(value))
            else:
                fits = value in self._ids if name == "@id" else bool(_PREFIXED.fullmatch(name))
            if not fits:
                return None
            written += xml_attribute(name, value)
        return written if namespaces <= features.keys() else None

    def without(self, hierarchy: Hierarchy, stated: Iterable[Path]) -> Hierarchy:
        """Give the hierarchy with just those pairs in its entries that are written as features."""
        if not any(map(is_inner_attribute, stated)):
            return hierarchy
        entries = restated(hierarchy.entries, lambda entry: self.rest(entry.features))
        return hierarchy.with_nodes(hierarchy.classes, entries)

    def rest(self, pairs: Pairs) -> Pairs:
        """Give the pairs of an entry that are not written as attributes."""
        if not any(map(is_inner_attribute, pairs)):
            return pairs
        root = unflatten(pairs)
        shared, pending, seen = root.shared_nodes(), [root], {root}
        for node in pending:
            for feature, child in node.features.items():
                if child not in seen:
                    self.take(feature, child, shared)
                    seen.add(child)
                    pending.append(child)
        left = flatten(root)
        return {p: value for p, value in pairs.items() if p in left or not is_inner_attribute(p)}
