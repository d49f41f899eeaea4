"""Joins the pieces of a root to whole alternants, so that words with different ablaut look alike.

*Baum, Bäume* and *Kuh, Kühe* are then both `<root>`, `<root|2>e`.
"""

from collections import Counter

from lexconv.model import Group, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.references import evaluate, reference, target


def with_alternants(factored: Hierarchy) -> Hierarchy:
    """Restate the forms of each word over its alternants, numbered from the most used."""
    if not factored.hidden:
        return factored
    root = min(factored.hidden).partition("|")[0]
    entries = [_restated(entry, root) for entry in factored.entries]
    return factored.with_nodes(factored.classes, entries)


def _restated(entry: Node, root: Path) -> Node:
    forms = [form for value in entry.features.values() for form in _forms(value)]
    # Where no form starts with the root, its first sound alternates, as in *Ofen, Öfen*.
    has_prefixes = any(target(form.members[0]) for form in forms)

    def cut(form: Group) -> tuple[tuple[Value, ...], Value, tuple[Value, ...]]:
        places = [n for n, part in enumerate(form.members) if target(part)] or [0]
        start, end = places[0] if has_prefixes else 0, places[-1] + 1
        middle = evaluate(Group("concat", form.members[start:end]), entry.features)
        return form.members[:start], middle, form.members[end:]

    cuts = {form: cut(form) for form in forms}
    uses = Counter(cuts[form][1] for form in forms)
    ranked = enumerate(uses.most_common(), 1)
    names = {text: root if n == 1 else f"{root}|{n}" for n, (text, _) in ranked}

    def restate(value: Value) -> Value:
        if isinstance(value, Group) and value in cuts:
            before, middle, after = cuts[value]
            return Group("concat", (*before, reference(names[middle]), *after))
        if isinstance(value, Group) and value.kind == "variants":
            return Group("variants", tuple(map(restate, value.members)))
        return value

    pairs: Pairs = {p: restate(v) for p, v in entry.features.items() if p.partition("|")[0] != root}
    return entry.stating(pairs | {path: text for text, path in names.items()})


def _forms(value: Value) -> list[Group]:
    if not isinstance(value, Group):
        return []
    if value.kind == "variants":
        return [form for member in value.members for form in _forms(member)]
    return [value] if value.kind == "concat" else []
