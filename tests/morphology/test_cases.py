"""Small tables whose analysis once went wrong, and a theory to aim at. All are model-written."""

from pathlib import Path

import lexconv
from lexconv.model.inheritance import expand
from lexconv.morphology.columns import form_columns, remark_columns

CASES = Path(__file__).with_name("cases")


def theory(table, tmp_path, **options):
    return lexconv.convert(table, tmp_path / "theory.dtr", **options).hierarchy


def inflection_classes(hierarchy):
    return {entry.parents[0] for entry in hierarchy.entries}


def test_vowel_signs_make_no_classes(tmp_path):
    assert len(theory(CASES / "vowel-signs.csv", tmp_path).classes) == 1


def test_translated_forms_stay_whole(tmp_path):
    verbs = theory(CASES / "translated-forms.csv", tmp_path)
    assert len(verbs.classes) == 1
    for entry in verbs.entries:
        assert entry.features.keys() == {"root", "ger_english", "ptcp_english"}
    assert verbs.entries[2].features["ger_english"] == "walking"


def test_a_comment_defines_no_class(tmp_path):
    verbs = theory(CASES / "paralex-comments.csv", tmp_path)
    assert len(inflection_classes(verbs)) == 2
    assert not any(path.startswith("comment") for node in verbs.classes for path in node.features)


def test_prefer_makes_a_remark_count(tmp_path):
    verbs = theory(CASES / "paralex-comments.csv", tmp_path, prefer=["comment"])
    assert any(path.startswith("comment") for node in verbs.classes for path in node.features)


def test_remarks_are_known_by_header_or_by_content(tmp_path):
    lines = ["word\tNr\tgender\tEnglisch\tBemerkung\tnotes\tsg\tpl"]
    for n, root in enumerate(["kat", "dom", "lup", "fen", "bir", "sol", "mur", "pik"]):
        said = "noch einmal mit Sprecherin prüfen" * (n % 2)
        lines.append(
            f"{root}\t{n}\t{'mf'[n % 2]}\t{'stuvwxyz'[n] * 3}\t{said}\tok\t{root}a\t{root}i"
        )
    (tmp_path / "nouns.tsv").write_text("\n".join(lines), "utf-8")
    nouns = lexconv.read(tmp_path / "nouns.tsv", name_column="word")
    assert remark_columns(nouns, form_columns(nouns)) == {"Nr", "Englisch", "Bemerkung", "notes"}


def test_a_sparse_table_gets_its_summary(run):
    result = run("convert", CASES / "sparse-paradigms.tsv", "-o", "sparse.dtr")
    assert result.exit_code == 0
    assert "wrote sparse.dtr, verified" in result.stderr


def test_the_turkish_theory_gives_its_forms():
    forms = {e.name: e.features for e in expand(lexconv.read(CASES / "turkish.dtr")).entries}
    assert sum(map(len, forms.values())) == 432
    assert forms["Sokak"]["dat|sg|1pl"] == "s o k a ğ ı m ı z a"
    assert forms["Göç"]["abl|sg|none"] == "g ö ç t e n"


def test_the_turkish_theory_comes_back_with_keep(tmp_path):
    theory(CASES / "turkish.dtr", tmp_path, method="keep")
    assert (tmp_path / "theory.dtr").read_bytes() == (CASES / "turkish.dtr").read_bytes()
