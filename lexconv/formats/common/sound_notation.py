"""Sound rules in a linguist's notation, which grammars/rules.lark defines: printed, and parsed."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from math import prod

from lark import UnexpectedInput

from lexconv.errors import LexconvError, Problem, raise_errors, suggestion
from lexconv.formats.common.source import Source
from lexconv.formats.common.syntax import Grammar, Located, ends_too_soon
from lexconv.model.sound_rules import (
    BOUNDARY,
    EDGE,
    Phonology,
    Rewrite,
    SoundRule,
    Sounds,
    is_symbol,
    sounds_of,
)

Classes = Mapping[str, tuple[str, ...]]
#: Gives the comment on a rule or a rewrite, if any.
Note = Callable[[SoundRule | Rewrite], str]

_NOTHING = ("0", "∅", "Ø")
#: A line with sets or optional sounds stands for one rewrite for each choice.
_MOST_CHOICES = 2000
_PLAIN_NAME = re.compile(r"[^\W\d]([\w -]*\w)?")
_CLASS_NAME = re.compile(r"[^\W\d_](-?[^\W_])*")
_DESCRIPTIONS = {
    "WORD": "a sound",
    "ARROW": "'->'",
    "FOCUS": "'_'",
    "$END": "the end of the line",
}


@cache
def _grammar() -> Grammar:
    return Grammar("rules", _DESCRIPTIONS)


def phonology_text(phonology: Phonology, note: Note = lambda _: "") -> str:
    """Print a whole file: the classes, and then the rules."""
    classes = classes_of(phonology.rewrites())
    blocks = [["segments"] * phonology.has_segments, definition_lines(classes)]
    blocks += [rule_lines(rule, classes, note) for rule in phonology.rules]
    return "\n".join("\n".join([*block, ""]) for block in blocks if block)


def classes_of(rewrites: Iterable[Rewrite]) -> Classes:
    """Give the classes that the rewrites name. Of two with one name, the first keeps it."""
    classes: dict[str, tuple[str, ...]] = {}
    for rewrite in rewrites:
        for members, name, _ in (*rewrite.left, *rewrite.right):
            if _CLASS_NAME.fullmatch(name) and name not in (*_NOTHING, "segments"):
                classes.setdefault(name, members)
    return classes


def definition_lines(classes: Classes) -> list[str]:
    """Print each class as `Back = a ı o u`."""
    return [f"{name} = {_sounds_text(members, classes)}" for name, members in classes.items()]


def rule_lines(
    rule: SoundRule, classes: Classes | None = None, note: Note = lambda _: ""
) -> list[str]:
    """Print a rule's name, and its rewrites below that."""
    classes = classes_of(rule.rewrites) if classes is None else classes
    texts = [rewrite_text(rewrite, classes) for rewrite in rule.rewrites]
    width = max(map(len, texts), default=0)
    lines = []
    for text, comment in zip(texts, map(note, rule.rewrites), strict=True):
        lines.append(f"{text:{width}}  {_comment(comment)}" if comment else text)
    above = [_comment(comment)] if (comment := note(rule)) else []
    if not rule.name and len(lines) == 1:
        return [*above, *lines]
    name = rule.name if _PLAIN_NAME.fullmatch(rule.name) else _quoted(rule.name)
    return [*above, f"{name}:", *(f"    {line}" for line in lines)]


def _comment(text: str) -> str:
    return "% " + "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


def rewrite_text(rewrite: Rewrite, classes: Classes | None = None) -> str:
    """Print one rewrite. A set that is not among the classes is written in place.

    >>> back, others = Sounds(("a", "o"), "Back"), Sounds(("l", "r"), "C", repeats=True)
    >>> rewrite_text(Rewrite(("{A}",), ("a",), (back, others)))
    '{A} -> a / Back C* _'
    """
    classes = classes_of([rewrite]) if classes is None else classes
    target, result = (_sounds_text(side, classes) or "0" for side in rewrite[:2])
    if not rewrite.left and not rewrite.right:
        return f"{target} -> {result}"
    left, right = ([_place_text(place, classes) for place in side] for side in rewrite[2:])
    return " ".join([target, "->", result, "/", *left, "_", *right])


