"""Writes feature structures and their values as lines of TEI XML."""

import re
from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from lexconv.errors import LexconvError
from lexconv.formats.tei import vocabulary
from lexconv.formats.tei.vocabulary import ESCAPED, FORBIDDEN, NAMES, PLAIN, TEXT, type_name
from lexconv.model import DOC, Group, Leaf, Path, Value, paths
from lexconv.model.notation import to_text
from lexconv.model.pairs import flatten, member_pairs, unflatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, EMPTY_NODE, is_shared, settled

Lines = list[str]

_DELIMITERS = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_IN_TEXT = _DELIMITERS | str.maketrans({"\r": "&#13;", "\n": "&#10;"})
_IN_ATTRIBUTE = _IN_TEXT | str.maketrans({'"': "&quot;", "\t": "&#9;"})
_TO_ESCAPE = re.compile(f"[{''.join(map(chr, _IN_ATTRIBUTE))}]")
#: These go on one line with their content, where that has only one.
_WRAPPERS = ("f", "vRange", "vLabel", "vNot")
_TAG_NAME = re.compile(r" *<\w+")


class Attributes(NamedTuple):
    """Holds the written attributes of a value, and those of each member if it is a group."""

    own: str = ""
    members: tuple[str, ...] = ()
    has_n: bool = False


#: Removes the attributes from the value of a feature, given the nodes that are shared.
TakeAttributes = Callable[[str, Structure, set[Structure]], Attributes]
_NO_ATTRIBUTES = Attributes()


def text(content: str, line_ends: bool = True) -> str:
    """Escape text for an element. Line ends become references too, unless `line_ends` is off."""
    return content.translate(_IN_TEXT if line_ends else _DELIMITERS)


def comment(line: str) -> str:
    """Write a comment, in which no two hyphens may stand in a row."""
    return f"<!-- {re.sub('-(?=-)', '- ', line)} -->"


def on_one_line(lines: Lines) -> str:
    """Join lines of markup without their indentation."""
    return "".join(line.lstrip(" ") for line in lines)


def attribute(name: str, value: str) -> str:
    """Write an attribute, with a space before it and its value escaped."""
    return f' {name}="{value.translate(_IN_ATTRIBUTE) if _TO_ESCAPE.search(value) else value}"'


def name_attributes(key: str, name: str, spelt: str) -> str:
    """Write a name as XML spells it and, where that differs, as people do in `n`."""
    original = attribute("n", name) if spelt != name and not FORBIDDEN.search(name) else ""
    return f' {key}="{spelt}"{original}'


def feature_attributes(name: str) -> str:
    """Write the attributes that name an `f` or an `fDecl`."""
    return name_attributes("name", name, NAMES.escape(name))


def element(tag: str, attributes: str, content: Lines) -> Lines:
    """Write an element around its content, which is indented.

    >>> element("vAlt", "", ["<default/>", "<fs/>"])
    ['<vAlt>', '  <default/>', '  <fs/>', '</vAlt>']
    """
    if not content:
        return [f"<{tag}{attributes}/>"]
    if len(content) == 1 and tag in _WRAPPERS:
        return [f"<{tag}{attributes}>{content[0]}</{tag}>"]
    return [f"<{tag}{attributes}>", *(f"  {line}" for line in content), f"</{tag}>"]


def _with(attributes: str, line: str) -> str:
    """Add attributes to the start tag that opens a line."""
    name = _TAG_NAME.match(line) if attributes else None
    return f"{name[0]}{attributes}{line[name.end() :]}" if name else line


def take_comments(root: Structure, shared: set[Structure]) -> Lines:
    """Remove an entry's docstring and write it as comments, if it is such as comments give."""
    node = root.features.get(DOC)
    if not node or not isinstance(node.value, str) or node.features or node in shared:
        return []
    lines = node.value.split("\n")
    if FORBIDDEN.search(node.value) or any(signs in node.value for signs in ("--", "\r")):
        return []
    if not all(line and line == line.strip() for line in lines):
        return []
    del root.features[DOC]
    return [f"<!-- {line} -->" for line in lines]


