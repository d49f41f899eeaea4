"""GraphML, for programs that draw and analyse graphs. It is written, and never read."""

import io
import re

from lexconv.formats import Format
from lexconv.formats.common.options import Options
from lexconv.model import Form, Group, Hierarchy, Value, paths
from lexconv.model.definitions import describe
from lexconv.model.notation import display
from lexconv.model.references import forms_in
from lexconv.model.values import ABSENCE

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def write(hierarchy: Hierarchy, options: Options) -> bytes:
    """Write `Hierarchy.graph()`, with the pairs of each node as lines of text."""
    from networkx import relabel_nodes, write_graphml

    graph = hierarchy.graph()
    for node in hierarchy.classes:
        if node.parents and node.about and node.about.definition is not None:
            graph.nodes[node.name]["definition"] = describe(node.parents, node.about.definition)
    for _, data in graph.nodes(data=True):
        pairs = data["features"].items()
        data["features"] = "\n".join(f"{paths.label(path)} = {_shown(v)}" for path, v in pairs)
        data["label"] = data["name"]  # what Gephi shows
        data.update({key: _escaped(text) for key, text in data.items()})
    file = io.BytesIO()
    write_graphml(relabel_nodes(graph, _escaped), file, named_key_ids=True)
    return file.getvalue()


def _shown(value: Value) -> str:
    """Word a form as a definition does, as in `<root>es`, and any other value in the notation."""
    if isinstance(value, Form):
        return str(value)
    if isinstance(value, Group) and forms_in(value):
        return " or ".join(map(_shown, value.members))
    return "(absent)" if value == ABSENCE else display(value)


def _escaped(text: str) -> str:
    return _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


FORMAT = Format("graphml", "defaults", write=write)
