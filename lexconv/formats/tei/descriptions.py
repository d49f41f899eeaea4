"""Read the pairs of entries and of the parts of declarations, as the file states them."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from lexconv.formats.common.repeats import Repeats
from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.annotations import Annotations
from lexconv.formats.tei.pointers import Pointers
from lexconv.formats.tei.structures import StructureBuilder, label_scope, refuse_text
from lexconv.formats.tei.subsumption import has_type_name
from lexconv.formats.tei.vocabulary import plain_name
from lexconv.formats.tei.xml_tree import tag_of
from lexconv.model import TYPE, Pairs, Value
from lexconv.model.values import EMPTY_NODE, is_shared

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_MOST_REMEMBERED = 200_000


class Description(NamedTuple):
    """Holds pairs, which are `simple` with no reentrancy, empty node, default or inner type."""

    pairs: Pairs
    simple: bool
    annotations: Annotations = ()

    @classmethod
    def of(cls, pairs: Pairs, annotations: Annotations = ()) -> Description:
        """Wrap pairs, and find out whether they are simple."""
        return cls(pairs, not any(map(_needs_unifying, pairs.values())), annotations)


def _needs_unifying(value: Value) -> bool:
    return has_type_name(value) or is_shared(value) or value in (EMPTY_NODE, vocabulary.DEFAULT)


class Descriptions:
    """Reads outermost structures, and each distinct feature of theirs only once."""

    def __init__(self, pointers: Pointers) -> None:
        from lxml.etree import tostring

        self._serialise = tostring
        self._pointers = pointers
        self._entries = Repeats[bytes, Description]()
        self._entries_read = 0
        self._type_names = cache(lambda spelt: plain_name(spelt.strip()))
        self._features: dict[bytes, tuple[str, Description]] = {}

    def type_of(self, fs: Element) -> str:
        """Give the type of an `fs` or of the one that it copies, or "" if it has none."""
        while not (name := fs.get("type")) and (originals := self._pointers.targets(fs, "copyOf")):
            fs = originals[0]
        return self._type_names(name) if name else ""

    def entry(self, fs: Element) -> Description:
        """Read the pairs of an outermost `fs`, without its type."""
        refuse_text(fs.text, fs)
        if fs.get("feats") or fs.get("copyOf"):
            return self._by_feature(fs, b"")
        # Entries that differ only in their start tags share their pairs.
        content = self._serialise(fs, with_tail=False).partition(b">")[2]
        self._entries_read += 1
        if not self._entries.pays or (known := self._entries.get(content)) is None:
            known = self._by_feature(fs, content)
            if self._entries.pays:
                self._entries.remember(content, known, len(content), self._entries_read)
        return known

    def _by_feature(self, fs: Element, content: bytes) -> Description:
        features, texts = self._with_texts(fs, content)
        if len(self._features) > _MOST_REMEMBERED:
            self._features.clear()
        pairs: Pairs = {}
        names = set()
        simple = True
        annotations: Annotations = ()
        for position, text in enumerate(texts):
            if (known := self._features.get(text)) is None:
                if (known := self._feature(features[position])) is None:
                    break
                self._features[text] = known
            name, (stated, simply_stated, noted) = known
            names.add(name)
            pairs |= stated
            simple &= simply_stated
            if noted:
                annotations += noted
        if len(names) == len(texts):
            return Description(pairs, simple, annotations)
        builder = self._built(list(features))
        return Description.of(builder.pairs(fs), builder.annotations(fs))

    def _with_texts(
        self, fs: Element, content: bytes
    ) -> tuple[Element | list[Element], list[bytes]]:
        """Give the features and the XML of each. Cutting up the content's XML is much quicker."""
        texts = content.split(b"<f ")[1:]
        if content and len(texts) == len(fs) and b":f " not in content:
            return fs, texts
        features = _features_of(fs, self._pointers)
        return features, [self._serialise(f) for f in features]

    def _feature(self, f: Element) -> tuple[str, Description] | None:
        """Read one feature, or give None if it has faults or labels may join it to another."""
        builder = StructureBuilder(self._pointers)
        builder.feature(builder.root, f, 1)
        if builder.labels or builder.faults:
            return None
        name = next(iter(builder.root.features), TYPE)
        return name, Description.of(builder.pairs(f), builder.annotations(f))

    def features(self, features: list[Element], place: Element) -> Pairs:
        """Read some `f` elements as one structure."""
        return self._built(features).pairs(place)

    def _built(self, features: list[Element]) -> StructureBuilder:
        builder = StructureBuilder(self._pointers)
        for f in features:
            builder.scope = label_scope(f)
            builder.feature(builder.root, f, 1)
        return builder

    def condition(self, element: Element) -> Pairs:
        """Read an `fs` or a single `f`, as they stand in `if` and `cond`."""
        if tag_of(element) == "f":
            return self.features([element], element)
        return self.values([(TYPE, element)], element)

    def values(self, values: list[tuple[str, Element]], place: Element) -> Pairs:
        """Read the structure with these values under these features. TYPE is the root itself."""
        builder = StructureBuilder(self._pointers)
        for name, element in values:
            builder.put(builder.root, name, builder.value(element, 1), element)
        return builder.pairs(place)


def _features_of(fs: Element, pointers: Pointers) -> list[Element]:
    refuse_text(fs.text, fs)
    features = [*pointers.targets(fs, "feats"), *fs]
    for original in pointers.targets(fs, "copyOf"):
        features[:0] = _features_of(original, pointers)
    return features
