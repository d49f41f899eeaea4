"""Look inside TDL definitions for the types that they use and the strings that they hold."""

from collections.abc import Iterable, Iterator

from lexconv.formats.tdl.tree import Avm, Conjunction, ConsList, Definition, DiffList, String, Type


def is_bare(definition: Definition) -> bool:
    """Tell whether a definition only names supertypes, as `sg := number.` does."""
    return 0 < len(definition.supertypes) == len(definition.shape.terms)


def used_as_values(definitions: Iterable[Definition]) -> Iterator[str]:
    """Give the lower-case names of the types that stand as values in some definitions."""
    for definition in {definition.outline: definition for definition in definitions}.values():
        yield from _type_names(tuple(t for t in definition.terms if not isinstance(t, Type)))


def _type_names(terms: Conjunction) -> Iterator[str]:
    for term in terms:
        if isinstance(term, Type):
            yield term.name.lower()
        elif isinstance(term, Avm):
            for _, value in term.features:
                yield from _type_names(value)
        elif isinstance(term, ConsList | DiffList):
            for item in (*term.items, getattr(term, "tail", None) or ()):
                yield from _type_names(item)


def string_paths(definition: Definition) -> dict[tuple[str, ...], int]:
    """Map the path of each string, or list that starts with one, to its place in `strings`."""
    words = definition.outline.words
    return {
        path: place
        for path, slot in _slots(definition.shape.terms, ())
        if path and isinstance(place := words[slot], int)
    }


def _slots(terms: Conjunction, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], int]]:
    for term in terms:
        if isinstance(term, String):
            yield path, int(term.text)
        elif isinstance(term, Avm):
            for features, value in term.features:
                yield from _slots(value, (*path, *map(str.upper, features)))
        elif isinstance(term, ConsList | DiffList) and term.items:
            yield from _slots(tuple(t for t in term.items[0] if isinstance(t, String)), path)
