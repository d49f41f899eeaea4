"""Define the data that every stage passes on: values, paths and hierarchies."""

from lexconv.model.forms import Form, Reference
from lexconv.model.hierarchy import ROOT, About, Hierarchy, Layout, Node, Pairs
from lexconv.model.paths import DOC, MAX_DEPTH, TYPE, TYPE_LABEL, Path
from lexconv.model.values import Group, Leaf, Value

__all__ = [
    "DOC",
    "MAX_DEPTH",
    "ROOT",
    "TYPE",
    "TYPE_LABEL",
    "About",
    "Form",
    "Group",
    "Hierarchy",
    "Layout",
    "Leaf",
    "Node",
    "Pairs",
    "Path",
    "Reference",
    "Value",
]
