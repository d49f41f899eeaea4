"""Writes a monotonic hierarchy as a TEI document: classes in the header, entries in the body."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain, filterfalse

from lexconv.formats.common.comments import class_comments
from lexconv.formats.common.encoded import encoded
from lexconv.formats.common.header import Header
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.formats.common.ranges import value_ranges
from lexconv.formats.tei import lex0, markup, vocabulary
from lexconv.formats.tei.annotation_markup import AttributeMarkup, is_inner_attribute
from lexconv.formats.tei.dictionary import ELEMENT
from lexconv.formats.tei.dictionary_markup import (
    DictionaryMarkup,
    is_from_dictionary,
    super_entries,
)
from lexconv.formats.tei.header import header_xml, lex0_header
from lexconv.formats.tei.markup import Lines, Markup, attribute, element
from lexconv.formats.tei.places import locate_lines
from lexconv.formats.tei.vocabulary import ESCAPED, FORBIDDEN, NAMES, TEXT, type_name
from lexconv.formats.tei.xml_tree import TEI
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.alike import distinct, map_alike
from lexconv.model.inheritance import class_pairs, distinct_entries, entry_pairs, expand
from lexconv.model.pairs import member_pairs, unflatten
from lexconv.model.paths import paths_above
from lexconv.model.values import is_shared, spelling
from lexconv.morphology.columns import form_columns

_MAX_CACHED_FEATURES = 200_000
_ENTRIES_SAMPLED = 1000
_DECLARATION_MARGIN = " " * 6
_ENTRY_MARGIN = " " * 10
_DICTIONARY_MARGIN = " " * 8
_NO_FEATURE = (
    f'<fDecl name="{vocabulary.NO_FEATURE}" optional="true"><vRange><fs/></vRange></fDecl>'
)


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Return the whole document, as a dictionary if the lexicon was read from one."""
    if hierarchy.tei_frame.is_lex0 and (lines := _lex0_entries(hierarchy)):
        header = lex0_header(hierarchy.tei_frame, len(hierarchy.entries))
        body = [_indented(lines, _DICTIONARY_MARGIN)]
        return encoded(_document(hierarchy, ' type="lex-0"', header, body))
    return encoded(Writer(hierarchy).document(options.title))


