"""The grammar of TDL, and what the parse tree of a definition says."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter

from lexconv.errors import LexconvError
from lexconv.formats.common.syntax import Grammar, Item
from lexconv.formats.tdl.syntax.tree import (
    Avm,
    Conjunction,
    ConsList,
    Coreference,
    DiffList,
    Regex,
    Shape,
    String,
    Term,
)
from lexconv.model import MAX_DEPTH


@cache
def grammar() -> Grammar:
    """Return the compiled grammars/tdl.lark."""
    descriptions = {
        "NAME": "a name",
        "STRING": "a string",
        "COREFERENCE": "a #tag",
        "OPERATOR": "':='",
        "KIND": "':type' or ':instance'",
        "AFFIX_PATTERN": "an affix pattern",
    }
    return Grammar("tdl", descriptions, start=["file", "avm"])


def word_slots(body: Item) -> tuple[list[int], list[int]]:
    """Return the slots of a body's types and strings, and those of its other words."""
    values, others, items = [], [], [body]
    for item in items:
        if item.type in ("type", "string"):
            values.append(item.slot)
        elif item.children:
            items += item.children
        elif item.slot >= 0:
            others.append(item.slot)
    return sorted(values), others


def shape_of(body: Item, words: Sequence[str], value_slots: Sequence[int]) -> Shape:
    """Build the terms of a body, with a numbered blank for each of its types and strings."""
    numbers = {slot: str(number) for number, slot in enumerate(value_slots)}

    def conjunction(item: Item, depth: int) -> Conjunction:
        if depth > MAX_DEPTH:
            raise LexconvError(f"brackets are nested deeper than the limit of {MAX_DEPTH}")
        terms: list[Term] = []
        for child in item.children:
            if child.type in ("type", "string"):
                terms.append(String(numbers[child.slot]))
            elif child.type == "conjunction":
                terms += conjunction(child, depth + 1)
            else:
                terms.append(term(child, depth + 1))
        return tuple(terms)

    def term(item: Item, depth: int) -> Term:
        kind = item.type
        if kind == "avm":
            features = [
                (tuple([words[name.slot] for name in path]), conjunction(value, depth))
                for *path, value in map(attrgetter("children"), item.children)
            ]
            return Avm(tuple(features))
        if kind == "coreference":
            return Coreference(words[item.slot][1:])
        if kind == "regex":
            return Regex(words[item.slot][1:-1])
        if kind not in ("diff_list", "dotted_list", "closed_list", "open_list"):
            raise LexconvError(f"lexconv gives no meaning to the grammar's rule {kind}")
        items = tuple([conjunction(child, depth) for child in item.children])
        if kind == "diff_list":
            return DiffList(items)
        if kind == "dotted_list":
            return ConsList(items[:-1], items[-1])
        return ConsList(items, open=kind == "open_list")

    parts = {part.type: part for part in body.children}
    affix = [words[word.slot] for word in parts["affix"].children] if "affix" in parts else []
    terms = conjunction(parts["conjunction"], 0) if "conjunction" in parts else ()
    return Shape(terms, " ".join(affix))
