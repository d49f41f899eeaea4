import pytest

from lexconv import LexconvError
from lexconv.model import Group

UNIMORPH = "Tag\tTag\tN;NOM;SG\nTag\tTages\tN;GEN;SG\nTag\tTags\tN;GEN;SG\n\nEi\tEi\tN;NOM;SG\n"


@pytest.mark.parametrize("header", ["", "lemma\tform\tfeatures\n"])
def test_unimorph_gives_one_entry_a_lexeme(entries_of, header):
    assert entries_of(header + UNIMORPH, "deu.tsv") == [
        ("Tag", {"N|NOM|SG": "Tag", "N|GEN|SG": Group("variants", ("Tages", "Tags"))}),
        ("Ei", {"N|NOM|SG": "Ei"}),
    ]


def test_unimorph_keeps_a_fourth_column(entries_of):
    [(_, pairs)] = entries_of("go\twent\tV;PST;\ngo\tgoes\tV;PRS\tgo|es\n", "eng.tsv")
    assert pairs == {"V|PST": "went", "V|PRS": "goes", "segmentation|V|PRS": "go|es"}


def test_a_short_unimorph_row_is_located(entries_of):
    with pytest.raises(LexconvError, match=r"deu\.tsv:6:1: a UniMorph row has three cells"):
        entries_of(UNIMORPH + "Ei\tEier\n", "deu.tsv")


def test_a_wide_table_with_tags_in_its_cells_stays_wide(entries_of):
    assert entries_of("id\tstem\tmsd\na\tb\tN;SG\nc\td\tN;PL\n", "a.tsv")[0] == (
        "a",
        {"stem": "b", "msd": "N;SG"},
    )


def test_paralex_with_one_kind_of_form(entries_of):
    text = "form_id,lexeme,cell,orth_form\n1,rosa,nom.sg,rosa\n2,rosa,gen.sg,rosae\n"
    assert entries_of(text) == [("rosa", {"nom|sg": "rosa", "gen|sg": "rosae"})]


def test_paralex_keeps_each_column_and_lines_up_variants(entries_of):
    text = "lexeme,cell,phon_form,orth_form\ndream,pst,d r i m d,dreamed\ndream,pst,,dreamt\n"
    [(_, pairs)] = entries_of(text)
    assert pairs == {
        "phon_form|pst": Group("variants", ("d r i m d", "")),
        "orth_form|pst": Group("variants", ("dreamed", "dreamt")),
    }


@pytest.mark.parametrize("first", ["N", "GEN", "n;GEN", "RARE"])
def test_unimorph_is_known_by_all_its_rows(entries_of, first):
    text = f"goose\tgeese\t{first}\ngoose\tgoose's\tN;GEN;SG\nox\toxen\tN;PL\n"
    assert entries_of(text, "eng.tsv") == [
        ("goose", {first.replace(";", "|"): "geese", "N|GEN|SG": "goose's"}),
        ("ox", {"N|PL": "oxen"}),
    ]


def test_unimorph_loses_no_row_to_a_title(entries_of):
    text = "a\ta\tN;SG\n\nb\tb\tN;SG\tb\nb\tbs\tN;PL\tb|s\nc\tc\tN;SG\tc\n"
    assert [name for name, _ in entries_of(text, "eng.tsv")] == ["a", "b", "c"]


def test_segmented_tags_are_kept(entries_of):
    [(_, pairs)] = entries_of("eat\teats\tV|PRS;3;SG\teat|s\neat\tate\tV;PST\t-\n", "eng.tsv")
    assert pairs == {
        "V|PRS|3|SG": "eats",
        "segmentation|V|PRS|3|SG": "eat|s",
        "segmented_tags|V|PRS|3|SG": "V|PRS;3;SG",
        "V|PST": "ate",
        "segmentation|V|PST": "-",
    }


def test_a_bundle_is_a_set(entries_of):
    text = (
        "ring\trang\tV;PST\nring\trings\tV;PRS;3;SG\nsing\tsang\tPST;V\nsing\tsings\tV;3;SG;PRS\n"
    )
    assert entries_of(text, "eng.tsv")[1] == ("sing", {"V|PST": "sang", "V|PRS|3|SG": "sings"})


@pytest.mark.parametrize("bundle", ["V;1;{};3;{}", "V;NOM(1;{});ACC(3;{})"])
def test_two_arguments_keep_their_numbers(entries_of, bundle):
    text = f"a\tb\t{bundle.format('SG', 'PL')}\na\tc\t{bundle.format('PL', 'SG')}\n"
    assert list(entries_of(text, "a.tsv")[0][1].values()) == ["b", "c"]


def test_derivations_keep_every_row(entries_of):
    assert entries_of("bake\tbaker\tV:N\t-er\nkind\tunkind\tADJ:ADJ\tun-\n", "eng.tsv") == [
        ("bake", {"V:N": "baker", "affix|V:N": "-er"}),
        ("kind", {"ADJ:ADJ": "unkind", "affix|ADJ:ADJ": "un-"}),
    ]


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("go\twent\tV;PST\t12\n", {"count|V|PST": "12"}),
        (
            "Lemma\tInflected form\tMSD\tfreq\tipa\ngo\twent\tV;PST\t12\twEnt\n",
            {"freq|V|PST": "12", "ipa|V|PST": "wEnt"},
        ),
        ("n\tform\ttags\tlemma\n12\twent\tV;PST\tgo\n", {"n|V|PST": "12"}),
    ],
)
def test_further_columns_stand_beside_the_forms(entries_of, text, more):
    assert entries_of(text, "eng.tsv") == [("go", {"V|PST": "went", **more})]


def test_a_cell_without_a_header_is_not_dropped(entries_of):
    with pytest.raises(LexconvError, match=r"a\.tsv:2:.*more cells"):
        entries_of("lemma\tform\ttags\tn\ngo\twent\tV;PST\t1\t2\n", "a.tsv")


def test_the_first_rows_tags_may_be_in_lower_case(entries_of):
    assert entries_of("go\twent\tv;pst\nbe\twas\tV;PST\n", "eng.tsv")[0] == (
        "go",
        {"v|pst": "went"},
    )


def test_an_empty_form_keeps_its_cell(entries_of):
    assert entries_of("go\t\tV;PST\ngo\tgoes\tV;PRS\n", "eng.tsv") == [
        ("go", {"V|PST": "#MISSING#", "V|PRS": "goes"})
    ]


def test_the_first_row_may_lack_its_lemma(entries_of):
    assert entries_of("\twent\tV;PST\ngo\tgoes\tV;PRS\n", "eng.tsv")[0] == ("", {"V|PST": "went"})
