"""Groups the steps of all derivations into lexical rules.

A word passes through one rule of each position. The rules of a position divide the cells into
bundles of features, such as the locative, and a lexeme selects one rule for each bundle.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from lexconv.formats.tdl.inflecting.bundles import Features, Paradigm, narrowed
from lexconv.formats.tdl.inflecting.derivations import Derivations, Exponent, Position
from lexconv.formats.tdl.inflecting.patterns import CONTEXT, PatternFinder, letter_classes
from lexconv.formats.tdl.syntax.affix_patterns import Affix, Pattern, can_be_listed
from lexconv.model import Path
from lexconv.model.sound_rules import is_symbol, sounds_of

#: By stem, its forms.
Spellings = dict[str, tuple[str, ...]]

_MOST_TRIED = 200
#: Fits no word. Only a rule with a pattern can have irregular forms.
_NO_PATTERN = Pattern(tuple("_none"), tuple("_irregular"))


@dataclass(eq=False)
class Rule:
    exponent: Exponent
    spellings: Spellings = field(default_factory=dict)
    affix: Affix = field(default_factory=Affix)

    def irregular_forms(self) -> Iterator[tuple[str, str]]:
        """Yield each form that must be listed, with its stem."""
        for stem, forms in self.spellings.items():
            if set(self.affix.forms(stem)) != set(forms):
                yield from ((form, stem) for form in forms)


@dataclass(eq=False)
class Bundle:
    """The cells with some features, in which each lexeme has one exponent."""

    position: Position
    features: Features
    cells: list[Path]
    rules: list[Rule] = field(default_factory=list)
    #: By the number of a lexeme, its rule.
    selected: dict[int, Rule] = field(default_factory=dict)
    #: The lexemes that lack these cells. Only the last position says so.
    gaps: set[int] = field(default_factory=set)


class RuleSystem:
    """Holds the bundles of each position, with their rules. `classes` has each lexeme's class."""

    def __init__(self, derivations: Derivations, classes: Sequence[str]) -> None:
        self._derivations, self._lexemes, self._classes = derivations, derivations.lexemes, classes
        cells = list(dict.fromkeys(cell for lexeme in self._lexemes for cell in lexeme.words))
        self.paradigm = Paradigm(cells)
        words = {form for each in self._lexemes for w in each.words.values() for form in w.forms}
        self._letter_classes = letter_classes(sorted(words), derivations.phonology)
        self.finder = PatternFinder(self._letter_classes)
        self._by_sound_rules = cache(self._tried)
        #: For each cell and lexeme, what the rules so far have made of the stem.
        self._words: dict[Path, dict[int, str]] = {cell: {} for cell in cells}
        for number, lexeme in enumerate(self._lexemes):
            for cell in lexeme.words:
                self._words[cell][number] = lexeme.stem
        #: The features that some sequence of the rules so far gives a word.
        self._reached: list[Features] = [self.paradigm.any_features]
        self.bundles: list[Bundle] = []
        for index in range(len(derivations.positions)):
            self._add_position(index)

    def _add_position(self, index: int) -> None:
        self._index, self._position = index, self._derivations.positions[index]
        self._is_last = self._position is self._derivations.positions[-1]
        self._exponents = {cell: self._exponents_in(cell) for cell in self._words}
        self._results = {cell: self._results_in(cell) for cell in self._words}
        self._agree = cache(self._can_share_rules)
        used = {exponent for own in self._exponents.values() for exponent in own.values()}
        if not self._is_last and used <= {Exponent()}:
            return
        found = self.paradigm.bundles(self._can_be_bundle)
        bundles = [Bundle(self._position, features, cells) for cells, features in found]
        for bundle in bundles:
            self._select_rules(bundle)
            for rule in bundle.rules:
                rule.affix = self._affix(rule)
            if not self._is_last:
                self._apply(bundle)
        self.bundles += bundles
        self._reached = [
            word for each in bundles for word in narrowed(self._reached, each.features)
        ]

    def _exponents_in(self, cell: Path) -> dict[int, Exponent]:
        steps = ((n, self._lexemes[n].words[cell].steps) for n in self._words[cell])
        return {number: own[self._index].exponent for number, own in steps if own}

    def _results_in(self, cell: Path) -> dict[int, tuple[str, ...]]:
        """An irregular form takes what the inner rules give, and is listed under the last."""
        if self._is_last:
            return {n: self._lexemes[n].words[cell].forms for n in self._words[cell]}
        regular = self._exponents[cell]
        return {n: self._lexemes[n].words[cell].steps[self._index].results for n in regular}

    def _can_be_bundle(self, cells: list[Path], features: Features) -> bool:
        """The last rule must leave no feature open, and complete no word that is in no cell."""
        if not all(self._agree(*pair) for pair in combinations(cells, 2)):
            return False
        words = narrowed(self._reached, features) if self._is_last else ()
        return all(map(self.paradigm.is_cell, words))

    def _can_share_rules(self, cell: Path, other: Path) -> bool:
        """Tell whether one rule for each lexeme can serve in both cells."""
        words, others = self._words[cell], self._words[other]
        if self._is_last and words.keys() != others.keys():
            return False
        exponents = self._exponents[other]
        if any(exponents.get(n, own) != own for n, own in self._exponents[cell].items()):
            return False
        for number, word in words.items():
            if others.get(number) == word:
                first, second = self._results[cell].get(number), self._results[other].get(number)
                if first and second and first != second:
                    return False
        return True

    def _select_rules(self, bundle: Bundle) -> None:
        """A lexeme without an exponent of its own takes the one that is usual in its class."""
        exponents: dict[int, Exponent] = {}
        spellings: list[Spellings] = [{} for _ in self._lexemes]
        for cell in bundle.cells:
            exponents |= self._exponents[cell]
            for number, results in self._results[cell].items():
                spellings[number][self._words[cell][number]] = results
        if bundle.position.place == 0:
            # No stem is changed on the way to an irregular form.
            having = (number for cell in bundle.cells for number in self._words[cell])
            exponents = dict.fromkeys(having, Exponent()) | exponents
        counts = Counter((self._classes[number], own) for number, own in exponents.items())
        in_class = {name: exponent for (name, exponent), _ in reversed(counts.most_common())}
        usual = next(iter(Counter(exponents.values()).most_common(1)), (Exponent(), 0))[0]
        rules: dict[Exponent, list[Rule]] = {}
        for number, own in enumerate(spellings):
            exponent = exponents.get(number) or in_class.get(self._classes[number], usual)
            alike = rules.setdefault(exponent, [])
            # Homographs whose forms differ cannot share a rule.
            free = (r for r in alike if all(r.spellings.get(w, own[w]) == own[w] for w in own))
            if not (rule := next(free, None)):
                alike.append(rule := Rule(exponent))
                bundle.rules.append(rule)
            rule.spellings |= own
            bundle.selected[number] = rule
            if self._is_last and not own:
                bundle.gaps.add(number)
        self._irregular = {
            (bundle.selected[number], word)
            for cell in bundle.cells
            for number, word in self._words[cell].items()
            if number not in self._exponents[cell]
        }

    def _affix(self, rule: Rule) -> Affix:
        exponent = rule.exponent
        if exponent == Exponent() and all(own == (w,) for w, own in rule.spellings.items()):
            return Affix()
        examples = {w: own for w, own in rule.spellings.items() if (rule, w) not in self._irregular}
        if exponent.is_regular and not exponent.change:
            examples = self._by_sound_rules(exponent.affix, self._position) | examples
        plain = "".join(sound for sound in sounds_of(exponent.affix) if not is_symbol(sound))
        affix = self.finder.affix(
            examples, self._derivations.written(plain), self._position.place < 0
        )
        return affix if affix.patterns else affix._replace(patterns=(_NO_PATTERN,))

    def _tried(self, affix: str, position: Position) -> Spellings:
        """Join an affix to a stem of each shape, so that its patterns serve for new words too."""
        stems: dict[object, str] = {}
        for stem in self._derivations.stems:
            word = self._derivations.written(stem)
            edge = word[: CONTEXT - 1] if position.place < 0 else word[1 - CONTEXT :]
            stems.setdefault(tuple(map(self._letter_classes.get, edge)), stem)
        return {
            self._derivations.written(stem): (self._derivations.joined(stem, affix, position),)
            for stem in list(stems.values())[:_MOST_TRIED]
        }

    def _apply(self, bundle: Bundle) -> None:
        for cell in bundle.cells:
            words = self._words[cell]
            for number, word in words.items():
                rule = bundle.selected[number]
                if word not in rule.spellings:
                    found = tuple(filter(can_be_listed, rule.affix.forms(word)))
                    rule.spellings[word] = found or (word,)
                words[number] = rule.spellings[word][0]
