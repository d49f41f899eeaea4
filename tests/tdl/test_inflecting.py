"""The grammar that parses words. The small tables here are model-written."""

import os
import random
import re
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest

import lexconv
from lexconv.formats.tdl.syntax.affix_patterns import lowered
from lexconv.formats.tdl.syntax.spelling import OWN_NAMES
from lexconv.model.inheritance import entry_pairs_in
from lexconv.model.references import Unresolved, evaluate
from lexconv.morphology.cells import Grid
from lexconv.morphology.columns import forms_in
from tests.ace import compile_grammar, derivations, needs_ace

SAMPLES = Path(__file__).parents[2] / "samples"
CORPUS = Path(os.environ.get("LEXCONV_CORPUS", "/nonexistent")) / "paradigms"
#: `LEXCONV_WORDS=1000000` tries every form.
WORDS = int(os.environ.get("LEXCONV_WORDS", "60"))


def written(table, folder, **options):
    if isinstance(table, str):
        (folder / "in.csv").write_text(table, "utf-8")
        table = folder / "in.csv"
    return lexconv.convert(table, folder / "out", to_format="grammar", **options)


def parsed(folder, words):
    """For each word, the lexeme and the features of each reading, as the rules' types add them."""
    compiled = compile_grammar(folder / "out/ace/config.tdl")
    assert not compiled.warnings
    text = "".join(file.read_text("utf-8") for file in (folder / "out").glob("*.tdl"))
    text = re.sub(r"(?m)^[%;].*", "", text)
    bodies = dict(re.findall(r"(?ms)^(\S+) :=(.*?)\.$", text))

    parents = {
        name: re.findall(r"[^\s&]+", body.partition("[")[0]) for name, body in bodies.items()
    }

    @cache
    def leaves(name):
        below = [leaves(other) for other, above in parents.items() if name in above]
        return frozenset().union(*below) or frozenset([name])

    @cache
    def stated(name):
        cell = re.search(r"CELL(?: \[([^]]*)|\.(\S+ [^\s,]+))", bodies.get(name, ""))
        own = re.findall(r"(\S+) ([^\s,]+)", cell[1] or cell[2]) if cell else []
        return own + [pair for above in parents.get(name, ()) for pair in stated(above)]

    def features(rules):
        values = {}
        for feature, value in (pair for rule in rules for pair in stated(rule)):
            values[feature] = values.get(feature, leaves(value)) & leaves(value)
        names = (OWN_NAMES.unescape(value) for [value] in values.values())
        return sorted(name for name in names if not name.startswith("no-"))

    return [
        sorted((OWN_NAMES.unescape(entry), features(rules)) for *rules, entry in readings)
        for readings in derivations(compiled.image, words)
    ]


def table_readings(lexicon, others=()):
    grid = Grid([path for path in lexicon.paths() if path not in others])
    readings = {}
    for entry in lexicon.entries:
        for cell in grid.values.keys() & entry.features.keys():
            features = sorted({f.lower().replace(".", "-") for f in grid.values[cell] if f})
            for form in {lowered(form) for form in forms_in(entry.features[cell])}:
                if " " not in form:
                    readings.setdefault(form, []).append((entry.name, features))
    return {form: sorted(own) for form, own in readings.items()}


