import lexconv
from lexconv.model import Form


def definitions(hierarchy):
    return {str(each) for node in hierarchy.classes[1:] for each in node.about.definition}


def test_parts_of_speech_and_noun_classes_are_the_classes(samples):
    assert definitions(lexconv.induce(lexconv.read(samples / "swahili.lift"))) == {
        "grammatical-info = Noun",
        "grammatical-info = Verb",
        *(f"inflection-feature|agr|class = {each}" for each in ("1/2", "3/4", "7/8")),
    }


def test_no_class_has_a_date_domain_or_example_unless_asked(tmp_path):
    records = (
        f"\\lx w{n}\n\\ps {'nv'[n % 2]}\n\\sd d{n % 3}\n\\xv x{n % 3}\n\\dt {n % 3}\n"
        for n in range(60)
    )
    (file := tmp_path / "a.sfm").write_text("".join(records))
    lexicon = lexconv.read(file)
    assert [node.features for node in lexconv.induce(lexicon).classes[1:]] in (
        [{"ps": "n"}, {"ps": "v"}],
        [{"ps": "v"}, {"ps": "n"}],
    )
    assert "sd = d0" in definitions(lexconv.induce(lexicon, prefer="sd"))


def test_labelled_forms_give_a_theory_though_few_words_have_any(samples, tmp_path):
    adverbs = "".join(f"\\lx x{n}\n\\ps adv\n" for n in range(40))
    endings = "\\lx Arm\n\\ps n.m\n\\pd e-plural\n\\pdl Pl\n\\pdv -e\n"
    text = (samples / "german.sfm").read_text(encoding="utf-8") + adverbs + endings
    (file := tmp_path / "a.sfm").write_text(text, encoding="utf-8")
    theory = lexconv.convert(file, tmp_path / "a.dtr").hierarchy
    plurals = {node.features.get("paradigm|n|Pl") for node in theory.classes}
    assert {"<root>e", "<root>er"} <= {str(each) for each in plurals if isinstance(each, Form)}
    assert theory.entries[-1].features["paradigm|n|Pl"] == "-e"


def test_palula_has_its_declensions_and_conjugations(corpus, tmp_path):
    theory = lexconv.convert(corpus / "dictionaries/palula.sfm", tmp_path / "a.dtr").hierarchy
    assert {f"pd = {each}" for each in ("a-decl", "i-decl", "L:e", "L:a")} <= definitions(theory)
    stated = {path.partition("|")[0] for node in theory.classes for path in node.features}
    assert stated.isdisjoint({"dt", "de", "example", "re", "bw", "hm", "cf", "et"})


def test_complete_fills_only_a_words_own_paradigm(tmp_path):
    stems = [f"{onset}{rime}" for onset in "bdgkmt" for rime in ("al", "or", "un")]
    records = [f"\\lx {s}\n\\ps n\n\\pdl Pl\n\\pdv {s}e\n" for s in stems]
    records += [f"\\lx {s}en\n\\ps v\n\\pdl Pst\n\\pdv {s}te\n" for s in stems]
    records += ["\\lx pal\n\\ps n\n\\pd e\n", "\\lx palen\n\\ps v\n\\pd weak\n"]
    records += ["\\lx por\n\\ps n\n", "\\lx pun\n\\ps adv\n"]
    (file := tmp_path / "a.sfm").write_text("".join(records))
    assert [(each.word, each.cell, each.form) for each in lexconv.complete(file).guesses] == [
        ("pal", "paradigm|n|Pl", "pale"),
        ("palen", "paradigm|v|Pst", "palte"),
    ]
