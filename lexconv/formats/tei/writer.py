"""A monotonic hierarchy as a TEI document: classes in the header, entries in the body."""

import re
from collections.abc import Iterable, Iterator
from io import BytesIO

from lexconv.flattening.inheritance import full_entries
from lexconv.flattening.pairs import member_pairs, unflatten
from lexconv.formats.common.comments import class_comments, layout_comment
from lexconv.formats.common.names import Namespace
from lexconv.formats.common.options import Options
from lexconv.formats.common.ranges import value_ranges
from lexconv.formats.tei import markup, vocabulary
from lexconv.formats.tei.markup import Lines, Markup, attribute, element
from lexconv.formats.tei.subsumption import paths_above
from lexconv.formats.tei.vocabulary import ESCAPED, FORBIDDEN, NAMES, TEXT, type_name
from lexconv.model import ROOT, TYPE, Group, Hierarchy, Node, Pairs, Path, Value
from lexconv.model.values import is_shared

_HEADER = """\
<TEI xmlns="http://www.tei-c.org/ns/1.0">
  <teiHeader>
    <fileDesc>
      <titleStmt>
        <title>{title}</title>
      </titleStmt>
      <extent>{extent}</extent>
      <publicationStmt>
        <p>No publication details are recorded.</p>
      </publicationStmt>
      <sourceDesc>
        <p>Converted from a machine-readable lexicon by lexconv.</p>
      </sourceDesc>
    </fileDesc>
    <encodingDesc>
      <p>Each <gi>fs</gi> of the <gi>fvLib</gi> is an entry, named by <att>n</att>. Where an
        <gi>fsDecl</gi> declares its <att>type</att>, the entry also has every value that this
        declaration and its <att>baseTypes</att> require.</p>
      <p>In the name of a feature or type, _xHHHH_ is the character with that hexadecimal code
        point, and a final _n2_ tells two bearers of one name apart. The same holds for a
        <gi>string</gi> or an entry's name where <att>rend</att> is <val>escaped</val>; such a
        string of the form {{kind content}} is a value for which TEI has no element. The features
        FIRST and REST are the head and tail of a list, _type is the type of the structure that
        bears it, and _none is never used: it fills a declaration that would be empty.</p>
"""
_MIDDLE = """\
    </encodingDesc>
  </teiHeader>
  <text>
    <body>
      <div>
        <fvLib>
"""
_END = """\
        </fvLib>
      </div>
    </body>
  </text>
</TEI>
"""
_MOST_REMEMBERED = 200_000
_DECLARATION_MARGIN = " " * 6
_ENTRY_MARGIN = " " * 10
_NO_FEATURE = (
    f'<fDecl name="{vocabulary.NO_FEATURE}" optional="true"><vRange><fs/></vRange></fDecl>'
)


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    output = BytesIO()
    for piece in _Writer(hierarchy).document(options.title):
        output.write(piece.encode())
    return output.getvalue()


