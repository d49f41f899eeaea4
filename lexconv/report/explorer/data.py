"""Codes a hierarchy as the lists of numbers that the page's lexicon.js reads."""

from collections.abc import Iterator
from inspect import cleandoc
from itertools import chain

from lexconv.formats.common.paradigm_grid import built_cells, paradigm_grid
from lexconv.formats.common.sketch import sketch
from lexconv.model import DOC, TYPE, Form, Group, Hierarchy, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs, entry_pairs, expand
from lexconv.model.notation import to_text
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import Unresolved, evaluate, referenced_paths
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE, spelling
from lexconv.morphology.hyphenation import Hyphenation
from lexconv.report.audit import Suspect, suspects
from lexconv.report.explorer.word_forms import word_forms
from lexconv.report.metrics import baseline, measure
from lexconv.report.rules import Call, RuleWording
from lexconv.report.wording import readable, visible


def page_data(hierarchy: Hierarchy, morphs: bool = False) -> dict[str, object]:
    """Gather all that the page shows. Classes and then entries are numbered as one list."""
    nodes = (*hierarchy.classes, *hierarchy.entries)
    class_number = {node.name: number for number, node in enumerate(hierarchy.classes)}
    path_number = {path: number for number, path in enumerate(hierarchy.paths())}
    pair_number: dict[tuple[Path, Value], int] = {}

    def coded(pairs: Pairs) -> list[int]:
        return [pair_number.setdefault(pair, len(pair_number)) for pair in pairs.items()]

    stated = [coded(node.features) for node in nodes]
    unified = {number: coded(pairs) for number, pairs in _changed_by_unification(hierarchy)}
    pairs = [(path_number.setdefault(p, len(path_number)), *_spelt(v)) for p, v in pair_number]
    complex_values = {n: v for (_, v), n in pair_number.items() if v == "" or spelling(v) is None}
    patterns = {n: value for n, value in complex_values.items() if referenced_paths([value])}
    wording = RuleWording(hierarchy)
    named_pairs = zip((node.name for node in nodes), _all_pairs(hierarchy, wording), strict=True)
    with_whole_forms = expand(hierarchy)
    base = baseline(with_whole_forms)
    described = wording.descriptions().values()
    filled = wording.affixes.union(wording.calls)
    rule_parts = {number: wording.parts(value, filled) for number, value in patterns.items()}
    hyphenation = Hyphenation(hierarchy) if morphs and patterns else None
    entry_docstrings = {
        number: cleandoc(text).rstrip()
        for number, entry in enumerate(hierarchy.entries, len(hierarchy.classes))
        if (text := spelling(entry.features.get(DOC)))
    }
    return {
        "classCount": len(hierarchy.classes),
        "names": [node.name for node in nodes],
        "parents": [[class_number[parent] for parent in node.parents] for node in nodes],
        "definitions": [each.definition for each in described],
        "comments": [each.comment for each in described],
        "docstrings": dict(enumerate(each.docstring for each in described)) | entry_docstrings,
        "equations": {n: e.about.equations for n, e in enumerate(nodes) if e.about},
        "docstringPath": path_number.get(DOC),
        "stated": stated,
        "unified": unified,
        "paths": list(path_number),
        "pairs": pairs,
        "absence": readable(ABSENCE),
        "wordings": {
            n: wording.words(*pair) for pair, n in pair_number.items() if n in complex_values
        },
        "unshown": [number for pair, number in pair_number.items() if not wording.is_shown(*pair)],
        "calls": {
            path_number[p]: source for p, source in wording.calls.items() if p in path_number
        },
        "affixPaths": [number for path, number in path_number.items() if path in wording.affixes],
        "paradigm": _coded_grid(hierarchy, path_number),
        "sketch": [
            section._asdict() | {"tables": [table._asdict() for table in section.tables]}
            for section in sketch(hierarchy)
        ],
        "unrecorded": {
            number: [path_number[path] for path in unrecorded_cells(value) if path in path_number]
            for (own_path, value), number in pair_number.items()
            if own_path == UNRECORDED
        },
        "callingRules": {
            number: [path_number[part.path] if isinstance(part, Call) else part for part in parts]
            for number, parts in rule_parts.items()
            if Call in map(type, parts)
        },
        "restated": {
            number: [path_number[path] for path in restated]
            for number, restated in (_restated_forms(hierarchy, wording) if patterns else ())
        },
        "patterns": list(patterns),
        "forms": word_forms(named_pairs, set(patterns.values()), list(path_number), hyphenation),
        "morphJoint": " " * hyphenation.are_segments if hyphenation else None,
        "isMonotonic": _are_types(hierarchy),
        "counts": [len(members) for members in hierarchy.members().values()],
        "size": measure(hierarchy).size,
        "flatSize": base.flat + base.entries,
        "mistakes": [_mistake(each, len(hierarchy.classes)) for each in suspects(with_whole_forms)],
    }


