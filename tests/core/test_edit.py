import codecs

import pytest

from lexconv.formats.common.edit import Edit, apply_edits, at_end, indentation_at
from lexconv.formats.common.editor import Editor
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy


class LineEditor(Editor):
    def add_entries(self, placements):
        return [at_end(self.source, "bär\n")]

    def spans(self, entry):
        return []

    def definition(self, placement, old):
        return ""


def test_changes_removals_and_insertions_are_applied_together_in_any_order():
    source = Source("f", b"cat\ndog\nowl\n")
    edits = [Edit(8, 12), Edit(4, 7, "fox"), Edit(4, 4, "ant\n"), Edit(4, 4, "bee\n")]
    assert apply_edits(source, edits) == "cat\nant\nbee\nfox\n"


def test_only_new_text_takes_the_line_end_of_the_file():
    source = Source("f", b"a\r\nb\n")
    edits = [Edit(0, 0, "new\n"), Edit(5, 5, "copied\n", verbatim=True)]
    assert apply_edits(source, edits) == "new\r\na\r\nb\ncopied\n"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "latin-1"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_an_editor_keeps_the_encoding_and_its_mark(mark, encoding):
    data = mark + "café\r\n".encode(encoding)
    editor = LineEditor(Source("f", data, encoding), Hierarchy.flat([]), Options())
    assert editor.apply([]) == data
    assert editor.apply(editor.add_entries([])) == data + "\r\nbär\r\n".encode(encoding)


def test_indentation_is_that_of_the_line_with_the_position():
    assert indentation_at("a\n \tb c", 6) == " \t"