class Markup:
    """Writes one outermost structure, and numbers the labels of the shared values in it.

    `inner` holds the pairs that give the type of a node with features, which may be stated
    elsewhere: a `symbol` there would not unify with the `fs` that has them. `take` is given for
    an entry, where some features are written as attributes and comments. Text at the paths in
    `words` is a string, and never a symbol or a type.
    """

    def __init__(
        self,
        root: Structure,
        inner: Container[tuple[Path, Value]] = (),
        take: TakeAttributes | None = None,
        words: Container[Path] = (),
    ) -> None:
        self._root = root
        self._take = take
        self._of_members: dict[Structure, tuple[str, ...]] = {}
        pairs = flatten(root).items() if inner or words else ()
        self._words = {root.at(paths.split(path)) for path, _ in pairs if path in words}
        self._typed = {root.at(paths.split(pair[0])) for pair in pairs if pair in inner}
        self._shared = root.shared_nodes()
        self._labels = {root: vocabulary.ROOT_LABEL}

    def features(self) -> Lines:
        """Write the root's `f` elements."""
        comments = take_comments(self._root, self._shared) if self._take else []
        return comments + self._type_feature(self._root) + self._features(self._root)

    def item(self, node: Structure) -> Lines:
        """Write a value that has no `f` around it to hold its attributes."""
        attributes = self._attributes(paths.FIRST, node).own
        first, *rest = self.value(node)
        return [_with(attributes, first), *rest]

    def _attributes(self, feature: str, node: Structure) -> Attributes:
        if not (self._take and node.features) or (node is self._root and node in self._shared):
            return _NO_ATTRIBUTES
        taken = self._take(feature, node, self._shared)
        if any(taken.members):
            self._of_members[node] = taken.members
        return taken

    def value(self, node: Structure) -> Lines:
        """Write a feature's value, inside a `vLabel` if it is shared."""
        if node not in self._shared:
            return self._content(node)
        if node in self._labels:
            return element("vLabel", attribute("name", self._labels[node]), [])
        label = self._labels[node] = f"L{len(self._labels)}"
        content = self._content(node) if node.features or node.value is not None else []
        return element("vLabel", attribute("name", label), content)

    def _content(self, node: Structure) -> Lines:
        if not node.features and node not in self._typed:
            return self._leaf(node)
        items, end = node.as_list(self._shared)
        closed = end.value == EMPTY_LIST and not end.features and end not in self._shared
        if items and closed and node.value is None and not _any_negated(i.value for i in items):
            content = [line for item in items for line in self.item(item)]
            return element("vColl", ' org="list"', content)
        return self.structure(node)

    def _leaf(self, node: Structure) -> Lines:
        if isinstance(node.value, Group) and node in self._of_members:
            return _group(node.value, node in self._words, self._of_members[node]) or []
        return leaf(EMPTY_NODE if node.value is None else node.value, node in self._words)

    def _is_word(self, node: Structure) -> bool:
        return node in self._words and is_text(node.value)

    def structure(self, node: Structure) -> Lines:
        """Write a node as an `fs`, whose type is the node's value."""
        if not self._is_word(node) and (name := type_name(node.value)):
            return element("fs", f' type="{NAMES.escape(name)}"', self._features(node))
        return element("fs", "", self._type_feature(node) + self._features(node))

    def _features(self, node: Structure) -> Lines:
        lines = []
        for name, child in node.features.items():
            attributes, _, has_n = self._attributes(name, child)
            # A docstring of one word is no symbol, and as a string it would be more than text.
            is_word = name == DOC and isinstance(child.value, str) and type_name(child.value)
            plain = is_word and not child.features and child not in self._shared
            content = [str(child.value)] if plain else self.value(child)
            if attributes and content == ["<fs/>"]:
                content = []  # the value is inherited, or there is none
            named = f' name="{NAMES.escape(name)}"' if has_n else feature_attributes(name)
            lines += element("f", named + attributes, content)
        return lines

    def _type_feature(self, node: Structure) -> Lines:
        if node.value is None:
            return []
        if self._is_word(node):
            return element("f", f' name="{vocabulary.OWN_VALUE}" rend="{PLAIN}"', self._leaf(node))
        return element("f", attribute("name", vocabulary.TYPE_FEATURE), self._leaf(node))


