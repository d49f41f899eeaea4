"""The options of one command, sorted by the stage that they are for."""

import gc
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TextIO, TypedDict, Unpack

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import PresumedEncoding
from lexconv.induction.settings import Method, Selection, Settings, Shape

File = str | os.PathLike[str]
#: Standard input or output.
STREAM = "-"

_OBJECTS_BETWEEN_SCANS = 2_000_000
_NEVER = 1 << 30
_TDAS_ONLY = ("select", "n_best", "exceptions", "no_nil")


class InputKeywords(TypedDict, total=False):
    from_format: str | None
    encoding: str | Sequence[str] | None
    only: Sequence[str]
    drop: Sequence[str]
    grammar: File | None
    expand: bool
    name_column: str | None
    sheet: str | int | None
    separator: str | None
    header_row: int | None
    no_header: bool
    apostrophes: str | None
    table_layout: str | None


class InductionKeywords(TypedDict, total=False):
    method: Method | None
    shape: Shape | None
    select: Selection | None
    n_best: int | None
    exceptions: float | None
    no_nil: bool
    prefer: Sequence[str]
    defer: Sequence[str]
    local: Sequence[str]
    max_classes: int | None
    min_members: int | None
    max_glb: int | None
    effort: int | None
    start: File | None


class OutputKeywords(TypedDict, total=False):
    to_format: str | None
    below: str | None
    levels: int | None


class Keywords(InputKeywords, InductionKeywords, OutputKeywords, total=False):
    """The command line's options, as the API's keyword arguments."""

    stem: bool
    types: File | None
    type_map: File | None


@dataclass(frozen=True)
class Job:
    options: Options
    #: Only the fields of Settings that were given.
    induction: dict[str, Any]
    from_format: str | None = None
    to_format: str | None = None
    only: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    stem: bool = False
    start: File | None = None
    types: File | None = None
    type_map: File | None = None
    #: Each file's encoding, by its real path. That of the key None is for all other files.
    encodings: dict[str | None, str] = field(default_factory=dict)

    @classmethod
    def of(cls, **keywords: Unpack[Keywords]) -> "Job":
        if unknown := keywords.keys() - Keywords.__optional_keys__:
            raise TypeError(f"unknown option {min(unknown)}")
        given: dict[str, Any] = {
            name: value
            for name, value in keywords.items()
            if value is not None and value is not False and value not in ((), [])
        }
        for name in given.keys() & {"only", "drop", "prefer", "defer", "local", "encoding"}:
            given[name] = (given[name],) if isinstance(given[name], str) else tuple(given[name])
        if "grammar" in given:
            given["grammar"] = Path(given["grammar"])
        if "sheet" in given:
            given["sheet"] = str(given["sheet"])
        encodings = given["encodings"] = _encodings(given.pop("encoding", ()))
        # The formats open the grammar themselves.
        grammar = _real_path(given["grammar"]) if "grammar" in given else None
        given["encoding"] = encodings.get(grammar, encodings.get(None))

        def take(kind: type) -> dict[str, Any]:
            return {f.name: given.pop(f.name) for f in fields(kind) if f.name in given}

        return cls(Options(**take(Options)), take(Settings), **given)

    def with_inputs(self, files: File | Sequence[File]) -> "Job":
        """With a single input, an encoding that names no file is known to be for that one."""
        names = file_names(files)
        if len(names) != 1 or None not in self.encodings:
            return self
        only: dict[str | None, str] = {_real_path(names[0]): str(self.encodings[None])}
        return replace(self, encodings={**only, **self.encodings})

    def without_presumed_encoding(self) -> "Job":
        """The job for the files that an encoding is not meant for unless it names them."""
        named: dict[str | None, str] = {file: name for file, name in self.encodings.items() if file}
        options = self.options
        if isinstance(options.encoding, PresumedEncoding):
            options = replace(options, encoding=None)
        return replace(self, encodings=named, options=options)

    def encoding_of(self, file: File) -> str | None:
        return self.encodings.get(_real_path(file), self.encodings.get(None))

    def settings(self, default_shape: Shape = "multiple") -> Settings:
        """A variant of TDAS implies that method, and exceptions imply defaults."""
        given = dict(self.induction)
        variants = [name for name in _TDAS_ONLY if name in given]
        if variants and given.setdefault("method", "tdas") != "tdas":
            raise LexconvError(f"{_option(variants[0])} is for --method tdas")
        if given.get("exceptions") and given.setdefault("shape", "defaults") != "defaults":
            raise LexconvError("--exceptions overrides values, so it needs --shape defaults")
        if self.start and given.get("method", "cohesive") != "cohesive":
            raise LexconvError("--start is for --method cohesive")
        given.setdefault("shape", default_shape)
        return Settings(**given)

    def idle_options(self) -> Iterator[Problem]:
        """A warning for each option that the method has no use for."""
        method = self.settings().method
        idle = {"keep": self.induction, "flat": self.induction, "tdas": ["effort"]}.get(method, ())
        for name in idle:
            if name != "method" and name in self.induction:
                message = f"{_option(name)} has no effect with --method {method}"
                yield Problem(message, severity="warning")


def _encodings(given: Sequence[str]) -> dict[str | None, str]:
    """Each of `given` is NAME or FILE=NAME."""
    encodings: dict[str | None, str] = {}
    for file, _, name in (text.rpartition("=") for text in filter(None, given)):
        if file not in ("", STREAM) and not os.path.exists(file):
            raise LexconvError(Problem("--encoding names this file, which does not exist", file))
        key = _real_path(file) if file else None
        if encodings.setdefault(key, name if file else PresumedEncoding(name)) != name:
            raise LexconvError("--encoding is given twice; name each file: --encoding FILE=NAME")
    return encodings


def _real_path(file: File) -> str:
    return STREAM if file == STREAM else os.path.realpath(file)


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def file_names(files: File | Sequence[File]) -> list[str]:
    listed = [files] if isinstance(files, str | os.PathLike) else files
    names = [os.fspath(file) for file in listed]
    if any("\0" in name for name in names):
        raise LexconvError("a file's name cannot hold a null character")
    return names


def standard_stream(stream: TextIO | None, name: str) -> TextIO:
    """The stream, unless it is closed. Python has None for one that was closed at the start."""
    if stream is None or stream.closed:
        raise LexconvError(Problem("this stream is closed", name))
    return stream


@contextmanager
def collector_paused() -> Iterator[None]:
    """A lexicon is millions of objects that stay alive, so scan each for garbage only once."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_SCANS, _NEVER, _NEVER)
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This files them as old without a scan, which the next allocation would start.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)
