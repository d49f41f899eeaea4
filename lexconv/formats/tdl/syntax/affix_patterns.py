"""The `%suffix` and `%prefix` patterns of inflectional rules, as ACE applies them.

Words are compared in lower case. Parsing accepts the result of any pattern that fits a stem, and
generation takes that of the last. A stem that irregs.tab lists for a rule has only the forms there.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_LETTER_SET = re.compile(r"!(\S)\s+((?:\\.|[^)\\])+)\)")
_PATTERN = re.compile(r"\(\s*((?:\\.|[^\s\\])+)\s+((?:\\.|[^\s)\\])+)\s*\)")
_LISTABLE = re.compile(r'(?!;)[^\s"\\\x00-\x1f]+')
_ITEM = re.compile(r"\\(.)|!(.)|(.)")


class Letter(NamedTuple):
    """Stands for any of some letters, and for the same one wherever a pattern has its name."""

    name: str
    among: frozenset[str]


Side = tuple[str | Letter, ...]


class Pattern(NamedTuple):
    """Replaces one edge of a stem."""

    old: Side
    new: Side

    def __str__(self) -> str:
        return f"({_side_text(self.old)} {_side_text(self.new)})"

    def replacement(self, edge: str) -> str | None:
        """Give what stands for the letters at a stem's edge, or None if they do not fit."""
        if len(edge) != len(self.old):
            return None
        bound: dict[str, str] = {}
        for item, letter in zip(self.old, edge, strict=True):
            if isinstance(item, str):
                if item != letter:
                    return None
            elif letter not in item.among or bound.setdefault(item.name, letter) != letter:
                return None
        return "".join([i if isinstance(i, str) else bound.get(i.name, "") for i in self.new])


class Affix(NamedTuple):
    """The patterns of one rule. Without any, it leaves a stem as it is.

    >>> sets = letter_sets(["%(letter-set (!c bdt))"])
    >>> plural = Affix.parse("%suffix (* s) (!cy !cies)", sets)
    >>> plural.forms("city"), plural.generated("City"), plural.generated("day")
    (['citys', 'cities'], 'cities', 'days')
    """

    is_prefix: bool = False
    patterns: tuple[Pattern, ...] = ()

    @classmethod
    def parse(cls, text: str, sets: Mapping[str, frozenset[str]]) -> "Affix":
        sides = _PATTERN.findall(text)
        patterns = tuple(Pattern(_side(old, sets), _side(new, sets)) for old, new in sides)
        return cls(text.lower().startswith("%prefix"), patterns)

    def __str__(self) -> str:
        return " ".join(["%prefix" if self.is_prefix else "%suffix", *map(str, self.patterns)])

    def forms(self, stem: str) -> list[str]:
        """List the words that parsing takes for this rule's forms of a stem in lower case."""
        if not self.patterns:
            return [stem]
        found = []
        for pattern in self.patterns:
            cut = len(pattern.old) if self.is_prefix else max(len(stem) - len(pattern.old), 0)
            edge = stem[:cut] if self.is_prefix else stem[cut:]
            if (new := pattern.replacement(edge)) is not None:
                found.append(new + stem[cut:] if self.is_prefix else stem[:cut] + new)
        return found

    def generated(self, stem: str) -> str | None:
        """Give the one form that generation makes of a stem, if any pattern fits."""
        return next(reversed(self.forms(lowered(stem))), None)

    def makes_needless(self, stem: str, forms: Iterable[str]) -> bool:
        """Tell whether the patterns give all of a stem's forms, so that none need be listed."""
        return set(map(lowered, forms)) == {self.generated(stem)}


def lowered(word: str) -> str:
    """Lower each letter by itself, as ACE does.

    >>> lowered("İl"), lowered("ΟΔΟΣ")
    ('il', 'οδοσ')
    """
    return word.replace("İ", "i").replace("Σ", "σ").lower()


def letter_sets(declarations: Iterable[str]) -> dict[str, frozenset[str]]:
    """Give the letters of each set by its name. A later declaration replaces an earlier one."""
    found = filter(None, map(_LETTER_SET.search, declarations))
    return {each[1]: frozenset(lowered(re.sub(r"\\(.)", r"\1", each[2]))) for each in found}


def can_be_listed(word: str) -> bool:
    """Tell whether a word can stand in irregs.tab, which the LKB reads as one Lisp string."""
    return bool(_LISTABLE.fullmatch(word))


def irregs_text(lines: Iterable[tuple[str, str, str]]) -> str:
    """Write irregs.tab from each line's form, rule and stem."""
    return "".join(['"\n', *(f"{form} {rule} {stem}\n" for form, rule, stem in lines), '"\n'])


def _side(text: str, sets: Mapping[str, frozenset[str]]) -> Side:
    items: list[str | Letter] = []
    for escaped, name, plain in _ITEM.findall("" if text == "*" else text):
        name = lowered(name)
        items.append(
            Letter(name, sets.get(name, frozenset())) if name else escaped or lowered(plain)
        )
    return tuple(items)


def _side_text(side: Side) -> str:
    return "".join(item if isinstance(item, str) else f"!{item.name}" for item in side) or "*"
