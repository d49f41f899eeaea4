"""Writes build.xfst, which composes the lexicon with the sound rules."""

from collections.abc import Sequence

from lexconv.formats.lexc import replace_rules
from lexconv.formats.lexc.continuations import GAPS, IRREGULAR, WORDS, Continuations
from lexconv.formats.lexc.lexicon import Lexicon
from lexconv.formats.lexc.notation import (
    GAP,
    MORPH_BOUNDARY,
    PLACE,
    WHOLE,
    Names,
    Symbols,
    definition,
    regex_string,
    regex_symbol,
    union,
)
from lexconv.model.sound_rules import Phonology

_OWN_NAMES = "Lexicon Regular Irregular Exceptions Tag Moved TagOrder Plain Stems Boundaries Spaces"


def script(lexicon: Lexicon, continuations: Continuations, phonology: Phonology | None) -> str:
    """Give the script. Each step is there only if the lexicon needs it."""
    reading = [f"eliminate flag {feature}" for feature in continuations.flag_features()]
    blocks = [
        "# Saves analyser.fst. In this folder, run foma -f build.xfst or hfst-xfst -F build.xfst",
        "\n".join(["read lexc lexicon.lexc", *reading, "define Lexicon ;"]),
    ]
    exceptions = [
        mark for name, mark in ((IRREGULAR, WHOLE), (GAPS, GAP)) if name in lexicon.lexica
    ]
    stages = ["Lexicon"]
    if exceptions:
        stages.append(f"~${union(exceptions)}")
    if continuations.patterns:
        blocks.append(_stems(continuations.patterns))
        stages.append("Stems")
    if phonology and WORDS in lexicon.lexica:
        stages += _spelling(phonology, blocks)
    if continuations.orders:
        blocks.append(_tag_order(list(continuations.orders), continuations.tags))
        stages.insert(0, "TagOrder")
    blocks.append(definition("Regular", stages, ".o."))

    whole = "Regular"
    if exceptions:
        blocks.append(
            "# The class gives no form in a cell that is listed as irregular or as a gap.\n"
            f"define Exceptions [ Lexicon .o. {union(exceptions)} ?* ].u ;"
        )
        whole = "[ ~Exceptions .o. Regular ]"
    if WHOLE in exceptions:
        blocks[-1] += f"\ndefine Irregular Lexicon .o. {regex_symbol(WHOLE)}:0 ?* ;"
        whole = f"[ Irregular | {whole} ]"
    numbers = ""
    if lexicon.homograph_marks:
        numbers = "# The numbers of homographs are no part of an analysis.\n"
        whole = f"[ {union(lexicon.homograph_marks)} -> 0 ].i .o. {whole}"
    blocks.append(f"{numbers}regex {whole} ;\nsave stack analyser.fst")
    return "\n\n".join(blocks) + "\n"


def _spelling(phonology: Phonology, blocks: list[str]) -> list[str]:
    """Add the blocks that turn morphs into a word, and give their names."""
    sounds = [
        sound
        for target, result, left, right in phonology.rewrites()
        for members in (target, result, *(place.members for place in left + right))
        for sound in members
    ]
    rules, names = replace_rules.definitions(phonology, Names([*_OWN_NAMES.split(), *sounds]))
    if rules:
        blocks.append(
            "# The sound rules. `@->` goes from left to right, and `//` seeks the left context in\n"
            "# what has been written. Lines joined by `,,` apply at once, so a later one excludes\n"
            "# the contexts of those above it: `.#. ~[ ?* X ] _` means that X does not precede."
        )
    blocks += rules
    if phonology.names_boundary:
        boundary = regex_symbol(MORPH_BOUNDARY)
        blocks.append(
            f"# The boundaries of morphs have served.\ndefine Boundaries {boundary} -> 0 ;"
        )
        names.append("Boundaries")
    if phonology.has_segments:
        blocks.append('# A space stands between each two segments.\ndefine Spaces ? [ 0:" " ? ]* ;')
        names.append("Spaces")
    return names


def _stems(patterns: dict[tuple[Symbols, ...], str]) -> str:
    place = regex_symbol(PLACE)
    lines = ["Plain"]
    for pattern, mark in patterns.items():
        filling = " ".join(f"Plain [ {place} .x. {regex_string(sounds)} ]" for sounds in pattern)
        lines.append(f"{filling} Plain {regex_symbol(mark)}:0 Plain")
    return "\n".join(
        [
            f"# A root in pieces has {PLACE} between them. A later mark says what goes there.",
            f"define Plain [ \\{union([PLACE, *patterns.values()])} ]* ;",
            definition("Stems", lines, "|"),
        ]
    )


def _tag_order(orders: Sequence[tuple[Symbols, Symbols]], tags: Sequence[str]) -> str:
    lines = [f"[ {regex_string(path)} ] .x. [ {regex_string(slots)} ]" for path, slots in orders]
    return "\n".join(
        [
            "# An analysis has its tags in the table's order. These cells' slots have another.",
            definition("Moved", [f"[ {line} ]" for line in lines], "|"),
            f"define Tag {union(tags)} ;",
            "define TagOrder [ \\Tag ]* [ Moved | [ Tag* - Moved.l ] ] ;",
        ]
    )
