"""Names a new type after the declared type that it stands below."""

import re
from collections import Counter

from lexconv.induction.settings import BY_CONVENTION
from lexconv.model import TYPE, Hierarchy
from lexconv.model.values import spelling

#: These words end the names of lexical types in many grammars.
_USUAL_ENDINGS = frozenset({"le", "lex", "lxm", "lexeme", "word", "item"})
_LAST_WORD = re.compile(r"(.+)([-_][^-_]+)")


class TypeNames:
    """Fills in a template, or else follows the convention that the declared types show.

    >>> names = TypeNames(Hierarchy.flat([]), BY_CONVENTION)
    >>> [names.below(parent, "sg") for parent in ("noun-lex", "n_-_c_le", "v_np_le")]
    ['sg-noun-lex', 'n_-_c-sg_le', 'v_np_sg_le']
    >>> TypeNames(Hierarchy.flat([]), "{stem}-{words}{ending}").below("noun-lex", "sg")
    'noun-sg-lex'
    """

    def __init__(self, lexicon: Hierarchy, template: str) -> None:
        self._template = template
        declared = {entry.features.get(TYPE) for entry in lexicon.entries}
        names = list(filter(None, map(spelling, declared)))
        self._beginnings = Counter(map(_beginning, names))
        self._endings = Counter(_stem_and_ending(name)[1] for name in names)

    def below(self, parent: str, words: str) -> str:
        """Name the subtype of `parent` that these words tell apart."""
        stem, ending = _stem_and_ending(parent)
        template = self._template
        if template == BY_CONVENTION:
            template = self._convention(parent, stem, ending)
        return template.format(
            parent=parent, stem=stem, ending=ending, words=words.replace("_", "-")
        )

    def _convention(self, parent: str, stem: str, ending: str) -> str:
        ends_alike = self._endings[ending] if ending else 0
        if ending[1:].lower() not in _USUAL_ENDINGS and self._beginnings[_beginning(parent)] > max(
            1, ends_alike
        ):
            return "{parent}-{words}"
        if not ending.startswith("_"):
            return "{words}-{parent}"
        # Names such as n_-_c_le have three fields, of which the last takes any remarks.
        return "{stem}-{words}{ending}" if stem.count("_") > 1 else "{stem}_{words}{ending}"


def _beginning(name: str) -> str:
    return re.split("[-_]", name)[0]


def _stem_and_ending(name: str) -> tuple[str, str]:
    found = _LAST_WORD.fullmatch(name)
    return (found[1], found[2]) if found else (name, "")
