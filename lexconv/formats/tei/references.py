"""The `xml:id`s of a document that is edited, and the attributes that point to them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from lexconv.formats.common.edit import Edit
from lexconv.formats.tei.places import Place
from lexconv.formats.tei.xml_tree import POINTERS
from lexconv.model import Path, Value, paths
from lexconv.model.values import spelling

#: These point to an id even without a `#`, as in TEI P4.
_POINTING = {*POINTERS, "ana", "target", "corresp", "sameAs"}


def id_at(place: Place) -> str | None:
    return place.attributes.get("xml:id") or place.attributes.get("id")


def ids_in(outer: Place) -> Counter[str]:
    """Count the bearers of each id."""
    return Counter(filter(None, map(id_at, outer.walk())))


def pointers_in(outer: Place) -> Iterator[tuple[Place, str, str]]:
    """Yield each pointer as its element, its attribute and the id that it names."""
    for place in outer.walk():
        for name, value in place.attributes.items():
            if name in _POINTING or "#" in value:
                targets = (_target(name, word) for word in value.split())
                yield from ((place, name, target) for target in targets if target)


def redirected(text: str, root: Place, ids: Mapping[str, str]) -> Iterator[Edit]:
    """Yield the edits that make the pointers to each old id name the new one."""
    for place in {place for place, _, target in pointers_in(root) if target in ids}:
        for attribute in place.written_attributes(text):
            for word in re.compile(r"""[^\s"']+""").finditer(text, *attribute.span(2)):
                if new := ids.get(_target(attribute[1], word[0])):
                    yield Edit(word.start() + word[0].startswith("#"), word.end(), new)


def redirected_value(ids: Mapping[str, str], path: Path, value: Value) -> Value | None:
    """Give an attribute's value with the new ids, if it points to any of the old ones."""
    attribute, words = paths.split(path)[-1] if path else "", (spelling(value) or "").split()
    targets = [ids.get(_target(attribute.removeprefix("@"), word)) for word in words]
    if not (attribute.startswith("@") and any(targets)):
        return None
    pointers = zip(words, targets, strict=True)
    return " ".join("#" * word.startswith("#") + new if new else word for word, new in pointers)


def _target(attribute: str, word: str) -> str:
    is_pointer = word.startswith("#") or attribute in _POINTING
    return unquote(word.removeprefix("#")) if is_pointer else ""
