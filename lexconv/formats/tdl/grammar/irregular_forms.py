"""Hold irregular forms against a grammar's inflectional rules."""

from collections.abc import Iterator
from pathlib import Path

from lexconv.errors import NOT_IRREGULAR, LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.messages import Suggester
from lexconv.formats.tdl.syntax.affix_patterns import Affix, letter_sets, lowered

_RULE_STATUSES = ("rule", "lex-rule")


def rule_affixes(grammar: Grammar) -> dict[str, Affix]:
    """Give the patterns of each rule, by its name in lower case."""
    sets = letter_sets(each.text for each in grammar.loaded.letter_sets)
    instances = grammar.inventory.instances
    rules = (rule for status in _RULE_STATUSES for rule in instances.get(status, {}).items())
    return {name: Affix.parse(parts[0].affix, sets) for name, parts in rules}


def rule_suffix(grammar: Grammar) -> str:
    """Give what ACE appends to the name of a rule in irregs.tab."""
    return grammar.config.settings.get("irregular-form-rule-suffix", "").lower()


def irregs_problems(file: Path, grammar: Grammar) -> Iterator[Problem]:
    """Report the lines that ACE ignores or does not need, each unknown rule at its first."""
    rules, suffix = rule_affixes(grammar), rule_suffix(grammar)
    try:
        # The tables are often older than their grammar's encoding.
        lines = Source.open(file).data.decode("utf-8-sig", "replace").split("\n")
    except LexconvError as error:
        yield from error.problems
        return
    unknown: dict[str, list[int]] = {}
    listed: dict[tuple[str, str], dict[str, int]] = {}
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not words or words[0].startswith(('"', ";")):
            continue
        if len(words) < 3:
            message = "expected a form, a rule and a stem; ACE ignores this line"
            yield Problem(message, str(file), number, severity="warning")
        elif (rule := words[1].lower() + suffix) in rules:
            listed.setdefault((rule, lowered(words[2])), {}).setdefault(words[0], number)
        else:
            unknown.setdefault(rule, []).append(number)
    suggester = Suggester(rules)
    for rule, numbers in unknown.items():
        forms = "this irregular form" if len(numbers) == 1 else f"{len(numbers):,} irregular forms"
        message = f"there is no rule {rule}, so ACE ignores {forms}{suggester.hint(rule)}"
        yield Problem(message, str(file), numbers[0], severity="warning")
    for (rule, stem), places in listed.items():
        # A rule without patterns gets its place among the inflectional rules from these lines.
        if rules[rule].patterns and rules[rule].makes_needless(stem, places):
            form, number = next(iter(places.items()))
            message = f"{form} is not irregular: the patterns of {rule} make it of {stem}"
            yield Problem(message, str(file), number, severity="warning", code=NOT_IRREGULAR)
