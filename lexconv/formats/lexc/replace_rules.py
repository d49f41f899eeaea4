"""Writes sound rules as xfst's replace rules, with the meaning that `Phonology.spell` gives them.

The rewrites of a rule apply in parallel. `@->` goes from left to right, and `//` seeks the left
context in the output. xfst has no order among parallel rules, so each rewrite's context excludes
those of the others that could apply in its place.

foma finds no leftmost match among parallel rules, and HFST stalls on many contexts. Where either
matters, a rule is spelt out in plain composition instead.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, islice, product

from lexconv.formats.common.sound_notation import classes_of, rule_lines
from lexconv.formats.lexc.notation import (
    MORPH_BOUNDARY,
    Names,
    Symbols,
    comment,
    definition,
    filled,
    regex_string,
    regex_symbol,
    union,
)
from lexconv.model.sound_rules import BOUNDARY, EDGE, Phonology, Rewrite, SoundRule, Sounds

#: One side of a context, from the place next to the target outwards.
Side = tuple[Sounds, ...]

#: While a rule inserts, this stands before each sound and at the end, and is what it rewrites.
_BETWEEN = "^between"
#: HFST's time doubles with each further context of a parallel rule, and sooner for `//`.
_MOST_CONTEXTS = {"//": 6, "||": 12}


def definitions(phonology: Phonology, names: Names) -> tuple[list[str], list[str]]:
    """Give the blocks that define the classes and the rules, and the rules' names in order."""
    classes = classes_of(phonology.rewrites())
    named = {
        members: names.new(_identifier(name, "Class"))
        for name, members in classes.items()
        if EDGE not in members
    }
    lines = [f"define {name} {union(_marked(members))} ;" for members, name in named.items()]
    blocks = ["\n".join(["# Classes of sounds", *lines])] if lines else []
    rules = []
    for rule in phonology.rules:
        if rule.rewrites:
            rules.append(names.new(_identifier(rule.name, "Rule")))
            above = [comment(line, "#") for line in rule_lines(rule, classes)]
            text = _Rule(rule, named, phonology.names_boundary).definition(rules[-1], names)
            blocks.append("\n".join([*above, text]))
    return blocks, rules


def _identifier(name: str, default: str) -> str:
    words = re.findall("[A-Za-z][A-Za-z0-9]*", name)
    return "".join(word[0].upper() + word[1:] for word in words) or default


def _marked(sounds: Sequence[str]) -> Symbols:
    return tuple({BOUNDARY: MORPH_BOUNDARY, EDGE: " "}.get(sound, sound) for sound in sounds)


