"""Adds the directives with which a theory's text reads as the entries and paths of a lexicon.

Directives change no theorem, so every query of the theory answers as it did.
"""

from collections.abc import Collection, Iterator, Sequence

from lexconv.formats.common.edit import Edit, apply_edits
from lexconv.formats.common.source import Source
from lexconv.formats.datr.edit import after_sentences
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.parts import DatrNotation
from lexconv.formats.datr.selection import select, select_for_classes
from lexconv.formats.datr.spelling import NODE_NAMES, spell_node, spell_path
from lexconv.formats.datr.terms import Atoms
from lexconv.formats.datr.theory import Theory
from lexconv.formats.datr.values import KINDS_NODE, Column
from lexconv.formats.datr.write import directive
from lexconv.model import Hierarchy, Path
from lexconv.model.order import reachable


def declared(
    source: Source,
    lexicon: Hierarchy,
    dropped: Collection[Path],
    joined: Sequence[Path],
) -> tuple[bytes, bytes]:
    """Give the theory with the lexicon's paths shown, and without the `dropped` ones.

    The atoms at the `joined` paths are declared to be parts of one word form. Some implementations
    refuse directives, so the first text has them only if it must, and the second in any case.
    """
    theory = load(source)
    chosen = select(theory, doubts="error")
    entries = set(_entries(theory, chosen.entries, {entry.name for entry in lexicon.entries}))
    hidden = [n for n in theory.nodes if n not in entries and n not in (theory.hidden or ())]
    is_clear = len(entries) == len(chosen.entries) and all(
        note.severity != "error" for note in chosen.notes
    )
    joined = () if KINDS_NODE in theory.nodes else joined
    needs_none = is_clear and not (dropped or joined) and theory.shown is None

    known = {column.path: p for p in chosen.paths if not (column := Column.of_atoms(p)).is_sharing}
    wanted = {path: known.get(path) or Column(path).atoms() for path in lexicon.paths()}
    shown = [atoms for atoms in wanted.values() if atoms not in (theory.shown or ())]
    additions = []
    if joined:
        kinds = "".join(f"    {spell_path(wanted[path])} == form\n" for path in joined)
        about = "% The atoms of these values are the parts of one word form."
        additions.append(f"{about}\n{KINDS_NODE}:\n{kinds}.\n")
        hidden.append(KINDS_NODE)
    if hidden:
        additions.append(directive("hide", map(spell_node, hidden)))
    edits = list(_without_paths(theory, dropped))
    if additions:
        edits.append(after_sentences(theory, "\n".join(additions), "hide|show|eof"))
    if shown:
        edits.append(after_sentences(theory, directive("show", map(spell_path, shown)), "eof"))
    in_full = source.encode(apply_edits(source, edits))
    return source.data if needs_none else in_full, in_full


def _entries(theory: Theory, possible: list[str], names: Collection[str]) -> list[str]:
    """Pick the nodes that the lexicon has, and the words that it lacks and nothing else needs."""
    words = set(select_for_classes(theory).entries)
    lacking = {node for node in possible if NODE_NAMES.unescape(node) not in names}
    gone = lacking & words
    cited = {shape: [n for n, _ in shape.references() if n in gone] for shape in theory.shapes}
    graph = {node: cited[shape] for node, (shape, _) in theory.nodes.items()}
    needed = reachable([node for node in graph if node not in gone], graph)
    return [node for node in possible if node not in lacking or node not in needed]


def _without_paths(theory: Theory, dropped: Collection[Path]) -> Iterator[Edit]:
    """Rewrite each #show of this file that names a dropped path."""
    by_offset: dict[int, list[Atoms]] = {}
    for atoms, (source, offset) in (theory.shown or {}).items():
        if source is theory.source:
            by_offset.setdefault(offset, []).append(atoms)
    notation, text = DatrNotation(), theory.source.text
    for offset, shown in by_offset.items():
        kept = [atoms for atoms in shown if Column.of_atoms(atoms).path not in dropped]
        if kept != shown:
            span = notation.span(text, offset)
            comments = "".join(f"{line.rstrip()}\n" for line in notation.comments(text, span))
            yield Edit(
                *span,
                comments + (directive("show", map(spell_path, kept)).rstrip() if kept else ""),
            )
