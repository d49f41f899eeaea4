"""Feature paths. A path is its features joined by `|`, so no feature holds that character."""

from collections.abc import Iterable, Iterator

Path = str

#: The empty path, whose value is an entry's declared type.
TYPE: Path = ""
#: What users see and type for the empty path.
TYPE_LABEL = "{type}"
#: The path of an entry's docstring. No class states it.
DOC: Path = "{doc}"
#: The most features in a path. Each item of a list counts as one.
MAX_DEPTH = 100

FIRST = "FIRST"
REST = "REST"


def split(path: Path) -> list[str]:
    return path.split("|") if path else []


def join(features: Iterable[str]) -> Path:
    return "|".join(features)


def extend(path: Path, feature: str) -> Path:
    return f"{path}|{feature}" if path else feature


def prefixes(path: Path) -> Iterator[Path]:
    """The path and each shorter one above it, except the empty path."""
    while path:
        yield path
        path = path.rpartition("|")[0]


def label(path: Path) -> str:
    return path or TYPE_LABEL
