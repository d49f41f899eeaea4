"""Gives the page the whole word forms that the model builds from patterns such as `<root>en`.

Listed in full, they would make a page several times as large. So each form is stored as an edit
of the one before it, and words that inflect alike share their edits.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexconv.model import Group, Pairs, Path, Value
from lexconv.model.paths import UNRECORDED
from lexconv.model.references import Unresolved, evaluate
from lexconv.model.unrecorded import unrecorded_cells
from lexconv.model.values import ABSENCE, spelling
from lexconv.morphology.hyphenation import Hyphenation
from lexconv.report.wording import readable

#: Edits are shared in blocks, so that one irregular form does not cost a whole paradigm.
_BLOCK = 6

#: So many letters that two forms share show where one has a prefix that the other lacks.
_ANCHOR = 3


class Edit(NamedTuple):
    """An edit puts `text` for `cut` characters before the last `kept` ones.

    It then puts `prefix` for the first `dropped` characters.
    """

    kept: int
    cut: int
    text: str
    dropped: int
    prefix: str


def word_forms(
    nodes: Iterable[tuple[str, Pairs]],
    patterns: set[Value],
    paths: list[Path],
    hyphenation: Hyphenation | None,
) -> dict[str, object]:
    """Code the forms of each node, which is given as its name and all its pairs.

    A node has a paradigm, which lists blocks, which list edits; each is referred to by its number.
    The edits start from the name, and give a form for each pattern in the order of `paths`.
    A form that was not recorded is empty.
    """
    rank = {path: number for number, path in enumerate(paths)}
    edits: dict[Edit, int] = {}
    blocks: dict[tuple[int, ...], int] = {}
    paradigms: dict[tuple[int, ...], int] = {}
    of_node = []
    for name, pairs in nodes if patterns else ():
        cells = sorted((path for path in pairs if pairs[path] in patterns), key=rank.__getitem__)
        gaps = unrecorded_cells(pairs.get(UNRECORDED))
        forms = ("" if path in gaps else _whole_form(path, pairs, hyphenation) for path in cells)
        own = tuple(edits.setdefault(edit, len(edits)) for edit in _edits(name, forms))
        starts = range(0, len(own), _BLOCK)
        paradigm = tuple(blocks.setdefault(own[at : at + _BLOCK], len(blocks)) for at in starts)
        of_node.append(paradigms.setdefault(paradigm, len(paradigms)))
    return {"edits": [*edits], "blocks": [*blocks], "paradigms": [*paradigms], "ofNode": of_node}


def _whole_form(path: Path, pairs: Pairs, hyphenation: Hyphenation | None) -> str:
    """The result is empty where a stem is missing, as it is in most classes."""
    try:
        if hyphenation and (variants := hyphenation.cut(path, pairs)):
            return " or ".join(variants)
        return _text(evaluate(pairs[path], pairs))
    except Unresolved:
        return ""


def _text(form: Value) -> str:
    if isinstance(form, Group):
        return " or ".join(map(_text, form.members))
    return readable(form) if form == ABSENCE else spelling(form) or ""


def _edits(before: str, forms: Iterable[str]) -> Iterator[Edit]:
    """Turn each text into the next.

    >>> [tuple(edit) for edit in _edits("machen", ["machte", "gemacht"])]
    [(0, 2, 'te', 0, ''), (0, 1, '', 0, 'ge')]
    """
    for form in forms:
        added = dropped = 0
        if before[:1] != form[:1]:
            added = max(0, form.find(before[:_ANCHOR]))
            dropped = 0 if added else max(0, before.find(form[:_ANCHOR]))
        start = _shared_start(before[dropped:], form[added:])
        old, new = before[dropped + start :], form[added + start :]
        kept = _shared_start(old[::-1], new[::-1])
        yield Edit(kept, len(old) - kept, new[: len(new) - kept], dropped, form[:added])
        before = form


def _shared_start(one: str, other: str) -> int:
    length = 0
    for a, b in zip(one, other, strict=False):
        if a != b:
            break
        length += 1
    return length
