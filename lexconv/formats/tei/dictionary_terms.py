"""Name the features by which a dictionary entry's structure records its markup."""

from functools import lru_cache

#: The children's names in their order, where that is not the usual one.
ORDER = "{order}"
#: Text with elements in it. Each is `<name/>` here, and its content is the feature of that name.
TEMPLATE = "{text}"
#: The name of an entry's element, where that is not `entry`.
ELEMENT = "{element}"
#: An entry's number in the `superEntry` that groups it, with that element's attributes below.
SUPER_ENTRY = "{superEntry}"
#: The feature for text directly in an entry, where a value would be the entry's type.
ENTRY_TEXT = "@text"
#: The namespace of an element, where it is not that of the parent.
NAMESPACE = "@xmlns"

#: Files depend on this order: it is that of the children of every element without ORDER.
_USUAL_ORDER = (
    *("lang", "orth", "hyph", "syll", "stress", "pron", "form", "mentioned", "q", "quote", "tr"),
    *("gramGrp", "pos", "gram", "subc", "gen", "number", "case", "per", "tns", "mood", "iType"),
    *("colloc", "usg", "lbl", "def", "gloss", "trans", "eg", "cit", "hom", "sense", "etym", "xr"),
    *("re", "entry", "dictScrap", "ref", "ptr", "author", "title", "date", "bibl", "note"),
    *("sic", "corr", "abbr", "expan", "orig", "reg"),
)
_RANKS = {tag: rank for rank, tag in enumerate(_USUAL_ORDER)}


@lru_cache(maxsize=1 << 12)
def in_usual_order(features: tuple[str, ...]) -> tuple[str, ...]:
    """Keep the features that are named after common elements, ordered as in most dictionaries.

    >>> in_usual_order(("sense", "@lang", "gramGrp", "form_lemma"))
    ('form_lemma', 'gramGrp', 'sense')
    """
    ranked = [
        (rank, feature != "form_lemma", feature)
        for feature in features
        if (rank := _RANKS.get(feature.partition("_")[0])) is not None
    ]
    return tuple(feature for _, _, feature in sorted(ranked))


def token(feature: str) -> str:
    """Spell a feature for ORDER and TEMPLATE, without the spaces that a `type` may hold."""
    return "_".join(feature.split())