def word_paths(hierarchy: Hierarchy) -> set[Path]:
    """Find where text is a word, and so is neither a symbol nor the type of what stands below."""
    stated = hierarchy.paths()
    texts = {path for path, value in hierarchy.pairs() if markup.is_text(value)} - {TYPE}
    if is_from_dictionary(hierarchy):
        groups = {path for path, value in hierarchy.pairs() if isinstance(value, Group)}
        return (texts & paths_above(stated)) | groups
    if not texts:
        return set()
    every = max(1, len(hierarchy.entries) // _ENTRIES_SAMPLED)
    sample = expand(hierarchy.with_nodes(hierarchy.classes, hierarchy.entries[::every]))
    forms = texts.intersection(form_columns(sample))
    inner = texts & paths_above(filterfalse(is_inner_attribute, stated))
    if TYPE in stated:
        return forms & inner
    # A type recurs, and a form too irregular to be known as one does not.
    for path in inner:
        cells = [entry.features[path] for entry in sample.entries if path in entry.features]
        if 2 * len(set(cells)) > len(cells):
            forms.add(path)
    return forms


def entry_attributes(name: str) -> str:
    """Write the attributes that name an entry's `fs`."""
    if FORBIDDEN.search(name):
        return attribute("n", TEXT.escape(name)) + attribute("rend", ESCAPED)
    return attribute("n", name)


def _lex0_entries(hierarchy: Hierarchy) -> Lines | None:
    """Write the entries in full and with no class, or give None if they are no TEI Lex-0."""
    dictionary, lines = DictionaryMarkup(hierarchy.tei_frame), []
    named = zip(hierarchy.entries, entry_pairs(hierarchy), strict=True)
    for number, (entry, pairs) in enumerate(named, 1):
        written = dictionary.entries([(entry.name, "", pairs)], number)
        if not written or any(lex0.faults(locate_lines(written))):
            return None
        lines += written
    return lines


def _document(hierarchy: Hierarchy, root: str, header: str, body: Iterable[str]) -> Iterator[str]:
    frame = hierarchy.tei_frame
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    if line := Header.of(hierarchy).line():
        yield f"<!-- {line} -->\n"
    yield f'<TEI xmlns="{TEI}"{root}>\n  {header}\n  <text>\n'
    yield _indented([frame.front] if frame.front else [], "    ")
    yield "    <body>\n      <div>\n"
    yield from body
    yield "      </div>\n    </body>\n"
    yield _indented([frame.back] if frame.back else [], "    ")
    yield "  </text>\n"
    # Lex-0 has no description of a source that could hold another input's header.
    for other in frame.headers[1:] if root else ():
        yield f"  <TEI{root}>\n  {other}\n  <text><body><p/></body></text>\n  </TEI>\n"
    yield "</TEI>\n"


class Writer:
    """Writes the parts of one document."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._words = word_paths(hierarchy)
        self._hierarchy = hierarchy
        self._rank = {path: rank for rank, path in enumerate(hierarchy.paths())}
        self._flat = hierarchy.classes == [Node(ROOT, (), {})]
        is_dictionary = is_from_dictionary(hierarchy)
        self._frame = hierarchy.tei_frame._replace(is_dictionary=is_dictionary)
        self._attributes = AttributeMarkup.of(hierarchy, self._rank)
        bare = hierarchy if is_dictionary else self._attributes.without(hierarchy, self._rank)
        self._inner = set() if self._flat else _inner_types(bare, self._rank)
        self._grammar_types = [] if self._flat else self._used_types()
        self.name_classes(hierarchy.classes, {}, ())
        self._shapes: dict[tuple[Path, ...], list[tuple[Path, ...]]] = {}
        self._features: dict[tuple[tuple[Path, ...], tuple[Value, ...]], str | None] = {}

    def name_classes(
        self, classes: list[Node], spelt: dict[str, str], declared: Iterable[str]
    ) -> dict[str, str]:
        """Give the `type` of each class, beside those that a file has `spelt` and `declared`."""
        types = map(NAMES.escape, (*self._grammar_types, *declared))
        names = Namespace(NAMES, taken=[*types, *spelt.values()])
        self._class_names = spelt | {node.name: names.claim(node.name) for node in classes}
        return self._class_names

    def document(self, title: str) -> Iterator[str]:
        entries, classes = self._hierarchy.entries, self._hierarchy.classes
        declared = [] if self._flat else element("fsdDecl", "", self.declarations(classes))
        declarations = _indented(declared, _DECLARATION_MARGIN)
        header = header_xml(self._frame, title, len(entries), declarations, bool(self._words))
        library = chain(["        <fvLib>\n"], self.entries(entries), ["        </fvLib>\n"])
        body = self._dictionary() if self._frame.is_dictionary else library
        return _document(self._hierarchy, "", header, body)

    def _dictionary(self) -> Iterator[str]:
        """Write each entry in full as an `entry`, or as an `fs` if that would lose something."""
        dictionary = DictionaryMarkup(self._frame)
        entries = self._hierarchy.entries
        full = [
            # The schema gives a `superEntry` no place for an `fs`, so it names no class.
            (entry.name, "", pairs)
            if spelling(pairs.get(ELEMENT)) == "superEntry"
            else (entry.name, *self._typed(entry, pairs))
            for entry, pairs in zip(entries, entry_pairs(self._hierarchy), strict=True)
        ]
        for start, end in super_entries([pairs for _, _, pairs in full]):
            if lines := dictionary.entries(full[start:end], start + 1):
                yield _indented(lines, _DICTIONARY_MARGIN)
            else:
                yield from self.entries(entries[start:end])

    def _used_types(self) -> list[str]:
        values = {node.features.get(TYPE) for node in self._hierarchy.distinct_nodes()}
        values.update(v for p, v in self._inner if not (p in self._words and markup.is_text(v)))
        for path, value in self._hierarchy.pairs():
            if isinstance(value, Group) and path not in self._words:
                values.update(_member_types(value))
        return sorted({name for value in values if (name := type_name(value))})

    def _open_features(self) -> dict[str, list[str]]:
        """Give for each top class the features that an entry below states, and no class for it."""
        stated: dict[str, set[Path]] = {}
        for entry in distinct(self._hierarchy.entries):
            stated.setdefault(entry.parents[0], set()).update(entry.features)
        inherited = class_pairs(self._hierarchy)
        shared = {_first_feature(v.text) for v in self._hierarchy.values() if is_shared(v)}
        tops: dict[str, str] = {}
        left: dict[str, set[str]] = {}
        for node in self._hierarchy.classes:
            above = (tops[name] for name in node.parents if name in self._class_names)
            tops[node.name] = next(above, node.name)
            declared = (p for p, value in inherited[node.name].items() if not is_shared(value))
            used = set(map(_first_feature, stated.get(node.name, ())))
            left.setdefault(tops[node.name], set(shared)).update(
                used.difference(map(_first_feature, declared))
            )
        return {top: sorted(features - {TYPE}) for top, features in left.items()}

    def declarations(self, classes: list[Node], declared: Collection[str] = ()) -> Lines:
        """Write these classes, after the grammar's types that are not yet `declared`."""
        lines = []
        for name in sorted(set(self._grammar_types).difference(declared)):
            names = markup.name_attributes("type", name, NAMES.escape(name))
            content = ["<fsDescr>Defined by the lexicon's grammar.</fsDescr>", _NO_FEATURE]
            lines += element("fsDecl", names + attribute("rend", vocabulary.EXTERNAL), content)
        comments = class_comments(self._hierarchy, docstrings=False)
        ranges = value_ranges(self._hierarchy)
        left_open = self._open_features()
        for node in classes:
            lines += map(markup.comment, comments[node.name])
            lines += self._class(node, ranges.get(node.name, {}), left_open.get(node.name, []))
        return lines

    def _class(
        self, node: Node, ranges: dict[Path, tuple[Value, ...]], left_open: list[str]
    ) -> Lines:
        """Write a class as an `fsDecl`, with an `fDecl` for each feature."""
        bases = list(filter(None, map(self._class_names.get, node.parents)))
        stated = {path: value for path, value in node.features.items() if not is_shared(value)}
        if name := type_name(stated.get(TYPE)):
            bases.append(NAMES.escape(name))
            del stated[TYPE]
        for path, values in ranges.items():
            if not any((path, value) in self._inner for value in values):
                stated[path] = Group("alt", values)
        attributes = markup.name_attributes("type", node.name, self._class_names[node.name])
        if bases:
            attributes += attribute("baseTypes", " ".join(dict.fromkeys(bases)))
        attributes += attribute("rend", vocabulary.CLASS)
        content = self._feature_declarations(stated)
        declared = set(map(_first_feature, stated))
        content += [open_feature(feature) for feature in left_open if feature not in declared]
        content = content or [_NO_FEATURE]
        if node.about and node.about.docstring is not None:
            described = markup.text(FORBIDDEN.sub(" ", node.about.docstring))
            content.insert(0, f"<fsDescr>{described}</fsDescr>")
        shared: Pairs = {path: value for path, value in node.features.items() if is_shared(value)}
        if shared:
            # A label reaches no further than its outermost fs, so not from one fDecl to another.
            sharing = element("fs", "", Markup(unflatten(self._ordered(shared))).features())
            content += element(
                "fsConstraints", "", element("cond", "", ["<fs/>", "<then/>", *sharing])
            )
        return element("fsDecl", attributes, content)

    def _feature_declarations(self, pairs: Pairs) -> Lines:
        root = unflatten(self._ordered(pairs))
        values = Markup(root, self._inner, words=self._words)
        declared = {
            markup.feature_attributes(name): values.value(child)
            for name, child in root.features.items()
        }
        if root.value is not None:
            declared[attribute("name", vocabulary.TYPE_FEATURE)] = markup.leaf(root.value)
        lines = []
        for name, value in declared.items():
            lines += element("fDecl", f'{name} optional="false"', element("vRange", "", value))
        return lines

    def _typed(self, entry: Node, pairs: Pairs) -> tuple[str, Pairs]:
        """Return the `type` of the entry's `fs`, and the pairs that remain to be stated."""
        if TYPE in pairs and (name := type_name(pairs[TYPE])):
            root = self._hierarchy.classes[0]
            if entry.parents[0] == root.name and not root.features:
                return NAMES.escape(name), {p: value for p, value in pairs.items() if p != TYPE}
        return "" if self._flat else self._class_names[entry.parents[0]], pairs

    def entries(self, entries: list[Node]) -> Iterator[str]:
        """Write each entry as an outermost `fs`, whose type is its class."""

        def around_name(entry: Node) -> tuple[str, str]:
            spelt, pairs = self._typed(entry, entry.features)
            start = f"{_ENTRY_MARGIN}<fs{attribute('type', spelt) if spelt else ''}"
            return start, f">\n{self._body(pairs)}{_ENTRY_MARGIN}</fs>\n" if pairs else "/>\n"

        for entry, (start, rest) in zip(entries, map_alike(around_name, entries), strict=True):
            yield f"{start}{entry_attributes(entry.name)}{rest}"

    def _body(self, pairs: Pairs) -> str:
        """Write an entry's `f` elements. Those without labels are made once and then reused."""
        pieces = []
        for group in self._by_feature(tuple(pairs)):
            key = group, tuple(map(pairs.__getitem__, group))
            if key not in self._features:
                if len(self._features) > _MAX_CACHED_FEATURES:
                    self._features.clear()
                own = dict(zip(*key, strict=True))
                self._features[key] = None if any(map(is_shared, key[1])) else self._markup(own)
            if (piece := self._features[key]) is None:
                return self._markup(self._ordered(pairs))
            pieces.append(piece)
        return "".join(pieces)

    def _by_feature(self, stated: tuple[Path, ...]) -> list[tuple[Path, ...]]:
        if stated not in self._shapes:
            groups: dict[str, list[Path]] = {}
            for path in sorted(stated, key=self._rank.__getitem__):
                groups.setdefault(_first_feature(path), []).append(path)
            self._shapes[stated] = list(map(tuple, groups.values()))
        return self._shapes[stated]

    def _markup(self, pairs: Pairs) -> str:
        lines = Markup(unflatten(pairs), self._inner, self._attributes.take, self._words).features()
        return _indented(lines, _ENTRY_MARGIN + "  ")

    def _ordered(self, pairs: Pairs) -> Pairs:
        return {path: pairs[path] for path in sorted(pairs, key=self._rank.__getitem__)}


def open_feature(name: str) -> str:
    """Write the `fDecl` of a feature that an entry may have, with any value."""
    allowed = markup.on_one_line(element("vRange", "", markup.leaf(vocabulary.ANY_VALUE)))
    return f'<fDecl{markup.feature_attributes(name)} optional="true">{allowed}</fDecl>'


def _first_feature(path: Path) -> str:
    return path.partition("|")[0]


def _indented(lines: Lines, margin: str) -> str:
    return "".join(f"{margin}{line}\n" for line in lines)


def _member_types(value: Value) -> Iterator[Value]:
    """Yield the types of the structures inside a group of values."""
    if pairs := member_pairs(value):
        yield from (pairs[path] for path in (paths_above(pairs) | {TYPE}) & pairs.keys())
    for member in value.members if isinstance(value, Group) else ():
        yield from _member_types(member)


def _inner_types(hierarchy: Hierarchy, stated: Iterable[Path]) -> set[tuple[Path, Value]]:
    """Return the pairs that, in some entry, give the value of a node that also has features."""
    found: set[tuple[Path, Value]] = set()
    if paths_above(stated).isdisjoint(stated):
        return found
    shapes: dict[tuple[Path, ...], set[Path]] = {}
    for _, pairs in distinct_entries(hierarchy):
        if (shape := tuple(pairs)) not in shapes:
            shapes[shape] = paths_above(shape).intersection(shape)
        found.update((path, pairs[path]) for path in shapes[shape])
    return found
