"""Adapt the paths and values of new entries to the hierarchy that they are added to."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lexconv.errors import LexconvError, Problem
from lexconv.model import DOC, ROOT, TYPE, Form, Hierarchy, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.inheritance import class_pairs, expand
from lexconv.model.notation import column_kind
from lexconv.model.pairs import reflatten
from lexconv.model.references import evaluate
from lexconv.model.values import atom, is_shared, spelling, string
from lexconv.morphology.fitting import Words, spells


def in_terms_of(
    old: Hierarchy, new: Hierarchy, *, is_grammar: bool = False
) -> tuple[list[Node], list[Problem]]:
    """Give the entries of the flat lexicon `new` as `old` would spell them, and any warnings."""
    renamed = by_letter_case(old.paths(), new.paths())
    entries = [entry.stating(with_paths_renamed(entry.features, renamed)) for entry in new.entries]
    warnings = []
    for path, known in renamed.items():
        first = next(entry for entry in new.entries if path in entry.features)
        message = f"{paths.label(path)} is taken for the hierarchy's {paths.label(known)}"
        warnings.append(Problem(message, first.file, severity="warning"))
    entries = _adapted(old, entries)
    if is_grammar:
        entries = in_grammar_case(entries, old.paths(), [*old.classes, *old.entries], warnings)
    return entries, warnings


def in_grammar_case(
    rows: list[Node], known: list[Path], others: list[Node], notes: list[Problem]
) -> list[Node]:
    """A grammar ignores letter case, so spell features and types as the `others` have them."""
    if all(path in (DOC, path.upper()) for path in known):
        given = Hierarchy.flat(rows).paths()
        upper = {path: path.upper() for path in given if path != DOC and path.upper() not in given}
        rows = [row.stating(with_paths_renamed(row.features, upper)) for row in rows]
    # A file that declares its own types can tell two spellings apart by numbering one.
    pairs = {pair for node in others for pair in node.features.items()}
    if not any(path == TYPE for path, _ in pairs):
        return rows
    types = {(path, name.lower()): value for path, value in pairs if (name := _type_name(value))}
    spelt = []
    for row in rows:
        features = dict(row.features)
        for path, value in row.features.items():
            name = _type_name(value)
            if name != (usual := _type_name(found := types.get((path, name.lower()), value))):
                features[path] = found
                message = f"{name} is taken for {usual}, since a grammar ignores letter case"
                notes.append(Problem(message, row.file, row.line, severity="warning"))
        spelt.append(row.stating(features))
    return spelt


def _type_name(value: Value) -> str:
    name = spelling(value) or ""
    return name if value in (name, atom(name)) else ""


def with_atoms_apart(entries: list[Node], paradigms: Iterable[dict[Path, Form]]) -> list[Node]:
    """Divide whole forms into atoms as the DATR rules would build them: `via` becomes `vi a`."""
    distinct = {tuple(forms.items()): forms for forms in paradigms if forms}.values()
    spellings = [(forms, {p: _without_spaces(f) for p, f in forms.items()}) for forms in distinct]
    return [entry.stating(entry.features | _cut_forms(entry, spellings)) for entry in entries]


def _without_spaces(form: Form) -> Form:
    return Form.of(part.replace(" ", "") if isinstance(part, str) else part for part in form.parts)


def _cut_forms(entry: Node, spellings: list[tuple[dict[Path, Form], dict[Path, Form]]]) -> Pairs:
    """By the paradigm that gives the most forms, and of those by the one with the least stems."""
    pairs, words = entry.features, Words(entry.features)
    options: list[tuple[int, int, Pairs]] = []
    for spaced, joined in spellings:
        if present := [path for path in joined if path in pairs]:
            stems = words.stems(joined)
            given = [path for path in present if spells(joined[path], stems, pairs[path])]
            cut: Pairs = {path: spelling(evaluate(spaced[path], stems)) or "" for path in given}
            options.append((len(cut), -sum(len(spelling(s) or "") for s in stems.values()), cut))
    best = max(options, key=lambda option: option[:2])[2] if options else {}
    # A space that was typed is the entry's own.
    return {} if any(" " in (spelling(pairs[path]) or "") for path in best) else best


def by_letter_case(known: list[Path], given: list[Path]) -> dict[Path, Path]:
    """The paths that differ from a known one in case alone, where neither side tells case apart."""
    uses = Counter(path.casefold() for path in (*known, *given))
    by_key = {path.casefold(): path for path in known}
    return {
        path: by_key[key]
        for path in given
        if uses[key := path.casefold()] == 2 and by_key.get(key, path) != path
    }


def with_paths_renamed(pairs: Pairs, renamed: dict[Path, Path]) -> Pairs:
    """Give the pairs with other paths of the same length."""
    if renamed.keys().isdisjoint(pairs):
        return pairs
    # A reentrancy may name any node on the way to a renamed path.
    nodes = {
        node: known_node
        for path, known in renamed.items()
        for node, known_node in zip(paths.prefixes(path), paths.prefixes(known), strict=True)
    }
    return reflatten(
        {
            renamed.get(path, path): Leaf("same", nodes.get(v.text, v.text)) if is_shared(v) else v
            for path, v in pairs.items()
        }
    )


def _adapted(old: Hierarchy, entries: list[Node]) -> list[Node]:
    """A type that names a class stands for its pairs, and text is a string where the rest are."""
    held = class_pairs(old)
    values: dict[Path, set[Value]] = {}
    for node in (*old.classes, *old.entries):
        for path, value in node.features.items():
            values.setdefault(path, set()).add(value)
    types = set(map(spelling, values.get(TYPE, ())))
    quoted = {path for path in values if column_kind(values[path]) == "string"}
    adapted = []
    for entry in entries:
        pairs = {
            path: string(value) if path in quoted and isinstance(value, str) else value
            for path, value in entry.features.items()
        }
        if (name := spelling(pairs.get(TYPE))) in held and name not in types:
            del pairs[TYPE]
            pairs = held[name] | pairs
        elif stems := sorted(old.hidden.intersection(pairs)):
            message = (
                f"the hierarchy builds forms from {paths.label(stems[0])} and does not show it, so "
                "this value would be lost; rename the attribute, or show that path"
            )
            raise LexconvError(Problem(message, entry.file, entry.line))
        adapted.append(entry.stating(pairs, (ROOT,)))
    return expand(replace(Hierarchy.flat(adapted), hidden=old.hidden)).entries


def homograph_warnings(old: Hierarchy, entries: list[Node]) -> Iterator[Problem]:
    """Warn of each new entry whose name is taken."""
    names = {entry.name for entry in old.entries}
    for entry in entries:
        if entry.name in names:
            message = f"there is already an entry {entry.name}; this one is added as a homograph"
            yield Problem(message, entry.file, entry.line, severity="warning")
