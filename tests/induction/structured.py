"""Seeded lexica with the structure of a real one: categories, a recurring dimension and noise."""

import random

from lexconv.model import TYPE, Leaf
from lexconv.model.pairs import flatten, unflatten
from lexconv.model.values import EMPTY_LIST, atom, string
from tests.strategies import lexicon_of


def structured(seed, *, typed=False, entries=360):
    chance = random.Random(seed)
    rows = []
    for number in range(entries):
        category = chance.choice(["noun", "verb", "adjective"])
        kind, paradigm = chance.choice(["root", "suffix"]), chance.choice(["weak", "strong"])
        origin = chance.choice(["native", "latin"])
        texts = {
            "MORPH|KIND": kind,
            "MORPH|BOUND": "+" if kind == "suffix" else "-",
            "SYN|CAT": category,
            f"SYN|{category.upper()}|PARADIGM": paradigm,
            f"SYN|{category.upper()}|ENDING": f"{paradigm[0]}{category[0]}",
            "MORPH|ORIGIN": origin,
            "PHON|STRESS": "initial" if (origin == "native") == (chance.random() < 0.9) else "last",
            "PHON|UMLAUT": "+" if origin == "native" else "-",
        }
        if chance.random() < 0.3:
            texts["STYLE"] = chance.choice(["formal", "dated", "rare"])
        pairs = {"ORTH": string(f"w{number}")} | {path: atom(t) for path, t in texts.items()}
        if category == "verb" and chance.random() < 0.6:
            pairs["SYN|COMPS|FIRST|CASE"] = atom(chance.choice(["acc", "dat"]))
            pairs["SYN|COMPS|REST"] = EMPTY_LIST
        else:
            pairs["SYN|COMPS"] = EMPTY_LIST
        if category == "noun":
            pairs["AGR|GENDER"] = atom(chance.choice(["masc", "fem"]))
            pairs["SEM|INDEX"] = Leaf("same", "AGR")
        if typed:
            pairs[TYPE] = atom(f"{category}-lex")
        rows.append((f"w{number}", flatten(unflatten(pairs))))
    return lexicon_of(rows)
