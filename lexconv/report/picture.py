"""Draws the top of a hierarchy with Graphviz, as SVG or DOT."""

from collections import Counter
from collections.abc import Container, Iterable
from html import escape

from lexconv.errors import LexconvError, suggestion
from lexconv.formats import Format
from lexconv.formats.common.names import JOINERS
from lexconv.formats.common.options import Options
from lexconv.model import TYPE, Hierarchy, Node, Path, paths
from lexconv.model.inheritance import class_pairs
from lexconv.model.values import spelling
from lexconv.report.rules import RuleWording

#: Besides the joiners: no-break spaces, the soft hyphen, word breaks and marks of direction.
_INVISIBLE_TEXT = JOINERS + "\u00a0\u202f\u00ad\u200b\u180e\u200e\u200f"
#: More than this takes Graphviz minutes, and nobody can read it.
MAX_BOXES = 600
_PAGE_LEVELS = 4
#: What fits on A4 and on Letter without making the text much smaller.
_PAGE_INCHES = "7.2,9.8"
_PAGE_LINES = 62
_PAGE_BOXES = 26
_PAGE_PAIRS = 5
_PAGE_CHARACTERS = 30
#: A condition has the width of both a path and a value.
_PAGE_CONDITION_CHARACTERS = 48


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Draw the classes in the format that the options name."""
    dot = _Drawing(hierarchy, options).dot()
    if options.format == "dot":
        return dot.encode()
    try:
        from pygraphviz import AGraph
    except ImportError as error:
        message = "SVG needs the pictures extra: `pip install pygraphviz`, or write a .dot file"
        raise LexconvError(message) from error
    svg: bytes = AGraph(string=dot).draw(format="svg", prog="dot")
    return svg


class _Drawing:
    """Without `levels`, the largest classes that fit on a page; with it, all, and in full."""

    def __init__(self, hierarchy: Hierarchy, options: Options) -> None:
        self._on_page = options.levels is None
        self._order = {path: position for position, path in enumerate(hierarchy.paths())}
        self._counts = {name: len(members) for name, members in hierarchy.members().items()}
        self._wording = RuleWording(hierarchy)
        self._all_pairs = class_pairs(hierarchy) if self._wording.calls else {}
        self._definitions = {
            name: each.conditions or [each.definition] if each.definition else []
            for name, each in self._wording.descriptions().items()
        }
        self._children: dict[str, list[str]] = {node.name: [] for node in hierarchy.classes}
        for node in hierarchy.classes:
            for parent in node.parents:
                self._children[parent].append(node.name)
        self._shown = self._classes_to_draw(hierarchy, options)

    def _classes_to_draw(self, hierarchy: Hierarchy, options: Options) -> list[Node]:
        levels = _levels(hierarchy, [_top(hierarchy, options.below)])
        if self._on_page and options.below is None and max(levels.values()) > _PAGE_LEVELS:
            levels = self._from_first_split(hierarchy)
        last = options.levels or _PAGE_LEVELS
        # A class has no more members than its parent, so parents still come first.
        within = [node for node in hierarchy.classes if 0 < levels.get(node.name, 0) <= last]
        within.sort(key=lambda node: -self._counts[node.name])
        if self._on_page:
            return self._fitting(within, levels)
        if len(within) > MAX_BOXES:
            size = f"{len(within):,} classes, more than the limit of {MAX_BOXES}"
            raise LexconvError(f"the picture would have {size}; give fewer --levels, or --below")
        return within

    def _from_first_split(self, hierarchy: Hierarchy) -> dict[str, int]:
        """A grammar has many types above all its entries, which would use up the levels."""
        whole = [name for name, count in self._counts.items() if count == len(hierarchy.entries)]
        tops = [name for name in whole if not set(self._children[name]) <= set(whole)]
        levels = _levels(hierarchy, tops or whole[-1:])
        return {name: level for name, level in levels.items() if level == 1 or name not in whole}

    def _fitting(self, candidates: list[Node], levels: dict[str, int]) -> list[Node]:
        """Levels run left to right, so the branches' ends or the fullest level set the height."""
        shown: list[Node] = []
        ends: dict[str, int] = {}
        heights: Counter[int] = Counter()
        for node in candidates[:_PAGE_BOXES]:
            for parent in node.parents:
                ends.pop(parent, None)
            pairs = min(len(self._stated(node)), _PAGE_PAIRS)
            ends[node.name] = len(self._definitions[node.name]) + pairs + 3
            heights[levels[node.name]] += ends[node.name]
            if max(sum(ends.values()), *heights.values()) > _PAGE_LINES:
                break
            shown.append(node)
        names = {node.name for node in shown}
        linked = [n for n in shown if names.intersection((*n.parents, *self._children[n.name]))]
        return linked or shown

    def dot(self) -> str:
        number = {node.name: position for position, node in enumerate(self._shown)}
        page = f', size="{_PAGE_INCHES}"' if self._on_page else ""
        lines = [
            "digraph hierarchy {",
            f"  graph [rankdir=LR, nodesep=0.1, ranksep=0.35{page}];",
            '  node [shape=plain, fontname="Helvetica", fontsize=9];',
            '  edge [arrowhead=none, color="#6b7785", penwidth=0.8, tailport=e, headport=w];',
        ]
        for node in self._shown:
            lines.append(f"  c{number[node.name]} [label=<{self._box(node, number)}>];")
            lines += [
                f"  c{number[p]} -> c{number[node.name]};" for p in node.parents if p in number
            ]
        return "\n".join([*lines, "}", ""])

    def _stated(self, node: Node) -> list[Path]:
        stated = [path for path, v in node.features.items() if self._wording.is_shown(path, v)]
        if spelling(node.features.get(TYPE)) == node.name:
            stated.remove(TYPE)
        return sorted(stated, key=self._order.__getitem__)

    def _value(self, node: Node, path: Path) -> str:
        text = self._wording.words(path, node.features[path], self._all_pairs.get(node.name))
        # A blank at either end shows only between quotes.
        return text if text == text.strip() else f"'{text}'"

    def _box(self, node: Node, shown: Container[str]) -> str:
        stated = self._stated(node)
        too_many = self._on_page and len(stated) > _PAGE_PAIRS
        listed = stated[: _PAGE_PAIRS - 1] if too_many else stated
        rows = [
            f'<TD ALIGN="LEFT" BGCOLOR="#e4ebf3" COLSPAN="2"><B>{self._text(node.name)}</B></TD>'
            f'<TD ALIGN="RIGHT" BGCOLOR="#e4ebf3"><B>{self._counts[node.name]:,}</B></TD>'
        ]
        for line in self._definitions[node.name]:
            text = f'<FONT POINT-SIZE="8">{self._text(line, _PAGE_CONDITION_CHARACTERS)}</FONT>'
            rows.append(f'<TD ALIGN="LEFT" BGCOLOR="#e4ebf3" COLSPAN="3">{text}</TD>')
        for path in listed:
            label, value = self._text(paths.label(path)), self._text(self._value(node, path))
            # In colour, since Graphviz sets italics on another baseline.
            rows.append(
                f'<TD ALIGN="LEFT">{label}</TD><TD></TD>'
                f'<TD ALIGN="LEFT"><FONT COLOR="#1f5596">{value}</FONT></TD>'
            )
        omitted = [f"{len(stated) - len(listed)} pairs"] if too_many else []
        omitted += _omitted(node.parents, shown, "parent", "parents")
        omitted += _omitted(self._children[node.name], shown, "subclass", "subclasses")
        if omitted:
            remark = f'<FONT POINT-SIZE="7" COLOR="#5b6673">{", ".join(omitted)} not shown</FONT>'
            rows.append(f'<TD ALIGN="LEFT" COLSPAN="3">{remark}</TD>')
        table = 'BORDER="1" COLOR="#6b7785" CELLBORDER="0" CELLSPACING="0" CELLPADDING="2"'
        return f"<TABLE {table}>{''.join(f'<TR>{row}</TR>' for row in rows)}</TABLE>"

    def _text(self, text: str, width_on_page: int = _PAGE_CHARACTERS) -> str:
        width = width_on_page if self._on_page else 1000
        if len(text) > width:
            text = f"{text[: width // 3]}…{text[-(width * 2 // 3) + 1 :]}"
        visible = (
            "".join(c if c.isprintable() or c in _INVISIBLE_TEXT else "\ufffd" for c in text) or " "
        )
        # Graphviz gives meaning to backslashes and to entities even after parsing the label.
        return escape(visible.replace("\\", "\\\\"))


def _omitted(names: Iterable[str], shown: Container[str], one: str, several: str) -> list[str]:
    count = sum(name not in shown for name in names)
    return [f"{count} {one if count == 1 else several}"] if count else []


def _levels(hierarchy: Hierarchy, tops: list[str]) -> dict[str, int]:
    """For the tops and each class below them, its level by the longest way down."""
    levels = dict.fromkeys(tops, 1)
    for node in hierarchy.classes:
        above = [levels[parent] for parent in node.parents if parent in levels]
        if above and node.name not in levels:
            levels[node.name] = max(above) + 1
    return levels


def _top(hierarchy: Hierarchy, wanted: str | None) -> str:
    names = [node.name for node in hierarchy.classes]
    if wanted is None:
        return names[0]
    known = {name.casefold(): name for name in names} | {name: name for name in names}
    if found := known.get(wanted, known.get(wanted.casefold())):
        return found
    raise LexconvError(f"--below: no class is called {wanted}{suggestion(wanted, names)}")


SVG = Format("svg", "defaults", write=write, is_picture=True)
DOT = Format("dot", "defaults", write=write, is_picture=True)
