"""Find what compiles but does nothing: entries without their predicate, and unused types."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import PurePath

from lexconv.errors import NO_PREDICATE, UNUSED_TYPE, Problem
from lexconv.formats.tdl.grammar.constraints import Body
from lexconv.formats.tdl.grammar.hierarchy import Type
from lexconv.formats.tdl.grammar.inventory import GENERIC_STATUS, LEXICAL_STATUS, Parts
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.syntax.tree import Avm, Conjunction, ConsList, DiffList, Shape

_Path = tuple[str, ...]
_PREDICATES = ("PRED", "CARG")
#: The Grammar Matrix's core offers types for every language, so a grammar uses only some.
_MATRIX_CORE = "matrix.tdl"


def without_predicates(entries: dict[str, Parts], grammar: Grammar) -> Iterator[Problem]:
    """Report the valid entries that leave open a predicate which others of their type state."""
    paths_of = cache(_predicate_paths)
    by_type: dict[tuple[str, ...], list[Parts]] = defaultdict(list)
    for parts in (grammar.inventory.instances.get(LEXICAL_STATUS, {}) | entries).values():
        by_type[parts[0].supertypes].append(parts)
    for supertypes, members in by_type.items():
        stated = [[path for part in parts for path in paths_of(part.shape)] for parts in members]
        lacking = [parts for parts, paths in zip(members, stated, strict=True) if not paths]
        if not 0 < len(lacking) < len(members):
            continue
        [(path, count)] = Counter(path for paths in stated for path in set(paths)).most_common(1)
        if path[-1] == "CARG" and grammar.config.enables("token-mapping"):
            # A token can bring its own constant, as a date or an address does.
            continue
        evidence = f"{count:,} of the {len(members):,} entries of {' & '.join(supertypes)}"
        for parts in lacking:
            if parts[0].name.lower() in entries and _is_open(parts, path, grammar):
                message = f"{parts[0].name} lacks {'.'.join(path)}, unlike {evidence}"
                yield parts[0].problem(message, severity="warning")._replace(code=NO_PREDICATE)


def _predicate_paths(shape: Shape) -> list[_Path]:
    return [path for path in _paths(shape.terms, ()) if path[-1] in _PREDICATES]


def _paths(terms: Conjunction, above: _Path) -> Iterator[_Path]:
    for term in terms:
        if isinstance(term, Avm):
            for features, value in term.features:
                path = (*above, *map(str.upper, features))
                yield path
                yield from _paths(value, path)
        elif isinstance(term, ConsList | DiffList):
            start = (*above, "LIST") if isinstance(term, DiffList) else above
            for place, item in enumerate(term.items):
                yield from _paths(item, (*start, *["REST"] * place, "FIRST"))


def _is_open(parts: Parts, path: _Path, grammar: Grammar) -> bool:
    """Tell whether the entry's type gives it no definite value there either."""
    value = grammar.type_at(grammar.system.expand(list(map(Body.of, parts))), path)
    return value is None or bool(value.code)


def unused_lexical_types(grammar: Grammar) -> Iterator[Problem]:
    """Report the lexical types that have no entry or subtype, and that nothing else names."""
    instances = grammar.inventory.instances
    declared = _types_of(instances.get(LEXICAL_STATUS, {}).values(), grammar)
    generic = _types_of(instances.get(GENERIC_STATUS, {}).values(), grammar)
    rules = [parts for s in ("rule", "lex-rule") for parts in instances.get(s, {}).values()]
    if not declared:
        return
    lineages = [set(type_.ancestors()) for type_ in declared]
    common = set.intersection(*lineages)
    above_entries = set.union(*lineages) - {grammar.system.hierarchy.top}
    above_rules = {above for type_ in _types_of(rules, grammar) for above in type_.ancestors()}
    of_entries, of_rules = above_entries - above_rules, above_rules - above_entries - common
    outlines = {definition.outline for definition, _ in grammar.loaded.definitions}
    named = {word.lower() for each in outlines for word in each.words if isinstance(word, str)}
    for type_ in grammar.system.hierarchy.descending:
        if type_.name in named or not type_.parts:
            continue
        above = set(type_.ancestors())
        is_lexical = common <= above and above & of_entries and not above & of_rules
        # Unification can narrow an entry to a type that joins the entry's own with another.
        is_reached = len(type_.parents) > 1 and not above.isdisjoint(declared | generic)
        first = type_.parts[0]
        if is_lexical and not is_reached and PurePath(first.source.name).name != _MATRIX_CORE:
            message = f"nothing uses the lexical type {first.name}"
            yield first.problem(message, severity="warning")._replace(code=UNUSED_TYPE)


def _types_of(instances: Iterable[Parts], grammar: Grammar) -> set[Type]:
    names = {name for parts in instances for name in parts[0].supertypes}
    return set(filter(None, map(grammar.system.hierarchy.find, names)))