def _place_text(place: Sounds, classes: Classes) -> str:
    if classes.get(place.name) == place.members:
        text = place.name
    else:
        text = ", ".join(_sounds_text([sound], classes) for sound in place.members)
        text = text if len(place.members) == 1 else f"{{{text}}}"
    return text + "*" * place.repeats


def _sounds_text(sounds: Iterable[str], classes: Classes) -> str:
    return " ".join(s if _is_plain(s) and s not in classes else _quoted(s) for s in sounds)


def _is_plain(sound: str) -> bool:
    if is_symbol(sound):
        return sound.isprintable() and "," not in sound and not _is_feature(sound)
    if sound in _NOTHING or sound != sound.lower() or not sound.isprintable():
        return False
    return sound in (EDGE, BOUNDARY) or all(unicodedata.category(c)[0] in "LM" for c in sound)


def _is_feature(symbol: str) -> bool:
    return symbol[:2] in ("[+", "[-") and len(symbol) > 3


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def parse_phonology(
    source: Source | str,
    has_segments: bool = False,
    sounds: Collection[str] = (),
    vowels: Collection[str] = (),
    natural_classes: Mapping[str, Collection[str]] | None = None,
) -> Phonology:
    """Parse a file of rules, or raise the errors of all its lines.

    Given a lexicon's `sounds` and the `vowels` among them, V and C need no definition.
    Nor do its `natural_classes`.

    >>> parse_phonology("k -> ğ / V _ + V", sounds="aiks", vowels="ai").spell(["sak", "i"])
    'saği'
    """
    source = Source("<rules>", source.encode()) if isinstance(source, str) else source
    source.cr_ends_line = True
    parser = _Parser(source, has_segments, sounds)
    consonants = {sound for sound in sounds if sound[0].isalpha()} - set(vowels)
    known = {"V": vowels, "C": consonants, **(natural_classes or {})}
    usual = {name: tuple(sorted(known[name])) for name in known}
    phonology = parser.phonology(usual)
    if sounds:
        phonology = parser.phonology({n: _with_symbols(s, phonology) for n, s in usual.items()})
    return phonology


def _with_symbols(members: tuple[str, ...], phonology: Phonology) -> tuple[str, ...]:
    """Add to a class the symbols that are spelt only as its sounds."""
    spellings: dict[str, set[str]] = {}
    for rewrite in reversed(list(phonology.rewrites())):
        if len(rewrite.target) == 1 and is_symbol(symbol := rewrite.target[0]):
            for sound in rewrite.result:
                spellings.setdefault(symbol, set()).update(spellings.get(sound, [sound]))
    return (*members, *sorted(s for s, spelt in spellings.items() if spelt <= set(members)))


