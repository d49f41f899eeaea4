"""Writes a hierarchy as a DATR theory, whose queries give back the lexicon."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, starmap
from typing import Protocol

from lexconv.formats.common.comments import class_comments
from lexconv.formats.common.encoded import encoded
from lexconv.formats.common.header import Header
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.formats.datr.columns import Columns
from lexconv.formats.datr.gaps import MARK_PATH
from lexconv.formats.datr.paradigms import ParadigmWriter
from lexconv.formats.datr.spelling import (
    INDENT,
    NODE_NAMES,
    directive,
    sentence,
    spell_path,
    spell_terms,
)
from lexconv.formats.datr.terms import Atoms, Pattern
from lexconv.formats.datr.unrecorded import CellLists, without_list
from lexconv.formats.datr.values import CLASS_ATOM, KINDS_NODE, Column, feature_atoms
from lexconv.model import ROOT, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.alike import distinct, map_alike
from lexconv.model.inheritance import class_pairs, entry_pairs_in, not_inherited
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE, EMPTY_NODE, is_shared

_MOST_LEFT_SIDES = 100_000
#: Sussex DATR fails on a node without equations.
EMPTY_CLASS = [((CLASS_ATOM,), "empty")]


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Return a theory with a node for each class and entry, and `#hide` and `#show` directives.

    >>> lexicon = Hierarchy.flat([Node("Go", (ROOT,), {"past": "went"})])
    >>> print(write(lexicon, Options()).decode())
    % Written by lexconv. The entries are the nodes that #hide does not name.
    <BLANKLINE>
    Go:
        <past> == went
    .
    <BLANKLINE>
    #show <past>.
    <BLANKLINE>
    """
    return encoded(_Writer(hierarchy).blocks(), between="\n")


