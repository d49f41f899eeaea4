"""Reads and writes lexconv's own JSON, which holds a hierarchy just as the model does."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, cast, get_args

from lexconv.errors import LexconvError, Problem, raise_errors, suggestion
from lexconv.formats.common.comments import about_class, class_comments
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import ROOT, About, Form, Group, Hierarchy, Layout, Leaf, Node, Pairs, Value
from lexconv.model.notation import (
    GROUP_KINDS,
    MAX_GROUP_NESTING,
    MORPHS_KIND,
    as_stored,
    from_stored,
)
from lexconv.model.pairs import path_fault, reflatten
from lexconv.model.paths import UNRECORDED
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import ABSENCE, LeafKind, atom, natural_kind

#: The second has `hidden` and absences, the third sound rules and unrecorded cells. A file is
#: written in the lowest that it needs.
FORMATS = (1, 2, 3)

_ENTRY_KEYS = {"name", "parents", "features"}
_CLASS_KEYS = _ENTRY_KEYS | {"comment", "docstring"}
_dump = json.JSONEncoder(ensure_ascii=False).encode
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{}]')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Write the hierarchy as JSON, with one class or entry a line."""
    odd_atoms: set[str] = set()
    order = {path: position for position, path in enumerate(hierarchy.paths())}

    def encode(value: Value) -> object:
        if isinstance(value, Group | Form):
            kind, members = as_stored(value)
            return {kind: list(map(encode, members))}
        if isinstance(value, str):
            return value
        if value.kind != "atom":
            return {value.kind: value.text}
        if natural_kind(value.text) != "atom":
            odd_atoms.add(value.text)
        return value.text

    encoded = cache(encode)

    described = any(node.about for node in hierarchy.classes)
    comments = class_comments(hierarchy, docstrings=False) if described else {}

    def about(node: Node) -> dict[str, object]:
        keys: dict[str, object] = {}
        if node.about and (comment := comments[node.name][:-1]):
            keys["comment"] = comment
        if node.about and node.about.docstring is not None:
            keys["docstring"] = node.about.docstring
        return keys

    def line(node: Node, is_class: bool) -> str:
        features = {
            p: encoded(node.features[p]) for p in sorted(node.features, key=order.__getitem__)
        }
        said = about(node) if is_class else {}
        return _dump({"name": node.name, "parents": node.parents, **said, "features": features})

    lists = [
        f'"{key}": [\n  ' + ",\n  ".join(line(node, key == "classes") for node in nodes) + "\n ]"
        for key, nodes in (("classes", hierarchy.classes), ("entries", hierarchy.entries))
    ]
    nodes = (*hierarchy.classes, *hierarchy.entries)
    rules = _rule_lines(hierarchy)
    if rules is not None or UNRECORDED in order:
        number = 3
    else:
        has_absence = any(ABSENCE in node.features.values() for node in nodes)
        number = 2 if has_absence or hierarchy.hidden != hierarchy.referenced_paths() else 1
    fields = [f'"format": {number}']
    if number > 1:
        fields.append(f'"hidden": {_dump(sorted(hierarchy.hidden))}')
    if calls := {path: each for path, each in hierarchy.calls.items() if path in hierarchy.hidden}:
        fields.append(f'"calls": {_dump(calls)}')
    if layout := hierarchy.layout:
        fields.append(f'"columns": {_dump([layout.name_header, *layout.columns])}')
    if odd_atoms:
        fields.append(f'"atoms": {_dump(sorted(odd_atoms))}')
    if rules is not None:
        fields.append('"sound_rules": [\n  ' + ",\n  ".join(map(_dump, rules)) + "\n ]")
    return ("{" + ",\n ".join([*fields, *lists]) + "}\n").encode()


def _rule_lines(hierarchy: Hierarchy) -> list[str] | None:
    if not (found := hierarchy.phonologies()):
        return None
    if found[1:]:
        raise LexconvError("the inputs have different sound rules, and a JSON file holds one set")
    from lexconv.formats.common.sound_notation import phonology_text

    return phonology_text(found[0]).splitlines()


