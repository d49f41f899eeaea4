"""Restate declared types and extended entries as what each adds to what it inherits."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import partial
from inspect import cleandoc
from typing import TYPE_CHECKING, NamedTuple

from lexconv.formats.common.comments import about_class
from lexconv.formats.tei.declarations import Declaration, FeatureSystem
from lexconv.formats.tei.subsumption import TypeName, is_open, without_type_names
from lexconv.formats.tei.vocabulary import CLASS, NAMES, plain_name
from lexconv.formats.tei.xml_tree import children, line_of, tag_of
from lexconv.model import TYPE, About, Group, Hierarchy, Layout, Node, Pairs, Path, Value
from lexconv.model.inheritance import claim_unused, inherited_from, not_inherited, rooted_hierarchy
from lexconv.model.values import EMPTY_NODE, atom, is_shared

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class Statement(NamedTuple):
    """Holds what an entry has beyond its type's required values, and what the file gives it."""

    declaration: Declaration | None
    pairs: Pairs
    own: Pairs


class HierarchyBuilder:
    """Makes of each type a class that states its required values and its plain defaults.

    A range that every entry narrows is only a range, and is left out.
    """

    def __init__(self, system: FeatureSystem, file: str) -> None:
        self._types = system.types
        self._lineage = system.lineage
        self._file = file
        self._entries: list[Node] = []
        self._statements: list[Statement] = []
        self._kept_choices: set[tuple[Path, Value]] = set()
        #: Features that some entry lacks, shares or gives a structure, despite a plain default.
        self._unfit_defaults: set[Path] = set()
        self._defaults: dict[str, Pairs] = {}
        for name, declaration in self._types.items():
            inherited = [self._defaults.get(base, {}) for base in declaration.bases]
            self._defaults[name] = inherited_from(inherited) | _plain_defaults(declaration)

    def statement(self, declaration: Declaration | None, own: Pairs, full: Pairs) -> Statement:
        """Take note of an entry that states `own`, and has `full` once its type is applied."""
        stated = full
        if declaration:
            required = declaration.required.pairs
            for path in declaration.open_paths:
                if full.get(path) == required[path]:
                    self._kept_choices.add((path, required[path]))
            for path in self._defaults[declaration.name]:
                if full.get(path, EMPTY_NODE) == EMPTY_NODE or is_shared(full[path]):
                    self._unfit_defaults.add(path)
            if full is not own:
                stated = {p: v for p, v in full.items() if p in own or required.get(p) != v}
        return Statement(declaration, stated, own)

    def add_entry(self, name: str, statement: Statement, line: int) -> None:
        self._entries.append(Node(name, (), statement.pairs, self._file, line))
        self._statements.append(statement)

    def hierarchy(self, layout: Layout | None, comments: dict[Element, list[str]]) -> Hierarchy:
        """Give the hierarchy, once all entries are added. `comments` stand above declarations."""
        held = {name: self._class_pairs(declaration) for name, declaration in self._types.items()}
        for name, type_ in self._declared_types():
            held[name] = {TYPE: type_} | {p: v for p, v in held[name].items() if p != TYPE}
        names = class_names(self._types)
        classes = []
        for name, declaration in self._types.items():
            inherited = inherited_from([held[base] for base in declaration.bases])
            stated = not_inherited(held[name], inherited)
            parents = tuple(names[base] for base in declaration.bases)
            element = declaration.element
            about = _about(element, comments[element])
            classes.append(Node(names[name], parents, stated, self._file, line_of(element), about))
        under = {name: (names[name],) for name in names}
        # An entry with no declared type can stand under a single top type that states nothing.
        tops = [node for node in classes if not node.parents]
        under_root = (tops[0].name,) if len(tops) == 1 and not tops[0].features else ()
        for node, (declared, _, own) in zip(self._entries, self._statements, strict=True):
            node.parents = under[declared.name] if declared else under_root
            if declared and self._defaults[declared.name]:
                given = held[declared.name]
                pairs = declared.required.pairs | node.features
                node.features = {
                    path: value
                    for path, value in without_type_names(pairs).items()
                    if (path in node.features and (path in own or given.get(path) != value))
                    or (path in self._defaults[declared.name] and given.get(path, value) != value)
                }
        claim_name = partial(claim_unused, taken=set(names.values()), retry="any-{}")
        hierarchy = rooted_hierarchy(classes, self._entries, claim_name)
        hierarchy.layout = layout
        return hierarchy

    def _declared_types(self) -> Iterator[tuple[str, Value]]:
        """Pair each type with the nearest name, its own or above, that no value can stand for."""
        if not (named := _known_by_name(self._types)):
            return
        used = {declared.name if declared else "" for declared, _, _ in self._statements}
        # A base type of every entry tells none apart.
        named -= named.intersection(*map(self._bases, used))
        nearest: dict[str, str] = {}
        for name, declaration in self._types.items():
            above = {nearest[base] for base in declaration.bases if base in nearest}
            above = above.difference(*(self._lineage[n] - {n} for n in above))
            if name in named or above:
                # A type that joins two such types is the only name for both.
                nearest[name] = name if name in named or len(above) > 1 else above.pop()
                type_ = atom(nearest[name])
                outside = declaration.required.pairs.get(TYPE)
                yield name, Group("and", (type_, outside)) if outside else type_

    def _bases(self, name: str) -> set[str]:
        """Give the types above a type. A class that was induced below one counts as that one."""
        lineage = self._lineage.get(name, set())
        by_hand = (n for n in lineage if self._types[n].element.get("rend") != CLASS)
        return {base for n in by_hand for base in self._lineage[n] - {n}}

    def _class_pairs(self, declaration: Declaration) -> Pairs:
        defaults = self._defaults[declaration.name]
        held = {path: value for path, value in defaults.items() if path not in self._unfit_defaults}
        for path, value in without_type_names(declaration.required.pairs).items():
            if path not in declaration.open_paths:
                held[path] = value
            elif (path, value) in self._kept_choices:
                held.setdefault(path, value)
        return held


