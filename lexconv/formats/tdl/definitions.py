"""A hierarchy whose names are settled, and the text of its types and entries."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from lexconv.formats.common.comments import class_comments, layout_comment
from lexconv.formats.common.names import Namespace
from lexconv.formats.tdl.ancestry import Ancestry
from lexconv.formats.tdl.encoding import coding_comment
from lexconv.formats.tdl.layout import Layout
from lexconv.formats.tdl.spelling import KEEP_CASE, NAMES, SELF, TOP, comment
from lexconv.model import TYPE, Hierarchy, Node, Path, Value

#: Stands for SELF in paths. No decoded text holds a lone surrogate.
SELF_FEATURE = "\ud800"
BEGIN_TYPES, END_TYPES = ":begin :type.\n", ":end :type.\n"
BEGIN_ENTRIES, END_ENTRIES = ":begin :instance :status lex-entry.\n", ":end :instance.\n"


def feature_spellings(features: Iterable[str]) -> dict[str, str]:
    """Upper-case features claim first, since the list brackets stand for some."""
    names = Namespace(NAMES, ignore_case=True, taken=[SELF])
    distinct = sorted(dict.fromkeys(features), key=lambda feature: feature != feature.upper())
    return {f: SELF if f == SELF_FEATURE else names.claim(f) for f in distinct}


@dataclass
class Definitions:
    """A class that has no name in `class_names` is not written."""

    hierarchy: Hierarchy
    layout: Layout
    class_names: dict[str, str]
    entry_names: list[str]
    #: How each declared type is written among the supertypes.
    declared: Mapping[Value, str] = field(default_factory=dict)
    declarations: str = ""
    ranges: Mapping[str, Mapping[Path, str]] = field(default_factory=dict)
    top: str = TOP

    @cached_property
    def _ancestry(self) -> Ancestry:
        return Ancestry(self.hierarchy)

    def heading(self, encoding: str = "utf-8") -> str:
        text = coding_comment(encoding)
        if any(feature != feature.upper() for feature in self.layout.features):
            text += f"{KEEP_CASE}\n"
        if self.hierarchy.layout:
            text += f";;{comment(layout_comment(self.hierarchy.layout))}\n"
        return text

    def supertypes(self, node: Node) -> str:
        parents = self._ancestry.needed_parents(node)
        names = [self.class_names[name] for name in parents if name in self.class_names]
        if TYPE in node.features:
            names.append(self.declared[node.features[TYPE]])
        return " & ".join(names) or self.top

    def types(self) -> str:
        comments = class_comments(self.hierarchy, docstrings=False) if self.class_names else {}
        classes = [
            "".join(f"{comment(line)}\n" for line in comments[node.name])
            + self.layout.definition(
                name,
                self.supertypes(node),
                node.features,
                self.ranges.get(node.name),
                node.about.docstring if node.about else None,
            )
            for node in self.hierarchy.classes
            if (name := self.class_names.get(node.name))
        ]
        before = [self.declarations, ";;; Classes\n"] if self.declarations else []
        return "\n".join([*before, *classes])

    def entries(self) -> str:
        named = zip(self.entry_names, self.hierarchy.entries, strict=True)
        write = self.layout.definition
        return "\n".join([write(name, self.supertypes(e), e.features) for name, e in named])

    def hides_a_type(self) -> bool:
        """Whether an entry is called like a declared type. Only an environment tells them apart."""
        types = {name for names in self.declared.values() for name in names.lower().split(" & ")}
        return not types.isdisjoint(map(str.lower, self.entry_names))

    def lexicon_file(self, with_types: bool) -> str:
        """A file of entries alone has no environment if it can do without, for including."""
        entries = [self.entries()]
        types = [BEGIN_TYPES, self.types(), END_TYPES] if with_types and self.class_names else []
        untyped = not self.class_names and any(
            TYPE not in entry.features for entry in self.hierarchy.entries
        )
        if types or untyped or self.hides_a_type():
            entries = [BEGIN_ENTRIES, *entries, END_ENTRIES]
        return "\n".join([self.heading(), *types, *entries])
