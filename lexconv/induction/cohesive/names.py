"""Names made from definitions, so that each word is true of every member: `weak-noun-root`."""

from collections.abc import Iterator, Sequence
from itertools import count

from lexconv.induction.cohesive.lattice import Class
from lexconv.induction.cohesive.profiles import ABSENT, Profiles, Test
from lexconv.induction.glossary import CLASSIFYING, KINDS_OF_ENTRY
from lexconv.induction.settings import Settings
from lexconv.induction.type_names import TypeNames
from lexconv.induction.words import Words, spell, taken_names, words_of_feature
from lexconv.model import ROOT, TYPE, Hierarchy
from lexconv.model.values import spelling

_MOST_TERMS = 5
#: The share of outsiders that may have a value which names a class in place of an absence.
_MOST_OUTSIDERS = 1 / 3
#: A name may have this many characters, and more while it describes mostly outsiders.
_LONGEST_NAME, _LONGEST_TO_BE_CLEAR = 40, 52


def name_classes(
    classes: list[Class], profiles: Profiles, lexicon: Hierarchy, settings: Settings
) -> dict[Class, str]:
    """Give each class a name. Reviewed ones keep theirs, and more general ones choose first."""
    words, taken = Words(profiles.coding), taken_names(lexicon, settings.reserved_names)
    noun = _noun_for_all(classes[0], profiles, lexicon)
    names = {each: each.reviewed.name for each in classes if each.reviewed}
    holders = {name.casefold(): each for each, name in names.items()}
    style = TypeNames(lexicon, settings.names) if settings.names else None
    namers = [_Namer(each, profiles, words, noun, style) for each in classes if not each.reviewed]
    for namer in sorted(namers, key=lambda namer: len(namer.tests)):
        for name in namer.proposals(holders):
            key = name.casefold()
            if key not in taken and holders.setdefault(key, namer.named) is namer.named:
                names[namer.named] = name
                break
    return names


def _noun_for_all(root: Class, profiles: Profiles, lexicon: Hierarchy) -> str:
    """What the entries are, if the names' header or the top dimension says: `MORPH|KIND`."""
    said = words_of_feature(lexicon.layout.name_header) if lexicon.layout else []
    if root.dimension is not None:
        words = words_of_feature(profiles.paths[root.dimension])
        if len(words) == 2 and words[1] in CLASSIFYING:
            said.append(words[0])
    return next((word for word in said if word in KINDS_OF_ENTRY), ROOT)


