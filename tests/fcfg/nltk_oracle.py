"""NLTK's own reading of its notation, as pairs."""

from hypothesis import strategies as st
from nltk import featstruct
from nltk.sem.logic import Expression, Variable

from lexconv.model import TYPE, Group, Leaf
from lexconv.model.pairs import flatten
from lexconv.model.structure import Structure
from lexconv.model.values import EMPTY_LIST, spelling


def pairs_of(fs):
    return comparable(flatten(_node(fs, {})))


def comparable(pairs):
    """Without what NLTK does not keep: quotes, a formula's spacing and a set's order."""
    return {path: _comparable(value) for path, value in pairs.items()}


def _comparable(value):
    if isinstance(value, Group):
        members = [_comparable(member) for member in value.members if member != Leaf("atom", "+")]
        return value.kind, sorted(set(map(repr, members))) if value.kind == "set" else members
    if isinstance(value, Leaf) and value.kind == "expression":
        return "expression", str(Expression.fromstring(value.text))
    return value if spelling(value) is None else spelling(value)


def _node(value, seen):
    if not isinstance(value, featstruct.FeatStruct):
        return Structure(_value(value))
    if id(value) not in seen:
        node = seen[id(value)] = Structure()
        if isinstance(value, list):
            node.unify(Structure.of_list([_node(v, seen) for v in value], Structure(EMPTY_LIST)))
        else:
            node.value = _value(value[featstruct.TYPE]) if featstruct.TYPE in value else None
            node.features = {
                str(f): _node(v, seen) for f, v in value.items() if f != featstruct.TYPE
            }
    return seen[id(value)]


def _value(value):
    if isinstance(value, bool):
        return "+" if value else "-"
    if isinstance(value, Variable):
        return Leaf("variable", value.name[1:])
    if isinstance(value, Expression):
        return Leaf("expression", str(value))
    if isinstance(value, frozenset | tuple):
        return Group("set" if isinstance(value, frozenset) else "tuple", tuple(map(_value, value)))
    if isinstance(value, featstruct.FeatStruct):
        pairs = flatten(_node(value, {}))
        parts = (part for pair in pairs.items() for part in pair)
        return pairs[TYPE] if list(pairs) == [TYPE] else Group("structure", tuple(parts))
    return str(value)


_simple = st.sampled_from(
    [
        "sg",
        "Pl_2",
        "3",
        "-12",
        "None",
        "?x",
        "?agr",
        "'a b'",
        '"it\'s"',
        "'ä\\n\\\\'",
        "''",
        "'%#]'",
    ]
)
_formulas = st.sampled_from(
    ["<john>", "<?np(?vp)>", r"<\x.walk(x)>", r"<\P Q.all x.(P(x) -> Q(x))>", "<(p <-> -q)>"]
)


@st.composite
def structures(draw):
    """The text of a FeatStruct, with every kind of value."""
    tags = []

    def value(depth):
        kind = draw(st.sampled_from(["simple", "simple", "formula", "group", "list", "matrix"]))
        if kind == "formula":
            return draw(_formulas)
        if kind == "group":
            brackets = draw(st.sampled_from(["({})", "{{{}}}"]))
            members = draw(st.lists(_simple, max_size=3, unique=True))
            return brackets.format(", ".join(members) if len(members) != 1 else "?a + ?b")
        if kind == "list" and depth:
            first = matrix(depth - 1) if draw(st.booleans()) else "'a'"
            return f"[{', '.join([first, *draw(st.lists(_simple, max_size=2))])}]"
        return matrix(depth - 1) if kind == "matrix" and depth else draw(_simple)

    def feature(name, depth):
        kind = draw(st.sampled_from(["=", "=", "=", "+", "-", "->"]))
        if kind == "->" and tags:
            return f"{name}->{draw(st.sampled_from(tags))}"
        return kind + name if kind in "+-" else f"{name}={value(depth)}"

    def matrix(depth):
        tag = f"({len(tags) + 1})" if draw(st.booleans()) else ""
        tags.extend([tag] * bool(tag))
        prefix = draw(st.sampled_from(["", "", "NP", "V-bar"]))
        names = draw(st.lists(st.sampled_from(["AGR", "num", "a_1", "X", "É"]), unique=True))
        body = ", ".join(feature(name, depth) for name in names)
        return f"{tag}{prefix}[{body}]{draw(st.sampled_from(['', '', '', '/NP', '/?x']))}"

    return matrix(2)
