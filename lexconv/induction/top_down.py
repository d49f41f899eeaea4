"""The steps that the tdas and compact methods share, which taken alone are the tdas method.

The lexicon is coded, split on the declared types and the --prefer attributes, and split further by
TDAS. Then the --defer attributes are added at the bottom, and the classes are named.
"""

from dataclasses import dataclass, replace

from lexconv.errors import Problem
from lexconv.induction.category import Categories
from lexconv.induction.hierarchy import Branch, Graph, as_graph, drop_empty
from lexconv.induction.naming import NamingOptions, name_classes
from lexconv.induction.pruning import drop_small, prune
from lexconv.induction.settings import Settings, Shape
from lexconv.induction.steering import steering
from lexconv.induction.table import Coding, Row, Table, encode
from lexconv.induction.tdas import USUAL_EXCEPTIONS, Tdas
from lexconv.model import TYPE, Hierarchy, Node, Pairs

#: With --defer and no --prefer, this many top levels split on the main categories.
_TOP_LEVELS = 3


def induce(lexicon: Hierarchy, settings: Settings) -> Hierarchy:
    """Induce the hierarchy of the published algorithm, TDAS."""
    return hierarchy_of(lexicon, TopDown(settings))


def hierarchy_of(lexicon: Hierarchy, builder: "TopDown") -> Hierarchy:
    """Code a flat lexicon, let the builder find its classes, and name them."""
    settings = builder.settings
    steered = steering(settings, lexicon)
    known = lexicon.paths()
    local, notes = set(steered.local), []
    has_defaults = settings.shape == "defaults"
    coding = encode(lexicon, [path for path in known if path not in local], defaults=has_defaults)
    preferred = [coding.attributes[path] for path in steered.prefer]
    deferred = {coding.attributes[path] for path in steered.defer}
    if deferred and not preferred and TYPE not in known:
        others = [number for number in coding.attributes.values() if number not in deferred]
        early = coding.table.restricted(set(others).__contains__)
        preferred = Categories(early, coding.counts, others).levels(_TOP_LEVELS)
        if chosen := ", then ".join(list(coding.attributes)[number] for number in preferred):
            message = f"the top levels split on {chosen}; --prefer chooses others"
            notes.append(Problem(message, severity="note"))
    graph = builder.graph(coding.table, preferred, deferred)
    options = NamingOptions(settings.reserved_names, preferred, builder.searched_shape)
    hierarchy = _decode(graph, coding, lexicon, options)
    hierarchy.notes += notes
    return hierarchy


@dataclass
class TopDown:
    """Builds the classes over a coded table. The compact method overrides some of the steps."""

    settings: Settings

    def graph(self, table: Table, preferred: list[int], deferred: set[int]) -> Graph:
        """Find the classes, splitting on `preferred` attributes first and `deferred` ones last."""
        settings = self.settings
        # A default for a preferred attribute would do away with the class for that value.
        table = replace(table, overridable=table.overridable.difference(preferred))
        early = table.restricted(lambda attribute: attribute not in deferred) if deferred else table
        root, lowest = _split_first(
            self._tdas(early), preferred, settings.min_members or 1, insist=bool(settings.prefer)
        )
        above = {child: branch.pairs for branch in root.walk() for child in branch.children}
        self._grow(early, root, {top: above.get(top, ()) for top in lowest}, settings.max_classes)
        drop_empty(root)

        return self.finish(root, lowest, early, table, deferred)

    def finish(
        self, root: Branch, lowest: list[Branch], early: Table, table: Table, deferred: set[int]
    ) -> Graph:
        """Turn the tree over the `early` table, which lacks the deferred pairs, into the result."""
        return self._add_deferred(as_graph(list(root.walk()), early), table, deferred)

    def reshape(
        self, tdas: Tdas, root: Branch, tops: dict[Branch, Row | None], max_classes: int | None
    ) -> None:
        """Bring the tree that TDAS has grown below the `tops` within the limits."""
        drop_small(root, tdas.table, self.settings.min_members or 1)
        if max_classes and sum(1 for _ in root.walk()) > max_classes:
            prune(root, tdas.table, max_classes)

    @property
    def searched_shape(self) -> Shape:
        """The kind of search that places the classes, which decides what they are named after."""
        return "tree"

    def _add_deferred(self, graph: Graph, table: Table, deferred: set[int]) -> Graph:
        """State the deferred pairs wherever they fit, and split on them below each class."""
        if not deferred:
            return graph
        copies = _pinned_copies(graph, self._tdas(table.restricted(deferred.__contains__)))
        holder = Branch((), children=copies[:], pinned=True)
        limit = self.settings.max_classes
        self._grow(table, holder, dict.fromkeys(copies[table.typed :]), limit and limit + 1)
        for copy in copies:
            drop_empty(copy)
        return _extended(graph, copies)

    def _grow(
        self, table: Table, root: Branch, tops: dict[Branch, Row | None], max_classes: int | None
    ) -> None:
        """Sort the rows of each of the `tops` into new classes, within the limits."""
        settings = self.settings
        tdas = self._tdas(table)
        for done, top in enumerate(tops):
            if settings.progress:
                settings.progress("Splitting", done, len(tops))
            tdas.grow(top)
        self.reshape(tdas, root, tops, max_classes)

    def _tdas(self, table: Table) -> Tdas:
        settings = self.settings
        share = USUAL_EXCEPTIONS if settings.exceptions is None else settings.exceptions
        exceptions = share if table.overridable else 0
        return Tdas(table, settings.select, settings.n_best, exceptions, settings.no_nil)