def near_misses(conversion, forms, chance, count):
    """Forms of gaps and of other classes, and one word's start with another's end."""
    hierarchy = conversion.hierarchy
    filled = [
        entry.stating({p: v for p, v in entry.features.items() if p != "{unrecorded}"})
        for entry in chance.sample(hierarchy.entries, min(count // 4, len(hierarchy.entries)))
    ]
    moved = [
        entry.stating(entry.features, chance.choice(hierarchy.entries).parents) for entry in filled
    ]
    found, pairs_of = set(), entry_pairs_in(hierarchy)
    for entry in [*filled, *moved]:
        pairs = pairs_of(entry)
        for path in sorted(pairs.keys() - hierarchy.hidden):
            with suppress(Unresolved):
                found.update(lowered(" ".join(forms_in(evaluate(pairs[path], pairs)))).split())
    for _ in range(len(forms) // 4):
        first, second = chance.choice(forms), chance.choice(forms)
        found.add(first[: -chance.randint(1, 3)] + second[-chance.randint(1, 3) :])
    found = sorted(found - set(forms))
    return chance.sample(found, min(count, len(found)))


def assert_exact(table, folder, others=(), count=WORDS, **options):
    conversion = written(table, folder, **options)
    expected, chance = table_readings(conversion.lexicon, others), random.Random(1)
    forms = sorted(expected)
    words = chance.sample(forms, min(count, len(forms)))
    words += near_misses(conversion, forms, chance, min(count, 600))
    for word, readings in zip(words, parsed(folder, words), strict=True):
        assert readings == expected.get(word, []), word
    return conversion


@needs_ace
@pytest.mark.parametrize("table", sorted(CORPUS.glob("*.tsv")), ids=lambda table: table.stem)
def test_ace_gives_the_forms_of_a_real_table_exactly_their_readings(table, tmp_path):
    assert_exact(table, tmp_path)
    rules = (tmp_path / "out/irules.tdl").read_text("utf-8").count(":=")
    assert rules < 60 or table.stem not in ("que-nouns", "swc-verbs"), (
        "a rule for each slot's affix"
    )


NOUNS = """\
lemma,gender,sg|nom,sg|gen,pl|nom,pl|dat
Tag,m,Tag,Tages/Tags,Tage,Tagen
Hund,m,Hund,Hundes/Hunds,Hunde,Hunden
Tisch,m,Tisch,Tisches,Tische,Tischen
Baum,m,Baum,Baumes,Bäume,Bäumen
Traum,m,Traum,Traumes,Träume,Träumen
Bank,f,Bank,Bank,Bänke,Bänken
Bank,f,Bank,Bank,Banken,Banken
Frau,f,Frau,Frau,Frauen,Frauen
Uhr,f,Uhr,Uhr,Uhren,den Uhren
Milch,f,Milch,Milch,#DEF#,
Mann,m,Mann,Mannes,Leute,Leuten
"""


@needs_ace
def test_ace_parses_the_six_verbs_and_no_weak_form_of_a_strong_one(tmp_path):
    assert_exact(SAMPLES / "six-verbs.csv", tmp_path)
    found = parsed(tmp_path, ["sang", "gemacht", "singte", "gesingt", "sing"])
    assert found == [[("Singen", ["past"])], [("Machen", ["ptcp"])], [], [], []]


@needs_ace
@pytest.mark.parametrize("options", [{}, {"shape": "multiple"}])
def test_variants_homographs_gaps_and_suppletion(tmp_path, options):
    done = assert_exact(NOUNS, tmp_path, others=["gender"], **options)
    assert parsed(tmp_path, ["Milchen", "Männer", "Baume"]) == [[], [], []]
    assert len(parsed(tmp_path, ["Bank"])[0]) == 4
    assert any(
        "lacks 1 that are no single words, such as den uhren" in n.message for n in done.notes
    )
    assert "HEAD.GENDER f" in "".join(
        f.read_text("utf-8") for f in (tmp_path / "out").glob("*.tdl")
    )


def awkward_table():
    stems = ["İz", "ng'o", "a(b", "x!y", "o*", "lo?", "end", "root", "nil", "k#|", "ΟΣ", "u%", "e^"]
    rows = [f"{stem},{stem}x,{stem},{stem}'a,{stem}!n,m({stem},{stem}ta" for stem in stems]
    return "\n".join(["id,stem,sg|nom,sg|dtr,pl|nom,pl|dtr,pl|args", *rows, ""])


@needs_ace
def test_awkward_letters_are_parsed(tmp_path):
    done = written(awkward_table(), tmp_path, forms=["sg|*", "pl|*"])
    expected = table_readings(done.lexicon, ["stem"])
    assert parsed(tmp_path, list(expected)) == list(expected.values())


@pytest.mark.parametrize("table", [NOUNS, awkward_table()], ids=["nouns", "awkward"])
def test_the_grammar_loads_in_flop_and_the_lkb_and_passes_check(tmp_path, table):
    written(table, tmp_path, forms=["sg|*", "pl|*"])
    found = lexconv.check(tmp_path / "out/ace/config.tdl")
    assert [problem for problem in found if problem.severity != "note"] == []
    for command in (["flop", "grammar.tdl"], ["lkb", "lkb/script", "(batch-check-lexicon)"]):
        if shutil.which(command[0]):
            done = subprocess.run(command, cwd=tmp_path / "out", capture_output=True, timeout=120)
            said = (done.stdout + done.stderr).decode(errors="replace")
            assert done.returncode == 0 and not re.search(
                "(?i)(?<!0 syntax )error|warning", said
            ), said


def test_sound_rules_become_letter_sets_that_serve_for_a_new_word(tmp_path):
    rows = ["lemma,sg|nom,sg|loc,sg|abl,pl|nom,pl|loc,pl|abl"]
    for stem in [
        "ev",
        "el",
        "gün",
        "göz",
        "dil",
        "köy",
        "ip",
        "süt",
        "yol",
        "kız",
        "kol",
        "dal",
        "son",
        "kuş",
        "at",
        "saç",
    ]:
        a, d = "ea"[bool(set(stem) & set("aıou"))], "dt"[stem[-1] in "pştç"]
        plural = f"{stem}l{a}r"
        rows.append(f"{stem},{stem},{stem}{d}{a},{stem}{d}{a}n,{plural},{plural}d{a},{plural}d{a}n")
    written("\n".join(rows), tmp_path)
    rules = (tmp_path / "out/irules.tdl").read_text("utf-8")
    assert "%(letter-set" in rules
    assert (tmp_path / "out/irregs.tab").read_text() == '"\n"\n'
    if shutil.which("ace"):
        with (tmp_path / "out/lexicon.tdl").open("a") as lexicon:
            model = (tmp_path / "out/lexicon.tdl").read_text("utf-8").split(":= ")[1].split()[0]
            lexicon.write(f'top := {model} & [ STEM < "top" > ].\n')
        found = parsed(tmp_path, ["topta", "toplardan", "topda", "topler"])
        assert found == [[("top", ["loc", "sg"])], [("top", ["abl", "pl"])], [], []]


def test_no_stem_keeps_the_forms_as_features(tmp_path):
    done = written(SAMPLES / "six-verbs.csv", tmp_path, stem=False)
    assert '"gemacht"' in (tmp_path / "out/lexicon.tdl").read_text()
    assert not (tmp_path / "out/irules.tdl").exists() and done.outputs[0].readable


def test_the_api_writes_an_analysed_hierarchy(tmp_path):
    hierarchy = lexconv.convert(SAMPLES / "nouns.tsv", tmp_path / "a.dtr").hierarchy
    lexconv.write(hierarchy, tmp_path / "out", to_format="grammar")
    assert "%suffix" in (tmp_path / "out/irules.tdl").read_text("utf-8")


def test_the_preprocessor_keeps_the_last_word(samples, tmp_path):
    lexconv.convert(samples / "six-verbs.csv", tmp_path / "g", to_format="grammar")
    config = tmp_path / "g/ace/config.tdl"
    [name] = re.findall(r'^preprocessor := "(.*)"\.$', config.read_text(), re.MULTILINE)
    text = "sang gemacht"
    rules = (config.parent / name).read_text().splitlines()
    for rule in rules:
        if rule.startswith("!"):
            text = re.sub(*re.split("\t+", rule[1:]), text)
    [separator] = (rule[1:] for rule in rules if rule.startswith(":"))
    # ACE's librepp drops whatever follows the last separator.
    assert list(filter(None, re.split(separator, text)[:-1])) == ["sang", "gemacht"]
