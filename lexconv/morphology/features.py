"""The features that UniMorph knows, by dimension and in the order in which grammars list them."""

#: Dimensions that divide a paradigm into larger parts come first. Usual abbreviations are added.
DIMENSIONS = {
    "category": "n propn adj pro det art num v aux v.ptcp v.msdr v.cvb",
    "finiteness": "nfin inf infinitive fin ptcp participle ger gerund sup supine",
    "voice": "act active mid pass passive antip inv",
    "polarity": "pos aff neg",
    "mood": "ind indicative real sbjv subjunctive cond conditional opt pot irr imp imperative jus",
    "evidence": "fh nfh quot rprt hrsy infer",
    "tense": "prs pres present imperfect impf pst past pret preterite fut future rct rmt",
    "aspect": "ipfv pfv prog prf perf perfect prosp iter hab",
    "degree": "cmpr sprl",
    "definiteness": "indf ndef def spec nspec",
    "possessor": "npssd pssd pss1s pss2s pss2sm pss2sf pss3s pss3sm pss3sf pss1d pss2d pss3d "
    "pss1p pss1pi pss1pe pss2p pss2pm pss2pf pss3p pss3pm pss3pf",
    "number": "sg sing singular du dual tri pauc pl plur plural",
    "person": "0 1 1st 2 2nd 3 3rd 4 1s 1sg 2s 2sg 3s 3sg 1p 1pl 2p 2pl 3p 3pl",
    "clusivity": "incl excl",
    "politeness": "infm form pol",
    "gender": "masc m fem f neut",
    "animacy": "anim hum inan nhum",
    "case": "nom nominative abs erg obl oblique voc vocative acc accusative gen genitive prt part "
    "dat dative loc locative ess in+ess ine iness in+abl ela in+all ill at+ess ade adess at+abl "
    "abl ablative at+all all on+ess on+abl on+all term frml tra trans ins instr instrumental com "
    "priv abe abess ben prp",
}

_PLACES = {
    feature: (dimension, number)
    for dimension, features in DIMENSIONS.items()
    for number, feature in enumerate(features.split())
}


def dimension_of(feature: str) -> str | None:
    """Name the dimension of a known feature.

    >>> dimension_of("ABL"), dimension_of("lgspec1")
    ('case', None)
    """
    return _PLACES.get(feature.casefold(), (None, 0))[0]


def rank_of(feature: str) -> int | None:
    """Give a known feature's place among those of its dimension."""
    return _PLACES.get(feature.casefold(), (None, None))[1]
