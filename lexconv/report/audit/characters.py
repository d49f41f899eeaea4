"""Finds stray blanks, quotes and invisible characters in columns that seldom have them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from unicodedata import category

from lexconv.formats.common.names import JOINERS
from lexconv.model import DOC, Leaf, Node, Path, paths
from lexconv.model.values import spelling
from lexconv.report.audit.columns import Column
from lexconv.report.audit.suspect import Suspect, exact_finding
from lexconv.report.wording import visible

#: What more than this share of a column has is its convention.
_STRAY_SHARE = 0.1
#: An apostrophe is left out, since it is a letter in many spellings.
_QUOTES = '"“”„'
_QUOTE_AT_EDGE = re.compile(f"^[{_QUOTES}]|[{_QUOTES}]$")


def stray_characters(
    entries: Sequence[Node], columns: Sequence[Column], predicates: Collection[Path]
) -> Iterator[Suspect]:
    """Find the cells with a stray character. In a predicate, any blank is one."""
    for column in columns:
        if column.path == DOC:
            continue
        repairs: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for code, value in enumerate(column.values):
            if (text := spelling(value)) and (flaw := _flaw(text, column.path in predicates)):
                repairs[flaw[0]][code] = flaw[1]
        for name, repaired in repairs.items():
            yield from _findings(entries, column, name, repaired)


def _findings(
    entries: Sequence[Node], column: Column, flaw: str, repaired: dict[int, str]
) -> Iterator[Suspect]:
    total, flawed = len(column.rows), int(column.counts[list(repaired)].sum())
    if flawed > max(1, _STRAY_SHARE * total) or flawed == total:
        return
    texts = set(map(spelling, column.values))
    for row, code in zip(column.rows.tolist(), column.codes.tolist(), strict=True):
        if code in repaired:
            value, text = column.values[code], repaired[code]
            expected = value._replace(text=text) if isinstance(value, Leaf) else text
            claim = f"{paths.label(column.path)} has {flaw}: {spelling(value)!r}"
            evidence = f"{total - flawed:,} of {total:,} values have none"
            if text in texts:
                evidence = f"looks like a misspelling of {visible(text)}; {evidence}"
            finding = exact_finding(row, entries[row], column.path, expected, claim, evidence)
            yield finding._replace(kind=f"values with {flaw}")


def _flaw(text: str, is_predicate: bool) -> tuple[str, str] | None:
    """Name a text's stray character, and give the text without it."""
    if not any(map(str.isalnum, text)):
        return None
    if not text.isprintable():
        # Joiners are a part of the spelling in Persian and in Indic scripts.
        kept = JOINERS if not text.replace("\u200c", "").replace("\u200d", "").isascii() else ""
        hidden = [c for c in text if category(c) in ("Cc", "Cf") and c not in "\n" + kept]
        if hidden or "\xa0" in text:
            shown = "".join(c for c in text if c.isspace() or c not in hidden)
            return "an invisible character", " ".join(shown.split())
    if text != text.strip() or ("  " in text and "\n" not in text):
        return "a stray blank", " ".join(text.split())
    if is_predicate and len(text.split()) > 1:
        return "a blank", "+".join(re.sub(r"\s*_\s*", "_", text).split())
    if _QUOTE_AT_EDGE.search(text) and sum(map(text.count, _QUOTES)) == 1:
        return "a stray quote", _QUOTE_AT_EDGE.sub("", text)
    return None
