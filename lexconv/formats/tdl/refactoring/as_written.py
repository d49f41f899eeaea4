"""Reads a refactoring's files back as the hierarchy that its views show."""

from collections.abc import Mapping

from lexconv.formats.common.refactoring import Refactoring
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.reading.read import added_pairs, hierarchy_of
from lexconv.formats.tdl.syntax.includes import load
from lexconv.formats.tdl.syntax.spelling import TOP, type_text
from lexconv.formats.tdl.syntax.tree import Begin, Definition
from lexconv.formats.tdl.syntax.types_or_entries import divide_definitions
from lexconv.model import TYPE, Hierarchy, Node, Pairs


def hierarchy_as_written(
    done: Refactoring, name: str, grammar_types: Mapping[str, list[Definition]]
) -> Hierarchy:
    """Give the written types and entries, below a class for each type of the grammar they name.

    Such a class has that type's name, and states what the addenda add to it.
    """
    types, lexicon = Source("<new types>", done.types or b""), Source(name, done.lexicon)
    definitions = [
        (d, Begin("type", "", types, d.start) if d.source is types else within)
        for d, within in load([types, lexicon]).definitions
    ]
    typed = [d for d, within in definitions if within and within.kind == "type"]
    own = {d.name.lower() for d in typed if d.operator != ":+"}
    addenda = dict.fromkeys(d for d in typed if d.name.lower() not in own)
    # After a first run, the grammar has the reviewed types too.
    others = {key: parts for key, parts in grammar_types.items() if key not in own}
    divided = divide_definitions([pair for pair in definitions if pair[0] not in addenda], others)
    written = hierarchy_of(divided, [types, lexicon])
    return _below_declared_types(written, added_pairs(addenda))


def _below_declared_types(written: Hierarchy, added: dict[str, Pairs]) -> Hierarchy:
    # The reader supplies a root unless the files define one.
    classes = [node for node in written.classes if node.file]
    defined = {node.name for node in classes}
    declared: dict[str, Node] = {}

    def moved(node: Node, is_class: bool) -> Node:
        parents = tuple(filter(defined.__contains__, node.parents))
        if TYPE not in node.features or (parents and not is_class):
            return node.stating(node.features, parents or (TOP,))
        name = type_text(node.features[TYPE])
        if (key := name.lower()) not in declared:
            declared[key] = Node(name, (TOP,), {TYPE: node.features[TYPE]} | added.get(key, {}))
        own = {path: value for path, value in node.features.items() if path != TYPE}
        node = node.stating(own, (*parents, declared[key].name))
        if node.about and node.about.definition:
            conditions = tuple(each for each in node.about.definition if each.path != TYPE)
            node.about = node.about._replace(definition=conditions)
        return node

    below = [moved(node, True) for node in classes]
    entries = [moved(entry, False) for entry in written.entries]
    return written.with_nodes([Node(TOP, (), {}), *declared.values(), *below], entries)
