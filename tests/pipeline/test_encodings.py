"""Each file is read in its own encoding."""

import pytest

import lexconv
from lexconv.formats.common.source import Source

MARKED = ["utf-8", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("named", [None, "cp1252", "utf-16"])
@pytest.mark.parametrize("codec", MARKED)
def test_a_byte_order_mark_decides(codec, named):
    source = Source("t", "\ufeffBär".encode(codec), named)
    assert source.text == "Bär"
    assert source.encode("Käse") == "\ufeffKäse".encode(codec)


def test_utf_32_is_not_taken_for_utf_16():
    with pytest.raises(lexconv.LexconvError, match="t:1:1: UTF-32 is not read"):
        _ = Source("t", "\ufeffBär".encode("utf-32-le")).text


@pytest.mark.parametrize("name", ["latin-1", "cp437", "mac_roman", "euc_jp", "utf-16-be"])
def test_a_name_means_what_it_means_to_python(name):
    text = "\x80ä" if name == "latin-1" else "Bär"
    assert Source("t", text.encode(name), name).text == text


@pytest.mark.parametrize("name", ["hex", "klingon"])
def test_an_unknown_encoding(name):
    with pytest.raises(lexconv.LexconvError, match=f"t:1:1: unknown encoding {name}"):
        _ = Source("t", b"ab", name).text


def test_a_bad_byte_is_located_after_a_mark():
    with pytest.raises(lexconv.LexconvError, match="t:2:2: not valid utf-8, which its byte order"):
        _ = Source("t", b"\xef\xbb\xbfa\nb\xe4r").text


@pytest.fixture
def files(tmp_path):
    (tmp_path / "bom.csv").write_text("id,gender\nBär,m\n", "utf-8-sig")
    (tmp_path / "utf8.csv").write_text("id,gender\nTür,f\n", "utf-8")
    (tmp_path / "cp1252.csv").write_text("id,gender\nKäse,m\n", "cp1252")
    (tmp_path / "koi8.csv").write_text("id,gender\nсыр,m\n", "koi8-r")


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("bom.csv cp1252.csv --encoding cp1252", "Bär Käse"),
        ("utf8.csv cp1252.csv --encoding ./cp1252.csv=cp1252", "Tür Käse"),
        ("koi8.csv cp1252.csv --encoding cp1252 --encoding koi8.csv=koi8-r", "сыр Käse"),
        ("utf8.csv --encoding cp1252", "TÃ¼r"),
    ],
)
def test_an_encoding_is_for_its_file(run, files, arguments, names):
    result = run("convert", *arguments.split(), "--to", "csv")
    assert [line.split(",")[0] for line in result.stdout.splitlines()[1:]] == names.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("diff utf8.csv cp1252.csv --encoding cp1252", "utf8.csv:2:1: this file reads as UTF-8"),
        ("convert utf8.csv cp1252.csv --encoding cp1252 --to csv", "--encoding FILE=cp1252"),
        ("convert utf8.csv cp1252.csv --to csv", "--encoding cp1252.csv=NAME"),
        ("check cp1252.csv --encoding typo.csv=cp1252", "typo.csv: --encoding names this file"),
        ("check cp1252.csv --encoding cp1252 --encoding koi8-r", "given twice"),
    ],
)
def test_no_file_is_garbled_silently(run, files, arguments, message):
    result = run(*arguments.split())
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize("suffix", ["dtr", "avm", "xml", "tdl"])
def test_in_add_it_is_for_the_new_entries(run, files, tmp_path, suffix):
    old, more = f"h.{suffix}", f"more.{suffix}"
    run("convert", "bom.csv", "-o", old)
    assert run("add", old, "cp1252.csv", "--encoding", "cp1252", "-o", more).exit_code == 0
    assert [entry.name for entry in lexconv.read(tmp_path / more).entries] == ["Bär", "Käse"]


@pytest.mark.parametrize(
    ("codec", "options"), [("utf-16", ""), ("cp1252", "--encoding h.dtr=cp1252")]
)
def test_add_keeps_the_encoding_of_the_hierarchy(run, files, tmp_path, codec, options):
    (tmp_path / "h.dtr").write_text("Bär: <gender> == m.\n", codec)
    assert run("add", "h.dtr", "utf8.csv", *options.split(), "-o", "more.dtr").exit_code == 0
    assert (tmp_path / "more.dtr").read_text(codec).startswith("Bär: <gender> == m.\n\nTür:")


def test_a_loaded_file_is_not_garbled(run, tmp_path):
    (tmp_path / "top.dtr").write_text("#load part.\nKäse: <g> == m.\n", "cp1252")
    for codec, status in (("cp1252", 0), ("utf-8-sig", 0), ("utf-8", 2)):
        (tmp_path / "part.dtr").write_text("Bär: <g> == m.\n", codec)
        result = run("convert", "top.dtr", "--encoding", "cp1252", "--to", "csv")
        assert (result.exit_code, "Bär,m" in result.stdout) == (status, status == 0)


def test_a_plain_encoding_yields_to_an_xml_declaration(files, tmp_path):
    file = tmp_path / "a.xml"
    file.write_text('<?xml version="1.0" encoding="ISO-8859-1"?><fs n="Bär"/>', "latin-1")
    lexicon = lexconv.read([file, tmp_path / "koi8.csv"], encoding="koi8-r")
    assert [entry.name for entry in lexicon.entries] == ["Bär", "сыр"]


def test_a_message_shows_joiners_and_no_control_character():
    problem = lexconv.errors.Problem("wrong", "a.csv", 1, 1, "a\u200cb\u200dc\x1b")
    assert "a\u200cb\u200dc\ufffd" in str(problem)