def _phonology(source: Source, lines: list[str]) -> Phonology:
    from lexconv.formats.common.sound_notation import parse_phonology

    lines = [part for line in lines for part in line.splitlines() or [""]]
    try:
        return parse_phonology("\n".join(lines))
    except LexconvError as error:
        problems = (_at_key(source, lines[each.line - 1], each.message) for each in error.problems)
        raise LexconvError(*problems) from error


def read(source: Source, options: Options) -> Hierarchy:
    """Read a hierarchy from JSON, and report each malformed class or entry at its place.

    >>> data = b'{"format": 1, "entries": [{"name": "Tag", "features": {"gender": "m"}}]}'
    >>> read(Source("nouns.json", data), Options()).entries[0].features
    {'gender': 'm'}
    """
    document = _load(source, options.for_classes)
    columns, atoms = document.get("columns", []), document.get("atoms", [])
    hidden, rules = document.get("hidden", []), document.get("sound_rules")
    for key in ("columns", "atoms", "hidden", "sound_rules"):
        if not _is_texts(document.get(key, [])):
            raise LexconvError(_at_key(source, key, f'"{key}" must be a list of strings'))
    calls = document.get("calls", {})
    if not isinstance(calls, dict) or not _is_texts(list(calls.values())):
        raise LexconvError(_at_key(source, "calls", '"calls" must be an object of strings'))
    reader = _Reader(source, atoms, None if rules is None else _phonology(source, rules))
    classes = reader.nodes(document, "classes")
    entries = reader.nodes(document, "entries")
    raise_errors(reader.problems())
    layout = Layout(columns[0], tuple(dict.fromkeys(columns[1:]))) if columns else None
    hierarchy = Hierarchy(classes or [Node(ROOT, (), {})], entries, layout)
    hierarchy.hidden = frozenset(hidden if "hidden" in document else hierarchy.referenced_paths())
    hierarchy.hidden |= {UNRECORDED} & reader.paths
    hierarchy.calls = {path: calls[path] for path in calls if path in hierarchy.hidden}
    return hierarchy


def _load(source: Source, for_classes: bool) -> dict[str, Any]:
    def without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(items)) < len(items):
            key = next(key for key, _ in items if found.pop(key, items) is items)
            raise LexconvError(_at_key(source, key, f'an object has the key "{key}" twice'))
        return found

    try:
        # A number is kept as it was typed.
        document = json.loads(
            source.text, object_pairs_hook=without_repeats, parse_int=str, parse_float=str
        )
        if _SURROGATE.search(source.text):
            _dump(document).encode()
    except json.JSONDecodeError as error:
        raise LexconvError(source.problem_at(f"not JSON: {error.msg}", error.pos)) from error
    except RecursionError as error:
        raise LexconvError(source.problem("the JSON is nested too deeply")) from error
    except UnicodeEncodeError as error:
        raise LexconvError(source.problem("a \\u escape is half a surrogate pair")) from error
    needed = "classes" if for_classes else "entries"
    if (
        not isinstance(document, dict)
        or "format" not in document
        or document.keys().isdisjoint({needed, "entries"})
    ):
        raise LexconvError(source.problem(f'expected an object with "format" and "{needed}"'))
    if document["format"] not in [f"{n}{zero}" for n in FORMATS for zero in ("", ".0")]:
        message = f"this lexconv reads formats 1 to 3, not {document['format']}"
        raise LexconvError(_at_key(source, "format", message))
    return document


def _at_key(source: Source, key: str, message: str) -> Problem:
    return source.problem_at(message, max(0, source.text.find(_dump(key))))


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _about(item: dict[str, Any]) -> About | None:
    comment, docstring = item.get("comment", []), item.get("docstring")
    if not _is_texts(comment) or not isinstance(docstring, str | None):
        raise LexconvError('"comment" must be a list of lines, and "docstring" a string')
    # `about_class` takes off the space that follows a comment sign.
    return about_class((f" {line}" for line in comment), docstring)


