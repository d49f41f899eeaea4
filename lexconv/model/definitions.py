"""The conditions that pick a class's members out of its parents', and their text in a comment."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexconv.model import paths
from lexconv.model.forms import Form
from lexconv.model.notation import BRACKETS, from_text, to_text
from lexconv.model.paths import Path
from lexconv.model.values import GAP_MARKS, Group, Value, same_value, spelling

#: How the line of a comment that gives a definition starts.
DEFINITION = "Definition: "

# A TDL comment escapes the signs of a block comment, which only a quoted word gets back.
_NEEDS_QUOTES = re.compile(r'^[" ]| $|- -|#\||\|#|(^| )(and|is|ends|=)( |$)')
_WORD = r'"(?:[^"\\]|\\.)*"|[^"].*?'
_CONDITION = re.compile(
    rf"({_WORD}) (?:= ({_WORD})|is (present|absent)|ends in ({_WORD}))(?: and |$)"
)


class Condition(NamedTuple):
    """A path has this value, or its form has this ending.

    With neither, the path, or one below it, is present or absent.
    """

    path: Path
    value: Value | None = None
    present: bool = True
    ending: str | None = None

    def holds(self, pairs: Mapping[Path, Value]) -> bool:
        if self.ending is not None:
            # A gap, or a form that is not yet put together, neither meets nor breaks the condition.
            form = spelling(pairs.get(self.path))
            return not form or form in GAP_MARKS or form.endswith(self.ending)
        if self.value is not None:
            return self.path in pairs and same_value(_worded(pairs[self.path]), _worded(self.value))
        below = f"{self.path}|"
        return self.present == (self.path in pairs or any(p.startswith(below) for p in pairs))

    def __str__(self) -> str:
        path = _quoted(paths.label(self.path))
        if self.ending is not None:
            return f"{path} ends in {_quoted(self.ending)}"
        if self.value is None:
            return f"{path} is {'present' if self.present else 'absent'}"
        if rule := _as_rule(value := _worded(self.value)):
            return f"{path} = {rule}"
        text = to_text(spelling(value) or value)
        if value == "":
            return f'{path} = ""'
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
    (Condition(path='CAT', value='n', present=True, ending=None),)
    """
    parents, where, rest = text.partition(" where ")
    if not where:
        return () if re.fullmatch(r"\S+( and \S+)+", parents) else None
    conditions = []
    while found := _CONDITION.match(rest):
        path, value, presence, ending = found.groups()
        brackets = next((each for each, shown in BRACKETS.items() if shown == value), None)
        brackets = brackets or _from_rule(value or "")
        try:
            path, value = _unquoted(path), value and (brackets or from_text(_unquoted(value)))
            ending = ending and _unquoted(ending)
        except ValueError:
            return None
        path = paths.TYPE if path == paths.TYPE_LABEL else path
        conditions.append(Condition(path, value, presence != "absent", ending))
        rest = rest[found.end() :]
    return None if rest else tuple(conditions)


def _worded(value: Value) -> Value:
    """A definition speaks of a form's parts. The sound rules are the same in every class."""
    if isinstance(value, Group):
        return Group(value.kind, tuple(map(_worded, value.members)))
    return Form.of(value.parts) if isinstance(value, Form) and value.phonology else value


def _as_rule(value: Value) -> str | None:
    """Word a form that is built from other paths, as `ge<root>t`, if that can be read back."""
    if not isinstance(value, Form):
        return None
    text = str(value)
    is_bare = text.isprintable() and not _NEEDS_QUOTES.search(text)
    return text if is_bare and _from_rule(text) == value else None


def _from_rule(text: str) -> Form | None:
    form = Form.parse(text)
    return form if form.paths() and text[0] not in '"{' else None


def _quoted(text: str) -> str:
    if (
        text.isprintable()
        and not _NEEDS_QUOTES.search(text)
        and not (text in BRACKETS.values() or _from_rule(text))
    ):
        return text
    quoted = json.dumps(text, ensure_ascii=False).replace("--", r"-\u002d")
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)


def _unquoted(word: str) -> str:
    # An XML comment cannot hold two hyphens in a row, so they come back with a space between.
    return str(json.loads(word)) if word[0] == '"' else re.sub("- (?=-)", "-", word)