class _Rule:
    def __init__(self, rule: SoundRule, classes: dict[Symbols, str], has_boundaries: bool) -> None:
        self._classes, self._has_boundaries = classes, has_boundaries
        self._inserts = any(not rewrite.target for rewrite in rule.rewrites)
        #: What contexts look through.
        self._unseen = (BOUNDARY,) * has_boundaries + (_BETWEEN,) * self._inserts
        rewrites = [
            Rewrite(target, result + (BOUNDARY,) * target.count(BOUNDARY), left[::-1], right)
            for sounds, result, left, right in rule.rewrites
            for target in self._targets(sounds)
        ]
        self._rewrites = list(dict.fromkeys(rewrites))

    def _targets(self, sounds: Symbols) -> Iterator[Symbols]:
        """Give each way in which a target may stand in a word, with the marks inside it."""
        choices: list[list[Symbols]] = []
        for place, sound in enumerate(sounds):
            if self._has_boundaries and place and BOUNDARY not in sounds[place - 1 : place + 1]:
                choices.append([(), (BOUNDARY,)])
            choices.append([(_BETWEEN, sound) if self._inserts and sound != BOUNDARY else (sound,)])
        return (sum(choice, ()) or (_BETWEEN,) for choice in product(*choices))

    def definition(self, name: str, names: Names) -> str:
        text = self._parallel(name) or self._chosen_and_checked(name, names)
        if not self._inserts:
            return text
        mark, boundary = regex_symbol(_BETWEEN), regex_symbol(MORPH_BOUNDARY)
        marking = f"[ {boundary} | 0:{mark} \\{boundary} ]* 0:{mark}"
        return f"{text}\ndefine {name} [ {marking} ] .o. {name} .o. [ {mark} -> 0 ] ;"

    def _parallel(self, name: str) -> str | None:
        """Write one parallel replace rule, unless its targets may overlap or HFST would stall."""
        sign = "//" if any(rewrite.left for rewrite in self._rewrites) else "||"
        if self._unseen and any(rewrite.target[1:] for rewrite in self._rewrites):
            return None
        outer = {each for own in self._rewrites for each, _ in self._covering(own)}
        # A context can exclude a longer target around its own, if that is sure to be rewritten.
        if any(sign == "//" or any(self._rivals(each)) for each in outer):
            return None
        changes: dict[tuple[str, ...], list[str]] = {}
        for rewrite in self._rewrites:
            if contexts := tuple(islice(self._contexts(rewrite), _MOST_CONTEXTS[sign] + 1)):
                change = f"{_target(rewrite.target)} @-> {regex_string(_marked(rewrite.result))}"
                changes.setdefault(contexts, []).append(change)
        if sum(map(len, changes)) > _MOST_CONTEXTS[sign]:
            return None
        lines = []
        for contexts, alike in changes.items():
            where = "" if list(changes) == [("_",)] else f" {sign} {' , '.join(contexts)}"
            lines.append("\n    ".join(filled(f"{each} ," for each in alike))[:-2] + where)
        return definition(name, lines, ",,")

    def _chosen_and_checked(self, name: str, names: Names) -> str:
        """Put numbers for any of the targets, keep the one right choice, and spell the numbers."""
        marks = [f"^{number}" for number in range(1, len(self._rewrites) + 1)]
        read, written = names.new(f"{name}In"), names.new(f"{name}Out")
        targets, results, checks = [f"\\{union(marks)}"], [f"\\{union(marks)}"], []
        for number, (target, result, left, right) in enumerate(self._rewrites):
            mark, after = regex_symbol(marks[number]), self._places(right, 1, "0", "?*")
            targets.append(f"[ {mark} .x. {_target(target)} ]")
            results.append(f"[ {mark} .x. {regex_string(_marked(result))} ]")
            before = f"[ {written}* .o. {self._places(left, -1, '0', '?*')} ].u"
            due = f"[ {read}* .o. {_target(target)} {after} ].u"
            checks.append(f"~[ ~{before} {mark} ?* | ?* {mark} ~[ {read}* .o. {after} ].u ]")
            checks.append(f"~[ {before} [ {due} - [ {union(marks[: number + 1])} ?* ] ] ]")
        return "\n".join(
            [
                "# These rewrites overlap, or are too many to apply in parallel. So each has a",
                "# number, what it reads and writes, and two checks: that its contexts fit, and",
                "# that wherever they do, it or an earlier one is made.",
                definition(read, targets, "|"),
                definition(written, results, "|"),
                definition(name, [f"[ {read}* ].i", *checks, f"{written}*"], ".o."),
            ]
        )

    def _covering(self, own: Rewrite) -> Iterator[tuple[Rewrite, tuple[Side, Side]]]:
        """Give the rewrites inside whose target this one's may start, and in what context."""
        for rival in self._rewrites:
            for start in range(1, len(rival.target)):
                left = _singly(rival.target[:start][::-1]) + rival.left
                for right in _beyond(_singly(rival.target[start:]) + rival.right, own.target):
                    if _may_meet(own.right, right):
                        yield rival, (left, right)

    def _rivals(self, own: Rewrite) -> Iterator[tuple[Side, Side]]:
        """Give the contexts in which another rewrite takes this one's target."""
        yield from (context for _, context in self._covering(own))
        for rival in self._rewrites[: self._rewrites.index(own)]:
            for right in _beyond(_singly(rival.target) + rival.right, own.target):
                if _may_meet(own.left, rival.left) and _may_meet(own.right, right):
                    yield rival.left, right

    def _contexts(self, own: Rewrite) -> Iterator[str]:
        """Give the contexts in which the rewrite fits, and one side of each rival does not."""
        rivals: dict[Side, list[Side]] = {}
        for left, right in self._rivals(own):
            rivals.setdefault(right, []).append(left)
        # Of the rivals with one right context, either that fails or all the left ones do.
        for by_right in product(*(_ways_to_fail(own, *each) for each in rivals.items())):
            rights = list(compress(rivals, by_right))
            lefts = [left for right in rivals if right not in rights for left in rivals[right]]
            before, after = self._side(own.left, lefts, -1), self._side(own.right, rights, 1)
            yield f"{before} _ {after}".strip()

    def _side(self, own: Side, excluded: Sequence[Side], direction: int) -> str:
        """`direction` is -1 on the left. To exclude something takes all the word on that side."""
        if not excluded:
            return self._places(own, direction, ".#.", "")
        fitting, *others = (self._places(s, direction, "0", "?*") for s in (own, *excluded))
        unwanted = f"[ {' | '.join(dict.fromkeys(others))} ]"
        whole = f"[ [ {fitting} ] - {unwanted} ]" if own else f"~{unwanted}"
        return " ".join([whole, ".#."][::direction])

    def _places(self, side: Side, direction: int, end: str, anything: str) -> str:
        """Write a side that `anything` follows, or that meets the `end` of the form."""
        if not side:
            return anything
        members, _, repeats = side[0]
        place = self._classes.get(members) or _one_of(members)
        rest = self._places(side[1:], direction, end, anything)
        unseen = f"{_one_of(self._unseen)}*" if self._unseen else ""

        def joined(*parts: str) -> str:
            return " ".join(filter(None, parts[::direction]))

        if repeats:
            return joined(f"[ {joined(unseen, place)} ]*" if unseen else f"{place}*", rest)
        if EDGE in members and all(each.repeats or EDGE in each.members for each in side):
            return joined(unseen, f"[ {end} | {joined(place, rest)} ]")
        return joined(unseen, place, rest)


