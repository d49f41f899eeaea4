"""Finds the calls among a hierarchy's hidden paths.

A call is named after a descriptor of a DATR theory, such as `SPELLING:<"<last>" ed>`, and holds
what that gives at each node, although no node states it.
"""

import re

from lexconv.model import Hierarchy, Path

UNKNOWN = "…"
#: A descriptor names a node, or else starts its path with some atoms.
_DESCRIPTOR = re.compile(r'"?(?:(?P<node>[^\s<"]+):<|<(?P<atoms>(?:[^\s<>":]+ )*)).*>"?_*')


def calls_of(hierarchy: Hierarchy) -> dict[Path, str]:
    """Give each call with what it consults, such as the node `SPELLING`."""
    return {
        path: found["node"] or f"<{found['atoms']}{UNKNOWN}>"
        for path in sorted(hierarchy.hidden)
        if (found := _DESCRIPTOR.fullmatch(path))
    }
