"""Words the rules of a hierarchy for the picture and the explorer, without their machinery.

Some hidden paths mean nothing to a reader. A switch adds no text, as a zero affix does, and at most
takes forms away from a word that lacks it. A call holds what a descriptor of a DATR theory gives.
The list of unrecorded cells shows in those cells.
"""

from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from lexconv.formats.common.affixes import is_affix
from lexconv.model import Form, Group, Hierarchy, Node, Pairs, Path, Reference, Value, paths
from lexconv.model.references import forms_in, inlined, referenced_paths
from lexconv.model.values import ABSENCE, spelling
from lexconv.report.descriptions import Description, descriptions
from lexconv.report.wording import readable


class Call(NamedTuple):
    """A call stands in a rule for the text at this hidden path."""

    path: Path


class RuleWording:
    """Knows the switches and calls of one hierarchy."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        #: What each call consults, such as the node `SPELLING`.
        self.calls = hierarchy.calls
        nodes = (*hierarchy.classes, *hierarchy.entries)
        #: Each switch, with the text that it adds.
        self.switches = {
            path: ""
            for path in hierarchy.hidden - self.calls.keys()
            if all(node.features.get(path, "") in ("", ABSENCE) for node in nodes)
        }
        stated_by_classes = {path for node in hierarchy.classes for path in node.features}
        #: The paths of the affixes in slots. A rule shows their text in place of their path.
        self.affixes = set(filter(is_affix, hierarchy.hidden & stated_by_classes))
        self.affixes -= {*self.calls, *self.switches}
        self.affixes -= {path for path, value in hierarchy.pairs() if forms_in(value)}

    def is_shown(self, path: Path, value: Value) -> bool:
        """A call is shown only inside its rules, and a switch only where it is off."""
        if path in self.calls or path == paths.UNRECORDED:
            return False
        return path not in self.switches or value == ABSENCE

    def parts(self, value: Value, filled: Set[Path]) -> list[str | Call]:
        """Word a value in parts: text, and a Call for each reference to a `filled` path."""
        value = inlined(value, self.switches)
        if filled.isdisjoint(referenced_paths([value])):
            return [readable(value)]
        if isinstance(value, Group):
            variants = (self.parts(each, filled) for each in value.members)
            return [part for each in variants for part in (" or ", *each)][1:]
        assert isinstance(value, Form)
        return [
            Call(p.path) if isinstance(p, Reference) and p.path in filled else str(p)
            for p in value.parts
        ]

    def words(self, path: Path, value: Value, pairs: Pairs | None = None) -> str:
        """Word a value. A call has the text that it gives in `pairs`, and its source follows."""
        if path in self.switches:
            return "no" if value == ABSENCE else "yes"
        parts = self.parts(value, self.calls.keys())
        sources = dict.fromkeys(self.calls[p.path] for p in parts if isinstance(p, Call))
        text = "".join(_called(p, pairs or {}) if isinstance(p, Call) else p for p in parts)
        return f"{text} via {', '.join(sources)}" if sources else text

    def descriptions(self) -> dict[str, Description]:
        """Describe each class, with no switch in its definition."""
        classes = list(map(self._redefined, self._hierarchy.classes))
        return descriptions(self._hierarchy.with_nodes(classes, self._hierarchy.entries))

    def _redefined(self, node: Node) -> Node:
        if not (node.about and node.about.definition):
            return node
        conditions = tuple(
            each._replace(value=each.value and inlined(each.value, self.switches))
            for each in node.about.definition
        )
        return replace(node, about=node.about._replace(definition=conditions))


def _called(call: Call, pairs: Pairs) -> str:
    text = spelling(pairs.get(call.path))
    return "…" if text is None else text
