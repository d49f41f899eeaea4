"""Recognises the nodes of sound rules in a theory.

The marked comments above the nodes only suggest the rules. They are believed if writing those
rules gives the same equations over the same ranges, whatever the nodes and variables are called.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lexconv.errors import LexconvError
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.sound_notation import definition_lines, parse_phonology
from lexconv.formats.common.source import Source
from lexconv.formats.datr.evaluator import EndlessQuery, Evaluator
from lexconv.formats.datr.loader import load
from lexconv.formats.datr.sound_nodes import RULE_MARK, SoundNodes
from lexconv.formats.datr.speller import Speller
from lexconv.formats.datr.spelling import NODE_NAMES
from lexconv.formats.datr.terms import Atoms, Descriptor, Pattern, Term, Variable, nested
from lexconv.formats.datr.theory import Theory
from lexconv.model.notation import from_text
from lexconv.model.sound_rules import Phonology

_WORD = re.compile(r"[\w-]+")
#: How many forms are derived letter by letter, unless the entries have more shapes than that.
_FORMS_DERIVED = 40


def with_spellers(theory: Theory, entries: Sequence[str], shown: Sequence[Atoms]) -> Theory:
    """Give the theory with the spellers that are just as lexconv would write them."""
    found = (_speller(theory, node) for node in theory.hidden or () if node in theory.nodes)
    if not (spellers := {speller.node: speller for speller in found if speller}):
        return theory
    known = replace(theory, spellers=spellers)
    try:
        return known if _agree(theory, known, entries, shown) else theory
    except EndlessQuery:
        return theory


def _speller(theory: Theory, node: str) -> Speller | None:
    slots = theory.nodes[node].shape.slots
    if list(slots) != [()] or not (phonology := _suggested(theory, node)):
        return None
    nodes = SoundNodes([phonology], Namespace(NODE_NAMES))
    written = load(Source("<rules>", "\n".join(nodes.blocks()).encode()))
    [speller] = nodes.spellers
    is_same = _outline(written, speller.node) == _outline(theory, node)
    return speller._replace(node=node) if is_same else None


def _suggested(theory: Theory, node: str) -> Phonology | None:
    """Parse the comments of a node and of those that it calls, the innermost first."""
    terms = nested(theory.nodes[node].shape.slots[()].rule.terms)
    called = [term.node for term in terms if isinstance(term, Descriptor) and term.node]
    text = "\n\n".join("\n".join(_marked(theory, name)) for name in [node, *reversed(called)])
    ranges = {word: theory.variables.range(Variable(f"${word}")) for word in _WORD.findall(text)}
    classes = {
        name: tuple(str(from_text(atom)) for atom in atoms)
        for name, (atoms, is_open) in ranges.items()
        if not is_open
    }
    if not text.strip():
        return None
    try:
        phonology = parse_phonology("\n".join([*definition_lines(classes), "", text]))
    except LexconvError:
        return None
    return phonology if phonology.rules else None


def _marked(theory: Theory, node: str) -> Iterator[str]:
    for sentence in theory.sentences.get(node, ()):
        for line in sentence.source.comment_above(sentence.offset, "%"):
            if line.lstrip().startswith(RULE_MARK):
                yield line.lstrip().removeprefix(RULE_MARK).removeprefix(" ")


def _outline(theory: Theory, start: str) -> list[object]:
    """Give the equations of a node and of all that it calls, without names.

    Each node is known by the order in which it is reached, and a variable by its place and range.
    """
    reached = [start]

    def plain(term: Term, left: Pattern) -> object:
        if isinstance(term, Variable):
            atoms, is_open = theory.variables.range(term)
            return left.index(term), frozenset(atoms), is_open
        if isinstance(term, str):
            return term
        if term.node and term.node not in reached:
            reached.append(term.node)
        path = None if term.path is None else tuple(plain(each, left) for each in term.path)
        return term.node and reached.index(term.node), path, term.cut, term.quoted

    outline: list[object] = []
    for node in reached:
        equations = set()
        if definition := theory.nodes.get(node):
            for left, slot in definition.shape.slots.items():
                sides: list[Sequence[Term]] = [left, slot.equation(definition.runs).terms()]
                equations.add(tuple(tuple(plain(term, left) for term in side) for side in sides))
        outline.append(equations)
    return outline


def _agree(theory: Theory, known: Theory, entries: Sequence[str], shown: Sequence[Atoms]) -> bool:
    """Derive some forms by the equations alone, among them one for each shape of entry."""
    samples = list({theory.nodes[node].shape: node for node in entries}.values())
    count = max(len(samples), _FORMS_DERIVED) if samples and shown else 0
    evaluators = Evaluator(theory), Evaluator(known)
    for number in range(count):
        query = samples[number % len(samples)], shown[number * len(shown) // count]
        if len({"".join(each.value(*query) or ()) for each in evaluators}) > 1:
            return False
    return True
