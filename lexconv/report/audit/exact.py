"""Gathers the exact findings, which rest on a rule that a reader can check in the file."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from lexconv.model import Node, Path
from lexconv.report.audit import copies, predicates
from lexconv.report.audit.characters import stray_characters
from lexconv.report.audit.columns import Column
from lexconv.report.audit.suspect import Suspect, by_kind
from lexconv.report.audit.words import last_feature, words_of


def exact_findings(
    entries: Sequence[Node], columns: Sequence[Column], stems: list[Path], meanings: list[Path]
) -> list[Suspect]:
    """List one finding of each kind in turn, so that no kind fills the list. No cell recurs."""
    found = list(
        stray_characters(entries, columns, [p for p in meanings if last_feature(p) == "PRED"])
    )
    if stems:
        words = words_of(entries, stems, meanings)
        meaningful = predicates.with_predicates(words)
        rules = {
            "unedited copies": copies.unedited_copies(words, stems[0]),
            "repeated entries": copies.duplicates(words, stems[0]),
            "malformed predicates": predicates.malformed(meaningful),
            "predicates of a neighbour": predicates.copied(meaningful),
            "predicates without the first underscore": predicates.without_underscore(meaningful),
            "predicates one letter from the stem": predicates.misspelt_lemmas(meaningful),
            "predicates of another part of speech": predicates.wrong_parts_of_speech(meaningful),
        }
        for kind, findings in rules.items():
            found += (finding._replace(kind=kind) for finding in findings)
    first: dict[tuple[int, Path], Suspect] = {}
    for finding in found:
        first.setdefault((finding.position, finding.path), finding)
    turns = zip_longest(*by_kind(first.values()).values())
    return list(filter(None, chain.from_iterable(turns)))
