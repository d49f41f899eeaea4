"""The conditions that pick a class's members out of its parents', and their text in a comment."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexconv.model import paths
from lexconv.model.notation import BRACKETS, from_text, to_text
from lexconv.model.paths import Path
from lexconv.model.values import Value, same_value, spelling

#: How the line of a comment that gives a definition starts.
DEFINITION = "Definition: "

# A TDL comment escapes the signs of a block comment, which only a quoted word gets back.
_NEEDS_QUOTES = re.compile(r'^[" ]| $|- -|#\||\|#|(^| )(and|is|=)( |$)')
_WORD = r'"(?:[^"\\]|\\.)*"|[^"].*?'
_CONDITION = re.compile(rf"({_WORD}) (?:= ({_WORD})|is (present|absent))(?: and |$)")


class Condition(NamedTuple):
    """A path has this value. Without a value: the path, or one below it, is present or absent."""

    path: Path
    value: Value | None = None
    present: bool = True

    def holds(self, pairs: Mapping[Path, Value]) -> bool:
        if self.value is not None:
            return self.path in pairs and same_value(pairs[self.path], self.value)
        below = f"{self.path}|"
        return self.present == (self.path in pairs or any(p.startswith(below) for p in pairs))

    def __str__(self) -> str:
        path = _quoted(paths.label(self.path))
        if self.value is None:
            return f"{path} is {'present' if self.present else 'absent'}"
        text = to_text(spelling(self.value) or self.value)
        return f"{path} = {BRACKETS.get(self.value) or _quoted(text)}"


def describe(parents: Sequence[str], conditions: Sequence[object]) -> str:
    """Word a definition for people to read.

    >>> describe(["suffix"], [Condition("CAT", "n"), Condition("STEM", present=False)])
    'suffix where CAT = n and STEM is absent'
    >>> describe(["noun-suffix", "native"], [])
    'noun-suffix and native'
    """
    where = f" where {' and '.join(map(str, conditions))}" if conditions else ""
    return " and ".join(parents) + where


def conditions_in(text: str) -> tuple[Condition, ...] | None:
    """Read the conditions back from what `describe` gave. Give None for any other wording.

    >>> conditions_in("suffix where CAT = n")
    (Condition(path='CAT', value='n', present=True),)
    """
    parents, where, rest = text.partition(" where ")
    if not where:
        return () if re.fullmatch(r"\S+( and \S+)+", parents) else None
    conditions = []
    while found := _CONDITION.match(rest):
        path, value, presence = found.groups()
        brackets = next((each for each, shown in BRACKETS.items() if shown == value), None)
        try:
            path, value = _unquoted(path), value and (brackets or from_text(_unquoted(value)))
        except ValueError:
            return None
        path = paths.TYPE if path == paths.TYPE_LABEL else path
        conditions.append(Condition(path, value, presence != "absent"))
        rest = rest[found.end() :]
    return None if rest else tuple(conditions)


def _quoted(text: str) -> str:
    if text.isprintable() and not _NEEDS_QUOTES.search(text) and text not in BRACKETS.values():
        return text
    quoted = json.dumps(text, ensure_ascii=False).replace("--", r"-\u002d")
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)


def _unquoted(word: str) -> str:
    # An XML comment cannot hold two hyphens in a row, so they come back with a space between.
    return str(json.loads(word)) if word[0] == '"' else re.sub("- (?=-)", "-", word)
