import networkx as nx
import pytest

import lexconv
from lexconv.model import Hierarchy, Node


def homographs(name="bank", subclass="noun"):
    classes = [
        Node("entry", (), {}),
        Node(subclass, ("entry",), {"cat": "n"}),
        Node("count", ("entry",), {"count": "+"}),
        Node("both", (subclass, "count"), {}),
    ]
    entries = [Node(name, ("both",), {"of": "river", "pl": "s"}), Node(name, (subclass,), {})]
    return Hierarchy(classes, entries)


def read_back(hierarchy, tmp_path):
    lexconv.write(hierarchy, tmp_path / "out.graphml")
    return nx.read_graphml(tmp_path / "out.graphml")


def test_edges_lead_down_and_homographs_stay_apart():
    graph = homographs().graph()
    assert set(graph.edges) == {
        *(("entry", "noun"), ("entry", "count"), ("noun", "both"), ("count", "both")),
        *(("both", "entry:1"), ("noun", "entry:2")),
    }
    assert graph.nodes["noun"] == {"name": "noun", "kind": "class", "features": {"cat": "n"}}
    assert graph.nodes["entry:2"] == {"name": "bank", "kind": "entry", "features": {}}


def test_changing_the_graph_leaves_the_hierarchy_alone():
    hierarchy = homographs()
    hierarchy.graph().nodes["noun"]["features"].clear()
    assert hierarchy == homographs()


@pytest.mark.parametrize("name", ["bank", "entry:1", '<a & "b">', "Bär 名", "a\nb", "1"])
def test_networkx_reads_back_classes_and_entries_of_one_name(name, tmp_path):
    hierarchy = homographs(name, name)
    graph = read_back(hierarchy, tmp_path)
    assert len(graph) == 6
    assert all(data["label"] == data["name"] for data in graph.nodes.values())
    assert set(graph.edges) == set(hierarchy.graph().edges)
    named = [data for _, data in graph.nodes(data=True) if data["name"] == name]
    assert [data["kind"] for data in named] == ["class", "entry", "entry"]
    assert named[1]["features"] == "of = river\npl = s"


def test_characters_that_xml_forbids_are_escaped(tmp_path):
    graph = read_back(homographs("a\x01", "b\x02"), tmp_path)
    assert graph.nodes["entry:2"]["name"] == "a_x0001_"
    assert graph.has_edge("b_x0002_", "entry:2")
