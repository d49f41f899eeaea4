"""Joins the pieces of a root to whole alternants, so that words with different ablaut look alike.

*Baum, Bäume* and *Kuh, Kühe* are then both `<root>`, `<root|2>e`.
"""

from collections import Counter

from lexconv.model import Form, Group, Hierarchy, Node, Pairs, Path, Reference, Value
from lexconv.model.forms import Part
from lexconv.model.references import evaluate, forms_in


def with_alternants(factored: Hierarchy) -> Hierarchy:
    """Restate the forms of each word over its alternants, numbered from the most used."""
    if not factored.hidden:
        return factored
    root = min(factored.hidden).partition("|")[0]
    entries = [_restated(entry, root) for entry in factored.entries]
    return factored.with_nodes(factored.classes, entries)


def _restated(entry: Node, root: Path) -> Node:
    forms = [form for value in entry.features.values() for form in forms_in(value)]
    # Where no form starts with the root, its first sound alternates, as in *Ofen, Öfen*.
    has_prefixes = any(isinstance(form.parts[0], Reference) for form in forms)

    def cut(form: Form) -> tuple[tuple[Part, ...], Value, tuple[Part, ...]]:
        places = [n for n, part in enumerate(form.parts) if isinstance(part, Reference)] or [0]
        start, end = places[0] if has_prefixes else 0, places[-1] + 1
        middle = evaluate(Form(form.parts[start:end]), entry.features)
        return form.parts[:start], middle, form.parts[end:]

    cuts = {form: cut(form) for form in forms}
    uses = Counter(cuts[form][1] for form in forms)
    ranked = enumerate(uses.most_common(), 1)
    names = {text: root if n == 1 else f"{root}|{n}" for n, (text, _) in ranked}

    def restate(value: Value) -> Value:
        if isinstance(value, Form):
            before, middle, after = cuts[value]
            return Form((*before, Reference(names[middle]), *after))
        if isinstance(value, Group) and value.kind == "variants":
            return Group("variants", tuple(map(restate, value.members)))
        return value

    pairs: Pairs = {p: restate(v) for p, v in entry.features.items() if p.partition("|")[0] != root}
    return entry.stating(pairs | {path: text for text, path in names.items()})