def _mistake(suspect: Suspect, first_entry: int) -> dict[str, object]:
    finding = suspect.finding()
    if suspect.claim and suspect.expected is not None:
        finding += f", expected {visible(suspect.expected)}"
    return {
        "node": first_entry + suspect.position,
        "path": suspect.path,
        "finding": finding,
        "evidence": suspect.evidence,
        "score": suspect.score,
        "isExact": bool(suspect.claim),
    }


def _coded_grid(hierarchy: Hierarchy, path_number: dict[Path, int]) -> dict[str, object]:
    columns, rows = paradigm_grid(built_cells(hierarchy))
    coded = [(*row[:2], [path_number[c] if c else None for c in row.cells]) for row in rows]
    return {"columns": columns, "rows": coded}


def _spelt(value: Value) -> tuple[str, str]:
    if isinstance(value, Group | Form):
        return "group", to_text(value)
    return ("text", value) if isinstance(value, str) else value


def _are_types(hierarchy: Hierarchy) -> bool:
    """A grammar's types state their own names, and can only narrow what they inherit."""
    return any(spelling(node.features.get(TYPE)) == node.name for node in hierarchy.classes)


def _all_pairs(hierarchy: Hierarchy, wording: RuleWording) -> Iterator[Pairs]:
    # A call that needs an entry's root gives nothing at a class, whose form is open and not absent.
    for pairs in class_pairs(hierarchy).values():
        yield {p: v for p, v in pairs.items() if v != ABSENCE or p not in wording.calls}
    yield from entry_pairs(hierarchy)


def _restated_forms(hierarchy: Hierarchy, wording: RuleWording) -> Iterator[tuple[int, list[Path]]]:
    """Find the paths at which an entry states the very form that its class's rule would give.

    A rule with a call is left out, since an entry has no value for a call that it does not use.
    """
    rules = {
        name: {
            path: value
            for path, value in pairs.items()
            if (used := referenced_paths([value])) and used.isdisjoint(wording.calls)
        }
        for name, pairs in class_pairs(hierarchy).items()
    }
    entries = zip(hierarchy.entries, entry_pairs(hierarchy), strict=True)
    for number, (entry, pairs) in enumerate(entries, len(hierarchy.classes)):
        above = rules[entry.parents[0]]
        if found := [p for p in entry.features if p in above and _gives(above[p], pairs, p)]:
            yield number, found


def _gives(rule: Value, pairs: Pairs, path: Path) -> bool:
    try:
        return evaluate(rule, pairs | {path: rule}) == pairs[path]
    except Unresolved:
        return False


def _changed_by_unification(hierarchy: Hierarchy) -> Iterator[tuple[int, Pairs]]:
    """The page only lays a node's pairs over its parents', which a reentrancy can make wrong."""
    inherited = class_pairs(hierarchy)
    nodes = (*hierarchy.classes, *hierarchy.entries)
    full = chain(inherited.values(), entry_pairs(hierarchy))
    for number, (node, pairs) in enumerate(zip(nodes, full, strict=True)):
        laid_over: Pairs = {}
        for parent in reversed(node.parents):
            laid_over |= inherited[parent]
        if laid_over | node.features != pairs:
            yield number, pairs