class _Namer:
    """Proposes names for one class, from its own test and those on its main line."""

    def __init__(
        self, named: Class, profiles: Profiles, words: Words, noun: str, style: TypeNames | None
    ) -> None:
        self.named, self._profiles, self._words, self._noun = named, profiles, words, noun
        #: Its own test comes first. They lead up to the root, or to a reviewed class.
        self.tests: list[Test] = []
        self._base = named
        while self._base.origin and self._base.test:
            self.tests.append(self._stand_in(self._base, self._base.origin) or self._base.test)
            self._base = self._base.origin
        self._style, self._around = style, self._base.members
        #: The declared type that the name is to be modelled on. It is then none of the tests.
        self._declared = ""
        if style and self.tests and profiles.paths[self.tests[-1].column] == TYPE:
            declared = spelling(profiles.condition(self.tests[-1]).value)
            shared = sorted(profiles.intent(named.members) - {self.tests[-1]})
            if declared and (tests := self.tests[:-1] or shared[:1]):
                self._around = profiles.extent(self.tests[-1])
                self._declared, self.tests = declared, tests

    def _stand_in(self, each: Class, parent: Class) -> Test | None:
        """For a class that an absence defines, find a value of all its members and few others."""
        profiles = self._profiles
        others = parent.members & ~each.members
        if not (others and each.test and each.test.cell == ABSENT and self._is_negation(each.test)):
            return None
        most = _MOST_OUTSIDERS * min(profiles.entries(each.members), profiles.entries(others))
        telling = (
            test
            for test in sorted(profiles.intent(each.members))
            if profiles.entries(others & profiles.extent(test)) <= most
            and not self._is_negation(test)
        )
        return min(telling, key=lambda test: len(self._word(test)), default=None)

    def _is_negation(self, test: Test) -> bool:
        return self._words.is_negation(self._profiles.condition(test))

    def proposals(self, holders: dict[str, Class]) -> Iterator[str]:
        chosen = self._named_tests()
        yield (name := self._spelt(chosen))
        # Add what tells this class from the one that has the name.
        while rival := holders.get(name.casefold()):
            extent = self._profiles.extent
            separating = [t for t in self.tests if t not in chosen and rival.members & ~extent(t)]
            if not separating:
                break
            positive = [test for test in separating if not self._is_negation(test)]
            chosen.add(min(positive or separating, key=lambda t: len(self._spelt(chosen | {t}))))
            yield (name := self._spelt(chosen))
        if not self.tests:
            yield from (f"any-{name}", "lexical-entry")
        elif not (rival or self._declared):
            # A value has the name, and in TDL no class can share it.
            yield f"{name}-{self._noun}"
        yield self._spelt(chosen, in_full=self.tests[:1])
        yield self._spelt(chosen, in_full=self.tests)
        yield from (self._spelt(chosen, self.tests, number) for number in count(2))

    def _named_tests(self) -> set[Test]:
        """All the tests if their words fit in a name, and else those that say most."""
        tests, members = self.tests, self.named.members
        negations = set(filter(self._is_negation, tests))
        is_plain = len(tests) <= _MOST_TERMS and len(negations) <= 1
        if is_plain and len(self._spelt(set(tests))) <= _LONGEST_NAME:
            return set(tests)
        # Its own condition, and what kind of thing it holds, are always said.
        kinds = [test for test in tests if self._word(test) in KINDS_OF_ENTRY]
        chosen = {tests[0], *kinds[-2:], *([] if self._base.parents else tests[-1:])}
        extent, outsiders = self._profiles.extent, self._around & ~members
        for test in chosen:
            outsiders &= extent(test)
        while outsiders and len(chosen) < _MOST_TERMS:
            left = {t: (outsiders & extent(t)).bit_count() for t in tests if outsiders & ~extent(t)}
            if not negations.isdisjoint(chosen):
                # One negation is enough, unless another class has the name.
                left = {test: number for test, number in left.items() if test not in negations}
            if not left:
                break
            # Only the order of magnitude counts, since a small edit changes the exact number.
            best = min(left, key=lambda test: left[test].bit_length())
            is_unclear = outsiders.bit_count() > 2 * members.bit_count()
            room = _LONGEST_TO_BE_CLEAR if is_unclear else _LONGEST_NAME
            if len(self._spelt(chosen | {best})) > room:
                break
            chosen.add(best)
            outsiders &= extent(best)
        return chosen

    def _word(self, test: Test, full: bool = False) -> str:
        return self._words.of(self._profiles.condition(test), full)

    def _spelt(self, chosen: set[Test], in_full: Sequence[Test] = (), number: int = 0) -> str:
        tests = [test for test in self.tests if test in chosen]
        words = list(dict.fromkeys(self._word(test, test in in_full) for test in tests))
        ending = f"-{number}" if number else ""
        if self._style and self._declared:
            return self._style.below(self._declared, "-".join(words) + ending)
        if self._base.reviewed and self._base.parents:
            words.append(spell(self._base.reviewed.name.casefold(), _LONGEST_NAME))
        elif not tests or (
            self._noun != ROOT
            and words[-1] not in KINDS_OF_ENTRY
            and self._profiles.paths[tests[-1].column] != TYPE
        ):
            words.append(self._noun)
        name = "-".join(filter(None, words)) + ending
        return name if name[0].isalpha() else f"type-{name}"
