"""Finds the spelling patterns of a rule, from the stems that it takes and its forms of them.

A parser accepts every pattern that fits, so no stem may fit two. They are the leaves of a tree
that reads a stem from its edge, and branches on the classes that the sound rules tell apart.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from difflib import SequenceMatcher
from functools import cache
from itertools import product
from os.path import commonprefix
from string import ascii_lowercase, digits
from typing import NamedTuple

from lexconv.formats.tdl.syntax.affix_patterns import Affix, Letter, Pattern, lowered
from lexconv.model.sound_rules import Phonology
from lexconv.morphology.sounds import vowels_of

#: A pattern looks at so many letters beyond those that it changes.
CONTEXT = 4
#: A change is rare if fewer stems than this have it.
_RARE = 3
#: An irregular form weighs as much as so many patterns.
_IRREGULAR_COST = 3
#: The compilers do not agree on how a pattern escapes these.
_UNSAFE = frozenset("()!?*\\;\"'`,|#%^$.:<>[]")
#: ACE takes one ASCII character for the name of a set, and ignores its case.
_SET_NAMES = ascii_lowercase + digits
_MOST_SPELT_OUT = 30

Letters = frozenset[str]


class _Edit(NamedTuple):
    """Replaces some letters, read from the edge. A number keeps the letter at that depth."""

    cut: int
    new: tuple[str | int, ...]


class _Example(NamedTuple):
    #: The stem's letters from its edge, and an edit for each of its forms.
    letters: str
    edits: tuple[_Edit, ...]


class Leaf(NamedTuple):
    """The letters that may stand at each depth, and what is done to such stems."""

    context: tuple[Letters, ...]
    edits: tuple[_Edit, ...]


def letter_classes(words: Collection[str], phonology: Phonology | None) -> dict[str, Letters]:
    """Give each letter those that no sound rule tells from it. Vowels and consonants differ."""
    named: list[Collection[str]] = [vowels_of(words)]
    for rewrite in phonology.rewrites() if phonology else ():
        named += [place.members for place in (*rewrite.left, *rewrite.right)]
        named += [[sound] for sound in rewrite.target]
    sets = [set(map(lowered, sounds)) for sounds in named]
    classes: dict[object, set[str]] = {}
    for letter in set("".join(words)):
        key = letter if letter in _UNSAFE else tuple(letter in each for each in sets)
        classes.setdefault(key, set()).add(letter)
    return {letter: frozenset(members) for members in classes.values() for letter in members}


class PatternFinder:
    """Finds the patterns of a grammar's rules, which share its letter sets."""

    def __init__(self, classes: Mapping[str, Letters]) -> None:
        self._classes = classes
        self._edit = cache(_edit)
        #: By its letters, and by how often they came before in a pattern, each set that has a name.
        self.sets: dict[tuple[Letters, int], Letter] = {}

    def affix(self, forms: Mapping[str, tuple[str, ...]], ending: str, is_prefix: bool) -> Affix:
        """Give patterns for as many of the forms as is worth while. `ending` is their affix."""
        from_edge = 1 if is_prefix else -1
        examples = []
        for stem, own in forms.items():
            edits = tuple(
                self._edit_of(stem[::-from_edge], f[::-from_edge], ending[::-from_edge])
                for f in own
            )
            if all(_is_pattern(stem[::from_edge], edit) for edit in edits):
                examples.append(_Example(stem[::from_edge], edits))
        leaves = _merged(self._grown(examples, ())[1]) if examples else []
        leaves.sort(key=lambda leaf: (len(leaf.context), list(map(sorted, leaf.context))))
        patterns = [pattern for leaf in leaves for pattern in self._patterns(leaf, from_edge)]
        return Affix(is_prefix, tuple(patterns))

    def _edit_of(self, stem: str, form: str, ending: str) -> _Edit:
        """The words end at the edge that changes."""
        if form.startswith(stem):
            return self._edit("", form[len(stem) :], "")
        ending = ending if form.endswith(ending) else ""
        form = form.removesuffix(ending)
        same = len(commonprefix([stem, form]))
        return self._edit(stem[same:], form[same:], ending)

    def _grown(
        self, examples: list[_Example], context: tuple[Letters, ...]
    ) -> tuple[int, list[Leaf]]:
        """Give the cheapest leaves for the stems that have this context, and their cost."""
        counts = Counter(example.edits for example in examples)
        edits, count = counts.most_common(1)[0]
        usual = [example for example in examples if example.edits == edits]
        leaves = self._leaves(usual, context)
        cost = len(leaves) + _IRREGULAR_COST * (len(examples) - count)
        depth = len(context)
        if count == len(examples) or depth >= CONTEXT + max(e.cut for own in counts for e in own):
            return cost, leaves
        longer = [example for example in examples if len(example.letters) > depth]
        split_cost, split = _IRREGULAR_COST * (len(examples) - len(longer)), []
        for letters, group in self._branches(longer, depth).items():
            own_cost, own = self._grown(group, (*context, letters))
            split_cost += own_cost
            split += own
        merged = _merged(split)
        split_cost -= len(split) - len(merged)
        return (split_cost, merged) if split_cost <= cost else (cost, leaves)

    def _leaves(self, alike: list[_Example], context: tuple[Letters, ...]) -> list[Leaf]:
        """Lengthen the context to all the letters that the examples' one edit replaces.

        A rare change gets one more, or a parser would try to undo it on most words. A letter that
        is seen alone does not stand for its class.
        """
        edits, depth = alike[0].edits, len(context)
        cut = max(edit.cut for edit in edits)
        is_rare = cut and len(alike) < _RARE and all(each.letters[cut:] for each in alike)
        # The LKB refuses a pattern that leaves nothing.
        is_bare = any(edit == (cut, ()) for edit in edits)
        if depth >= cut + (is_rare or is_bare):
            return [Leaf(context, edits)]
        leaves = []
        for letters, group in self._branches(alike, depth).items():
            seen = frozenset(example.letters[depth] for example in group)
            leaves += self._leaves(group, (*context, letters if len(seen) > 1 else seen))
        return _merged(leaves)

    def _branches(self, examples: list[_Example], depth: int) -> dict[Letters, list[_Example]]:
        """A letter that some edit drops stands apart from its class."""
        dropped = {
            letters[depth]
            for letters, edits in examples
            if any(depth < edit.cut and depth not in edit.new for edit in edits)
        }
        by_letter: dict[str, list[_Example]] = {}
        for example in examples:
            by_letter.setdefault(example.letters[depth], []).append(example)
        branches: dict[Letters, list[_Example]] = {}
        for letter, group in by_letter.items():
            alone = frozenset(letter)
            letters = alone if letter in dropped else self._classes.get(letter, alone) - dropped
            if letter not in _UNSAFE:
                branches.setdefault(letters, []).extend(group)
        return branches

    def _patterns(self, leaf: Leaf, from_edge: int) -> list[Pattern]:
        """A letter that is dropped is spelt out, since parsing could not put it back."""
        choices: list[list[str | Letter]] = []
        uses: Counter[Letters] = Counter()
        for depth, letters in enumerate(leaf.context):
            is_kept = all(depth >= edit.cut or depth in edit.new for edit in leaf.edits)
            named = is_kept and len(letters) > 1 and self._letter(letters, uses[letters])
            choices.append([named] if named else [*sorted(letters)])
            uses[letters] += 1
        patterns = []
        for old in product(*choices):
            for cut, new in leaf.edits:
                items = (*(old[i] if isinstance(i, int) else i for i in new), *old[cut:])
                patterns.append(Pattern(old[::from_edge], items[::from_edge]))
            if len(patterns) > _MOST_SPELT_OUT:
                return []
        return patterns

    def _letter(self, letters: Letters, earlier: int) -> Letter | None:
        """Within a pattern a name stands for one letter, so a set that recurs needs another."""
        if (letters, earlier) not in self.sets and len(self.sets) < len(_SET_NAMES):
            self.sets[letters, earlier] = Letter(_SET_NAMES[len(self.sets)], letters)
        return self.sets.get((letters, earlier))