def _one_of(sounds: Symbols) -> str:
    return union(_marked(sounds)) if sounds[1:] else regex_string(_marked(sounds))


def _target(sounds: Symbols) -> str:
    """Where a morph has been deleted, two boundaries meet."""
    return " ".join(_one_of((s,)) + "+" * (s == BOUNDARY and len(sounds) > 1) for s in sounds)


def _singly(sounds: Symbols) -> Side:
    return tuple(Sounds((sound,)) for sound in sounds)


def _beyond(side: Side, sounds: Symbols) -> list[Side]:
    """List what may be left of a context that starts with these sounds."""
    if not side or not sounds:
        return [side]
    members, _, repeats = side[0]
    rests = _beyond(side[1:], sounds) if repeats else []
    if _marked(sounds)[0] in _marked(members):
        rests += _beyond(side if repeats else side[1:], sounds[1:])
    return rests


def _ways_to_fail(own: Rewrite, right: Side, lefts: Sequence[Side]) -> Iterator[bool]:
    """Where the rewrite fits, yield False if the left contexts can fail, and True for the right."""
    if not any(_implies(own.left, left) for left in lefts):
        yield False
    if not _implies(own.right, right):
        yield True


def _implies(side: Side, other: Side) -> bool:
    return side[: len(other)] == other


def _may_meet(one: Side, other: Side) -> bool:
    """Tell whether two contexts may both fit. When in doubt, they may."""
    passed: set[str] = set()
    for mine, theirs in zip(one, other, strict=False):
        sounds, others = set(_marked(mine.members)), set(_marked(theirs.members))
        if MORPH_BOUNDARY in sounds | others or passed & (sounds | others):
            return True
        if mine.repeats or theirs.repeats:
            if mine != theirs:
                return True
        elif sounds.isdisjoint(others):
            return False
        passed = sounds if mine.repeats else set()
    return True
