"""Analyses a table of word forms, stage by stage.

    words -> cuts -> sound rules -> slots -> underlying morphs -> roots -> stems and paradigms

What holds for the language is learnt from a sample of the lexemes, and then applied to them all.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lexconv.model.sound_rules import Phonology
from lexconv.morphology.cuts import Cutter
from lexconv.morphology.discovery import discovered, with_exemption
from lexconv.morphology.exponents import Exponents, Row
from lexconv.morphology.positions import Layout
from lexconv.morphology.readings import Reader, Reading
from lexconv.morphology.roots import rooted
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.symbols import in_sounds, in_units, without_unused
from lexconv.morphology.table import FormTable
from lexconv.morphology.templates import Root
from lexconv.morphology.underlying import Underlier
from lexconv.morphology.values import Speller
from lexconv.morphology.words import Word, words_of

#: The sample has at most this many lexemes and forms, but no fewer lexemes than this.
_MOST_LEXEMES, _MOST_FORMS, _FEWEST_LEXEMES = 600, 24_000, 60


class Lexeme(NamedTuple):
    root: Root
    particle: str
    row: Row


def analyse(
    table: FormTable,
    names: Sequence[str],
    given: Phonology | None,
    natural_classes: Mapping[str, frozenset[str]],
    is_plain: bool,
) -> tuple[list[Lexeme], Speller]:
    """Give each lexeme's root and row, and what writes those as pairs.

    `given` are a person's sound rules. With `is_plain` there are neither sound rules nor slots.
    """
    lexemes = words_of(table.forms)
    words = [own.words for own in lexemes]
    alphabet = Alphabet({word.head for own in words for word in own}, table.units, natural_classes)
    sample = _sample(words)
    named = words if table.cells[1:] else list(map(_with_name, words, names, [table] * len(words)))
    cutter = Cutter([named[n] for n in sample], alphabet)
    cuts = [cutter.cut(each)[: len(own)] for each, own in zip(named, words, strict=True)]
    cut_words = [list(zip(*pair, strict=True)) for pair in zip(words, cuts, strict=True)]

    if is_plain:
        phonology = Phonology()
    elif given:
        phonology = in_units(with_exemption(given), table.units)
    else:
        phonology = discovered([words[n] for n in sample], [cuts[n] for n in sample], alphabet)
    underlier = Underlier(phonology, alphabet)
    cut_sample = [cut_words[n] for n in sample]
    layout = Layout(table.grid, [] if is_plain else cut_sample, phonology, alphabet, table.parts)
    reader = Reader(table.grid, layout, underlier, cut_words)
    reader.learn(cut_sample)
    read = list(map(reader.read, cut_words))

    found = []
    roots = rooted([each.stems for each in read], has_stems=not is_plain)
    for own, (_, numbers), (root, templates) in zip(lexemes, read, roots, strict=True):
        row = Row(numbers, templates, len(root), bool(own.particle))
        found.append(Lexeme(root, own.particle, row))
    exponents = Exponents(table.grid, reader.readings, Counter(each.row for each in found))

    symbols = set(underlier.symbols)
    if given:
        # A person's rules stay whole, even where no word uses them.
        symbols -= set(Underlier(in_units(given, table.units), alphabet).symbols)
    used = _units_in(found, exponents, reader.readings)
    spelt: Phonology | None = in_sounds(without_unused(phonology, symbols, used), table.units)
    if spelt and not (spelt.rules or (spelt.has_segments and layout.has_slots)):
        spelt = None
    return found, Speller(table, exponents, reader.readings, spelt, layout.has_slots)


def _units_in(lexemes: list[Lexeme], exponents: Exponents, readings: list[Reading]) -> set[str]:
    """Collect the sounds and symbols of all roots, stems and affixes."""
    texts = {piece for lexeme in lexemes for piece in lexeme.root}
    texts.update(text for values in exponents.values.values() for text in values.values())
    texts.update(morph.sources[0] for each in readings for morph in each.morphs if morph.sources)
    return set("".join(texts))


def _sample(lexemes: Sequence[list[Word]]) -> list[int]:
    """Pick lexemes from all parts of the table."""
    numbers = [number for number, words in enumerate(lexemes) if words]
    forms = sum(map(len, lexemes))
    size = min(_MOST_LEXEMES, max(_FEWEST_LEXEMES, _MOST_FORMS * len(numbers) // (forms or 1)))
    return (
        numbers
        if len(numbers) <= size
        else [numbers[n * len(numbers) // size] for n in range(size)]
    )


def _with_name(words: list[Word], name: str, table: FormTable) -> list[Word]:
    """Where a table has one column of forms, that of the names holds the other."""
    coded = table.units.coded(name)
    return [*words, Word(len(table.cells), "", "", coded, "")] if words and coded else words
