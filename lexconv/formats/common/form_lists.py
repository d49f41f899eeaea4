"""Spells word forms as lists of strings that share the entry's roots, and joins them again.

`root` + `es` is `< #root, "es" >`, a whole form is `< "ist" >`, and variants are a list of such
lists. `Hierarchy.form_lists` says which paths are so written, for the file's header.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexconv.model import Form, Group, Hierarchy, Leaf, Node, Pairs, Path, Reference, Value, paths
from lexconv.model.hierarchy import FormLists
from lexconv.model.inheritance import class_pairs, entry_pairs, inherited_from, not_inherited
from lexconv.model.notation import from_text, to_text
from lexconv.model.pairs import flatten, reflatten, unflatten
from lexconv.model.references import referenced_paths
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, LeafKind, spelling, string

#: A string or a list has no further features, so `root` beside `root|1` is written `root|whole`.
WHOLE = "whole"


def with_lists(hierarchy: Hierarchy) -> Hierarchy:
    """Spell the forms of a hierarchy that `inlining.monotonic` has given."""
    if not hierarchy.hidden:
        return replace(hierarchy, form_lists=None)
    values: dict[Path, set[Value]] = {path: set() for path in hierarchy.paths()}
    for path, value in hierarchy.pairs():
        values[path].add(value)
    roots = tuple(path for path in values if path in hierarchy.hidden)
    forms = tuple(path for path in values if referenced_paths(values[path]))
    strings = {path for path in roots if not any(isinstance(v, str) for v in values[path])}
    are_strings = strings == set(roots)
    strings.update(path for path in forms if are_strings and not any(map(_is_text, values[path])))
    above = paths.paths_above(values)
    marked = (*roots, *forms)
    lists = FormLists(
        roots,
        forms,
        tuple(path for path in marked if path in strings),
        tuple(path for path in marked if path in above),
    )
    return spelt_as(lists, hierarchy)


def spelt_as(lists: FormLists, hierarchy: Hierarchy) -> Hierarchy:
    """Spell the forms and roots at the paths that `lists` names."""
    speller = ListSpeller(lists)
    classes, entries = (
        [node.stating(speller.spelt(node.features)) for node in nodes]
        for nodes in (hierarchy.classes, hierarchy.entries)
    )
    return replace(hierarchy, classes=classes, entries=entries, form_lists=lists)


def with_lists_joined(hierarchy: Hierarchy) -> Hierarchy:
    """Turn the lists that a file has marked back into forms, and hide their roots."""
    if not (lists := hierarchy.form_lists):
        return hierarchy
    speller = ListSpeller(lists)
    # A form may be spread over a node and its parents, so it is looked for in all their pairs.
    full = {name: speller.joined(pairs, True) for name, pairs in class_pairs(hierarchy).items()}

    def restated(node: Node, pairs: Pairs) -> Node:
        inherited = inherited_from([full[parent].pairs for parent in node.parents])
        return node.stating(not_inherited(pairs, inherited))

    # Most entries add only their roots to a class of finished forms, and need no unification.
    places = {speller.place(root) for root in lists.roots}
    is_simple = [
        full[entry.parents[0]].is_finished
        and places >= entry.features.keys()
        and all(map(spelling, entry.features.values()))
        for entry in hierarchy.entries
    ]
    others = [e for e, simple in zip(hierarchy.entries, is_simple, strict=True) if not simple]
    unified = entry_pairs(Hierarchy(hierarchy.classes, others))
    entries = [
        restated(entry, speller.joined(entry.features if simple else next(unified)).pairs)
        for entry, simple in zip(hierarchy.entries, is_simple, strict=True)
    ]
    classes = [restated(node, full[node.name].pairs) for node in hierarchy.classes]
    return replace(hierarchy, classes=classes, entries=entries, hidden=frozenset(lists.roots))


class _Joined(NamedTuple):
    pairs: Pairs
    #: Whether no form is left half described, and nothing but forms shares a root.
    is_finished: bool


class ListSpeller:
    """Converts one node's pairs, in either direction.

    >>> speller = ListSpeller(FormLists(("root",), ("pl",)))
    >>> pairs = speller.spelt({"root": "Tag", "pl": Form.parse("<root>e")})
    >>> pairs["root"], pairs["pl|FIRST"].text, pairs["pl|REST|FIRST"].text
    (Leaf(kind='same', text='pl|FIRST'), 'Tag', 'e')
    >>> speller.joined(pairs).pairs["root"]
    'Tag'
    """

    def __init__(self, lists: FormLists) -> None:
        self._roots, self._forms = set(lists.roots), set(lists.forms)
        self._kinds: dict[Path, LeafKind] = dict.fromkeys(lists.strings, "string")
        self._places = {path: path for path in (*lists.roots, *lists.forms)}
        self._places |= {path: paths.extend(path, WHOLE) for path in lists.whole}

    def place(self, path: Path) -> Path:
        """Give the path at which the file has a root or a form."""
        return self._places.get(path, path)

    def spelt(self, pairs: Pairs) -> Pairs:
        """Give the pairs with each root as a string and each form as a list."""
        found: Pairs = {}
        for path, value in pairs.items():
            if path in self._forms and _is_form(value):
                found.update(self._form_pairs(self.place(path), value, self._kinds.get(path)))
            elif path in self._roots and spelling(value) is not None:
                found[self.place(path)] = _quoted(value, self._kinds.get(path))
            else:
                found[self.place(path)] = value
        return reflatten(found)

    def _form_pairs(
        self, path: Path, form: Value, kind: LeafKind | None
    ) -> Iterator[tuple[Path, Value]]:
        items: Sequence[Value | Reference]
        if isinstance(form, Form):
            items = [string(part) if isinstance(part, str) else part for part in form.parts]
        else:
            items = form.members if isinstance(form, Group) else [_quoted(form, kind)]
        for item in items:
            first = paths.extend(path, paths.FIRST)
            if isinstance(item, Reference):
                yield first, Leaf("same", self.place(item.path))
            elif isinstance(form, Group):
                yield from self._form_pairs(first, item, kind)
            else:
                yield first, item
            path = paths.extend(path, paths.REST)
        yield path, EMPTY_LIST

    def joined(self, pairs: Pairs, is_class: bool = False) -> _Joined:
        """Undo `spelt`. A list that is no form stays in an entry, and is left out of a class."""
        structure = unflatten(pairs)
        ways = {p: way for p, place in self._places.items() if (way := _way(structure, place))}
        roots = {way[-1]: path for path, way in ways.items() if path in self._roots}
        found: Pairs = {}
        taken, is_finished = [], True
        for path, way in ways.items():
            node, kind = way[-1], self._kinds.get(path)
            if path in self._roots:
                value = node.value and _unquoted(node.value, kind)
            elif (value := _form(node, roots, kind) if node.features else node.value) is None:
                is_finished = False
                if not is_class:
                    continue
            if value is not None:
                found[path] = value
            taken.append(path)
        for path in taken:
            features = paths.split(self._places[path])
            for node, feature in reversed([*zip(ways[path], features, strict=False)]):
                node.features.pop(feature, None)
                if node.features or node.value is not None:
                    break
        rest = flatten(structure)
        shares_root = EMPTY_NODE in rest.values() or not roots.keys().isdisjoint(
            structure.shared_nodes()
        )
        return _Joined(rest | found, is_finished and not shares_root)


def _is_text(value: Value) -> bool:
    if isinstance(value, Group):
        return value.kind == "variants" and any(map(_is_text, value.members))
    return isinstance(value, str)


def _is_form(value: Value) -> bool:
    if isinstance(value, Group):
        members = value.members
        return value.kind == "variants" and bool(members) and all(map(_is_form, members))
    return isinstance(value, Form) or spelling(value) is not None


def _quoted(value: Value, kind: LeafKind | None) -> Leaf:
    return string("" if value == (Leaf(kind, "") if kind else "") else to_text(value, kind))


def _unquoted(value: Value, kind: LeafKind | None) -> Value:
    return value if (text := spelling(value)) is None else from_text(text, kind)


def _way(structure: Structure, path: Path) -> list[Structure]:
    """List the nodes from the top to the end of a path, or none if the structure lacks it."""
    way = [structure]
    for feature in paths.split(path):
        if feature not in way[-1].features:
            return []
        way.append(way[-1].features[feature])
    return way


def _form(node: Structure, roots: dict[Structure, Path], kind: LeafKind | None) -> Value | None:
    """Give the form that a finished list spells, and None for anything else."""
    items, tail = node.as_list(set())
    if not items or tail.value != EMPTY_LIST:
        return None
    if any(item.features for item in items):
        variants = tuple(f for item in items if (f := _form(item, roots, kind)) is not None)
        return Group("variants", variants) if len(variants) == len(items) else None
    parts: Sequence[str | Reference | None] = [
        Reference(roots[item]) if item in roots else spelling(item.value) for item in items
    ]
    known = tuple(part for part in parts if part is not None)
    if len(known) < len(parts):
        return None
    if any(item in roots for item in items):
        return Form(known)
    return from_text("".join(map(str, known)), kind)
