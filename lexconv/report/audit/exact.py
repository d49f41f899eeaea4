"""Gathers the exact findings, which rest on a rule that a reader can check in the file."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from lexconv.model import Node, Path
from lexconv.report.audit import copies, predicates
from lexconv.report.audit.characters import stray_characters
from lexconv.report.audit.columns import Column
from lexconv.report.audit.suspect import Suspect
from lexconv.report.audit.words import last_feature, words_of


def exact_findings(
    entries: Sequence[Node], columns: Sequence[Column], stems: list[Path], meanings: list[Path]
) -> list[Suspect]:
    """List one finding of each kind in turn, so that no kind fills the list. No cell recurs."""
    kinds = [stray_characters(entries, columns, [p for p in meanings if last_feature(p) == "PRED"])]
    if stems:
        words = words_of(entries, stems, meanings)
        meaningful = predicates.with_predicates(words)
        kinds += [
            copies.unedited_copies(words, stems[0]),
            copies.duplicates(words, stems[0]),
            predicates.malformed(meaningful),
            predicates.copied(meaningful),
            predicates.without_underscore(meaningful),
            predicates.misspelt_lemmas(meaningful),
            predicates.wrong_parts_of_speech(meaningful),
        ]
    first: dict[tuple[int, Path], Suspect] = {}
    distinct = [
        [s for s in kind if first.setdefault((s.position, s.path), s) is s] for kind in kinds
    ]
    return list(filter(None, chain.from_iterable(zip_longest(*distinct))))
