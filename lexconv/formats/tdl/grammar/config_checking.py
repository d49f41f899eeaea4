"""Find what ACE refuses in a configuration, and what it complains of and then does without."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from lexconv.errors import Problem
from lexconv.formats.tdl.grammar.config import Config
from lexconv.formats.tdl.grammar.irregular_forms import irregs_problems
from lexconv.formats.tdl.grammar.loading import Grammar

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
            yield from irregs_problems(file, grammar)
        elif place:
            message = f"irregular-forms: there is no file {file}"
            yield place.source.problem_at(message, place.start, "warning")