def is_text(value: Value | None) -> bool:
    """Tell whether a value is a cell's text, or variants of it, with no kind of its own."""
    if isinstance(value, Group):
        return value.kind == "variants" and all(map(is_text, value.members))
    return isinstance(value, str)


def leaf(value: Value, is_word: bool = False) -> Lines:
    """Write a value with TEI's own element for it, or else as a string in lexconv's notation.

    >>> leaf(Leaf("string", "R&D"))
    ['<string>R&amp;D</string>']
    """
    if isinstance(value, str):
        if is_word and type_name(value):
            return [f'<string rend="{PLAIN}">{text(value)}</string>']
        return leaf(settled(value))
    if isinstance(value, Group) and (own := _group(value, is_word)):
        return own
    if isinstance(value, Leaf) and (own := _single(value)):
        return own
    return [f'<string rend="{ESCAPED}">{text(TEXT.escape(to_text(value, "string")))}</string>']


def _single(value: Leaf) -> Lines | None:
    kind, content = value
    if kind == "atom" and content and content.isprintable() and " " not in content:
        return element("symbol", attribute("value", content), [])
    if kind == "string" and not FORBIDDEN.search(content):
        return [f"<string>{text(content)}</string>"]
    if kind == "binary" and content in ("true", "false"):
        return element("binary", attribute("value", content), [])
    if kind == "number" and (number := vocabulary.NUMERIC.fullmatch(content)):
        given = {"value": number[1], "max": number[2], "trunc": number[3] and "true"}
        return element("numeric", "".join(attribute(k, v) for k, v in given.items() if v), [])
    empty = {
        EMPTY_LIST: '<vColl org="list"/>',
        EMPTY_NODE: "<fs/>",
        vocabulary.DEFAULT: "<default/>",
    }
    return [empty[value]] if value in empty else None


def has_member_elements(group: Group) -> bool:
    """Tell whether TEI has an element for a group, in which each member is one too."""
    kind, members = group
    if kind in vocabulary.COLLECTIONS:
        return not _any_negated(members)
    return (kind == "alt" and len(members) > 1) or (kind == "not" and len(members) == 1)


def _group(group: Group, is_word: bool, of_members: tuple[str, ...] = ()) -> Lines | None:
    if not has_member_elements(group):
        return None
    kind, members = group
    if org := vocabulary.COLLECTIONS.get(kind):
        tag, attributes = "vColl", f' org="{org}"' + (f' rend="{kind}"' if kind != org else "")
    else:
        tag, attributes = "vAlt" if kind == "alt" else "vNot", ""
    written = [_member(member, is_word) for member in members]
    for lines, more in zip(written, of_members, strict=False):
        lines[0] = _with(more, lines[0])
    return element(tag, attributes, [line for lines in written for line in lines])


def _any_negated(values: Iterable[Value | None]) -> bool:
    """The schema allows no `vNot` in a `vColl`."""
    return any(isinstance(value, Group) and value.kind == "not" for value in values)


def _member(value: Value, is_word: bool) -> Lines:
    pairs = member_pairs(value) or {}
    named = all(all(paths.split(path)) for path in pairs)
    if not any(pairs) or not named or any(map(is_shared, pairs.values())):
        return leaf(value, is_word)
    structure = unflatten(pairs)
    try:
        same_order = list(flatten(structure).items()) == list(pairs.items())
    except LexconvError:
        same_order = False
    words = pairs if is_word else ()
    return Markup(structure, words=words).value(structure) if same_order else leaf(value)
