"""Finds a language's sound rules in its cut words, and puts them in order."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from lexconv.model.sound_rules import Phonology, Rewrite, SoundRule, is_symbol
from lexconv.morphology.first_cuts import Cut
from lexconv.morphology.harmony import Harmony, Suffixed
from lexconv.morphology.junctures import Junctures
from lexconv.morphology.mutations import mutation_rules
from lexconv.morphology.sounds import Alphabet
from lexconv.morphology.stem_changes import changes_in
from lexconv.morphology.stem_edges import edge_rule
from lexconv.morphology.symbols import Symbols, mirrored
from lexconv.morphology.words import Word

EXEMPT = "{exempt}"
#: This many cells are compared, those with the shortest affixes. Others show the same again.
_MOST_CELLS = 60


def discovered(
    sample: Sequence[list[Word]], cuts: Sequence[list[Cut]], alphabet: Alphabet
) -> Phonology:
    """Give the rules, for words in units. Those that no morph needs are dropped later."""
    symbols = Symbols(alphabet)
    suffixes, prefixes = _affixes_by_cell(sample, cuts)
    harmony, prefix_harmony = Harmony(suffixes, symbols), Harmony(prefixes, symbols)
    stems = [own[0].stem for own in cuts if own]
    edges, other_changes = edge_rule(changes_in(sample, cuts), stems, symbols)
    mutations = mutation_rules(other_changes, stems, symbols)
    after = Junctures(suffixes, harmony, symbols, are_prefixes=False)
    before = Junctures(prefixes, prefix_harmony, symbols, are_prefixes=True)
    silent = tuple(Rewrite((vowel,), ()) for vowel in harmony.silent)
    rules = [
        *mutations,
        SoundRule("buffers", after.buffers.rewrites + mirrored(before.buffers).rewrites),
        edges,
        after.assimilation,
        mirrored(before.assimilation),
        *harmony.rules,
        *map(mirrored, prefix_harmony.rules),
        SoundRule("silent-vowels", silent),
    ]
    return symbols.in_classes([rule for rule in rules if rule.rewrites])


def _affixes_by_cell(
    sample: Sequence[list[Word]], cuts: Sequence[list[Cut]]
) -> tuple[list[Suffixed], list[Suffixed]]:
    """List the stems with their suffixes, and the same for prefixes, backwards."""
    by_cell: dict[int, dict[int, Cut]] = defaultdict(dict)
    for lexeme, (words, own) in enumerate(zip(sample, cuts, strict=True)):
        for word, cut in zip(words, own, strict=True):
            by_cell[word.cell].setdefault(lexeme, cut)
    suffixes, prefixes = [], []
    lengths = {
        cell: fmean(len(c.prefix + c.suffix) for c in own.values()) for cell, own in by_cell.items()
    }
    for cell in sorted(sorted(by_cell, key=lengths.__getitem__)[:_MOST_CELLS]):
        rows = by_cell[cell].items()
        suffixes.append({lexeme: (cut.stem, cut.suffix) for lexeme, cut in rows})
        prefixes.append({lexeme: (cut.stem[::-1], cut.prefix[::-1]) for lexeme, cut in rows})
    has_prefixes = any(cut.prefix for own in cuts for cut in own)
    return suffixes, prefixes if has_prefixes else []


def with_exemption(given: Phonology) -> Phonology:
    """Add to a person's rules a silent mark, by which a stem escapes those that rewrite letters."""
    rules = list(given.rules)
    plain = [
        n for n, rule in enumerate(rules) for r in rule[1] if not any(map(is_symbol, r.target))
    ]
    if plain and not any(EXEMPT in rewrite.target for rewrite in given.rewrites()):
        rules.insert(max(plain) + 1, SoundRule("exemption", (Rewrite((EXEMPT,), ()),)))
    return Phonology(tuple(rules), given.has_segments)
