"""Lists the methods of induction. The command line and the API take their choices from here.

To add a method, write a module in this package that has the function

    def induce(lexicon: Hierarchy, settings: Settings) -> Hierarchy

and give it a line in METHODS. The function gets a flat lexicon with at least one entry. It returns
`lexicon.with_nodes(classes, entries)`, with the same entries in the same order. No class may state
a path in `steering(settings, lexicon).local`.

`lexconv --help` reads this module, so it imports nothing else of lexconv.
"""

from typing import NamedTuple


class MethodEntry(NamedTuple):
    """Says where a method's code is, and how --help describes its result."""

    #: The module in this package, which is imported at its first use. None makes no classes.
    module: str | None
    summary: str
    #: Whether the input's own classes are taken away first.
    flattens: bool = True


METHODS = {
    "cohesive": MethodEntry("cohesive", "classes with definitions (default)"),
    "compact": MethodEntry("compact", "the smallest hierarchy found"),
    "tdas": MethodEntry("top_down", "the published algorithm's"),
    "keep": MethodEntry(None, "the input's own", flattens=False),
    "flat": MethodEntry(None, "none"),
}
