"""Define classes, entries and the hierarchy that holds them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import Problem
from lexconv.model.alike import distinct, distinct_pairs
from lexconv.model.definitions import Condition
from lexconv.model.order import lineages
from lexconv.model.paths import Path
from lexconv.model.references import phonologies, referenced_paths
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import Value

if TYPE_CHECKING:
    from networkx import DiGraph

    from lexconv.model.placement import Placement

#: Stages share these dictionaries, so none is changed once it is in a Node.
Pairs = dict[Path, Value]

#: Where something starts and ends in a file's text.
Span = tuple[int, int]

#: The name of a root class that the input does not name.
ROOT = "entry"


class About(NamedTuple):
    """Holds what is said of a node besides its pairs. Nothing inherits it."""

    #: The lines of the comment above it, without the format's comment sign.
    comment: tuple[str, ...] = ()
    docstring: str | None = None
    #: Its members are those of all its parents that meet these. None where that is not known.
    definition: tuple[Condition, ...] | None = None
    #: For an entry that is to repeat another's equations, which pairs cannot say, how it does.
    modelled: "Placement | None" = None
    #: An entry's DATR equations that give it no pair, such as one that only steers a call.
    equations: tuple[str, ...] = ()


@dataclass(slots=True)
class Node:
    """Holds a class or an entry, with the pairs that it states itself and where it was read."""

    name: str
    parents: tuple[str, ...]
    features: Pairs
    file: str = field(default="", compare=False, repr=False)
    line: int = field(default=0, compare=False, repr=False)
    #: What was written about a class, or is to be written about a new entry.
    about: About | None = field(default=None, compare=False, repr=False)
    #: Where its definition stands in `file`. An edit knows an entry again by file and span.
    span: Span | None = field(default=None, compare=False, repr=False)

    def stating(self, features: Pairs, parents: tuple[str, ...] | None = None) -> "Node":
        """Give a copy with other pairs, and with other parents if they are given."""
        kept = self.parents if parents is None else parents
        return Node(self.name, kept, features, self.file, self.line, self.about, self.span)


class Layout(NamedTuple):
    """Holds the headers of the table that a lexicon came from, so that output can repeat them."""

    name_header: str
    columns: tuple[Path, ...]

    @classmethod
    def joined(cls, layouts: Sequence["Layout | None"]) -> "Layout | None":
        """Give the headers of several tables that are read as one."""
        given = list(filter(None, layouts))
        columns = dict.fromkeys(column for layout in given for column in layout.columns)
        return cls(given[0].name_header, tuple(columns)) if given else None


class FormLists(NamedTuple):
    """Names the paths at which a file spells word forms as lists that share the entry's roots."""

    roots: tuple[Path, ...] = ()
    forms: tuple[Path, ...] = ()
    #: Those of them that hold strings. The others hold text.
    strings: tuple[Path, ...] = ()
    #: Those of them that have other paths below, and so stand at a feature of their own.
    whole: tuple[Path, ...] = ()


class TeiFrame(NamedTuple):
    """Holds the XML that stood around the entries in TEI files, so that TEI output can keep it."""

    #: Each `teiHeader`, which holds a licence.
    headers: tuple[str, ...] = ()
    front: str = ""
    back: str = ""
    #: Whether entries were `entry` elements, and are to be written so again.
    is_dictionary: bool = False
    #: Whether the dictionary says that it is TEI Lex-0, which has no feature structures.
    is_lex0: bool = False

    @classmethod
    def joined(cls, frames: Sequence["TeiFrame"]) -> "TeiFrame":
        """Combine several inputs' frames: every header, and the first front and back matter."""
        return cls(
            tuple(dict.fromkeys(header for frame in frames for header in frame.headers)),
            next((frame.front for frame in frames if frame.front), ""),
            next((frame.back for frame in frames if frame.back), ""),
            any(frame.is_dictionary for frame in frames),
            {frame.is_lex0 for frame in frames if frame != cls()} == {True},
        )


class DictionaryPaths(NamedTuple):
    """Holds what a field dictionary's format says about its paths."""

    #: Patterns for the part of speech, and then for the inflection class.
    classifiers: tuple[str, ...]
    #: The labelled forms. No other path holds a paradigm's cell.
    cells: frozenset[Path]
    #: The senses, examples, dates, identifiers and notes, which define no class.
    remarks: frozenset[Path]

    @classmethod
    def joined(cls, inputs: Sequence["DictionaryPaths | None"]) -> "DictionaryPaths | None":
        """Combine several inputs' paths, if all of them are dictionaries."""
        given = list(filter(None, inputs))
        if len(given) < len(inputs):
            return None
        classifiers, cells, remarks = (chain(*each) for each in zip(*given, strict=True))
        return cls(tuple(dict.fromkeys(classifiers)), frozenset(cells), frozenset(remarks))