def _about(declaration: Element, comments: list[str]) -> About | None:
    lines = [line for comment in comments for line in cleandoc(comment).strip().split("\n")]
    lines += [
        f"{plain_name(feature.get('name', ''))}: {' '.join(_text(description).split())}"
        for feature in children(declaration, "fDecl")
        for description in children(feature, "fDescr")
    ]
    described = list(map(_text, children(declaration, "fsDescr")))
    return about_class(lines, cleandoc(described[0]).strip() if described else None)


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _known_by_name(types: dict[str, Declaration]) -> set[str]:
    """Find the types that fix no value of their own, or only the same values as another type."""
    candidates = {
        name: declaration
        for name, declaration in types.items()
        if declaration.element.get("rend") != CLASS and tag_of(declaration.element) == "fsDecl"
    }
    if not candidates:
        return set()
    fixed = {name: _fixed(declaration) for name, declaration in types.items()}
    adding_nothing = {
        name
        for name, declaration in candidates.items()
        if not fixed[name].difference(*(fixed[base] for base in declaration.bases))
    }
    counts = Counter(fixed[name] for name in candidates.keys() - adding_nothing)
    return adding_nothing | {name for name in candidates if counts[fixed[name]] > 1}


def _fixed(declaration: Declaration) -> frozenset[tuple[Path, Value]]:
    """Give the required values that are more than a range."""
    return frozenset(
        (path, value)
        for path, value in declaration.required.pairs.items()
        if path and not (is_open(value) or isinstance(value, TypeName) or value == EMPTY_NODE)
    )


def _plain_defaults(declaration: Declaration) -> Pairs:
    """Give the unconditional defaults that are one value, which a hierarchy can hold as such."""
    return {
        feature: rules[0].then[feature]
        for feature, rules in declaration.defaults.items()
        if rules and not rules[0].condition and rules[0].then.keys() == {feature}
    }


def class_names(types: dict[str, Declaration]) -> dict[str, str]:
    """A class that was numbered to keep clear of a grammar's type gets its own name back."""
    names = {name: name for name in types}
    taken = set(types)
    for name, declaration in types.items():
        if (plain := NAMES.unescape(declaration.spelt)) not in taken:
            names[name] = plain
            taken.add(plain)
    return names
