import re
from pathlib import Path

import nltk
import pytest
from hypothesis import given

from lexconv.formats import avm, fcfg
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model.inheritance import full_entries
from lexconv.verification import verify
from tests.fcfg.nltk_oracle import comparable, pairs_of, structures

INSTALLED = sorted(file for root in nltk.data.path for file in Path(root).glob("grammars/*/*.fcfg"))


def assert_same_lexicon(text):
    lexicon = fcfg.read(Source("g.fcfg", text.encode()), Options())
    _, productions = nltk.grammar.read_grammar(
        text, nltk.featstruct.FeatStructReader().read_partial
    )
    assert [(entry.name, comparable(entry.features)) for entry in lexicon.entries] == [
        (" ".join(production.rhs()), pairs_of(production.lhs()))
        for production in productions
        if production.rhs() and all(isinstance(item, str) for item in production.rhs())
    ]
    verify(lexicon, avm.read(Source("g.avm", avm.write(lexicon, Options())), Options()))


def test_the_sample(samples):
    text = (samples / "english.fcfg").read_text()
    assert_same_lexicon(text)
    parser = nltk.parse.FeatureChartParser(nltk.grammar.FeatureGrammar.fromstring(text))
    assert list(parser.parse(["what", "does", "the", "heron", "see"]))
    assert not list(parser.parse(["these", "heron", "swims"]))


@pytest.mark.parametrize("file", INSTALLED, ids=lambda file: file.name)
def test_the_grammars_of_nltk_data(file):
    text = file.read_text("utf-8", "replace")
    try:
        nltk.grammar.FeatureGrammar.fromstring(text)
    except ValueError:
        pytest.skip("NLTK needs a special logic parser for it")
    assert_same_lexicon(text)


@given(structures())
def test_generated_productions(structure):
    assert_same_lexicon(f"{structure} -> 'one' | \"two\" 'words'\nS -> {structure} X")


@given(structures())
def test_the_avm_reader_takes_the_notation_as_typed_and_as_nltk_prints_it(structure):
    expected = nltk.FeatStruct(structure)
    # NLTK prints the members of tuples and sets without their quotes.
    has_groups = re.search(r"=\((?!\d+\))|\{", structure)
    for text in [structure] if has_groups else [structure, repr(expected)]:
        [pairs] = full_entries(avm.read(Source("e.avm", f"e: {text}".encode()), Options()))
        assert comparable(pairs) == pairs_of(expected), text


@pytest.mark.parametrize(
    "text",
    [
        "N -> 'a'",
        "N[]->'a'|'b'",
        "VP/NP -> 'a'\nVP/?x -> 'b'\nVP[+A]/NP[B=1]/PP -> 'c'",
        "N[ A = b , +C , ] -> 'a'",
        "N[A=True, B=False, C='True', D=r'\\d', E='''x'y'''] -> 'a'",
        "[*type*=V] -> 'a'",
        "N[a.b=c, d:e=f, +g/h, -3sg] -> 'a'",
        "N[A={/}, B=(), C=(1), D=[a], E=(a, (b, c))] -> 'a'",
        "N[A=(?a+?b+c), B={?a+?b}] -> 'a'",
        "N[A=b,\\\n   C=d] -> 'a' | \\\n  'b'",
        "# a comment \\\nN -> 'a'",
        "Sign -> '\\' | '|' | '#' | \"'\" | '->' | ''",
        "N -> 'a' | M | 'b' M | M 'c' | | 'd'",
        "%start S[+A]\n  N -> 'a'  \r\n\r\n",
    ],
)
def test_corners_of_the_notation(text):
    assert_same_lexicon(text)
