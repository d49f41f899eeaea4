"""Names made from definitions, so that each word is true of every member: `weak-noun-root`."""

from collections.abc import Iterator
from itertools import count

from lexconv.induction.cohesive.lattice import Class
from lexconv.induction.cohesive.profiles import Profiles, Test
from lexconv.induction.glossary import KINDS_OF_ENTRY
from lexconv.induction.words import Words, spell, taken_names, words_of_feature
from lexconv.model import ROOT, TYPE, Hierarchy

_LONGEST_NAME = 40
_MOST_TERMS = 5


def name_classes(
    classes: list[Class], profiles: Profiles, lexicon: Hierarchy, reserved: frozenset[str]
) -> dict[Class, str]:
    """Give each class a name. Reviewed ones keep theirs, and more general ones choose first."""
    namer = _Namer(classes, profiles, lexicon, taken_names(lexicon, reserved))
    names = {each: each.reviewed.name for each in classes if each.reviewed}
    namer.holders = {name.casefold(): each for each, name in names.items()}
    for each in sorted(classes, key=_depth):
        if each not in names:
            names[each] = namer.name(each, names)
    return names


def _depth(each: Class) -> int:
    depth = 0
    while each.origin:
        each, depth = each.origin, depth + 1
    return depth


class _Namer:
    def __init__(
        self, classes: list[Class], profiles: Profiles, lexicon: Hierarchy, taken: set[str]
    ) -> None:
        self._profiles, self._taken = profiles, taken
        self._words = Words(profiles.coding)
        self.holders: dict[str, Class] = {}
        self._noun = self._root_noun(classes[0], lexicon)

    def _root_noun(self, root: Class, lexicon: Hierarchy) -> str:
        """What the entries are, if the names' header or the top dimension says: `MORPH|KIND`."""
        said = words_of_feature(lexicon.layout.name_header) if lexicon.layout else []
        if root.dimension is not None:
            words = words_of_feature(self._profiles.paths[root.dimension])
            if len(words) == 2 and words[1] in ("kind", "type", "class"):
                said.append(words[0])
        return next((word for word in said if word in KINDS_OF_ENTRY), ROOT)

    def name(self, each: Class, names: dict[Class, str]) -> str:
        for name in self._proposals(each, names):
            key = name.casefold()
            if key not in self._taken and self.holders.setdefault(key, each) is each:
                return name
        raise AssertionError

    def _proposals(self, each: Class, names: dict[Class, str]) -> Iterator[str]:
        tests, base = [], each
        while base.origin and base.test:
            tests.append(base.test)
            base = base.origin
        words = {test: self._words.of(self._profiles.condition(test)) for test in tests}
        # Its own condition, and what kind of thing it holds, are always said.
        kinds = [test for test in tests if words[test] in KINDS_OF_ENTRY]
        chosen = {*tests[:1], *kinds[-2:], *([] if base.parents else tests[-1:])}
        within = base.members

        def spelt(chosen: set[Test], full: bool = False, noun: bool = False) -> str:
            conditions = [self._profiles.condition(test) for test in tests if test in chosen]
            words = [self._words.of(condition, full) for condition in conditions]
            if base.parents:
                words.append(spell(names[base].casefold(), _LONGEST_NAME))
            elif noun or not words or self._needs_noun(words[-1], conditions[-1].path):
                words.append(self._noun)
            name = "-".join(dict.fromkeys(words))
            return name if name[0].isalpha() else f"type-{name}"

        if len(tests) <= _MOST_TERMS and len(spelt(set(tests))) <= _LONGEST_NAME:
            chosen.update(tests)
        while test := self._most_telling(each, tests, chosen, within):
            if len(chosen) == _MOST_TERMS or len(spelt(chosen | {test})) > _LONGEST_NAME:
                break
            chosen.add(test)
        yield (name := spelt(chosen))
        # Add what tells this class from the one that has the name.
        while rival := self.holders.get(name.casefold()):
            extent = self._profiles.extent
            telling = [t for t in tests if t not in chosen and rival.members & ~extent(t)]
            if not telling:
                break
            chosen.add(min(telling, key=lambda test: len(spelt(chosen | {test}))))
            yield (name := spelt(chosen))
        yield spelt(chosen, noun=True)
        if not tests:
            yield from (f"any-{name}", "lexical-entry")
        yield (name := spelt(chosen, full=True))
        yield from (f"{name}-{number}" for number in count(2))

    def _needs_noun(self, last: str, path: str) -> bool:
        return self._noun != ROOT and path != TYPE and last not in KINDS_OF_ENTRY

    def _most_telling(
        self, each: Class, tests: list[Test], chosen: set[Test], within: int
    ) -> Test | None:
        """Find the test that shuts out most of the others that the name would still describe."""
        for test in chosen:
            within &= self._profiles.extent(test)
        if within == each.members:
            return None
        left = {
            test: (within & self._profiles.extent(test) & ~each.members).bit_count()
            for test in tests
            if within & ~self._profiles.extent(test)
        }
        # Only the order of magnitude counts, since a small edit changes the exact number.
        return min(left, key=lambda test: left[test].bit_length(), default=None)