@dataclass(slots=True)
class Hierarchy:
    """Holds classes and entries. Each entry has one parent, and each class follows its parents.

    Only the first class has no parent. Class names are unique. Entry names repeat for homographs,
    and may equal a class's name. `notes` are the warnings and remarks of the stages so far.
    """

    classes: list[Node]
    entries: list[Node]
    layout: Layout | None = field(default=None, compare=False)
    notes: list[Problem] = field(default_factory=list, compare=False, repr=False)
    #: The input's order of paths, which moving pairs up to classes would otherwise lose.
    path_order: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    #: The paths that only serve to build other values, such as stems. No full entry has them.
    hidden: frozenset[Path] = field(default=frozenset(), compare=False, repr=False)
    #: The paths that were analysed as word forms, even if those stayed whole.
    cells: tuple[Path, ...] = field(default=(), compare=False, repr=False)
    #: The hidden paths that hold what a DATR descriptor gives, each with what that consults, such
    #: as the node `SPELLING`. No node of the theory states them.
    calls: dict[Path, str] = field(default_factory=dict, compare=False, repr=False)
    #: The natural classes of the input's table of sounds, each with its segments.
    natural_classes: dict[str, frozenset[str]] = field(
        default_factory=dict, compare=False, repr=False
    )
    tei_frame: TeiFrame = field(default=TeiFrame(), compare=False, repr=False)
    dictionary: DictionaryPaths | None = field(default=None, compare=False, repr=False)
    #: What the comment of the file that is read or written says about its word forms.
    form_lists: FormLists | None = field(default=None, compare=False, repr=False)

    @classmethod
    def flat(cls, entries: list[Node], layout: Layout | None = None) -> "Hierarchy":
        """Make a hierarchy of one empty class, over entries whose parent is ROOT."""
        return cls([Node(ROOT, (), {})], entries, layout)

    def with_nodes(self, classes: list[Node], entries: list[Node]) -> "Hierarchy":
        """Give a copy with other classes and entries."""
        return replace(self, classes=classes, entries=entries, notes=list(self.notes))

    def distinct_nodes(self) -> list[Node]:
        """List the classes, and one entry for all that are alike."""
        return [*self.classes, *distinct(self.entries)]

    def paths(self) -> list[Path]:
        """List each path that a class or an entry states, in the input's order."""
        used: Pairs = {}
        for pairs in self._stated():
            used.update(pairs)
        columns = self.layout.columns if self.layout else self.path_order
        return [path for path in dict.fromkeys((*columns, *used)) if path in used]

    def values(self) -> set[Value]:
        """Collect each value that a class or an entry states."""
        return set(chain.from_iterable(map(dict.values, self._stated())))

    def marked_values(self) -> set[Value]:
        """Collect the values that are not plain text, which a large table has few of."""
        stated = chain.from_iterable(map(dict.values, self._stated()))
        return {value for value in stated if type(value) is not str}

    def pairs(self) -> list[tuple[Path, Value]]:
        """List each pair that a class or an entry states, in the order of first use."""
        return list(dict.fromkeys(chain.from_iterable(map(dict.items, self._stated()))))

    def _stated(self) -> Collection[Pairs]:
        return distinct_pairs([*self.classes, *self.entries])

    def referenced_paths(self) -> set[Path]:
        """Find the paths that some value is built from."""
        return referenced_paths(chain.from_iterable(map(dict.values, self._stated())))

    def phonologies(self) -> list[Phonology]:
        """List the sets of sound rules that its word forms pass through."""
        stated = self._stated() if self.hidden else ()
        return phonologies(chain.from_iterable(map(dict.values, stated)))

    def graph(self) -> "DiGraph[str]":
        """Give a networkx graph, with an edge from each class to what stands directly below it.

        A class's node is its name, and an entry's is `entry:N`, counted from 1, since names repeat.
        Each node has a `name`, a `kind` ("class" or "entry") and the `features` that it states.

        >>> lexicon = Hierarchy.flat([Node("Tag", (ROOT,), {"gender": "m"})])
        >>> list(lexicon.graph().edges)
        [('entry', 'entry:1')]
        """
        from networkx import DiGraph

        prefix = "entry:"
        while any(node.name.startswith(prefix) for node in self.classes):
            prefix += ":"
        keys = [node.name for node in self.classes]
        keys += (f"{prefix}{number}" for number in range(1, len(self.entries) + 1))
        graph: DiGraph[str] = DiGraph()
        for place, (key, node) in enumerate(zip(keys, (*self.classes, *self.entries), strict=True)):
            kind = "class" if place < len(self.classes) else "entry"
            graph.add_node(key, name=node.name, kind=kind, features=dict(node.features))
            graph.add_edges_from((parent, key) for parent in node.parents)
        return graph

    def members(self) -> dict[str, list[int]]:
        """Give the positions of all the entries below each class, in order."""
        direct: dict[str, list[int]] = {node.name: [] for node in self.classes}
        for position, entry in enumerate(self.entries):
            direct[entry.parents[0]].append(position)
        members: dict[str, list[int]] = {name: [] for name in direct}
        for name, lineage in lineages({node.name: node.parents for node in self.classes}).items():
            for above in lineage:
                members[above] += direct[name]
        return {name: sorted(positions) for name, positions in members.items()}
