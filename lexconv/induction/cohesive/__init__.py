"""The cohesive method: classes that each have a definition, and a name made from it.

It follows how Lüngen and Sporleder say a linguist works. A class is partitioned by its dimension,
and what recurs in several branches becomes a class beside the main line.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lexconv.induction.cohesive.cross import CrossClassifier, recurring_dimensions
from lexconv.induction.cohesive.inflection import named_by_words, with_citation_endings
from lexconv.induction.cohesive.lattice import Class, in_reading_order
from lexconv.induction.cohesive.limits import Limits, limits_for, look_like_signs
from lexconv.induction.cohesive.main_line import MainLine
from lexconv.induction.cohesive.names import name_classes
from lexconv.induction.cohesive.profiles import Indices, Profiles, profiles_of
from lexconv.induction.cohesive.start import filed_under_start, notes_on_start, without_idle_classes
from lexconv.induction.cohesive.statements import Values, homes_of
from lexconv.induction.cohesive.subclasses import add_inflection_classes
from lexconv.induction.settings import Settings
from lexconv.induction.steering import root_paths, steering
from lexconv.induction.table import encode
from lexconv.induction.words import Words, taken_names
from lexconv.model import TYPE, About, Hierarchy, Node, Pairs
from lexconv.model.alike import map_alike, restated
from lexconv.model.inheritance import class_pairs, expand, not_inherited, without_absences
from lexconv.model.references import referenced_paths
from lexconv.model.values import ABSENCE, same_pairs


def induce(lexicon: Hierarchy, settings: Settings) -> Hierarchy:
    """Induce classes over a flat lexicon, below those of --start if that is given."""
    steered = steering(settings, lexicon)
    if filed := filed_under_start(lexicon, settings):
        start = settings.reviewed
        if start and start.hidden and _has_same_entries(filed, start):
            # The gaps are back in these entries, and would make classes of their own.
            filed.notes += notes_on_start(filed, settings)
            return filed
        lexicon = _without_absences(expand(filed, keep_references=True))
    if lexicon.hidden and not filed:
        lexicon = with_citation_endings(lexicon)
    known, local = lexicon.paths(), {*steered.local, *root_paths(lexicon)}
    used = [path for path in known if path not in local]
    coding = encode(lexicon, used, defaults=settings.shape == "defaults")
    given = [TYPE] * (TYPE in coding.attributes) + steered.prefer
    homes = None
    if filed:
        numbers = {node.name: number for number, node in enumerate(filed.classes)}
        homes = [numbers[entry.parents[0]] for entry in filed.entries]
    profiles = profiles_of(coding, known, given, homes)
    if of_words := [n for n, path in enumerate(profiles.paths) if path in settings.word_paths]:
        profiles = profiles.without(np.array(of_words), profiles.of_entry.tolist())
    pairs = sum(len(entry.features) for entry in lexicon.entries)
    types = len(profiles.codes[profiles.paths.index(TYPE)]) if TYPE in given else 0
    size = len(lexicon.entries), pairs
    limits = limits_for(settings, *size, types, look_like_signs(*size, used))
    if lexicon.hidden:
        limits = limits.for_paradigms(settings)
    has_inflection_classes = bool(lexicon.hidden) and settings.shape == "defaults"

    def grow(profiles: Profiles, limits: Limits) -> tuple[MainLine, list[Class]]:
        columns = {path: column for column, path in enumerate(profiles.paths)}
        deferred = [
            columns[path] for path in (*steered.defer, *settings.clitics) if path in columns
        ]
        everything = (1 << len(profiles)) - 1
        root = Class(everything, direct=everything)
        classes = _reviewed(filed, homes, profiles) if filed and homes else [root]
        line = MainLine(profiles, classes, limits, deferred)
        tops = line.split_on([columns[path] for path in given], TYPE in given)
        if has_inflection_classes:
            built = {path for path, value in coding.pairs.values() if referenced_paths([value])}
            add_inflection_classes(line, tops, lexicon.hidden, built)
        else:
            line.grow(tops)
        return line, tops

    line, tops = grow(profiles, limits)
    if limits.whole_signs and TYPE not in given:
        # In a grammar, any difference is one of type, unless entries state it for themselves.
        ignored = np.setdiff1d(_idiosyncratic(line), [*map(profiles.paths.index, given)])
        if 2 * len(ignored) < len(profiles.paths):
            signs = profiles.without(ignored.astype(int), homes)
            line, tops = grow(signs, limits.without_evidence())
        else:
            # No grammar lets entries state most of their paths.
            limits = limits_for(settings, *size, types, whole_signs=False)
            line, tops = grow(profiles, limits)
    if settings.shape == "multiple" and not filed:
        cross = CrossClassifier(line, settings.max_glb)
        if not limits.whole_signs:
            cross.add_dimensions(recurring_dimensions(line, tops))
        cross.add_bundles(tops)
    found = _hierarchy(line, lexicon, settings, filed)
    if filed:
        found = without_idle_classes(found, filed)
    if lexicon.hidden:
        new = {node.name for node in found.classes} - {
            n.name for n in (filed.classes if filed else ())
        }
        taken = taken_names(lexicon, settings.reserved_names)
        found = named_by_words(found, new, taken, Words(coding), settings.defective)
    found.notes += notes_on_start(found, settings)
    return found


def _has_same_entries(one: Hierarchy, other: Hierarchy) -> bool:
    return len(one.entries) == len(other.entries) and all(
        (a.name, a.parents) == (b.name, b.parents) and same_pairs(a.features, b.features)
        for a, b in zip(one.entries, other.entries, strict=True)
    )


def _without_absences(lexicon: Hierarchy) -> Hierarchy:
    """An absence that overrides a reviewed class is no value to define a new class by."""
    entries = restated(lexicon.entries, lambda entry: without_absences(entry.features))
    return lexicon.with_nodes(lexicon.classes, entries)


def _reviewed(filed: Hierarchy, homes: Sequence[int], profiles: Profiles) -> list[Class]:
    home_of = np.zeros(len(profiles), np.intp)
    home_of[profiles.of_entry] = homes
    classes: dict[str, Class] = {}
    for number, node in enumerate(filed.classes):
        direct = profiles.as_bits(np.flatnonzero(home_of == number))
        each = Class(0, [classes[name] for name in node.parents], direct=direct, reviewed=node)
        for above in each.lineage():
            above.members |= direct
        classes[node.name] = each
    return list(classes.values())


def _idiosyncratic(line: MainLine) -> Indices:
    """Find the columns that often set one entry apart from the rest of a lowest class."""
    profiles = line.profiles
    varying: Counter[int] = Counter()
    lone: Counter[int] = Counter()
    for each in line.classes:
        if each.direct == each.members != 0:
            rows = profiles.as_rows(each.members)
            cells = profiles.cells[rows]
            for column in np.flatnonzero((cells != cells[0]).any(axis=0)).tolist():
                varying[column] += 1
                lone[column] += 1 in np.bincount(cells[:, column], profiles.weights[rows])
    return np.array([c for c, times in lone.items() if times > 1 and 3 * times >= varying[c]])


def _hierarchy(
    line: MainLine, lexicon: Hierarchy, settings: Settings, filed: Hierarchy | None
) -> Hierarchy:
    profiles = line.profiles
    classes = in_reading_order(line.classes)
    homes = homes_of(classes, profiles)
    names = name_classes(classes, profiles, lexicon, settings)
    values = Values(classes, homes, profiles)
    reviewed_pairs = class_pairs(filed) if filed else {}
    held: dict[Class, Pairs] = {}
    nodes = []
    for each in classes:
        if each.reviewed:
            held[each] = reviewed_pairs[each.reviewed.name]
            nodes.append(each.reviewed)
            continue
        inherited: Pairs = {}
        for parent in each.parents:
            inherited |= held[parent]
        # The types are a grammar's, and no new class can stand above them.
        is_bare = not each.parents and profiles.coding.table.typed
        stated = {} if is_bare else values.stated(each, inherited)
        stated = {p: value for p, value in stated.items() if p not in settings.word_paths}
        held[each] = inherited | stated
        tests = [each.test] if each.test and each.needs_test() else []
        about = About(definition=tuple(map(profiles.condition, tests)))
        nodes.append(Node(names[each], tuple(names[p] for p in each.parents), stated, about=about))

    given = {names[each]: held[each] for each in classes}
    under = [(names[each],) for each in classes]

    def own_pairs(entry: Node) -> Pairs:
        pairs, inherited = entry.features, given[entry.parents[0]]
        own = not_inherited(pairs, inherited)
        if len(inherited) + len(own) > len(pairs):
            return own | {path: ABSENCE for path in inherited if path not in pairs}
        return own

    entries = [e.stating(e.features, under[h]) for e, h in zip(lexicon.entries, homes, strict=True)]
    for entry, own in zip(entries, list(map_alike(own_pairs, entries)), strict=True):
        entry.features = own
    if filed:
        for position, home in enumerate(homes):
            if classes[home].reviewed:
                entries[position] = filed.entries[position]
    return lexicon.with_nodes(nodes, entries)