class _Writer:
    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._rank = {path: rank for rank, path in enumerate(hierarchy.paths())}
        self._flat = hierarchy.classes == [Node(ROOT, (), {})]
        self._inner = set() if self._flat else _inner_types(hierarchy, self._rank)
        self._grammar_types = [] if self._flat else self._used_types()
        names = Namespace(NAMES, taken=map(NAMES.escape, self._grammar_types))
        self._class_names = {node.name: names.claim(node.name) for node in hierarchy.classes}
        self._shapes: dict[tuple[Path, ...], list[tuple[Path, ...]]] = {}
        self._features: dict[tuple[tuple[Path, ...], tuple[Value, ...]], str | None] = {}

    def document(self, title: str) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n'
        if layout := self._hierarchy.layout:
            # No comment may hold two hyphens in a row, and JSON has another way to spell one.
            yield "<!-- " + layout_comment(layout).replace("--", "-\\u002d") + " -->\n"
        count = len(self._hierarchy.entries)
        title = markup.text("".join(c if c.isprintable() else " " for c in title))
        yield _HEADER.format(title=title, extent="1 entry" if count == 1 else f"{count:,} entries")
        if not self._flat:
            yield _indented(element("fsdDecl", "", self._declarations()), _DECLARATION_MARGIN)
        yield _MIDDLE
        yield from map(self._entry, self._hierarchy.entries)
        yield _END

    def _used_types(self) -> list[str]:
        nodes = (*self._hierarchy.classes, *self._hierarchy.entries)
        values = {node.features.get(TYPE) for node in nodes} | {value for _, value in self._inner}
        groups = {v for node in nodes for v in node.features.values() if isinstance(v, Group)}
        values.update(*map(_member_types, groups))
        return sorted({name for value in values if (name := type_name(value))})

    def _declarations(self) -> Lines:
        lines = []
        for name in self._grammar_types:
            names = markup.name_attributes("type", name, NAMES.escape(name))
            content = ["<fsDescr>Defined by the lexicon's grammar.</fsDescr>", _NO_FEATURE]
            lines += element("fsDecl", names + attribute("rend", vocabulary.EXTERNAL), content)
        comments = class_comments(self._hierarchy)
        ranges = value_ranges(self._hierarchy)
        for node in self._hierarchy.classes:
            lines += [f"<!-- {re.sub('-(?=-)', '- ', line)} -->" for line in comments[node.name]]
            lines += self._class(node, ranges.get(node.name, {}))
        return lines

    def _class(self, node: Node, ranges: dict[Path, tuple[Value, ...]]) -> Lines:
        bases = [self._class_names[parent] for parent in node.parents]
        stated = {path: value for path, value in node.features.items() if not is_shared(value)}
        if name := type_name(stated.get(TYPE)):
            bases.append(NAMES.escape(name))
            del stated[TYPE]
        for path, values in ranges.items():
            if not any((path, value) in self._inner for value in values):
                stated[path] = Group("alt", values)
        attributes = markup.name_attributes("type", node.name, self._class_names[node.name])
        if bases:
            attributes += attribute("baseTypes", " ".join(bases))
        attributes += attribute("rend", vocabulary.CLASS)
        content = self._feature_declarations(stated) or [_NO_FEATURE]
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
        values = Markup(root, self._inner)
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

    def _entry(self, entry: Node) -> str:
        pairs = entry.features
        type_ = "" if self._flat else self._class_names[entry.parents[0]]
        if TYPE in pairs and (name := type_name(pairs[TYPE])):
            root = self._hierarchy.classes[0]
            if entry.parents[0] == root.name and not root.features:
                type_ = NAMES.escape(name)
                pairs = {path: value for path, value in pairs.items() if path != TYPE}
        start = f'{_ENTRY_MARGIN}<fs type="{type_}"' if type_ else f"{_ENTRY_MARGIN}<fs"
        if FORBIDDEN.search(entry.name):
            start += attribute("n", TEXT.escape(entry.name)) + attribute("rend", ESCAPED)
        else:
            start += attribute("n", entry.name)
        return f"{start}>\n{self._body(pairs)}{_ENTRY_MARGIN}</fs>\n" if pairs else f"{start}/>\n"

    def _body(self, pairs: Pairs) -> str:
        """An entry's `f` elements. Each distinct one is made once, unless labels join them."""
        pieces = []
        for group in self._by_feature(tuple(pairs)):
            key = group, tuple(map(pairs.__getitem__, group))
            if key not in self._features:
                if len(self._features) > _MOST_REMEMBERED:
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
                groups.setdefault(path.partition("|")[0], []).append(path)
            self._shapes[stated] = list(map(tuple, groups.values()))
        return self._shapes[stated]

    def _markup(self, pairs: Pairs) -> str:
        return _indented(Markup(unflatten(pairs), self._inner).features(), _ENTRY_MARGIN + "  ")

    def _ordered(self, pairs: Pairs) -> Pairs:
        return {path: pairs[path] for path in sorted(pairs, key=self._rank.__getitem__)}


def _indented(lines: Lines, margin: str) -> str:
    return "".join(f"{margin}{line}\n" for line in lines)


def _member_types(value: Value) -> Iterator[Value]:
    """The types of the structures inside a group."""
    if pairs := member_pairs(value):
        yield from (pairs[path] for path in (paths_above(pairs) | {TYPE}) & pairs.keys())
    for member in value.members if isinstance(value, Group) else ():
        yield from _member_types(member)


def _inner_types(hierarchy: Hierarchy, stated: Iterable[Path]) -> set[tuple[Path, Value]]:
    """The pairs that, in some entry, give the value of a node that also has features."""
    found: set[tuple[Path, Value]] = set()
    if paths_above(stated).isdisjoint(stated):
        return found
    shapes: dict[tuple[Path, ...], set[Path]] = {}
    for pairs in full_entries(hierarchy):
        if (shape := tuple(pairs)) not in shapes:
            shapes[shape] = paths_above(shape).intersection(shape)
        found.update((path, pairs[path]) for path in shapes[shape])
    return found