def _split_first(
    tdas: Tdas, preferred: list[int], min_members: int, *, insist: bool
) -> tuple[Branch, list[Branch]]:
    """Split on the declared type and then on each preferred attribute, in pinned classes.

    Gives the root and the lowest of those classes.

    With `insist`, the classes for preferred values are the last to go when there are too many.
    """
    table = tdas.table
    declared_type = table.declared_type
    everything = list(range(len(table.rows)))
    # The types are a grammar's, and no new class can stand above them.
    root = tdas.new_class(everything, ()) if declared_type is None else Branch((), everything)
    root.pinned = True
    lowest = [root]
    for attribute in preferred if declared_type is None else [declared_type, *preferred]:
        above, lowest = lowest, []
        for branch in above:
            groups, alone = table.split(branch.rows, attribute)
            if len(groups) == 1 and not alone and attribute != declared_type:
                lowest.append(branch)
                continue
            branch.rows = alone
            for group in groups:
                if table.weight(group) < min_members:
                    branch.rows += group
                    continue
                child = tdas.new_class(group, branch.pairs)
                child.pinned, child.essential = True, insist and attribute != declared_type
                branch.children.append(child)
            lowest += branch.children
    return root, lowest


def _pinned_copies(graph: Graph, tdas: Tdas) -> list[Branch]:
    """Copy each class with its own rows, and add the deferred pairs that its members share."""
    table = tdas.table
    own: list[list[int]] = [[] for _ in graph.intents]
    for row, home in enumerate(graph.homes):
        own[home].append(row)
    members = list(map(set, own))
    for number in reversed(range(len(own))):
        for parent in graph.parents[number]:
            members[parent] |= members[number]

    found: list[Row] = []
    for parents, below in zip(graph.parents, members, strict=True):
        inherited = found[parents[0]] if parents else ()
        # A root above declared types stays empty.
        is_bare = not parents and table.typed
        found.append(() if is_bare else tdas.new_class(sorted(below), inherited).pairs)
    return [
        Branch(tuple(sorted(intent + deferred)), rows, pinned=True, essential=True)
        for intent, deferred, rows in zip(graph.intents, found, own, strict=True)
    ]


def _extended(graph: Graph, grown: list[Branch]) -> Graph:
    """Add to a graph the subclasses that have grown below the copies of its classes."""
    whole = Graph([copy.pairs for copy in grown], graph.parents[:], graph.homes[:])
    pending = list(enumerate(grown))
    for number, branch in pending:
        for row in branch.rows:
            whole.homes[row] = number
        for child in branch.children:
            pending.append((len(whole.intents), child))
            whole.intents.append(child.pairs)
            whole.parents.append((number,))
    return whole


def _decode(graph: Graph, coding: Coding, lexicon: Hierarchy, options: NamingOptions) -> Hierarchy:
    """Turn a graph into named classes and entries, each stating the pairs it does not inherit."""
    pair_of = coding.pairs.__getitem__
    held: list[Pairs] = []
    stated = []
    for intent, parents in zip(graph.intents, graph.parents, strict=True):
        pairs: Pairs = {}
        for parent in parents:
            pairs |= held[parent]
        stated.append([code for code in intent if pair_of(code) not in pairs.items()])
        pairs.update(map(pair_of, stated[-1]))
        held.append(pairs)

    names = name_classes(graph, stated, coding, lexicon, options)
    classes = [
        Node(name, tuple(names[parent] for parent in parents), dict(map(pair_of, codes)))
        for name, parents, codes in zip(names, graph.parents, stated, strict=True)
    ]
    as_parents = [(name,) for name in names]
    entries = []
    for entry, row in zip(lexicon.entries, coding.row_of_entry, strict=True):
        home = graph.homes[row]
        given = held[home].get
        own = {path: value for path, value in entry.features.items() if given(path) != value}
        entries.append(entry.stating(own, as_parents[home]))
    return lexicon.with_nodes(classes, entries)
