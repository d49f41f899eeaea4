"""A finite-state analyser for foma and HFST: a lexicon in lexc, and a script with replace rules."""

from lexconv.errors import LexconvError
from lexconv.formats import Folder, Format
from lexconv.formats.common.options import Options
from lexconv.model import Hierarchy

_FILES = ("lexicon.lexc", "build.xfst", "README.md")

_README = """\
# A finite-state analyser

lexconv wrote these files from a table of word forms. An analysis is a word's name, and then each
feature of the cell after `+`. Build the analyser in this folder, and try it:

    foma -f build.xfst
    echo {form} | flookup analyser.fst
    echo {analysis} | flookup -i analyser.fst

`hfst-xfst -F build.xfst` builds it for HFST instead, where `hfst-lookup analyser.fst` generates.

| file | holds |
|---|---|
| lexicon.lexc | the words, and continuation lexica for their classes, stems and slots |
| build.xfst | the sound rules, and how everything is put together |

To add a regular word, copy the line of a word that inflects like it in `LEXICON Words`, and change
the name and the root. Write `%` before a space, a punctuation mark or a zero.
"""


def write(hierarchy: Hierarchy, options: Options) -> dict[str, bytes]:
    """Give the files of an analyser whose pairs are exactly the lexicon's word forms."""
    from shlex import quote

    from lexconv.formats.lexc.continuations import Continuations, tags_of
    from lexconv.formats.lexc.lexicon import Lexicon
    from lexconv.formats.lexc.script import script
    from lexconv.formats.lexc.words import cells_of, words_of

    phonologies = hierarchy.phonologies()
    if phonologies[1:]:
        raise LexconvError("the inputs have different sound rules, and an analyser has one set")
    phonology, cells = next(iter(phonologies), None), cells_of(hierarchy)
    words = list(words_of(hierarchy, cells, phonology))
    if not (shown := next((word for word in words if word.example), None)):
        raise LexconvError("--to lexc needs word forms, and every cell is a gap")
    continuations = Continuations(words, cells, phonology)
    lexicon = Lexicon(words, continuations)
    [(cell, form)] = shown.example.items()
    readme = _README.format(
        form=quote(form), analysis=quote(shown.entry.name + "".join(tags_of(cell)))
    )
    texts = lexicon.text(options.title), script(lexicon, continuations, phonology), readme
    return {name: text.encode() for name, text in zip(_FILES, texts, strict=True)}


FORMAT = Format("lexc", "defaults", folder=Folder(_FILES, write), has_rules=True)
