"""Turns what all of a type's entries share into an addendum to that type."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from lexconv.errors import LexconvError
from lexconv.formats.common.comments import class_comments
from lexconv.formats.tdl.grammar import Grammar
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.inventory import GENERIC_STATUS, LEXICAL_STATUS
from lexconv.formats.tdl.grammar.rows import body_of
from lexconv.formats.tdl.reading.read import stated_pairs
from lexconv.formats.tdl.refactoring.reviewed import type_key
from lexconv.formats.tdl.syntax.spelling import comment, type_text
from lexconv.formats.tdl.syntax.tree import Definition, used_as_values
from lexconv.formats.tdl.writing.definitions import declared_definitions
from lexconv.model import ROOT, TYPE, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.inheritance import entry_pairs, not_inherited

#: What only two entries share is too often chance to hold of their whole type.
_FEWEST_ENTRIES = 3
_ENTRIES = (LEXICAL_STATUS, GENERIC_STATUS)


def with_addenda(
    hierarchy: Hierarchy, grammar: Grammar, may_add: bool
) -> tuple[Hierarchy, Hierarchy]:
    """Empty the classes that only restate what every instance of a declared type has.

    Their pairs go if the type gives them anyway, become an addendum if that changes nothing else,
    and else return to the entries. Give the hierarchy, and one whose classes are the addenda.
    """
    root, *classes = hierarchy.classes
    judge = _Judge(hierarchy, grammar)
    addenda: dict[str, Node] = {}
    emptied: dict[str, Pairs] = {}
    returned: dict[str, Pairs] = {}
    for node in () if root.features else classes:
        type_ = grammar.system.hierarchy.named.get(type_key(node.features))
        if type_ and node.parents == (root.name,) and _only_tests_type(node):
            pairs = [p for p in node.features.items() if p[0] != TYPE]
            pairs = [p for p in pairs if not judge.gives(type_, node, *p)]
            shared = {path: value for path, value in pairs if judge.all_have(type_, path, value)}
            added = {p: v for p, v in shared.items() if may_add and judge.is_safe(type_, p, v)}
            if added:
                addenda[type_.name] = Node(type_text(node.features[TYPE]), (ROOT,), added)
            own = {path: value for path, value in pairs if path not in shared}
            rest = {path: value for path, value in shared.items() if path not in added}
            emptied[node.name] = {TYPE: node.features[TYPE], **own, **(rest if own else {})}
            returned[node.name] = {} if own else rest

    def revised(node: Node, is_class: bool) -> Node:
        if is_class and node.name in emptied:
            return node.stating(emptied[node.name])
        above = [returned[parent] for parent in node.parents if returned.get(parent)]
        return node.stating(above[0] | node.features) if above else node

    classes = [root, *(revised(node, True) for node in classes)]
    entries = [revised(entry, False) for entry in hierarchy.entries]
    members = []
    for place, key in enumerate(judge.declared):
        if addendum := addenda.get(key):
            entry = entries[place]
            members.append(Node(entry.name, (addendum.name,), {}))
            entries[place] = entry.stating(not_inherited(entry.features, addendum.features))
    added_to = Hierarchy([Node(ROOT, (), {}), *addenda.values()], members)
    return hierarchy.with_nodes(classes, entries), added_to


def addenda_text(addenda: Hierarchy) -> str:
    """Write each class of this hierarchy as an addendum to the type of its name."""
    nodes, comments = addenda.classes[1:], class_comments(addenda)
    layout = declared_definitions(Hierarchy.flat(nodes)).layout
    return "\n".join(
        "".join(f"{comment(line)}\n" for line in comments[node.name])
        + layout.definition(node.name, "", node.features).replace(":=  &", ":+", 1)
        for node in nodes
    )


def _only_tests_type(node: Node) -> bool:
    definition = node.about.definition if node.about else None
    return definition is not None and all(condition.path == TYPE for condition in definition)


class _Judge:
    """Knows the instances of each type, in this lexicon and in the rest of the grammar."""

    def __init__(self, hierarchy: Hierarchy, grammar: Grammar) -> None:
        self._grammar, self._named = grammar, grammar.system.hierarchy.named
        entries = list(entry_pairs(hierarchy))
        self.declared = list(map(type_key, entries))
        self._direct: dict[Type, list[Pairs]] = defaultdict(list)
        for pairs in entries:
            declared = pairs.get(TYPE, "")
            for member in getattr(declared, "members", [declared]):
                self._note(type_text(member), pairs)
        others = list(_other_instances(hierarchy, grammar))
        stated = _leniently_stated([parts for _, parts in others])
        for (status, parts), pairs in zip(others, stated, strict=True):
            for name in (name for part in parts for name in part.supertypes):
                self._note(name, pairs)
            if status in _ENTRIES:
                entries.append(pairs)
        #: For each path, the number of different values that the grammar's entries state.
        self._variety = Counter(path for path, _ in {p for each in entries for p in each.items()})
        self._below: dict[Type, list[Type]] = defaultdict(list)
        for type_ in self._named.values():
            for above in type_.ancestors():
                self._below[above].append(type_)
        self._values = set(used_as_values(d for d, _ in grammar.loaded.definitions))
        #: The supertypes of each instance that can be an edge of a parse.
        self._edges = {frozenset(key.split(" & ")) for key in self.declared} | {
            frozenset(map(str.lower, parts[0].supertypes))
            for status, named in grammar.inventory.instances.items()
            for parts in (named.values() if status else ())
        }

    def _note(self, name: str, pairs: Pairs) -> None:
        if type_ := self._named.get(name.lower()):
            self._direct[type_].append(pairs)

    def gives(self, type_: Type, node: Node, path: Path, value: Value) -> bool:
        """Tell whether a type's constraint has this pair already."""
        system, pairs_of = self._grammar.system, self._grammar.expander.pairs
        try:
            stating = system.expand([body_of(node, {TYPE: node.features[TYPE], path: value})])
            return pairs_of(stating) == pairs_of(system.constraint(type_))
        except LexconvError:
            return False

    def all_have(self, type_: Type, path: Path, value: Value) -> bool:
        """Tell whether each instance that declares this very type states the pair."""
        return all(pairs.get(path) == value for pairs in self._direct[type_])

    def is_safe(self, type_: Type, path: Path, value: Value) -> bool:
        """Tell whether the pair holds already of everything that can be of this type."""
        below = self._below[type_]
        # Where entries choose among values, the next one of this type may need another.
        if len(self._direct[type_]) < _FEWEST_ENTRIES or self._variety[path] > 1:
            return False
        used = {each for each in below if self._direct[each]}
        if any(used.isdisjoint(self._below[each]) or each.name in self._values for each in below):
            return False
        if any(self._is_reached_from_above(type_, each) for each in below):
            return False
        return all(self.all_have(each, path, value) for each in used)

    def _is_reached_from_above(self, type_: Type, lowest: Type) -> bool:
        """Tell whether rules can narrow an instance of a more general type down to this one."""
        system, above = self._grammar.system, {each.name for each in lowest.ancestors()}
        for names in filter(above.issuperset, filter(None, self._edges)):
            own = [self._named[name] for name in names]
            if any(map(type_.subsumes, own)):
                continue
            asked = filter(lambda t: t.subsumes(lowest), self._grammar.demands.narrowing(own[0]))
            narrowed = own[0]
            for each in (*own, *asked):
                narrowed = system.glb(narrowed, each) or lowest
            if type_.subsumes(narrowed):
                return True
        return False


def other_entries(lexicon: Hierarchy, grammar: Grammar) -> Iterator[Node]:
    """Yield the grammar's lexical and generic entries that this lexicon does not have."""
    others = [parts for status, parts in _other_instances(lexicon, grammar) if status in _ENTRIES]
    for (first, *_), pairs in zip(others, _leniently_stated(others), strict=True):
        if TYPE in pairs:
            yield Node(first.name, (), pairs, first.source.name, first.line)


def _other_instances(
    lexicon: Hierarchy, grammar: Grammar
) -> Iterator[tuple[str, list[Definition]]]:
    """Yield the grammar's instances, apart from the lexical entries that this lexicon has."""
    own = {entry.name.lower() for entry in lexicon.entries}
    for status, named in grammar.inventory.instances.items():
        for key, parts in named.items():
            if status != LEXICAL_STATUS or key not in own:
                yield status, parts


def _leniently_stated(instances: list[list[Definition]]) -> list[Pairs]:
    """An instance that only the grammar's type system can read is taken to state nothing."""
    try:
        return stated_pairs(instances)
    except LexconvError:
        if len(instances) == 1:
            return [{}]
        half = len(instances) // 2
        return _leniently_stated(instances[:half]) + _leniently_stated(instances[half:])
