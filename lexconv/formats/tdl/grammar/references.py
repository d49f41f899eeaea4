"""Find the trigger rules and settings that name entries, and those whose entry is not there.

ACE compiles such a grammar without a word, and then generates or parses differently.
"""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import NamedTuple

from lexconv.errors import DANGLING, Problem, Severity
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar.config import TRANSFER_FILES
from lexconv.formats.tdl.grammar.inventory import GENERIC_STATUS, LEXICAL_STATUS
from lexconv.formats.tdl.grammar.loading import Grammar
from lexconv.formats.tdl.grammar.messages import Suggester
from lexconv.formats.tdl.syntax.tree import string_paths, string_text

_ENTRIES = (LEXICAL_STATUS, GENERIC_STATUS)
_RULES = ("rule", "lex-rule")
#: The settings that list names, with what these stand for and the statuses that they may have.
_LISTS = {
    "parsing-roots": ("instance", ("",)),
    "generation-roots": ("instance", ("",)),
    "non-idiom-root": ("instance", ("",)),
    "generic-les-for-semantic-index": ("generic entry", (GENERIC_STATUS,)),
}
#: The settings that name a file, with an entry or a rule on each of its lines.
_FILES = ("generation-ignore-signs", "generation-ignore-lexemes", "generation-ignore-rules")
#: A search for a near name among all the entries is slow.
_MOST_HINTS = 5


class _Reference(NamedTuple):
    name: str
    #: The rule or setting that has the name.
    holder: str
    kind: str
    statuses: tuple[str, ...]
    locate: Callable[[str], Problem]


def dangling_references(grammar: Grammar) -> Iterator[Problem]:
    """Report each trigger rule and setting that names what the grammar does not define."""
    instances = grammar.inventory.instances
    dangling = [
        reference
        for reference in _references(grammar)
        if not any(reference.name.lower() in instances.get(s, ()) for s in reference.statuses)
    ]
    for number, (name, holder, kind, statuses, locate) in enumerate(dangling):
        known = [key for status in statuses for key in instances.get(status, ())]
        hint = Suggester(known).hint(name) if number < _MOST_HINTS else ""
        # Configurations are copied between grammars, with settings that the copy has no use for.
        is_unused = statuses == (GENERIC_STATUS,) and not known
        severity: Severity = "warning" if is_unused else "error"
        problem = locate(f"{holder}: there is no {kind} {name}{hint}")
        yield problem._replace(severity=severity, code=DANGLING)


def references_to(names: Collection[str], grammar: Grammar) -> Iterator[Problem]:
    """Report what would dangle without these lexical entries, unless another file has them too."""
    given_up = Counter(name.lower() for name in names)
    defined = {
        (d.name.lower(), d.source)
        for d, within in grammar.loaded.definitions
        if d.name.lower() in given_up and within and within.status == LEXICAL_STATUS
    }
    files = Counter(name for name, _ in defined)
    for name, holder, _, statuses, locate in _references(grammar):
        if LEXICAL_STATUS in statuses and 0 < files[name.lower()] <= given_up[name.lower()]:
            yield locate(
                f"{holder} names the entry {name}, which the table renames or removes; "
                "change or remove this reference first"
            )


def _references(grammar: Grammar) -> Iterator[_Reference]:
    yield from _triggers(grammar)
    for setting, place in grammar.config.places.items():
        if setting in _LISTS:
            locate = partial(place.source.problem_at, offset=place.start)
            for name in place.file.split():
                yield _Reference(name, setting, *_LISTS[setting], locate)
        elif setting in _FILES and os.path.isfile(file := place.source.folder / place.file):
            yield from _lines(Source.open(file, grammar.top.encoding), setting)


def _triggers(grammar: Grammar) -> Iterator[_Reference]:
    rules = grammar.inventory.instances.get(TRANSFER_FILES["generation-trigger-rules"], {})
    for parts in rules.values():
        for part in parts:
            if (place := string_paths(part).get(("FLAGS", "TRIGGER"))) is not None:
                word = part.strings[place]
                locate = partial(part.problem, near=word)
                holder = f"the trigger rule {part.name}"
                yield _Reference(string_text(word), holder, "entry", _ENTRIES, locate)


def _lines(source: Source, setting: str) -> Iterator[_Reference]:
    for number, line in enumerate(source.text.splitlines(), 1):
        if (name := line.strip()) and not name.startswith(";"):
            locate = partial(Problem, file=os.path.normpath(source.name), line=number)
            yield _Reference(name, setting, "entry or rule", (*_ENTRIES, *_RULES), locate)
