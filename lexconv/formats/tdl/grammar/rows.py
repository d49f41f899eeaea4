"""Entries that come as pairs, from a table or any other format, as bodies to unify."""

from functools import partial

from lexconv.errors import LexconvError, Problem
from lexconv.formats.tdl.grammar.describing import Body
from lexconv.formats.tdl.grammar.graph import Stated
from lexconv.formats.tdl.tree import Avm, Conjunction, ConsList, Coreference, Regex, String, Type
from lexconv.model import DOC, TYPE, Group, Leaf, Node, Pairs, Path, Value, paths
from lexconv.model.notation import display
from lexconv.model.values import EMPTY_NODE, OPEN_LIST, is_shared, settled


def entry_error(entry: Node, message: str) -> LexconvError:
    return LexconvError(Problem(f"{entry.name}: {message}", entry.file, entry.line))


def body_of(entry: Node, pairs: Pairs) -> Body:
    if TYPE not in pairs:
        message = f"has no declared type, which a table gives in the column {paths.TYPE_LABEL}"
        raise entry_error(entry, message)
    features: list[tuple[tuple[str, ...], Conjunction]] = []
    for path, value in pairs.items():
        if path not in (TYPE, DOC):
            features.append((tuple(paths.split(path)), _terms(entry, path, value)))
        if is_shared(value):
            features.append((tuple(paths.split(value.text)), features[-1][1]))
    origin = Stated(entry.name, f"{entry.file}:{entry.line}" if entry.line else entry.file)
    terms = *_terms(entry, TYPE, pairs[TYPE]), Avm(tuple(features))
    return Body(origin, terms, partial(_locate, entry))


def _locate(entry: Node, message: str, _near: str) -> Problem:
    return Problem(message, entry.file, entry.line)


def _terms(entry: Node, path: Path, value: Value) -> Conjunction:
    value = settled(value)
    if isinstance(value, Group) and value.kind == "and":
        return tuple(term for member in value.members for term in _terms(entry, path, member))
    match value:
        case Leaf("atom" | "number", text):
            return (Type(text),)
        case Leaf("string", text):
            return (String(text),)
        case Leaf("regex", text):
            return (Regex(text),)
        case Leaf("same", text):
            return (Coreference(text),)
        case Leaf("list", _):
            return (ConsList((), open=value == OPEN_LIST),)
    if value == EMPTY_NODE:
        return ()
    raise entry_error(entry, f"{paths.label(path)} is {display(value)}, which no grammar can hold")
