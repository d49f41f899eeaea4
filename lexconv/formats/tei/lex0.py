"""What TEI Lex-0 asks of an entry beyond TEI, as far as the cells of a table can get it wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count

from lexconv.formats.tei.places import Place
from lexconv.formats.tei.vocabulary import NAMES
from lexconv.model import Pairs, paths
from lexconv.model.values import spelling

#: The path of a sense or an inner entry, which may be an item of a list.
_IDENTIFIED = re.compile(r"(?P<outer>.*\|)?(?P<tag>sense|entry)(_[^|]*)?((\|REST)*\|FIRST)?")
_REQUIRED = {
    "entry": ("xml:id", "xml:lang"),
    "sense": ("xml:id",),
    **dict.fromkeys(("cit", "gram", "ref", "usg", "xr"), ("type",)),
}
#: The elements that a column can give and Lex-0 lacks, with what it has in their place.
_REPLACEMENTS = {
    "a column such as note_frequency": "fs",
    "gram_TYPE": "pos gen number case per tns mood iType subc colloc",
    "cit_TYPE|quote": "tr trans eg q mentioned",
    "entry": "hom re entryFree superEntry",
    "seg": "sic corr orig reg",
    "ref_TYPE": "ptr",
}
_REPLACED = {tag: column for column, tags in _REPLACEMENTS.items() for tag in tags.split()}


def faults(entry: Place) -> Iterator[str]:
    """Say where written markup is no Lex-0, and what to do."""
    for place in entry.walk():
        if (tag := place.tag) in _REPLACED:
            names = [child.attributes.get("name") for child in place.children]
            lacking = f"place for {names[0]}" if names and names[0] else f"<{tag}>"
            yield f"TEI Lex-0 has no {lacking}; use {_REPLACED[tag]}"
        if place.has_text and tag in ("entry", "sense", "cit", "xr"):
            yield f"TEI Lex-0 has no text directly in <{tag}>; put it in an element below"
        for name in _REQUIRED.get(tag, ()):
            if name not in place.attributes:
                column = f"{tag}_TYPE" if name == "type" else f"a column @{name[4:]}"
                yield f"TEI Lex-0 requires the {name} of each <{tag}>; use {column}"


def identified(name: str, pairs: Pairs, old: Pairs, language: str, taken: set[str]) -> Pairs:
    """Give an entry, its senses and its inner entries the ids and languages that they lack.

    >>> identified("Tag", {"sense|def": "day"}, {}, "de", {"Tag"})
    {'sense|def': 'day', '@id': 'Tag_2', '@lang': 'de', 'sense|@id': 'Tag_2.1'}
    """
    pairs = dict(pairs)
    if "@id" not in pairs:
        pairs["@id"] = old.get("@id") or _unused(NAMES.escape(name.replace(" ", "_")), taken)
    pairs.setdefault("@lang", old.get("@lang", language))
    elements = dict.fromkeys(above for path in pairs for above in sorted(paths.prefixes(path)))
    numbers: Counter[str] = Counter()
    for element in elements:
        found = _IDENTIFIED.fullmatch(element)
        if not found or f"{element}|FIRST" in elements:
            continue
        outer = found["outer"] or ""
        numbers[outer] += 1
        if (path := f"{element}|@id") not in pairs:
            outer_id = spelling(pairs.get(f"{outer}@id", pairs["@id"]))
            kept = old[path] if path in old and old[path] not in pairs.values() else None
            pairs[path] = kept or _unused(f"{outer_id}.{numbers[outer]}", taken)
        if found["tag"] == "entry":
            pairs.setdefault(f"{element}|@lang", pairs["@lang"])
    return pairs


def _unused(wanted: str, taken: set[str]) -> str:
    candidates = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
    taken.add(id_ := next(each for each in candidates if each not in taken))
    return id_
