"""Lists the usual words of linguistics, which let a class's name say what its definition means."""

#: The usual short forms of the parts of speech.
PARTS_OF_SPEECH = {
    "n": "noun",
    "nn": "noun",
    "v": "verb",
    "a": "adjective",
    "adj": "adjective",
    "adv": "adverb",
    "p": "preposition",
    "prep": "preposition",
    "pron": "pronoun",
    "num": "numeral",
    "det": "determiner",
    "conj": "conjunction",
    "interj": "interjection",
}

#: Nouns that can end a name.
KINDS_OF_ENTRY = frozenset(PARTS_OF_SPEECH.values()).union(
    ("word", "lexeme", "morph", "morpheme", "root", "stem", "ending", "inflection", "clitic"),
    ("affix", "prefix", "suffix", "infix", "interfix", "linker", "particle", "participle"),
    ("adposition", "segment", "phoneme", "sound", "consonant", "vowel", "tone"),
)

#: Features that say what kind of thing something is.
CLASSIFYING = frozenset(("kind", "type", "class", "sort", "category"))

#: Features whose values are understood alone: `weak` needs no `class`, but `final` needs `stress`.
SELF_EVIDENT = CLASSIFYING.union(
    ("pos", "cat", "maj", "head", "gender", "gen", "genus", "case", "number", "num"),
    ("tense", "mood", "voice", "aspect", "degree", "vform", "manner", "place", "articulator"),
)

#: Below one of these, a feature describes what the entry selects, and not the entry itself.
SELECTING = frozenset(("subcat", "subj", "comps", "spr", "spec", "mod", "arg-st", "arg-s", "args"))

#: Binary features with a usual short form.
BINARY_FEATURES = {"nat": "native", "aux": "auxiliary", "anim": "animate", "def": "definite"}

#: Values that say nothing without their feature.
VAGUE = frozenset({"none", "any", "all", "both", "other", "unknown", "full", "null"})

_GENDERS = {"m": "masculine", "f": "feminine", "n": "neuter"}
#: The usual one-letter values of some features.
LETTERS = {"gender": _GENDERS, "genus": _GENDERS, "number": {"s": "singular", "p": "plural"}}
