"""Find all that is wrong with a grammar, or with a file that is meant for one."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path as FilePath

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar.config_checking import configuration_problems
from lexconv.formats.tdl.grammar.constraints import Body
from lexconv.formats.tdl.grammar.hierarchy import MAX_TYPES
from lexconv.formats.tdl.grammar.idle import unused_lexical_types, without_predicates
from lexconv.formats.tdl.grammar.instances import instance_problems, undefined_types
from lexconv.formats.tdl.grammar.inventory import (
    LEXICAL_STATUS,
    TYPE_STATUS,
    Inventory,
    top_level_features,
    with_statuses,
)
from lexconv.formats.tdl.grammar.loading import Grammar, named_grammar, read_grammar
from lexconv.formats.tdl.grammar.references import dangling_references
from lexconv.formats.tdl.syntax.tree import Begin, Definition


def check(source: Source, options: Options) -> list[Problem]:
    """List errors and warnings in the order of the files, and then a note of what was checked.

    Faults of syntax and includes come alone, as the definitions that they hide would be missed.

    >>> tdl = b":begin :type. word := *top* & [ NUM number ]. :end :type."
    >>> print(check(Source("types.tdl", tdl), Options())[0].message)
    word: undefined type number at NUM
    """
    try:
        own = read_grammar(source)
        named = None if own.config.top else named_grammar(options)
        return _check_part(own, named) if named else _check_grammar(own)
    except LexconvError as error:
        return list(error.problems)


def _check_grammar(grammar: Grammar) -> list[Problem]:
    inventory = grammar.inventory
    if not grammar.loaded.definitions:
        return [Problem("there are no definitions to check", grammar.top.name, 1)]
    if problem := _lacks_grammar(grammar):
        return [*inventory.problems, problem]
    system = grammar.system
    problems = [*grammar.loaded.problems, *system.hierarchy.problems, *system.features.warnings]
    problems += _definition_problems(inventory, grammar)
    note = _summary(inventory)
    if not any(problem.severity == "error" for problem in problems):
        problems += _without_orthography(grammar)
        problems += without_predicates(inventory.instances.get(LEXICAL_STATUS, {}), grammar)
        # Outside environments, a type that nothing uses would be taken for an entry.
        if all(environment for _, environment in grammar.loaded.definitions):
            problems += unused_lexical_types(grammar)
        defined, generated = len(system.hierarchy.named), system.hierarchy.count_generated()
        if defined + generated > MAX_TYPES:
            message = f"with its GLBs, the grammar has more than the {MAX_TYPES:,} types ACE takes"
            problems.append(Problem(message, grammar.top.name, severity="warning"))
        else:
            types = f"{defined + generated:,} types ({generated:,} generated GLBs)"
            note = _summary(inventory, types)
    problems += [*configuration_problems(grammar), *dangling_references(grammar)]
    return [*_in_order(problems, grammar.files), Problem(note, severity="note")]


def _without_orthography(grammar: Grammar) -> Iterator[Problem]:
    """Only an entry that states none is built again, to see whether it inherits one."""
    feature = grammar.orth_path.partition("|")[0]
    for parts in grammar.inventory.instances.get(LEXICAL_STATUS, {}).values():
        if feature in top_level_features(parts[0]) or "orth-path" not in grammar.config.settings:
            continue
        if grammar.lacks_orthography(grammar.system.expand(list(map(Body.of, parts)))):
            message = f"{parts[0].name} has no orthography at {grammar.orth_path}; ACE needs one"
            yield parts[0].problem(message, severity="warning")


def _lacks_grammar(grammar: Grammar) -> Problem | None:
    """One error for a lexicon without its grammar, and not one for each entry."""
    if grammar.inventory.types or len(grammar.entries) < 2:
        return None
    hierarchy = grammar.system.hierarchy
    names = ((entry, name) for entry in grammar.entries for name in entry.supertypes)
    for entry, name in names:
        if not hierarchy.find(name):
            message = f"{entry.name}: undefined type {name}. This file defines no types;"
            return entry.problem(f"{message} name its grammar with --grammar", name)
    return None


def _check_part(part: Grammar, grammar: Grammar) -> list[Problem]:
    """A file of the grammar's keeps its environment there. Another's types are added to it."""
    inside = _definitions_in(FilePath(part.top.name).resolve(), grammar)
    statuses = with_statuses(inside or part.loaded.definitions, grammar.system.features.introducers)
    if not inside and _holds_only_types(part, grammar):
        statuses = [(definition, TYPE_STATUS) for definition, _ in statuses]
    types = [definition for definition, status in statuses if status == TYPE_STATUS]
    if types and not inside:
        grammar = grammar.extended(types)
    inventory = Inventory((d, status) for d, status in statuses if status != TYPE_STATUS)
    inventory.types = {
        name: grammar.inventory.types[name]
        for definition in types
        if (name := definition.name.lower()) in grammar.inventory.types
    }
    files = {d.source.name for d, _ in statuses}
    general = [*grammar.inventory.problems, *grammar.system.features.warnings] if types else []
    problems = [problem for problem in general if problem.file in files]
    problems += _definition_problems(inventory, grammar)
    if not any(problem.severity == "error" for problem in problems):
        problems += without_predicates(inventory.instances.get(LEXICAL_STATUS, {}), grammar)
    problems += (problem for problem in dangling_references(grammar) if problem.file in files)
    ordered = _in_order(problems, [*grammar.files, *part.files])
    return [*ordered, Problem(_summary(inventory), severity="note")]


def _holds_only_types(part: Grammar, grammar: Grammar) -> bool:
    """Such as the file that --types writes: it has no environment, and no orthography."""
    orthography = grammar.orth_path.partition("|")[0]
    return bool(orthography) and not any(
        environment or orthography in top_level_features(definition)
        for definition, environment in part.loaded.definitions
    )


def _definitions_in(file: FilePath, grammar: Grammar) -> list[tuple[Definition, Begin | None]]:
    names = {str(known) for known in grammar.files if known.resolve() == file}
    return [pair for pair in grammar.loaded.definitions if pair[0].source.name in names]


def _definition_problems(inventory: Inventory, grammar: Grammar) -> list[Problem]:
    system = grammar.system
    problems = list(inventory.problems)
    for type_ in system.hierarchy.descending:
        if type_.name in inventory.types:
            with suppress(LexconvError):
                system.constraint(type_)
            problems += type_.problems
    for status, instances in inventory.instances.items():
        if grammar.holds_transfer_rules(status):
            problems += undefined_types(instances.values(), system)
        else:
            signs = (parts for name, parts in instances.items() if not grammar.is_quick_check(name))
            problems += instance_problems(signs, system)
    return problems


def _in_order(problems: list[Problem], files: list[FilePath]) -> list[Problem]:
    rank = {str(file): position for position, file in enumerate(files)}
    return sorted(dict.fromkeys(problems), key=lambda p: (rank.get(p.file, 0), p.line, p.column))


def _summary(inventory: Inventory, types: str = "") -> str:
    entries = len(inventory.instances.get(LEXICAL_STATUS, ()))
    others = sum(map(len, inventory.instances.values())) - entries
    counts = [
        types or _counted(len(inventory.types), "type", "types"),
        _counted(entries, "lexical entry", "lexical entries"),
        _counted(others, "other instance", "other instances"),
    ]
    return f"checked {', '.join(filter(None, counts)) or 'nothing'}"


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}" if count else ""
