"""Writes the LaTeX document: its preamble, any paradigms, and matrices for classes and entries."""

import re
from collections.abc import Iterator

from lexconv.formats.common.comments import class_comments
from lexconv.formats.common.names import JOINERS
from lexconv.formats.common.options import Options
from lexconv.formats.common.paradigm_grid import built_cells
from lexconv.formats.common.sketch import sketch
from lexconv.formats.latex.matrices import parts
from lexconv.formats.latex.tables import FOR_TABLES, section_source
from lexconv.formats.latex.text import breakable
from lexconv.model import DOC, ROOT, Hierarchy, Node
from lexconv.model.pairs import unflatten
from lexconv.model.paths import PREDICTED
from lexconv.model.values import spelling

_PREAMBLE = r"""% Compile with xelatex or lualatex; pdflatex prints only Latin letters.
% Each \avm{...} can be copied into any document that loads langsci-avm.
\documentclass{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{graphicx,iftex,langsci-avm}

% A character that no font has is printed as its code point, not left out.
\newcommand*\codepoint[1]{\fbox{\normalfont\tiny U+#1}}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand*\usescharacter[2]{%
    \ifcsname u8:\detokenize{#2}\endcsname\else\DeclareUnicodeCharacter{#1}{\codepoint{#1}}\fi}
  \newcommand*\usesjoiner[2]{\DeclareUnicodeCharacter{#1}{\textcompwordmark}}
\else
  \usepackage{fontspec}
  \IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}
    {\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{}}
  \IfFontExistsTF{DejaVu Sans}{\newfontfamily\sparefont{DejaVu Sans}}{\let\sparefont\relax}
  \protected\def\anyglyph#1{\iffontchar\font"#1 \char"#1 \else
    {\sparefont\iffontchar\font"#1 \char"#1 \else
      \upshape\iffontchar\font"#1 \char"#1 \else\codepoint{#1}\fi\fi}\fi}
  % A joiner has no shape, and acts on the letters of the spare font.
  \protected\def\joiner#1{{\sparefont\upshape\iffontchar\font"#1 \char"#1 \fi}}
  \newcommand*\setcharacter[2]{\catcode"#1=\active
    \begingroup\lccode`\~="#1 \lowercase{\endgroup\def~}{#2{#1}}}
  \newcommand*\usescharacter[2]{\setcharacter{#1}\anyglyph}
  \newcommand*\usesjoiner[2]{\setcharacter{#1}\joiner}
\fi

\newsavebox\matrixbox
% Shrinks a matrix that is wider or taller than the page.
\newcommand\fitted[1]{\sbox\matrixbox{#1}%
  \ifdim\wd\matrixbox>\linewidth
    \sbox\matrixbox{\resizebox{\linewidth}{!}{\usebox\matrixbox}}\fi
  \ifdim\dimexpr\ht\matrixbox+\dp\matrixbox>.92\textheight
    \sbox\matrixbox{\resizebox*{!}{.92\textheight}{\usebox\matrixbox}}\fi
  \usebox\matrixbox\par\smallskip}
\newcommand\named[2]{\medbreak\textbf{#1}\quad{\small #2}\par\nopagebreak\smallskip}
\raggedright
\raggedbottom
"""
_ABOUT_CLASSES = (
    "A matrix is headed by the classes that it inherits from, and shows only what it adds to them"
    " or overrides.\n"
)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Write the hierarchy as a whole LaTeX document."""
    sections = [] if options.no_stem else sketch(hierarchy)
    title = f"{{\\LARGE {breakable(options.title)}\\par}}\n"
    matrices = _beside_paradigms(hierarchy) if sections else _matrices(hierarchy, hierarchy.entries)
    body = "\n".join([title, *map(section_source, sections), *matrices])
    preamble = _PREAMBLE + FOR_TABLES * bool(sections)
    used = sorted(set(_NOT_ASCII.findall(body)))
    characters = "".join(
        f"\\uses{'joiner' if c in JOINERS else 'character'}{{{ord(c):04X}}}{{{c}}}\n" for c in used
    )
    return f"{preamble}{characters}\n\\begin{{document}}\n{body}\n\\end{{document}}\n".encode()


def _prose(docstring: str) -> str:
    """A paragraph for each line, since the lines are often a definition and its examples."""
    lines = (" ".join(line.split()) for line in docstring.splitlines())
    return "".join(f"{{\\small {breakable(line)}\\par}}\n" for line in lines if line)


def _beside_paradigms(hierarchy: Hierarchy) -> Iterator[str]:
    """Set what the tables leave out, such as gender or a gloss."""
    in_tables = hierarchy.hidden.union(built_cells(hierarchy), [PREDICTED])

    def rest(node: Node) -> Node:
        return node.stating({p: v for p, v in node.features.items() if p not in in_tables})

    others = hierarchy.with_nodes([*map(rest, hierarchy.classes)], [*map(rest, hierarchy.entries)])
    if others.paths():
        yield from _matrices(others, [entry for entry in others.entries if entry.features])


def _matrices(hierarchy: Hierarchy, entries: list[Node]) -> Iterator[str]:
    rank = {path: position for position, path in enumerate(hierarchy.paths())}
    has_classes = hierarchy.classes != [Node(ROOT, (), {})]
    known: dict[object, str] = {}

    def item(node: Node, remark: str = "") -> str:
        docstring = spelling(node.features.get(DOC))
        shown = [path for path in node.features if path != DOC or docstring is None]
        pairs = {path: node.features[path] for path in sorted(shown, key=rank.__getitem__)}
        key = node.parents, tuple(pairs.items())
        if key not in known:
            known[key] = "".join(
                f"\\fitted{{\\avm{{\n{part.source}\n}}}}\n"
                if part.is_matrix
                else f"{part.source}\\par\n"
                for part in parts(unflatten(pairs), node.parents if has_classes else ())
            )
        heading = f"\\named{{{breakable(node.name)}}}{{{breakable(remark)}}}\n"
        return heading + _prose(docstring or "") + known[key]

    if has_classes:
        yield "\\section*{Classes}\n" + _ABOUT_CLASSES
        comments = class_comments(hierarchy)
        yield from (item(node, ". ".join(comments[node.name])) for node in hierarchy.classes)
    if entries:
        yield "\\section*{Entries}"
        yield from map(item, entries)
