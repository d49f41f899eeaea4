"""Take feature paths apart and build them. A path is features joined by `|`, which none holds."""

from collections.abc import Iterable, Iterator

Path = str

#: The empty path, whose value is an entry's declared type.
TYPE: Path = ""
#: What users see and type for the empty path.
TYPE_LABEL = "{type}"
#: The path of an entry's docstring. No class states it.
DOC: Path = "{doc}"
#: A hidden path, whose value lists the cells in which an entry's form was not recorded.
UNRECORDED: Path = "{unrecorded}"
#: The column that lists the cells whose forms were guessed. No class states it.
PREDICTED: Path = "{predicted}"
#: The most features in a path. Each item of a list counts as one.
MAX_DEPTH = 100

FIRST = "FIRST"
REST = "REST"


def split(path: Path) -> list[str]:
    """List the features of a path."""
    return path.split("|") if path else []


def join(features: Iterable[str]) -> Path:
    """Make a path of these features."""
    return "|".join(features)


def extend(path: Path, feature: str) -> Path:
    """Add a feature at the end of a path."""
    return f"{path}|{feature}" if path else feature


def prefixes(path: Path) -> Iterator[Path]:
    """Yield the path and each shorter one above it, except the empty path."""
    while path:
        yield path
        path = path.rpartition("|")[0]


def label(path: Path) -> str:
    """Give the path as users see it, which is `{type}` for the empty one."""
    return path or TYPE_LABEL


def paths_above(stated: Iterable[Path]) -> set[Path]:
    """Collect the paths that these lead through.

    >>> sorted(paths_above(["SYN|HEAD|CASE", "ORTH"]))
    ['SYN', 'SYN|HEAD']
    """
    return {prefix for path in stated for prefix in prefixes(path.rpartition("|")[0])}
