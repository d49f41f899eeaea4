"""Codes a hierarchy as the lists of numbers that the page's lexicon.js reads."""

from collections.abc import Iterator
from inspect import cleandoc
from itertools import chain

from lexconv.model import DOC, TYPE, Group, Hierarchy, Pairs, Path, Value
from lexconv.model.inheritance import class_pairs, entry_pairs, expand
from lexconv.model.notation import to_text
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE, spelling
from lexconv.report.audit import suspects
from lexconv.report.descriptions import descriptions
from lexconv.report.explorer.word_forms import word_forms
from lexconv.report.metrics import baseline, measure
from lexconv.report.wording import readable

_MOST_MISTAKES = 100


def page_data(hierarchy: Hierarchy) -> dict[str, object]:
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
    named_pairs = zip((node.name for node in nodes), _all_pairs(hierarchy), strict=True)
    with_whole_forms = expand(hierarchy)
    base = baseline(with_whole_forms)
    described = descriptions(hierarchy).values()
    entry_docstrings = {
        number: cleandoc(text).rstrip()
        for number, entry in enumerate(hierarchy.entries, len(hierarchy.classes))
        if (text := spelling(entry.features.get(DOC)))
    }
    mistakes = suspects(with_whole_forms, _MOST_MISTAKES + 1)
    return {
        "classCount": len(hierarchy.classes),
        "names": [node.name for node in nodes],
        "parents": [[class_number[parent] for parent in node.parents] for node in nodes],
        "definitions": [each.definition for each in described],
        "comments": [each.comment for each in described],
        "docstrings": dict(enumerate(each.docstring for each in described)) | entry_docstrings,
        "docstringPath": path_number.get(DOC),
        "stated": stated,
        "unified": unified,
        "paths": list(path_number),
        "hiddenPaths": [number for path, number in path_number.items() if path in hierarchy.hidden],
        "pairs": pairs,
        "absence": readable(ABSENCE),
        "wordings": {number: readable(value) for number, value in complex_values.items()},
        "patterns": list(patterns),
        "forms": word_forms(named_pairs, set(patterns.values()), list(path_number)),
        "isMonotonic": _are_types(hierarchy),
        "counts": [len(members) for members in hierarchy.members().values()],
        "size": measure(hierarchy).size,
        "flatSize": base.flat + base.entries,
        "mistakes": [
            {
                "node": len(hierarchy.classes) + suspect.position,
                "path": suspect.path,
                "finding": suspect.finding(),
                "evidence": suspect.evidence,
                "score": suspect.score,
            }
            for suspect in mistakes[:_MOST_MISTAKES]
        ],
        "hasMoreMistakes": len(mistakes) > _MOST_MISTAKES,
    }


def _spelt(value: Value) -> tuple[str, str]:
    if isinstance(value, Group):
        return "group", to_text(value)
    return ("text", value) if isinstance(value, str) else value


def _are_types(hierarchy: Hierarchy) -> bool:
    """A grammar's types state their own names, and can only narrow what they inherit."""
    return any(spelling(node.features.get(TYPE)) == node.name for node in hierarchy.classes)


def _all_pairs(hierarchy: Hierarchy) -> Iterator[Pairs]:
    yield from class_pairs(hierarchy).values()
    yield from entry_pairs(hierarchy)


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
