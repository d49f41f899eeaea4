from lexconv.formats.avm.read import read
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source


def test_each_entry_has_the_span_of_its_definition():
    entries = ["é: [ a: b ]", "é: [ a: '%' % in ]\n]", "c: n[ a: b ]/x", "d: [\na: b\n]"]
    text = "% top\n{} {} % after\n% above\n{}\n\n{} % ]\n".format(*entries)
    found = read(Source("a.avm", text.encode()), Options()).entries
    assert [text[slice(*entry.span)] for entry in found] == entries