class _Reader:
    """Checks each class and entry. The json module gives no positions, so they are found later."""

    def __init__(self, source: Source, atoms: list[str], phonology: Phonology | None) -> None:
        self._source, self._phonology = source, phonology
        self._atoms = {text: atom(text) for text in atoms}
        self._classes: set[str] = set()
        self.paths: set[str] = set()
        self._faults: list[tuple[str, int, str]] = []

    def nodes(self, document: dict[str, Any], key: str) -> list[Node]:
        items = document.get(key, [])
        if not isinstance(items, list):
            raise LexconvError(_at_key(self._source, key, f'"{key}" must be a list'))
        nodes = []
        for position, item in enumerate(items):
            try:
                nodes.append(self._node(item, key == "classes"))
            except LexconvError as error:
                self._faults.append((key, position, str(error)))
        return nodes

    def _node(self, item: Any, is_class: bool) -> Node:
        if not isinstance(item, dict) or not isinstance(name := item.get("name"), str):
            raise LexconvError('expected an object with a "name"')
        parents, features = item.get("parents", []), item.get("features", {})
        try:
            if unknown := item.keys() - (_CLASS_KEYS if is_class else _ENTRY_KEYS):
                raise LexconvError(f'unknown key "{min(unknown)}"')
            if not _is_texts(parents) or not isinstance(features, dict):
                raise LexconvError('"parents" must be a list of names, and "features" an object')
            self._check_parents(name, parents, is_class)
            parents = tuple(dict.fromkeys(parents)) if self._classes or is_class else (ROOT,)
            return Node(
                name,
                parents,
                self._pairs(features),
                self._source.name,
                about=_about(item) if is_class else None,
            )
        except LexconvError as error:
            raise LexconvError(f"{name}: {error}") from error
        finally:
            if is_class:
                self._classes.add(name)

    def _check_parents(self, name: str, parents: list[str], is_class: bool) -> None:
        for parent in parents:
            if parent not in self._classes:
                hint = suggestion(parent, self._classes) if len(self._faults) < 10 else ""
                raise LexconvError(f"its parent {parent} is not among the classes before it{hint}")
        if is_class and name in self._classes:
            raise LexconvError("another class has this name")
        if is_class and self._classes and not parents:
            raise LexconvError("only the first class may have no parent")
        if not is_class and self._classes and len(parents) != 1:
            raise LexconvError("an entry has exactly one parent")

    def _pairs(self, features: dict[str, Any]) -> Pairs:
        for path in features.keys() - self.paths:
            if fault := path_fault(path):
                raise LexconvError(fault)
            self.paths.add(path)
        atoms = self._atoms
        return reflatten(
            {
                path: value if type(value) is str and value not in atoms else self._value(value)
                for path, value in features.items()
            }
        )

    def _value(self, value: Any, nesting: int = 0) -> Value:
        if isinstance(value, str):
            return self._atoms.get(value, value)
        if isinstance(value, dict) and len(value) == 1 and nesting <= MAX_GROUP_NESTING:
            [(kind, content)] = value.items()
            if isinstance(content, str) and kind in get_args(LeafKind):
                return Leaf(cast(LeafKind, kind), content)
            if isinstance(content, list) and kind in GROUP_KINDS:
                if kind == MORPHS_KIND and not self._phonology:
                    raise LexconvError('a form of morphs needs the file\'s "sound_rules"')
                members = [self._value(each, nesting + 1) for each in content]
                if group := from_stored(kind, members, self._phonology):
                    return group
                raise LexconvError("the parts of a form must be text or stems")
        raise LexconvError('a value is a string or a tagged object, such as {"string": "keit"}')

    def problems(self) -> Iterator[Problem]:
        starts = self._item_starts() if self._faults else {}
        for key, position, message in self._faults:
            offsets = starts.get(key, [])
            yield self._source.problem_at(
                message, offsets[position] if position < len(offsets) else 0
            )

    def _item_starts(self) -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        depth, key = 0, ""
        for token in _STRING_OR_BRACKET.finditer(self._source.text):
            if depth == 1 and token[0][0] == '"':
                key = token[0][1:-1]
            elif depth == 2 and token[0] not in "]}":
                starts.setdefault(key, []).append(token.start())
            depth += (token[0] in "[{") - (token[0] in "]}")
        return starts
