"""Inflection classes: names and definitions by an ending, or else by a model word."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count

from lexconv.induction.glossary import KINDS_OF_ENTRY
from lexconv.induction.words import Words, spell, words_of_feature
from lexconv.model import About, Form, Group, Hierarchy, Node, Pairs, Path, paths
from lexconv.model.definitions import Condition
from lexconv.model.inheritance import entry_pairs
from lexconv.model.references import Unresolved, evaluate, referenced_paths
from lexconv.model.values import spelling
from lexconv.morphology.alignment import common_end
from lexconv.morphology.columns import variants
from lexconv.morphology.marks import is_form

#: A path that serves induction alone, and that no lexicon can have.
CITATION_ENDING: Path = "|ending"

_MOST_CONJUGATIONS, _NEARLY_ALL = 4, 0.97
_LONGEST_ENDING = 6
#: Fewer members than this may share an ending by chance.
_FEWEST_WITH_AN_ENDING = 5
#: Endings define the declensions and conjugations, which stand this close to the root.
_LEVELS_WITH_ENDINGS = 2


def with_citation_endings(lexicon: Hierarchy) -> Hierarchy:
    """Give each entry the ending of its first form at CITATION_ENDING, if there are just a few.

    Conjugations often show there, as in -ar, -er and -ir, where no single rule tells them apart.
    """
    forms = _Forms(lexicon, [entry.features for entry in lexicon.entries])
    words = forms.at(forms.cells[0]) if forms.cells else []
    for length in range(_LONGEST_ENDING, 0, -1):
        counts = Counter(word[-length:] for word in words if len(word) > length)
        usual = dict(counts.most_common(_MOST_CONJUGATIONS))
        if len(usual) > 1 and sum(usual.values()) >= _NEARLY_ALL * len(words):
            entries = [
                entry.stating({CITATION_ENDING: word[-length:]} | entry.features)
                if word[-length:] in usual
                else entry
                for entry, word in zip(lexicon.entries, words, strict=True)
            ]
            return lexicon.with_nodes(lexicon.classes, entries)
    return lexicon


def named_by_words(
    hierarchy: Hierarchy, new: set[str], taken: set[str], words: Words, defective: frozenset[str]
) -> Hierarchy:
    """Rename those of the `new` classes that a rule for word forms defines, and all below them.

    A class goes by an ending if just its members have that: `ar-verb`. Any other goes by a member
    that overrides nothing: `like-Baum`. No class gets a `taken` name, which is case-folded.
    """
    members, rows = hierarchy.members(), list(entry_pairs(hierarchy))
    forms = _Forms(hierarchy, rows)
    taken = taken | {node.name.casefold() for node in hierarchy.classes if node.name not in new}
    root = hierarchy.classes[0].name
    names: dict[str, str] = {}
    depths = {root: 0}
    classes = []
    for node in hierarchy.classes:
        about, parents = node.about or About(), node.parents
        depths[node.name] = 1 + depths[parents[0]] if parents else 0
        conditions = about.definition or ()
        proposals: Iterator[str] = iter(())
        if conditions and conditions[0].path == CITATION_ENDING and conditions[0].value:
            cited = Condition(forms.cells[0], ending=spelling(conditions[0].value))
            about = about._replace(definition=(cited,))
            proposals = _numbered(_ending_name(cited, forms.cells, root))
            if not spell(cited.ending or "")[:1].isalnum():
                # A vowel sign alone makes no name.
                proposals = _model_words(hierarchy, members[node.name], node.name, defective)
        elif node.name in new and any(_is_on_rules(each, hierarchy) for each in conditions):
            proposals = _model_words(hierarchy, members[node.name], node.name, defective)
            if depths[node.name] <= _LEVELS_WITH_ENDINGS and len(parents) == 1:
                others = set(members[parents[0]]).difference(members[node.name])
                if ending := forms.ending_of(members[node.name], others, conditions[0].path):
                    about = about._replace(definition=(ending,))
                    proposals = chain([_ending_name(ending, forms.cells, root)], proposals)
        elif node.name in new and conditions and any(names[p] != p for p in parents):
            kinds = _numbered(names[parents[0]])
            if "like-" in names[parents[0]]:
                # The parent's model word may be of another gender, say, than this class.
                kinds = _model_words(hierarchy, members[node.name], node.name, defective)
            proposals = map(f"{words.of(conditions[0])}-".__add__, kinds)
        proposals = chain(proposals, _numbered(node.name))
        is_new = node.name in new
        name = (
            next(each for each in proposals if each.casefold() not in taken)
            if is_new
            else node.name
        )
        taken.add(name.casefold())
        names[node.name] = name
        renamed = tuple(names[parent] for parent in parents)
        classes.append(Node(name, renamed, _stated(node), node.file, node.line, about))
    homes = {old: (name,) for old, name in names.items()}
    entries = [
        entry.stating(_stated(entry), homes[entry.parents[0]]) for entry in hierarchy.entries
    ]
    return hierarchy.with_nodes(classes, entries)


def _is_on_rules(condition: Condition, hierarchy: Hierarchy) -> bool:
    is_built = condition.value is not None and bool(referenced_paths([condition.value]))
    return is_built or condition.path in hierarchy.hidden


def _stated(node: Node) -> Pairs:
    return {path: value for path, value in node.features.items() if path != CITATION_ENDING}


class _Forms:
    """The whole forms of the entries, worked out for a cell when it is first asked for."""

    def __init__(self, hierarchy: Hierarchy, rows: list[Pairs]) -> None:
        self._rows = rows
        built = {p for pairs in rows for p, value in pairs.items() if type(value) in (Form, Group)}
        self.cells = [path for path in hierarchy.paths() if path in built - hierarchy.hidden]
        self._known: dict[Path, list[str]] = {}

    def ending_of(self, members: list[int], others: set[int], cell: Path) -> Condition | None:
        """Find an ending that all the members have and no other: in the first cell, or in this."""
        for path in (
            dict.fromkeys([*self.cells[:1], cell]) if members[_FEWEST_WITH_AN_ENDING - 1 :] else ()
        ):
            if path in self.cells:
                forms = self.at(path)
                ending = common_end(forms[n] for n in members if forms[n]).strip()
                is_telling = not any(forms[number].endswith(ending) for number in others)
                is_usual = 2 * sum(bool(forms[number]) for number in members) > len(members)
                if (
                    0 < len(ending) <= _LONGEST_ENDING
                    and is_telling
                    and is_usual
                    and ending[0].isalnum()
                ):
                    return Condition(path, ending=ending)
        return None

    def at(self, path: Path) -> list[str]:
        if path not in self._known:
            forms = self._known[path] = [""] * len(self._rows)
            for number, pairs in enumerate(self._rows):
                with suppress(Unresolved):
                    form = spelling(variants(evaluate(pairs.get(path, ""), pairs))[0]) or ""
                    forms[number] = form if is_form(form) else ""
        return self._known[path]


def _ending_name(ending: Condition, cells: list[Path], root: str) -> str:
    """Such as `ar-verb` for the citation form, and `ae-gen-sg` for another cell."""
    word = spell("".join((ending.ending or "").split()))
    everywhere = set(paths.split(cells[0])).intersection(*map(paths.split, cells[1:] or [""]))
    features = [feature for feature in paths.split(ending.path) if feature not in everywhere]
    is_cited = ending.path == cells[0] and root.casefold() in KINDS_OF_ENTRY
    cell = [] if is_cited else [part for feature in features for part in words_of_feature(feature)]
    return "-".join([word, *cell, *[root.casefold()] * (root.casefold() in KINDS_OF_ENTRY)])


def _model_words(
    hierarchy: Hierarchy, members: list[int], name: str, defective: frozenset[str]
) -> Iterator[str]:
    """The members that state least come first, and of those the ones in the largest class."""
    entries = [hierarchy.entries[number] for number in members]
    sizes = Counter(entry.parents for entry in entries)
    overrides = {id(e): len(e.features) for e in entries}
    entries.sort(key=lambda e: (-sizes[e.parents], spell(e.name) != e.name, len(e.name)))
    entries.sort(key=lambda e: (e.name in defective, overrides[id(e)], e.parents != (name,)))
    words = [word for entry in entries if (word := spell(entry.name))]
    yield from (f"like-{word}" for word in words)
    yield from _numbered(f"like-{words[0]}") if words else ()


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{number}" for number in count(2))
