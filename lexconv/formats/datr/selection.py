"""Decides which nodes are a theory's entries, and which paths are their attributes.

#hide and #show say so. Without them, the entries are the words and the paths are those defined.
"""

from collections.abc import Iterator
from typing import NamedTuple

from lexconv.errors import Problem, Severity, first_few
from lexconv.formats.datr.path_finder import PathFinder
from lexconv.formats.datr.spelling import spell_node
from lexconv.formats.datr.terms import Atoms
from lexconv.formats.datr.theory import Theory
from lexconv.formats.datr.words import Words

_EXAMPLES = 5
_MOST_DOUBTS = 10


class Selection(NamedTuple):
    """These nodes and paths make the lexicon. `notes` tell the user how they were chosen."""

    entries: list[str]
    paths: list[Atoms]
    notes: list[Problem]


def select_entries(theory: Theory) -> list[str]:
    """List the nodes that are not hidden or, without #hide and #show, that look like words."""
    if theory.shown is None and theory.hidden is None:
        return Words(theory).found
    return [node for node in theory.nodes if node not in (theory.hidden or ())]


def select(theory: Theory, doubts: Severity = "warning") -> Selection:
    """Choose the entries and paths.

    A node that may be a word or a class is an entry, and is noted with the severity `doubts`.
    """
    if theory.shown is not None:
        return Selection(select_entries(theory), list(theory.shown), [])
    if theory.hidden is None:
        words = Words(theory)
        entries, notes = words.found, list(_doubts(theory, words, doubts))
        nodes = "the nodes that nothing uses, and those that state a root"
    else:
        entries, notes, nodes = select_entries(theory), [], "the nodes that are not hidden"
    chosen = set(entries)
    others = [node for node in theory.nodes if node not in chosen]
    message = f"no #show: the attributes are the paths that the theory defines; entries are {nodes}"
    if others:
        message += f" (not {first_few(others, _EXAMPLES)})"
    notes.append(Problem(message, theory.source.name, severity="note"))
    return Selection(entries, PathFinder(theory).paths_of(entries), notes)


def select_for_classes(theory: Theory) -> Selection:
    """Choose them for a theory that is read for its classes, and so may have no entries."""
    entries = Words(theory).with_roots() if theory.hidden is None else select_entries(theory)
    if theory.shown is not None:
        return Selection(entries, list(theory.shown), [])
    return Selection(entries, PathFinder(theory).paths_of(entries or list(theory.nodes)), [])


def _doubts(theory: Theory, words: Words, severity: Severity) -> Iterator[Problem]:
    if not words.doubtful:
        return
    chosen = set(words.found)
    classes = " ".join(spell_node(node) for node in theory.nodes if node not in chosen)
    for node in words.doubtful[:_MOST_DOUBTS]:
        message = f"other nodes use {node}, and nothing shows whether it is an entry too"
        yield theory.sentences[node][0].place.problem(message, severity)
    advice = (
        f"say which nodes are no entries: add the line `#hide {classes}.`, and put any other in it"
    )
    yield Problem(advice, theory.source.name, severity=severity)
