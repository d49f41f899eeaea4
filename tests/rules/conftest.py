"""A small analysis of Turkish nouns. The words and rules are model-written."""

from itertools import product

import pytest

from lexconv.formats.common.sound_notation import parse_phonology
from lexconv.model import ROOT, Form, Hierarchy, Node, Reference
from lexconv.model.paths import UNRECORDED
from lexconv.model.unrecorded import unrecorded_value
from lexconv.model.values import ABSENCE

RULES = """
Back = a ı o u
V = Back e i ö ü {A} {I}
C = ç f h k p s ş t b c d g ğ j l m n r v y z

buffer:
    [y] -> y / V _
    [y] -> 0
softening:
    {K} -> ğ / _ V
    {K} -> k
harmony:
    {A} -> a / Back C* _
    {A} -> e
    {I} -> ı / Back C* _
    {I} -> i
silent:
    {e} -> 0
"""
NUMBERS = {"sg": "", "pl": "l{A}r"}
CASES = {"nom": "", "acc": "[y]{I}", "dat": "[y]{A}", "loc": "d{A}", "abl": "d{A}n"}
ENTRIES = {
    "ev": {"root": "ev", UNRECORDED: unrecorded_value({"abl|pl": ABSENCE, "loc|pl": "?"})},
    "masa": {"root": "masa"},
    "sokak": {"root": "soka{K}"},
    "ahlak": {"root": "ahlak"},
    "hal": {"root": "ha{e}l"},
    "rol": {"root": "rol", "number|pl": "ler"},
    "gol": {"root": "gol", "loc|sg": "golde", "abl|sg": "kaleden"},
}


@pytest.fixture(params=["_ V", "_ + V"])
def turkish(request):
    phonology = parse_phonology(RULES.replace("_ V", request.param))
    shared = {f"number|{name}": affix for name, affix in NUMBERS.items()}
    shared |= {f"case|{name}": affix for name, affix in CASES.items()}
    hidden = frozenset(["root", UNRECORDED, *shared])
    for number, case in product(NUMBERS, CASES):
        parts = map(Reference, ("root", f"number|{number}", f"case|{case}"))
        shared[f"{case}|{number}"] = Form(tuple(parts), phonology)
    entries = [Node(name, (ROOT,), pairs) for name, pairs in ENTRIES.items()]
    return Hierarchy([Node(ROOT, (), shared)], entries, hidden=hidden)
