"""Small documents and hierarchies for the TEI tests."""

from pathlib import Path

from hypothesis import strategies as st
from lxml import etree

from lexconv.formats import tei
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import Source
from lexconv.model import Hierarchy, Node
from lexconv.model.inheritance import full_entries
from lexconv.model.notation import to_text
from tests.strategies import lexica, words

CASES = Path(__file__).parent / "cases"


def case(name):
    return (CASES / f"{name}.xml").read_bytes()


def outline(data):
    """Each dictionary entry's elements, attributes and words as lxml sees them, without `fs`."""

    def parts(element):
        content = (element.text or "").split()
        for child in element:
            content += [] if child.tag.endswith("}fs") else [parts(child)]
            content += (child.tail or "").split()
        return element.tag, dict(element.attrib), content

    return list(map(parts, etree.fromstring(data).iter("{*}entry", "{*}entryFree")))


def source(body):
    """Bytes as they are; text inside a `div` that starts on the text's first line."""
    if isinstance(body, str):
        body = f'<div xmlns="http://www.tei-c.org/ns/1.0">{body}</div>'.encode()
    return Source("test.xml", body)


def read(body):
    return tei.read(source(body), Options())


def check(body):
    return tei.check(source(body), Options())


def write(hierarchy):
    return tei.write(hierarchy, Options())


def shown(value):
    return f'"{value[1]}"' if value[0] == "string" else to_text(value, "atom")


def entries(body):
    """Each entry's full pairs, with the values as people see them."""
    hierarchy = read(body)
    return {
        entry.name: {path: shown(value) for path, value in pairs.items()}
        for entry, pairs in zip(hierarchy.entries, full_entries(hierarchy), strict=True)
    }


def symbol(value):
    return f'<symbol value="{value}"/>'


def alt(*values):
    return f"<vAlt>{''.join(map(symbol, values))}</vAlt>"


def f(name, value):
    return f'<f name="{name}">{value if value.startswith("<") else symbol(value)}</f>'


def inner(name, value):
    return f"<fs>{f(name, value)}</fs>"


def declare(name, range_, optional=False, default=""):
    default = default and f"<vDefault>{default}</vDefault>"
    need = "" if optional else ' optional="false"'
    return f'<fDecl name="{name}"{need}><vRange>{range_}</vRange>{default}</fDecl>'


@st.composite
def hierarchies(draw):
    """Monotonic, with any share of the common pairs at each class and some classes joined."""
    lexicon = draw(lexica)
    twins = [e for e in lexicon.entries for _ in range(draw(st.integers(1, 2)))]
    names = draw(st.lists(words | st.just("noun"), min_size=1, max_size=5, unique=True))
    parents, lineage = {}, {}
    for position, name in enumerate(names):
        earlier = st.lists(
            st.sampled_from(names[: position or 1]), min_size=1, max_size=2, unique=True
        )
        parents[name] = tuple(draw(earlier)) if position else ()
        lineage[name] = {name}.union(*(lineage[parent] for parent in parents[name]))
    homes = [draw(st.sampled_from(names)) for _ in twins]
    stated = {}

    def remaining(pairs, above):
        return {p: v for p, v in pairs.items() if not any(p in stated.get(c, ()) for c in above)}

    for name in names:
        members = [e.features for e, h in zip(twins, homes, strict=True) if name in lineage[h]]
        common = {p: v for m in members[:1] for p, v in m.items()}
        common = {p: v for p, v in common.items() if all(m.get(p) == v for m in members)}
        left = remaining(common, lineage[name])
        stated[name] = {p: v for p, v in left.items() if draw(st.booleans())}
    return Hierarchy(
        [Node(name, parents[name], stated[name]) for name in names],
        [
            Node(entry.name, (home,), remaining(entry.features, lineage[home]))
            for entry, home in zip(twins, homes, strict=True)
        ],
    )