class _Parser:
    """Gives the parsed lines of one file their meaning."""

    def __init__(self, source: Source, has_segments: bool, sounds: Collection[str]) -> None:
        self.source, self._has_segments = source, has_segments
        #: An accent may be typed as a character of its own in the rules or in the lexicon.
        self._known = {unicodedata.normalize("NFC", s): s for s in sorted(sounds)}
        self._known.update({sound: sound for sound in sounds})
        self._problems: list[Problem] = []
        self._classes: dict[str, tuple[str, ...]] = {}
        self._lines = [self._parsed(*line.span()) for line in re.finditer(".*\n|.+", self._all)]

    @property
    def _all(self) -> str:
        return self.source.lined_text

    def _parsed(self, start: int, end: int) -> Sequence[Located]:
        end = start + len(self._all[start:end].rstrip())
        if start == end:
            return [Located("blank", start, end)]
        try:
            return _grammar().locate(self._all, (start, end), "start").children
        except UnexpectedInput as error:
            problem = _grammar().problem(error, self.source, start, "end of line")
            column = end - start + 1 if ends_too_soon(error) else problem.column
            self._problems.append(problem._replace(column=column))
            # A class with a bad line is still one, so that its uses give no further errors.
            name, sign, _ = self._all[start:end].partition("=")
            self._classes.update({name.strip(): ("?",)} if sign else {})
            return []

    def phonology(self, supplied: Classes) -> Phonology:
        """Give the rules. The file's own classes win over those supplied."""
        statements = [statement for line in self._lines for statement in line]
        self._has_segments |= any(each.type == "SEGMENTS" for each in statements)
        self._classes.update({name: members for name, members in supplied.items() if members})
        self._define([each for each in statements if each.type == "definition"])
        rules = self._rules(statements)
        raise_errors(sorted(self._problems, key=lambda problem: problem.line))
        return Phonology(tuple(rules), self._has_segments)

    def _define(self, definitions: Sequence[Located]) -> None:
        defined = set()
        for definition in definitions:
            name = self._text(definition.children[0])
            try:
                if name in defined:
                    raise self._error(f"the class {name} is defined twice", definition)
                defined.add(name)
                self._classes[name] = self._members(definition.children[2:])
            except LexconvError as error:
                self._problems += error.problems
                self._classes.setdefault(name, ("?",))

    def _rules(self, statements: Sequence[Located]) -> list[SoundRule]:
        """A name heads the rewrites up to a blank line, and any indented ones after that."""
        rules: list[SoundRule] = []
        is_named = follows_blank = False
        for each in statements:
            if each.type == "heading":
                name = self._unquoted(each.children[0])
                rules.append(SoundRule(name, ()))
                is_named, follows_blank = True, False
            elif each.type == "rewrite":
                is_indented = self._all[each.start - 1 : each.start] in (" ", "\t")
                is_named, follows_blank = is_named and (is_indented or not follows_blank), False
                name, earlier = rules.pop() if is_named else ("", ())
                try:
                    rules.append(SoundRule(name, (*earlier, *self._rewrites(each))))
                except LexconvError as error:
                    self._problems += error.problems
                    rules.append(SoundRule(name, earlier))
            follows_blank |= each.type == "blank"
        return rules

    def _rewrites(self, line: Located) -> list[Rewrite]:
        target, result = (self._side(n) for n in line.children if n.type == "side")
        contexts = [n for n in line.children if n.type == "context"]
        focus = next((n.start for n in line.children if n.type == "FOCUS"), 0)
        left = self._context([c for n in contexts if n.start < focus for c in n.children])
        right = self._context([c for n in contexts if n.start > focus for c in n.children])
        if not target and not contexts:
            raise self._error("an insertion needs a context, as in 0 -> e / C _ C", line)
        if prod(map(len, [*target, *left, *right])) > _MOST_CHOICES:
            raise self._error(f"this line stands for more than {_MOST_CHOICES} rewrites", line)
        return [
            Rewrite(*change, sum(before, ()), sum(after, ()))
            for change in self._changes(target, result, line)
            for before in product(*left)
            for after in product(*right)
        ]

    def _side(self, side: Located) -> list[tuple[str, ...]]:
        if self._text(side) in _NOTHING:
            return []
        for node in side.children:
            if node.type == "EDGE":
                raise self._error("# belongs in a context, and a comment starts with %", node)
        return [place.members for node in side.children for place in self._places(node)]

    def _changes(
        self, target: Sequence[tuple[str, ...]], result: Sequence[tuple[str, ...]], line: Located
    ) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
        """Give each choice of the target's sounds, with its result. Sets are paired in order."""
        sets = [n for n, members in enumerate(target) if len(members) > 1]
        sizes = [len(members) for members in result if len(members) > 1]
        if sizes != [len(target[n]) for n in sets[: len(sizes)]]:
            message = "a class or set after the arrow needs one of the same size before it"
            raise self._error(message, line)
        changes = []
        for choice in product(*target):
            ranks = iter([target[n].index(choice[n]) for n in sets])
            spelt = [members[next(ranks) if len(members) > 1 else 0] for members in result]
            changes.append((choice, tuple(sound for sound in spelt if sound != BOUNDARY)))
        return changes

    def _context(self, nodes: Sequence[Located]) -> list[list[tuple[Sounds, ...]]]:
        """Give the choices for each part of a context: two for an optional one."""
        choices: list[list[tuple[Sounds, ...]]] = []
        for node in nodes:
            inner = {"repeated": 0, "optional": 1}.get(node.type)
            *places, last = self._places(node if inner is None else node.children[inner])
            is_prose = len(places) > 2 and self._text(node).isalpha()
            if is_prose and self._all[: node.start].rstrip(" ").endswith(" #"):
                raise self._error("a comment starts with %; put spaces between sounds", node)
            if node.type == "repeated" and any(n.type == "repeated" for n in nodes[: len(choices)]):
                raise self._error("only one * can stand on each side of _", node)
            whole = (*places, last._replace(repeats=node.type == "repeated"))
            choices.append([whole, ()] if node.type == "optional" else [whole])
        return choices

    def _members(self, nodes: Sequence[Located]) -> tuple[str, ...]:
        nodes = [node for node in nodes if self._text(node) not in ("{", ",", "}")]
        members: list[str] = []
        for node in nodes:
            places = self._places(node)
            if len(places) > 1 and len(nodes) > 1:
                message = (
                    f"{self._text(node)} is {len(places)} sounds, and a class holds single ones"
                )
                raise self._error(message, node)
            members += [sound for place in places for sound in place.members]
        return tuple(members)

    def _places(self, node: Located) -> list[Sounds]:
        text = self._unquoted(node)
        if node.type == "set":
            if not (members := self._members(node.children)):
                raise self._error("this set is empty", node)
            return [Sounds(members)]
        if node.type == "WORD":
            return self._word(node)
        if node.type == "SYMBOL" and _is_feature(text):
            raise self._error(f"{text} is a feature; define a class, such as Back = a o u", node)
        if not text:
            raise self._error("write 0 for no sound", node)
        sounds = [text] if self._has_segments else sounds_of(text)
        return [self._sound(sound) for sound in sounds]

    def _word(self, node: Located) -> list[Sounds]:
        """Divide what is written without spaces, such as `nt` or `VC`, into classes and sounds."""
        word = rest = self._text(node)
        if word in _NOTHING:
            raise self._error(f'{word} stands alone beside the arrow; the sound is "{word}"', node)
        places = []
        while rest:
            names = [n for n in self._classes if n == word or n[:1].isupper()]
            if name := max(filter(rest.startswith, names), key=len, default=""):
                places.append(Sounds(self._classes[name], name))
                rest = rest[len(name) :]
                continue
            sound = rest if self._has_segments else sounds_of(rest)[0]
            is_name = sound[0].isupper() and (sound not in self._known or len(rest) > len(sound))
            if is_name or (word[0].isupper() and len(rest) > 2 and places):
                hint = suggestion(word, self._classes) or f'; as sounds it is written "{word}"'
                raise self._error(f"no class {word} is defined{hint}", node)
            places.append(self._sound(sound))
            rest = rest[len(sound) :]
        return places

    def _sound(self, sound: str) -> Sounds:
        known = self._known.get(sound) or self._known.get(unicodedata.normalize("NFC", sound))
        return Sounds((known or sound,))

    def _text(self, node: Located) -> str:
        return self._all[node.start : node.end].strip()

    def _unquoted(self, node: Located) -> str:
        text = self._text(node)
        try:
            return str(json.loads(text, strict=False)) if text.startswith('"') else text
        except ValueError:
            self._problems.append(self.source.problem_at(r"a backslash is written \\", node.start))
            return text

    def _error(self, message: str, node: Located) -> LexconvError:
        return LexconvError(self.source.problem_at(message, node.start))
