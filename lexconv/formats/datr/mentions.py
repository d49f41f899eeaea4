"""Follows the references to nodes that are renamed or removed."""

from collections.abc import Collection, Iterator, Mapping

from lexconv.errors import Problem
from lexconv.formats.common.edit import Edit
from lexconv.formats.datr.parser import grammar
from lexconv.formats.datr.parts import words_in
from lexconv.formats.datr.terms import Descriptor, Pattern, Rule, Sentence
from lexconv.formats.datr.theory import Theory


def renamings(theory: Theory, names: Mapping[str, str]) -> Iterator[Edit]:
    """Yield the edits that give nodes new names wherever the file has them, but at their start."""
    text, citing = theory.source.text, _citing_rules(theory, names)
    for node, sentences in theory.sentences.items():
        for sentence in (each for each in sentences if each.source is theory.source):
            is_first = sentence is sentences[0]
            if (node in names and not is_first) or not citing.keys().isdisjoint(
                sentence.body.rules
            ):
                for (start, end), named in _nodes_named(theory, sentence, text):
                    if named in names and not (is_first and start == sentence.offset):
                        yield Edit(start, end, names[named])


def dangling(
    theory: Theory, removed: Collection[str], replaced: Collection[tuple[str, Pattern]]
) -> Iterator[tuple[str, Problem]]:
    """Yield each removed node that an equation which stays refers to, with an error there."""
    citing = _citing_rules(theory, removed)
    for node, (shape, _) in theory.nodes.items() if citing else ():
        for rule in filter(citing.__contains__, shape.links):
            if node not in removed and (node, rule.path) not in replaced:
                message = (
                    f"{node} refers to {citing[rule]}, which would be removed; keep that entry, or "
                    "change this equation first"
                )
                yield citing[rule], theory.find(node, rule)[1].problem(message)


def _citing_rules(theory: Theory, nodes: Collection[str]) -> dict[Rule, str]:
    references = (pair for shape in theory.shapes for pair in shape.references())
    return {rule: node for node, rule in references if node in nodes}


def _nodes_named(
    theory: Theory, sentence: Sentence, text: str
) -> Iterator[tuple[tuple[int, int], str]]:
    for word in words_in(grammar().locate(text, (sentence.offset, sentence.end), "theory")):
        if word.type in ("WORD", "QUOTED_ATOM"):
            term = theory.parser.name(text[word.start : word.end])
            if isinstance(term, Descriptor) and term.node:
                yield word.span, term.node
