import warnings

import pytest
from delphin import tdl as delphin
from hypothesis import given
from hypothesis import strategies as st

import lexconv
from lexconv.formats import tdl
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.syntax.spelling import NAMES
from lexconv.induction import induce
from lexconv.induction.settings import Settings
from lexconv.model import TYPE
from lexconv.model.glb import count_glbs
from lexconv.model.inheritance import expand, full_entries
from lexconv.model.notation import to_text
from lexconv.model.values import spelling
from lexconv.verification import verify
from tests.ace import compile_lexicon, needs_ace
from tests.strategies import lexica, tables
from tests.tdl.refactoring import refactor_under

TABLES = ["smor-affix.tsv", "whitaker-inflects.tsv", "mte-sl.tsv", "phoible.tsv"]
methods = st.sampled_from(
    [None, Settings(method="tdas", shape="tree"), Settings(method="compact", shape="multiple")]
)


def written(lexicon, method):
    hierarchy = induce(lexicon, method) if method else lexicon
    return hierarchy, tdl.write_file(hierarchy, Options())


def read(*files):
    return tdl.read_together([Source(f"{n}.tdl", d) for n, d in enumerate(files)], Options())


@given(lexica, methods)
def test_any_lexicon_comes_back(lexicon, method):
    verify(lexicon, read(written(lexicon, method)[1]))


@given(lexica, methods)
def test_any_lexicon_comes_back_from_a_types_file_and_a_lexicon_file(lexicon, method):
    done = refactor_under(written(lexicon, method)[0], [], "types.tdl")
    verify(lexicon, read(done.types, done.lexicon))


@given(tables(), methods)
def test_a_table_comes_back_with_unmarked_cells(table, method):
    def cells(lexicon):
        return [{p: to_text(v) for p, v in pairs.items()} for pairs in full_entries(lexicon)]

    assert cells(read(written(table, method)[1])) == cells(table)


@given(lexica, methods, methods)
def test_any_written_lexicon_can_be_refactored_in_place(lexicon, first, second):
    source = Source("in.tdl", written(lexicon, first and None)[1])
    as_read = expand(tdl.read_file(source, Options()))
    done = refactor_under(written(as_read, second)[0], [source], first and "types.tdl")
    verify(lexicon, read(done.types or b"", done.lexicon))


def pydelphin_definitions(file):
    with warnings.catch_warnings(action="error"):
        found = [item for _, item, _ in delphin.iterparse(file)]
    return [item for item in found if isinstance(item, delphin.TypeDefinition)]


@given(lexica, methods)
def test_pydelphin_reads_any_output_and_no_name_repeats(tmp_path_factory, lexicon, method):
    file = tmp_path_factory.getbasetemp() / "any.tdl"
    file.write_bytes(written(lexicon, method)[1])
    names = [definition.identifier.lower() for definition in pydelphin_definitions(file)]
    assert len(set(names)) == len(names) >= len(lexicon.entries)


def pydelphin_pairs(file, count):
    """The last `count` definitions' names and pairs, by PyDelphin and plain inheritance."""
    definitions = pydelphin_definitions(file)
    full = {}
    for definition in definitions:
        pairs = full[definition.identifier] = {}
        for parent in definition.supertypes:
            pairs.update(full.get(str(parent), {}))
        for path, term in definition.features(expand=True):
            is_range = str(term) in ("string", "list") or (
                len(str(term)) > 2 and str(term)[0] == "*"
            )
            if isinstance(term, delphin.String):
                pairs[NAMES.unescape(path).replace(".", "|").upper()] = str(term).replace("\\", "")
            elif isinstance(term, delphin.TypeIdentifier) and not is_range:
                pairs[NAMES.unescape(path).replace(".", "|").upper()] = NAMES.unescape(str(term))
    return [(NAMES.unescape(d.identifier), full[d.identifier]) for d in definitions[-count:]]


@pytest.mark.parametrize("table", TABLES[:3])
def test_pydelphin_finds_a_real_tables_pairs(corpus, tmp_path, table):
    lexicon = lexconv.convert(
        corpus / "tables" / table, tmp_path / "out.tdl", method="tdas"
    ).lexicon
    assert pydelphin_pairs(tmp_path / "out.tdl", len(lexicon.entries)) == [
        (entry.name, {path.upper(): spelling(value) for path, value in entry.features.items()})
        for entry in lexicon.entries
    ]


@pytest.mark.parametrize("table", TABLES)
def test_a_real_table_comes_back_byte_for_byte(corpus, tmp_path, table):
    lexconv.convert(corpus / "tables" / table, tmp_path / "out.tdl", method="tdas")
    lexconv.convert(tmp_path / "out.tdl", tmp_path / "back.tsv", method="flat")
    assert (tmp_path / "back.tsv").read_bytes() == (corpus / "tables" / table).read_bytes()


def assert_ace_agrees(hierarchy, file, folder):
    compiled = compile_lexicon(file, folder)
    assert (compiled.warnings, compiled.lexemes) == ([], len(hierarchy.entries))
    assert compiled.glbs == count_glbs(hierarchy)


@needs_ace
@pytest.mark.parametrize("table", TABLES)
def test_ace_compiles_a_real_table(corpus, tmp_path, table):
    method = "compact" if table == "smor-affix.tsv" else "tdas"
    done = lexconv.convert(corpus / "tables" / table, tmp_path / "out.tdl", method=method)
    assert_ace_agrees(done.hierarchy, tmp_path / "out.tdl", tmp_path / "grammar")


@needs_ace
@pytest.mark.parametrize(("sample", "method"), [("morphs", "tdas"), ("morphs-reference", "keep")])
def test_ace_compiles_the_morphs(samples, tmp_path, sample, method):
    done = lexconv.convert(samples / f"{sample}.avm", tmp_path / "out.tdl", method=method)
    assert_ace_agrees(done.hierarchy, tmp_path / "out.tdl", tmp_path / "grammar")


@needs_ace
@given(lexica.filter(lambda lexicon: TYPE not in lexicon.paths()), methods)
def test_ace_compiles_any_complete_output(tmp_path_factory, lexicon, method):
    folder = tmp_path_factory.getbasetemp() / "any"
    folder.mkdir(exist_ok=True)
    hierarchy, data = written(lexicon, method)
    (folder / "out.tdl").write_bytes(data)
    assert_ace_agrees(hierarchy, folder / "out.tdl", folder)