class _Writer:
    """Writes the nodes and directives of one theory."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._class_pairs = {name: without_list(p) for name, p in class_pairs(hierarchy).items()}
        self._pairs_of = entry_pairs_in(hierarchy)
        names = Namespace(NODE_NAMES, taken=[KINDS_NODE])
        self._entry_names = [names.claim(entry.name) for entry in hierarchy.entries]
        self._classes = [node for node in hierarchy.classes if node != Node(ROOT, (), {})]
        self._class_names = {n.name: names.claim(capitalised(n.name)) for n in self._classes}

        stated = hierarchy.pairs()
        marked = {value for _, value in stated if type(value) is not str}
        if EMPTY_NODE in marked or any(map(is_shared, marked)):
            # Unification may move a pair to another path.
            stated = list(set(chain.from_iterable(map(dict.items, self._all_pairs()))))
        lists = {pair for pair in stated if pair[0] == UNRECORDED and unrecorded_cells(pair[1])}
        unrecorded = {cell for _, cells in lists for cell in unrecorded_cells(cells)}
        stated = [pair for pair in stated if pair not in lists] if lists else stated
        self._columns = Columns(hierarchy, stated, self._all_pairs, names, unrecorded)
        self._lists = CellLists(self._columns.shown)
        self._paradigms = ParadigmWriter(self._columns)
        self._nodes = NodeWriter(self._columns, self._paradigms if self._columns.slots else None)

    def blocks(self) -> Iterator[str]:
        hierarchy = self._hierarchy
        yield "% Written by lexconv. The entries are the nodes that #hide does not name.\n" + (
            f"% {Header(hierarchy.layout).line()}\n" if hierarchy.layout else ""
        )
        classes = list(self._class_sentences())
        bodies = list(map_alike(self._body, hierarchy.entries))
        shown = self._paradigms.shown(has_layout=bool(hierarchy.layout))
        # Only now is it known which variables are used.
        if declarations := self._paradigms.declarations():
            yield declarations
        yield from self._columns.sound_nodes.blocks()
        yield from classes
        yield from map(sentence, self._entry_names, bodies)
        hidden = [*self._class_names.values(), *self._columns.gap_nodes.values()]
        hidden += self._columns.sound_nodes.sentences
        yield from starmap(gap_sentence, self._columns.gap_nodes.items())
        if kinds := lines(self._columns.declarations()):
            hidden.append(KINDS_NODE)
            about = "How lexconv reads the values: as strings, atoms, or parts of one word form."
            yield sentence(KINDS_NODE, kinds, [about])
        if hidden:
            yield directive("hide", hidden)
        yield directive("show", map(spell_path, shown))

    def _all_pairs(self) -> Iterator[Pairs]:
        """Give the full pairs of each class and entry. They are too many to keep."""
        yield from self._class_pairs.values()
        for entry in distinct(self._hierarchy.entries):
            yield without_list(self._pairs_of(entry))

    def _body(self, entry: Node) -> str:
        pairs = self._pairs_of(entry)
        if UNRECORDED not in pairs:
            return lines(self._equations(entry, pairs))
        listed = self._lists.equations(unrecorded_cells(pairs[UNRECORDED]))
        return lines([*self._equations(entry, without_list(pairs)), *listed])

    def _class_sentences(self) -> Iterator[str]:
        names = self._class_names
        comments = class_comments(self._hierarchy, names=names) if self._classes else {}
        for node in self._classes:
            equations = self._equations(node, self._class_pairs[node.name])
            self._paradigms.define(names[node.name], equations)
            body = "\n".join(map(lines, self._paradigms.sections(equations))) or lines(EMPTY_CLASS)
            yield sentence(names[node.name], body, comments[node.name])

    def _equations(self, node: Node, pairs: Pairs) -> list[tuple[Pattern, str]]:
        names = self._class_names
        parents = {names[p]: self._class_pairs[p] for p in node.parents if p in names}
        return self._nodes.equations(pairs, parents, defining_paths(node) if node.about else ())


class Vocabulary(Protocol):
    """Says how a theory spells paths and values."""

    atoms: dict[Column, Atoms]
    #: The order of the paths in a node.
    rank: dict[Path, int]
    has_sharing: bool

    def right_side(self, path: Path, value: Value) -> str: ...

    def suits_prefix(self, prefix: Atoms, below: list[Path], path: Path, value: Value) -> bool: ...


class NodeWriter:
    """Writes the equations of nodes, for a new theory or for one that is edited."""

    def __init__(self, columns: Vocabulary, paradigms: ParadigmWriter | None = None) -> None:
        self._columns, self._paradigms = columns, paradigms
        valued = {c.path: atoms for c, atoms in columns.atoms.items() if not c.is_sharing}
        self._tree = _PathTree(valued, columns)

    def equations(
        self, pairs: Pairs, parents: dict[str, Pairs], stated: Iterable[Path] = ()
    ) -> list[tuple[Pattern, str]]:
        """Give the left and right sides by which a node gets its full `pairs`.

        It states what it does not inherit from the nodes in `parents`, and the `stated` paths.
        """
        # The parent that gives most stands at the empty path, and the others need pointers.
        main = next(iter(parents), "")
        if len(parents) > 1:
            main = max(parents, key=lambda name: len(parents[name]))
        every_parent, parents = parents, dict(parents)
        inherited = parents.pop(main, {})
        needed = not_inherited(pairs, inherited).keys() | filter(pairs.__contains__, stated)
        new = sorted(needed, key=self._columns.rank.__getitem__)
        equations: list[tuple[Pattern, str]] = [((), main)] if main else []
        shared: Pairs = {}
        if self._columns.has_sharing:
            shared = {path: value for path, value in pairs.items() if is_shared(value)}
            pairs = {path: value for path, value in pairs.items() if path not in shared}
            new = [path for path in new if path in pairs]
        borrowed = _given_by(parents.values(), new, pairs) if parents else []
        own = [path for path in new if path not in borrowed] if borrowed else new
        general: list[tuple[Pattern, str]] = []
        if self._paradigms:
            general, settled = self._paradigms.equations(own, borrowed, pairs, main, every_parent)
            own, borrowed = ([p for p in each if p not in settled] for each in (own, borrowed))
        equations += [*self._tree.equations(own, borrowed, pairs, parents), *general]
        if shared:
            self._add_reentrancies(equations, shared, inherited, parents)
        return equations

    def _add_reentrancies(
        self,
        equations: list[tuple[Pattern, str]],
        shared: Pairs,
        inherited: Pairs,
        parents: dict[str, Pairs],
    ) -> None:
        """Add two equations for each: one fetches the value, and one records the other path."""
        for path in sorted(shared, key=self._columns.rank.__getitem__):
            left, value = feature_atoms(path), shared[path]
            is_hidden = any(atoms and atoms == left[: len(atoms)] for atoms, _ in equations)
            if is_shared(value) and (is_hidden or inherited.get(path) != value):
                giving_parent = next(
                    (n for n, theirs in parents.items() if theirs.get(path) == value), ""
                )
                home = feature_atoms(value.text)
                sharing_path = self._columns.atoms[Column(path, is_sharing=True)]
                equations.append((left, giving_parent or f'"{spell_path(home)}"'))
                equations.append((sharing_path, giving_parent or spell_terms(home)))


def _given_by(parents: Collection[Pairs], paths: list[Path], pairs: Pairs) -> list[Path]:
    return [path for path in paths if any(theirs.get(path) == pairs[path] for theirs in parents)]


def defining_paths(node: Node) -> list[Path]:
    """A class states the value that defines it, even where that is the default above."""
    conditions = (node.about and node.about.definition) or ()
    return [c.path for c in conditions if not node.parents[1:] and c.ending is None]


def lines(equations: Iterable[tuple[Pattern, str]]) -> str:
    return "".join(
        [f"{_opening(left)}{' ' if right else ''}{right}\n" for left, right in equations]
    )


@lru_cache(_MOST_LEFT_SIDES)
def _opening(left: Pattern) -> str:
    return f"{INDENT}{spell_path(left)} =="


def gap_sentence(gap: Value, node: str) -> str:
    mark = "" if gap == ABSENCE else spell_terms([str(gap)])
    about = "A path that leads here has no value" + f"; a table has {gap}" * bool(mark)
    return sentence(node, lines([(MARK_PATH, mark)]), [f"{about}."])


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if "a" <= name[:1] <= "z" else name


@dataclass(eq=False)
class _Branch:
    """A prefix of DATR paths, with the model's paths that lie below it."""

    atoms: Atoms
    paths: list[Path] = field(default_factory=list)


