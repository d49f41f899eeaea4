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