def _edit(old: str, new: str, ending: str) -> _Edit:
    """Describe how the end of a word changes.

    >>> _edit("ing", "ang", "st")
    _Edit(cut=3, new=('t', 's', 0, 1, 'a'))
    """
    items: list[str | int] = list(new + ending)
    for start, place, size in SequenceMatcher(None, old, new).get_matching_blocks():
        items[place : place + size] = (len(old) - 1 - n for n in range(start, start + size))
    return _Edit(len(old), tuple(reversed(items)))


def _is_pattern(letters: str, edit: _Edit) -> bool:
    """Suppletion is none: something of the stem must stay."""
    keeps = edit.cut < len(letters) or any(isinstance(item, int) for item in edit.new)
    return keeps and _UNSAFE.isdisjoint(edit.new)


def _merged(leaves: Iterable[Leaf]) -> list[Leaf]:
    """Join the leaves that differ only in the letters at one depth."""
    found = list(leaves)
    for depth in range(max((len(leaf.context) for leaf in found), default=0)):
        joined: dict[object, Leaf] = {}
        for context, edits in found:
            before, after = context[:depth], context[depth + 1 :]
            if other := joined.get(key := (len(context), before, after, edits)):
                context = (*before, context[depth] | other.context[depth], *after)
            joined[key] = Leaf(context, edits)
        found = list(joined.values())
    return found
