"""Edits the #hide and #show of a theory. They change no theorem."""

import re
from collections.abc import Collection, Iterator, Sequence

from lexconv.formats.common.edit import Edit, at_end
from lexconv.formats.datr.parser import grammar
from lexconv.formats.datr.parts import DatrNotation
from lexconv.formats.datr.spelling import directive, spell_node, spell_path
from lexconv.formats.datr.terms import Atoms
from lexconv.formats.datr.theory import Theory


def after_sentences(theory: Theory, addition: str, keywords: str = "hide|show|eof") -> Edit:
    """Insert before the first of these directives after the last sentence, or at the end."""
    source = theory.source
    sentences = (s for found in theory.sentences.values() for s in found)
    last = max((s.end for s in sentences if s.source is source), default=0)
    opening = re.compile(rf"^[ \t]*#[ \t]*({keywords})\b", re.MULTILINE)
    if closing := opening.search(source.text, last):
        return Edit(closing.start(), closing.start(), addition + "\n")
    return at_end(source, addition)


def missing_directives(
    theory: Theory, hidden: Sequence[str], shown: Sequence[Atoms]
) -> Iterator[Edit]:
    """Yield the edits that hide these nodes and show these paths, where the theory does not."""
    if nodes := [node for node in hidden if node not in (theory.hidden or ())]:
        yield after_sentences(theory, directive("hide", map(spell_node, nodes)))
    if paths := [path for path in shown if path not in (theory.shown or ())]:
        yield after_sentences(theory, directive("show", map(spell_path, paths)), "eof")


def without_paths(theory: Theory, dropped: Collection[Atoms]) -> Iterator[Edit]:
    """Rewrite each #show of this file that names a dropped path."""
    by_offset: dict[int, list[Atoms]] = {}
    for atoms, (source, offset) in (theory.shown or {}).items():
        if source is theory.source:
            by_offset.setdefault(offset, []).append(atoms)
    text = theory.source.text
    for start, shown in by_offset.items():
        if (kept := [atoms for atoms in shown if atoms not in dropped]) != shown:
            end = grammar().parse(text, "theory", start, first_only=True).end
            lines = [comment.rstrip() for comment in DatrNotation().comments(text, (start, end))]
            rest = directive("show", map(spell_path, kept)).rstrip() if kept else ""
            yield Edit(start, end, "\n".join([*lines, rest]))
