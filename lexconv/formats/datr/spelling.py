"""Atoms, paths and equations as DATR text."""

import re
from collections.abc import Iterable, Sequence

from lexconv.formats.common.names import Spelling
from lexconv.formats.datr.terms import Equation, Term, Variable

INDENT = "    "
_WIDTH = 100

_RESERVED = r"""\s\x00-\x20\x7f-\x9f\ufeff:"=<>?#%.\\"""
# No two implementations agree on an apostrophe inside a word.
_NEEDS_QUOTES = re.compile(rf"[{_RESERVED}'`]|\A\$")
# Sussex DATR takes Ctrl-Z for the end of the file.
_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\t": r"\t", "\x1a": "\\\x1a"})

_NOT_IN_WORD = re.compile(f"(?![?#])[{_RESERVED}]")

NODE_NAMES = Spelling(f"[{_RESERVED}]", lambda name: "A" <= name[0] <= "Z")


def is_bare(atom: str) -> bool:
    return bool(atom) and atom[0] == atom[0].lower() and not _NEEDS_QUOTES.search(atom)


def spell_atom(atom: str) -> str:
    return atom if is_bare(atom) else f"'{atom.translate(_ESCAPES)}'"


def spell_node(node: str) -> str:
    return spell_atom(node) if _NOT_IN_WORD.search(node) else node


def spell_terms(terms: Iterable[Term]) -> str:
    return " ".join(map(_spell_term, terms))


def spell_path(path: Iterable[Term]) -> str:
    return f"<{spell_terms(path)}>"


def spell_query(node: str, path: Iterable[Term]) -> str:
    return f"{spell_node(node)}:{spell_path(path)}"


def spell_equation(node: str, equation: Equation) -> str:
    left = spell_query(node, equation.rule.path)
    return f"{left} {equation.rule.sign} {spell_terms(equation.terms())}".rstrip()


def sentence(node: str, body: str, comment: Sequence[str] = ()) -> str:
    above = "".join(f"% {line}\n" for line in comment) if comment else ""
    return f"{above}{node}:\n{body}.\n"


def directive(keyword: str, items: Iterable[str]) -> str:
    lines = [f"#{keyword}"]
    for item in items:
        if len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f" {item}"
        else:
            lines.append(INDENT + item)
    return "\n".join(lines) + ".\n"


def _spell_term(term: Term) -> str:
    if isinstance(term, str):
        return spell_atom(term)
    if isinstance(term, Variable):
        return term.name
    parts = [spell_node(term.node)] if term.node else []
    if term.path is not None:
        parts.append(f"<{spell_terms(term.path)}{' .' if term.cut else ''}>")
    return f'"{":".join(parts)}"' if term.quoted else ":".join(parts)
