"""Match paths against the patterns of --only, --drop, --prefer, --defer and --local."""

import re
from collections.abc import Collection, Iterable

from lexconv.errors import LexconvError, suggestion
from lexconv.model import Path, paths


def matching(pattern: str, known: Iterable[Path]) -> list[Path]:
    """List the paths that a pattern names, and all those below them.

    `*` stands for any characters. Only if nothing matches as typed are letter case ignored
    and dots taken for bars, as in TDL.
    """
    candidates = list(known)
    typed = paths.label(pattern)
    for text, flags in ((typed, re.NOFLAG), (typed.replace(".", "|"), re.IGNORECASE)):
        body = ".*".join(map(re.escape, re.split(r"\*+", text)))
        regex = re.compile(rf"{body}(\|.*)?", flags | re.DOTALL)
        if found := [path for path in candidates if regex.fullmatch(paths.label(path))]:
            return found
    return []


def resolve(option: str, pattern: str, known: Collection[Path]) -> list[Path]:
    """List the paths as `matching` does, but raise an error that names `option` if none match."""
    if found := matching(pattern, known):
        return found
    names = {prefix for path in known for prefix in paths.prefixes(path)}
    raise LexconvError(f"{option} {pattern} matches no path{suggestion(pattern, names)}")
