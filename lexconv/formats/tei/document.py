"""Parse an XML input, find its outermost structures and declarations, and collect problems."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING, NamedTuple

from lexconv.errors import LexconvError, Problem, Severity
from lexconv.formats.common.source import Source, has_only_cr
from lexconv.formats.tei.places import locate_document
from lexconv.formats.tei.running_text import has_own_text
from lexconv.formats.tei.vocabulary import OWN_VALUE, TYPE_FEATURE
from lexconv.formats.tei.xml_tree import (
    DICTIONARY_TAGS,
    GROUP_TAGS,
    METADATA_TAGS,
    POINTERS,
    SCRAP_TAGS,
    TOO_NESTED,
    VALUE_TAGS,
    Fault,
    Parse,
    has_line,
    is_inside,
    line_of,
    tag_of,
)
from lexconv.model.hierarchy import Span

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

#: In a file larger than this, an entry's elements are freed once they are read.
STREAM_ABOVE = 4 << 20
_MOST_PROBLEMS = 200

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_CANDIDATES = GROUP_TAGS | DICTIONARY_TAGS | {"fs"}
#: Parts of an entry. Those with no headword belong to no entry where they stand alone.
_PARTS = SCRAP_TAGS | {"sense", "gramGrp", "etym", "def", "xr"}
_PROSE = {"p", "note", "head", "cit", "quote", "cell"}
_NO_PLACE_FOR_ENTRIES = DICTIONARY_TAGS | SCRAP_TAGS | METADATA_TAGS
#: An `fs` in one of these is a value or a condition, not an entry.
_HOLDERS = VALUE_TAGS | {"f", "vRange", "vDefault", "if", "cond", "bicond"}
_DESCRIBING = ("fsDecl", "fsdLink", "teiHeader")
_OPENING = re.compile(rb"(?:[^<]++|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)


class Comment(NamedTuple):
    """Holds a comment that was taken out of the tree, and the elements that it stood in."""

    text: str
    around: set[Element]


class Document:
    """Holds one input. `root` and `declarations` are set once `outermost()` has run."""

    root: Element

    def __init__(self, source: Source, *, keeps_tree: bool = False) -> None:
        self.source = source
        self.declarations: list[Element] = []
        #: For each element that `outermost` has given with comments in it, those comments.
        self.comments_inside: dict[Element, list[Comment]] = {}
        #: The lines of those elements from `outermost` which could not tell theirs later.
        self.noted_lines: dict[Element, int] = {}
        self._headers = 0
        self._findings: dict[object, tuple[Problem, Element]] = {}
        data = source.data
        source.heed_xml_declaration()
        source.encoding = source.marked_encoding or source.encoding or "utf-8"
        # The parser counts lines by LF.
        is_plain = source.encoding.lower() == "utf-8" and not has_only_cr(data)
        self._data = data if is_plain else source.text.encode()
        self._has_entities = self._has(b"<!ENTITY")
        pointers = [name.encode() for name in POINTERS]
        self.has_pointers = self._has_entities or any(map(self._has, [*pointers, rb"ana\s*="]))
        self.has_type_feature = self._has(f"(?:{TYPE_FEATURE}|{OWN_VALUE})[\"']".encode())
        self.streamed = len(data) > STREAM_ABOVE and not (self.has_pointers or keeps_tree)

    def opening(self) -> str:
        """Give the text before the root, with its comments."""
        found = _OPENING.match(self._data)
        return found[0].decode(errors="replace") if found else ""

    def _has(self, pattern: bytes) -> bool:
        """Tell whether a pattern occurs outside comments."""
        found = re.finditer(rb"(?s)<!--.*?-->|<!\[CDATA\[.*?]]>|(%s)" % pattern, self._data)
        return bool(re.search(pattern, self._data)) and any(match[1] for match in found)

    def is_lex0(self) -> bool:
        """Tell whether the root, or the schema that the file names, says that it is TEI Lex-0."""
        return self.root.get("type") == "lex-0" or self._has(rb"<\?xml-model[^>]*(?i:lex-?0)")

    def line_of(self, element: Element) -> int:
        """Give the line in which an element starts, or else that of the nearest one around it."""
        outer: Element | None = element
        while outer is not None:
            if line := self.noted_lines.get(outer):
                return line
            if has_line(outer):
                return line_of(outer)
            outer = outer.getparent()
        return line_of(element)

    def report(
        self,
        element: Element,
        message: str,
        severity: Severity = "error",
        entry: str = "",
        line: int = 0,
    ) -> None:
        """Note a problem. `line` is for an entry whose own element has been freed."""
        said = f"{entry}: {message}" if entry else message
        finding = (
            Problem(said, self.source.name, line or self.line_of(element), severity=severity),
            element,
        )
        self._findings.setdefault((line, said) if line else (element, message), finding)

    def fault(self, fault: Fault, entry: str = "") -> None:
        """Note each finding of a Fault as an error."""
        for element, message in fault.findings:
            self.report(element, message, entry=entry)

    @property
    def failed(self) -> bool:
        """Tell whether an error has been reported."""
        return any(problem.severity == "error" for problem, _ in self._findings.values())

    def problems(self) -> list[Problem]:
        """List what has been reported, errors first. In a streamed file it has no columns."""
        found = sorted(self._findings.values(), key=lambda finding: _urgency(finding[0]))
        found, more = found[:_MOST_PROBLEMS], found[_MOST_PROBLEMS:]
        spans = {}
        with suppress(LexconvError):
            spans = self.spans({element for _, element in found if not self.streamed})
        shown = [
            self.source.problem_at(problem.message, spans[element][0], problem.severity)
            if element in spans
            else self.source.problem(problem.message, problem.line, 0, problem.severity)
            for problem, element in found
        ]
        shown.sort(key=_urgency)
        if more:
            severity = more[0][0].severity
            shown.append(Problem(f"and {len(more):,} more", self.source.name, severity=severity))
        return shown

    def spans(self, elements: set[Element]) -> dict[Element, Span]:
        """Find where elements stand in the text. One that comes out of an entity has no span."""
        if not elements:
            return {}
        places = (place for place in locate_document(self.source).walk() if place.is_element)
        return {
            element: place.span
            for element, place in zip(self.root.iter("{*}*"), places, strict=True)
            if element in elements and self.source.text[place.start] == "<"
        }

    def outermost(self) -> Iterator[Element]:
        """Parse, and give each structure, group or dictionary entry that lies in no other."""
        from lxml import etree

        events = self._parse(*_CANDIDATES, *_PARTS, *_DESCRIBING, "include")
        holding_entries, after_comment, number = None, False, 0

        def prepared(element: Element, may_have_comments: bool = True) -> Element:
            if not has_line(element):
                self.noted_lines[element] = events.counted_line(number)
            if may_have_comments:
                # Joining the texts around a comment would shift the line that is taken from them.
                self.noted_lines.setdefault(element, line_of(element))
                self._take_out_comments(element)
            return element

        try:
            for element in events:
                if isinstance(element, etree._Comment):
                    after_comment = True
                    continue
                tag, parent, number = tag_of(element), element.getparent(), number + 1
                if tag in _CANDIDATES and parent is holding_entries:
                    yield prepared(element, after_comment)
                    after_comment = False
                elif tag in _CANDIDATES and (parent is None or tag_of(parent) not in _HOLDERS):
                    if not is_inside(element, _NO_PLACE_FOR_ENTRIES):
                        holding_entries = parent
                        yield prepared(element)
                elif tag in _PARTS:
                    if is_inside(element, _NO_PLACE_FOR_ENTRIES) or _is_quoted(element):
                        continue
                    if tag in SCRAP_TAGS:
                        yield prepared(element)
                    else:
                        advice = "move it into its <entry>"
                        self.report(
                            prepared(element, False), f"<{tag}> stands outside any entry; {advice}"
                        )
                elif tag in ("fsDecl", "fsdLink"):
                    self.declarations.append(element)
                elif tag == "teiHeader":
                    self._headers += 1
                elif element.tag == _INCLUDE:
                    advice = "lexconv opens no other file; merge them with xmllint --xinclude"
                    self.report(element, f"<include> is not followed: {advice}")
        except etree.XMLSyntaxError as error:
            raise LexconvError(self._syntax_problem(error.msg, *error.position)) from error
        self.root = events.root
        etree.strip_tags(self.root, etree.Comment)

    def _take_out_comments(self, element: Element) -> None:
        from lxml import etree

        found = [Comment(c.text or "", set(c.iterancestors())) for c in element.iter(etree.Comment)]
        if found:
            self.comments_inside[element] = found
            etree.strip_tags(element, etree.Comment)

    def headers(self) -> list[Element]:
        """Give each `teiHeader`, with its comments."""
        return [element for element in self._commented if tag_of(element) == "teiHeader"]

    def comments(self) -> dict[Element, list[str]]:
        """Give for each declaration the comments directly above it."""
        from lxml.etree import _Comment

        found = {}
        twins = [element for element in self._commented if tag_of(element) != "teiHeader"]
        for declaration, twin in zip(self.declarations, twins, strict=True):
            above = takewhile(lambda n: isinstance(n, _Comment), twin.itersiblings(preceding=True))
            found[declaration] = [comment.text or "" for comment in above][::-1]
        return found

    @cached_property
    def _commented(self) -> list[Element]:
        """The headers and declarations, from a parse that keeps comments and ends with the last."""
        elements = self._parse(*_DESCRIBING)
        wanted = (element for element in elements if tag_of(element) in _DESCRIBING)
        return list(islice(wanted, self._headers + len(self.declarations)))

    def _parse(self, *names: str) -> Parse:
        # Long paths need more than the 256 levels that libxml2 allows unless `deep`.
        return Parse(self._data, names, deep=not self._has_entities)

    def _syntax_problem(self, message: str, line: int, column: int) -> Problem:
        message = re.sub(r",? line \d+, column \d+\Z", "", message).strip()
        if re.search("entity (amplification|nesting|reference loop)", message):
            message = "entities nest or expand past the XML parser's limit"
        elif "Excessive depth" in message:
            message = TOO_NESTED
        elif re.match("Entity .* not defined", message):
            message += "; external entities and DTDs are never read"
        else:
            message = f"not well-formed XML: {message}"
        return self.source.problem(message, max(line, 1), column)


def _urgency(problem: Problem) -> tuple[bool, int, int]:
    return problem.severity != "error", problem.line, problem.column


def _is_quoted(part: Element) -> bool:
    """Whether a part of an entry is only shown in prose, as in a preface."""
    return is_inside(part, _PROSE) and tag_of(part) != "dictScrap" and part.find(".//{*}fs") is None


def only_groups_entries(element: Element) -> bool:
    """Tell whether an element is a `superEntry` that holds entries and nothing else."""
    if tag_of(element) != "superEntry" or not len(element) or has_own_text(element):
        return False
    return all(tag_of(child) in DICTIONARY_TAGS for child in element)
