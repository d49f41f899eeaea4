"""Sorting lexemes into paradigms: sets of templates that many roots share.

A lexeme with gaps joins the commonest paradigm that gives the forms which it does have.
"""

from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from lexconv.morphology.templates import (
    OR,
    VARIABLES,
    Root,
    last_variable,
    root_of,
    roots_for,
    template_of,
)

#: A lexeme's forms, or a paradigm's templates, by the number of their cell.
Forms = dict[int, str]

_FEWEST_FOR_A_CONSTANT = 3
_MOST_ROOTS_TRIED = 50
#: A lexeme is set against this many paradigms, the commonest first, before it is analysed itself.
_MOST_PARADIGMS_TRIED = 300


@dataclass(eq=False)
class Paradigm:
    templates: Forms
    lexemes: int = 0
    #: The cells whose templates have the root.
    rooted: set[int] = field(default_factory=set)

    def extend(self, templates: Forms) -> "Paradigm":
        self.templates |= templates
        self.rooted.update(cell for cell, each in templates.items() if last_variable(each) >= 0)
        return self

    def root_for(self, forms: Forms) -> Root | None:
        """Find a root of which the paradigm makes all these forms, in the cells that it has."""
        templates = self.templates
        if self.rooted.isdisjoint(forms):
            return None
        cell = next(filter(self.rooted.__contains__, forms))
        for root in islice(roots_for(templates[cell], forms[cell]), _MOST_ROOTS_TRIED):
            pieces = dict(enumerate(root, 1))
            if (
                all(root)
                and OR not in "".join(root)
                and all(
                    c not in templates or templates[c].translate(pieces) == form
                    for c, form in forms.items()
                )
            ):
                return root
        return None


class Lexeme(NamedTuple):
    root: Root
    paradigm: Paradigm


def analyse(lexemes: list[Forms]) -> list[Lexeme]:
    """Give each lexeme its root and its paradigm.

    >>> first, second = analyse([{0: "singen", 1: "sang"}, {0: "trinken", 1: "trank"}])
    >>> first.paradigm is second.paradigm, second.root
    (True, ('tr', 'nk'))
    """
    paradigms: list[Paradigm] = []
    known: dict[tuple[tuple[int, str], ...], Paradigm] = {}
    found: dict[int, Lexeme] = {}
    for turn, number in enumerate(sorted(range(len(lexemes)), key=lambda n: -len(lexemes[n]))):
        forms = lexemes[number]
        if not (lexeme := _fitted(forms, paradigms[:_MOST_PARADIGMS_TRIED])):
            root = root_of(list(forms.values()))
            templates = {cell: template_of(form, root) for cell, form in forms.items()}
            if (key := tuple(templates.items())) not in known:
                paradigms.append(known.setdefault(key, Paradigm({}).extend(templates)))
            lexeme = Lexeme(root, known[key])
        found[number] = lexeme
        lexeme.paradigm.lexemes += 1
        if turn.bit_count() == 1:
            paradigms.sort(key=lambda paradigm: -paradigm.lexemes)

    # A lexeme that came early, or that has gaps, may fit a paradigm that turned out commoner.
    paradigms.sort(key=lambda paradigm: -paradigm.lexemes)
    rank = {paradigm: min(place, _MOST_PARADIGMS_TRIED) for place, paradigm in enumerate(paradigms)}
    for number, lexeme in found.items():
        if better := _fitted(lexemes[number], paradigms[: rank[lexeme.paradigm]]):
            lexeme.paradigm.lexemes -= 1
            better.paradigm.lexemes += 1
            found[number] = better
    return _without_constant_pieces([found[number] for number in range(len(lexemes))])


def _without_constant_pieces(lexemes: list[Lexeme]) -> list[Lexeme]:
    """A last piece that all of a paradigm's roots have is an ending: the e of lob-en and lob-te."""
    roots: dict[Paradigm, set[Root]] = {}
    for root, paradigm in lexemes:
        roots.setdefault(paradigm, set()).add(root)
    shortened = set()
    for paradigm, own in roots.items():
        first = min(own)
        if len(own) >= _FEWEST_FOR_A_CONSTANT and first[1:] and {r[-1] for r in own} == {first[-1]}:
            variable = VARIABLES[len(first) - 1]
            templates = paradigm.templates.items()
            paradigm.templates = {
                cell: each.replace(variable, first[-1]) for cell, each in templates
            }
            shortened.add(paradigm)
    return [Lexeme(root[:-1] if each in shortened else root, each) for root, each in lexemes]


def _fitted(forms: Forms, paradigms: list[Paradigm]) -> Lexeme | None:
    """The first paradigm that fits. It gains the templates of any cells that it lacked."""
    for paradigm in paradigms:
        if not (root := paradigm.root_for(forms)):
            continue
        new = {
            c: template_of(form, root) for c, form in forms.items() if c not in paradigm.templates
        }
        if 2 * len(new) <= len(forms) and all(last_variable(each) >= 0 for each in new.values()):
            return Lexeme(root, paradigm.extend(new))
    return None
