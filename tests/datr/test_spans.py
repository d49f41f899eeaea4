from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.formats.datr.read import read


def test_each_node_knows_where_its_first_sentence_stands():
    sentences = ["N: <a> == 'x.' % a stop.\n.", "A: <> == N <b> == <a .>.", "B:<> == N."]
    text = " ".join(sentences) + " A: <c> == 1.5. #hide N. #show <a>."
    theory = read(Source("in.dtr", text.encode()), Options())
    nodes = [node for node in (*theory.classes, *theory.entries) if node.span]
    assert [text[slice(*node.span)] for node in nodes] == sentences
