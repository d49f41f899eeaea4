"""Generated lexica with awkward names and values."""

from hypothesis import strategies as st

from lexconv.model import ROOT, Group, Hierarchy, Leaf, Node
from lexconv.model.pairs import flatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, OPEN_LIST, atom, string

AWKWARD = [
    *["a", "A", "b", "n", "N", "+", "-", "0", "007", "7", "1.0", "null", "nan", "*top*", "string"],
    *["-ität", "tʃʰ", "é", "e\u0301", "ß", "SS", "İ", "=1+1", "'=1", "@x", "a b", " a", "a "],
    *["it's", '"q"', "\\", "a\\b", "%", ";", "#1", "<a>", "a.b", "a,b", "a:b", "&amp;", "$v", "[]"],
    *["bank", "bank_2", "bank_n2_", "_x0041_", "X_a", "{string a}", "{type}", "a {string}"],
    *["entry", "class", "FIRST", "REST", "a\nb", "a\tb", "a\r\nb", "日本", "😀"],
]
words = st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), min_size=1, max_size=4)
features = st.sampled_from(["A", "B", "CAT"]) | words.filter(lambda word: "|" not in word)
atoms_and_strings = st.builds(atom, words) | st.builds(string, words | st.just(""))
rare_values = st.sampled_from(
    [
        Leaf("regex", "a.*"),
        Leaf("number", "3"),
        Leaf("binary", "true"),
        Leaf("variable", "x"),
        Group("alt", (atom("nom"), atom("acc"))),
        Group("not", (atom("nom"),)),
        Group("set", (atom("a"), string("b|c"))),
        Group("variants", ("Tages", "Tags")),
    ]
)


def lexicon_of(rows):
    """A flat lexicon from (name, pairs)."""
    return Hierarchy.flat([Node(name, (ROOT,), dict(pairs)) for name, pairs in rows])


@st.composite
def tables(draw):
    """Text under a few paths, one of which may be the start of another."""
    names = draw(st.lists(features, min_size=1, max_size=4, unique=True))
    path = st.lists(st.sampled_from(names), min_size=1, max_size=2).map("|".join)
    columns = draw(st.lists(path, min_size=1, max_size=5, unique=True))
    cell = st.sampled_from(draw(st.lists(words, min_size=1, max_size=4)))
    row = st.dictionaries(st.sampled_from(columns), cell)
    return lexicon_of(draw(st.lists(st.tuples(words, row), min_size=1, max_size=10)))


@st.composite
def nested_lexica(draw):
    """Atoms, strings, lists, reentrancies, inner types and, in some lexica, declared types."""
    names = st.sampled_from(draw(st.lists(features, min_size=1, max_size=3, unique=True)))
    leaf = atoms_and_strings | atoms_and_strings | rare_values
    values = st.sampled_from(draw(st.lists(leaf, min_size=1, max_size=4)))
    types = st.none() | st.sampled_from([atom("noun"), atom("verb")])
    root_types = types if draw(st.booleans()) else st.none()

    def node(depth, finished):
        kind = draw(st.sampled_from(["leaf", "leaf", "leaf", "nested", "list", "shared", "empty"]))
        if kind == "shared" and finished:
            return draw(st.sampled_from(finished))
        if kind == "nested" and depth:
            made = Structure(draw(types), arcs(depth - 1, finished))
        elif kind == "list" and depth:
            items = [node(depth - 1, finished) for _ in range(draw(st.integers(0, 2)))]
            end = draw(st.sampled_from([EMPTY_LIST, EMPTY_LIST, OPEN_LIST]))
            made = Structure.of_list(items, Structure(end))
        else:
            made = Structure(None if kind == "empty" else draw(values))
        finished.append(made)
        return made

    def arcs(depth, finished):
        return {name: node(depth, finished) for name in draw(st.lists(names, unique=True))}

    return lexicon_of(
        (name, flatten(Structure(draw(root_types), arcs(2, []))))
        for name in draw(st.lists(words, min_size=1, max_size=8))
    )


lexica = tables() | nested_lexica()
