"""Find what ACE refuses in a configuration, and what it complains of and then does without."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar.config import Config
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.messages import Suggester

_REQUIRED = (
    "orth-path",
    "semantics-path",
    "lex-rels-path",
    "lex-carg-path",
    "lex-pred-path",
    "rule-rels-path",
)
_REQUIRED_FOR_TOKEN_MAPPING = (
    "lexicon-tokens-path",
    "lexicon-last-token-path",
    *(f"token-{part}-path" for part in ("form", "from", "to", "id", "postags", "posprobs")),
)
_NEEDED_FILES = (
    "version",
    "generation-ignore-signs",
    "generation-ignore-lexemes",
    "generation-ignore-rules",
    "semantic-interface-2016",
    "variable-property-mapping",
    "quickcheck-code",
    "ubertag-emission-path",
    "übertag-emission-path",
)
_NEEDED_FILES_FOR_TRANSFER = ("version", "input-vpm", "output-vpm", "bidir-vpm")
_OTHER_FILES = ("maxent-model", "preprocessor")
_RULE_STATUSES = ("rule", "lex-rule")


def configuration_problems(grammar: Grammar) -> Iterator[Problem]:
    """Yield the faults of the grammar's ACE configuration, if it was loaded from one."""
    config = grammar.config
    if not config.top:
        return
    if config.enables("transfer"):
        yield from _missing_files(config, _NEEDED_FILES_FOR_TRANSFER, "error")
        return
    yield from _missing_settings(grammar)
    yield from _missing_files(config, _NEEDED_FILES, "error")
    yield from _missing_files(config, _OTHER_FILES, "warning")
    yield from _irregular_form_problems(grammar)


def _missing_settings(grammar: Grammar) -> Iterator[Problem]:
    config = grammar.config
    required = _REQUIRED + _REQUIRED_FOR_TOKEN_MAPPING * config.enables("token-mapping")
    missing = [name for name in required if name not in config.settings]
    if "quickcheck-code" not in config.settings:
        if not (place := config.places.get("quickcheck-instance")):
            missing.append("quickcheck-code or quickcheck-instance")
        elif place.file.casefold() not in grammar.names:
            message = f"quickcheck-instance: {place.file} is not defined"
            yield place.source.problem_at(message, place.start)
    for name in missing:
        yield Problem(f"{name} is not set; ACE needs it", str(grammar.files[0]), 1)


def _missing_files(
    config: Config, settings: tuple[str, ...], severity: Literal["error", "warning"]
) -> Iterator[Problem]:
    for setting in settings:
        if (place := config.places.get(setting)) and not os.path.isfile(
            file := place.source.folder / place.file
        ):
            message = f"{setting}: there is no file {os.path.normpath(file)}"
            yield place.source.problem_at(message, place.start, severity)


def _irregular_form_problems(grammar: Grammar) -> Iterator[Problem]:
    """ACE goes on without a missing table, and looks for ../irregs.tab if none is named."""
    place = grammar.config.places.get("irregular-forms")
    folder = (place or grammar.config.places["grammar-top"]).source.folder
    for name in place.file.replace('"', "").split() if place else ["../irregs.tab"]:
        file = Path(os.path.normpath(folder / name))
        if os.path.isfile(file):
            yield from _forms_without_rules(file, grammar)
        elif place:
            message = f"irregular-forms: there is no file {file}"
            yield place.source.problem_at(message, place.start, "warning")


def _forms_without_rules(file: Path, grammar: Grammar) -> Iterator[Problem]:
    """Report each unknown rule once, at its first line."""
    instances = grammar.inventory.instances
    rules = {name: parts for s in _RULE_STATUSES for name, parts in instances.get(s, {}).items()}
    suffix = grammar.config.settings.get("irregular-form-rule-suffix", "")
    try:
        # The tables are often older than their grammar's encoding, and only rules' names matter.
        lines = Source.open(file).data.decode("utf-8-sig", "replace").split("\n")
    except LexconvError as error:
        yield from error.problems
        return
    unknown: dict[str, list[int]] = {}
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not words or words[0].startswith(('"', ";")):
            continue
        if len(words) < 3:
            message = "expected a form, a rule and a stem; ACE ignores this line"
            yield Problem(message, str(file), number, severity="warning")
        elif (rule := (words[1] + suffix).lower()) not in rules:
            unknown.setdefault(rule, []).append(number)
    suggester = Suggester(rules)
    for rule, numbers in unknown.items():
        forms = "this irregular form" if len(numbers) == 1 else f"{len(numbers):,} irregular forms"
        message = f"there is no rule {rule}, so ACE ignores {forms}{suggester.hint(rule)}"
        yield Problem(message, str(file), numbers[0], severity="warning")
