r"""A word form cut into its morphs as they are spelt, and written with hyphens: `ev-ler-de`.

A form's own hyphen is `\-`, and its own backslash `\\`. No hyphen stands beside a space or between
variants. In a transcription, a hyphen takes the place of the space between two segments.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from lexconv.model.forms import Form
from lexconv.model.paths import Path
from lexconv.model.references import evaluate
from lexconv.model.sound_rules import Phonology
from lexconv.model.values import Group, Value, spelling

_ENDS_WORD = re.compile(r"[\s,;/|~]")
_HYPHEN_OR_ESCAPE = re.compile(r"\\(.)|-", re.DOTALL)
#: This marks a gap, and is no form.
_DASH = re.compile("[- ]*")


def cell_morphs(
    value: Value, pairs: Mapping[Path, Value], hidden: Collection[Path]
) -> list[list[str]]:
    """Give the morphs of each variant in a cell, for an entry with these pairs. None is empty.

    What a hidden path gives is one morph, however it is built. Another cell gives its own morphs.
    Joined, the morphs are the form. A value that gives no text has no variants.

    >>> pairs = {"root": "B", "stem": Form.parse("<root>äum"), "pl": Form.parse("<stem>e")}
    >>> cell_morphs(Form.parse("<pl>n"), pairs, hidden={"root", "stem"})
    [['Bäum', 'e', 'n']]
    """
    form = evaluate(value, pairs)
    if isinstance(form, Group) and form.kind == "variants" and isinstance(value, Group):
        return [morphs for each in value.members for morphs in cell_morphs(each, pairs, hidden)]
    if spelling(form) is None:
        return []
    return [[morph for morph in _morphs(value, pairs, hidden) if morph]]


def _morphs(value: Value, pairs: Mapping[Path, Value], hidden: Collection[Path]) -> list[str]:
    if not isinstance(value, Form):
        return [spelling(value) or ""]
    morphs = []
    for part in value.parts:
        if isinstance(part, str):
            morphs.append(part)
        elif part.path in hidden or value.phonology:
            morphs.append(spelling(evaluate(pairs[part.path], pairs)) or "")
        else:
            morphs += _morphs(pairs[part.path], pairs, hidden)
    if not value.phonology:
        return morphs
    morphs = _with_triggers_moved(morphs, value.phonology)
    spelt = [morph for morph in value.phonology.spelt_morphs(morphs) if morph]
    space = " " * value.phonology.has_segments
    return spelt[:1] + [space + morph for morph in spelt[1:]]


def _with_triggers_moved(morphs: list[str], phonology: Phonology) -> list[str]:
    """Put each trigger into the morph that it mutates, which so keeps its first sound."""
    if phonology.names_boundary:
        return morphs
    moved, trigger = [], ""
    for morph in morphs:
        text = trigger + morph
        trigger = next(filter(text.rstrip().endswith, phonology.triggers), "")
        moved.append(text.rstrip().removesuffix(trigger) if trigger else text)
    return [*moved, trigger]


def hyphenated(morphs: Sequence[str], are_segments: bool = False) -> str:
    r"""Write the morphs of one form, none of them empty.

    >>> print(hyphenated(["mach", "e", " auf"]), hyphenated(["E-Mail", "s"]))
    mach-e auf E\-Mail-s
    >>> hyphenated(["e v", " l e r"], are_segments=True)
    'e v-l e r'
    """
    if _DASH.fullmatch(whole := "".join(morphs)):
        return whole
    text, *others = (morph.replace("\\", "\\\\").replace("-", "\\-") for morph in morphs)
    for morph in others:
        text = _with_next(text, morph, are_segments)
    return text


def _with_next(text: str, morph: str, are_segments: bool) -> str:
    if not are_segments:
        before, after = text, morph
    elif text.endswith(" "):
        before, after = text[:-1], morph
    elif morph.startswith(" "):
        before, after = text, morph[1:]
    else:
        return text + morph
    is_inside_word = before and after and not _ENDS_WORD.search(before[-1] + after[0])
    return f"{before}-{after}" if is_inside_word else text + morph


def joined(text: str, are_segments: bool = False) -> str:
    r"""Give the form that `hyphenated` was given the morphs of.

    >>> joined(r"E\-Mail-s"), joined("e v-l e r", are_segments=True)
    ('E-Mails', 'e v l e r')
    """
    if _DASH.fullmatch(text):
        return text
    return _HYPHEN_OR_ESCAPE.sub(lambda found: found[1] or " " * are_segments, text)