class _PathTree:
    """Gives equations the shortest left sides that are right, so that one covers many paths.

    No node has two paths of `atoms` of which one starts the other.
    """

    def __init__(self, atoms: Mapping[Path, Atoms], columns: Vocabulary) -> None:
        self._spell, self._suits_prefix = columns.right_side, columns.suits_prefix
        branches: dict[Atoms, _Branch] = {}
        #: For each path, the branches that lead to it, the shortest first.
        self._routes: dict[Path, list[_Branch]] = {}
        for path, whole in atoms.items():
            prefixes = [whole[: end + 1] for end in range(len(whole))]
            self._routes[path] = [branches.setdefault(p, _Branch(p)) for p in prefixes]
            for branch in self._routes[path]:
                branch.paths.append(path)

    def equations(
        self, own: list[Path], borrowed: list[Path], pairs: Pairs, others: Mapping[str, Pairs]
    ) -> Iterator[tuple[Atoms, str]]:
        """Yield the left and right sides by which a node gets all its `pairs`.

        It states the `own` paths, and has the `borrowed` ones from its `others` parents. The rest
        comes by `<>` and must not be disturbed.
        """
        wanted = {*own, *borrowed}
        settled: set[Path] = set()
        asked: set[_Branch] = set()
        pointed: set[_Branch] = set()
        for path in borrowed:
            for branch in self._routes[path]:
                if path not in settled and branch not in asked:
                    asked.add(branch)
                    if found := self._pointer(branch, set(own), pairs, others):
                        settled.update(found[1])
                        pointed.add(branch)
                        yield branch.atoms, found[0]
        wanted -= settled
        # A prefix can have only one equation.
        asked = pointed
        for path in own:
            *above, leaf = self._routes[path]
            for branch in above:
                if path in wanted and branch not in asked and len(branch.paths) > 1:
                    asked.add(branch)
                    if found := self._default(branch, wanted, pairs):
                        wanted.difference_update(found[1])
                        yield branch.atoms, found[0]
            if path in wanted:
                wanted.remove(path)
                yield leaf.atoms, self._spell(path, pairs[path])

    def _pointer(
        self, branch: _Branch, own: set[Path], pairs: Pairs, others: Mapping[str, Pairs]
    ) -> tuple[str, list[Path]] | None:
        """Find a parent that is right for all below the branch which the node does not state."""
        below = [path for path in branch.paths if path in pairs and path not in own]
        for name, theirs in others.items():
            if all(theirs.get(path) == pairs[path] for path in below):
                return name, below
        return None

    def _default(
        self, branch: _Branch, wanted: set[Path], pairs: Pairs
    ) -> tuple[str, list[Path]] | None:
        """Find a value that most paths below the branch have, if the node states the others."""
        if not all(path in pairs for path in branch.paths):
            absent = [path for path in branch.paths if path in pairs]
            if len(wanted.intersection(absent)) < 2 or {pairs[p] for p in absent} != {ABSENCE}:
                return None
            return self._spell(absent[0], ABSENCE), absent
        if len({pairs[path] for path in branch.paths}) == len(branch.paths):
            return None
        sides = {path: self._spell(path, pairs[path]) for path in branch.paths}
        side, count = Counter(sides[p] for p in branch.paths if p in wanted).most_common(1)[0]
        given = [path for path in branch.paths if sides[path] == side]
        is_safe = all(path in wanted or sides[path] == side for path in branch.paths)
        is_safe = is_safe and self._suits_prefix(
            branch.atoms, branch.paths, given[0], pairs[given[0]]
        )
        return (side, given) if is_safe and count > 1 and len(given) * 2 > len(sides) else None
