"""From a command's keywords to the options of each stage."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypedDict

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.options import Options
from lexconv.formats.common.source import PresumedEncoding
from lexconv.induction.settings import Method, Selection, Settings, Shape
from lexconv.pipeline.files import STREAM, File, Files, file_names, real_path

_TDAS_ONLY = ("select", "n_best", "exceptions", "no_nil")
_REPEATABLE = ("only", "drop", "prefer", "defer", "local", "encoding", "forms", "sheet")


class InputKeywords(TypedDict, total=False):
    from_format: str | None
    encoding: str | Sequence[str] | None
    only: Sequence[str]
    drop: Sequence[str]
    grammar: File | None
    expand: bool
    name_column: str | None
    sheet: str | int | Sequence[str | int] | None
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
    names: str | None
    start: File | None
    stem: bool | None
    forms: Sequence[str]
    rules: File | None


class OutputKeywords(TypedDict, total=False):
    to_format: str | None
    below: str | None
    levels: int | None
    morphs: bool


class Keywords(InputKeywords, InductionKeywords, OutputKeywords, total=False):
    """The command line's options, as the API's keyword arguments."""

    types: File | None
    type_map: File | None


@dataclass(frozen=True)
class ReadOptions:
    """How the inputs are opened and read, and which part of each entry is kept."""

    #: What the formats themselves are told. Their writers are told the same.
    formats: Options
    from_format: str | None = None
    only: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    #: The patterns for the columns that hold word forms.
    forms: tuple[str, ...] = ()
    #: Each file's encoding, by its real path. That of the key None is for all other files.
    encodings: dict[str | None, str] = field(default_factory=dict)

    def with_inputs(self, files: Files) -> "ReadOptions":
        """With a single input, an encoding that names no file is known to be for that one."""
        names = file_names(files)
        if len(names) != 1 or None not in self.encodings:
            return self
        only: dict[str | None, str] = {real_path(names[0]): str(self.encodings[None])}
        return replace(self, encodings={**only, **self.encodings})

    def without_presumed_encoding(self) -> "ReadOptions":
        """Give the options for files that an encoding is not meant for unless it names them."""
        named: dict[str | None, str] = {file: name for file, name in self.encodings.items() if file}
        formats = self.formats
        if isinstance(formats.encoding, PresumedEncoding):
            formats = replace(formats, encoding=None)
        return replace(self, encodings=named, formats=formats)

    def encoding_of(self, file: File) -> str | None:
        return self.encodings.get(real_path(file), self.encodings.get(None))


def read_options(keywords: Mapping[str, object]) -> ReadOptions:
    """Pick out the keywords that are for reading and for the formats.

    >>> options = read_options({"only": "gender", "sheet": 2, "max_classes": 5})
    >>> options.only, options.formats.sheet
    (('gender',), ('2',))
    """
    given = _given(keywords)
    if "grammar" in given:
        given["grammar"] = Path(given["grammar"])
    given["sheet"] = tuple(map(str, given.get("sheet", ())))
    given["no_stem"] = keywords.get("stem") is False
    encodings = given["encodings"] = _encodings(given.get("encoding", ()))
    # The formats open the grammar themselves.
    grammar = real_path(given["grammar"]) if "grammar" in given else None
    given["encoding"] = encodings.get(grammar, encodings.get(None))
    return ReadOptions(Options(**_fields_of(Options, given)), **_fields_of(ReadOptions, given))


def given_settings(keywords: Mapping[str, object]) -> dict[str, Any]:
    """Pick out the keywords that are fields of `Settings`."""
    return _fields_of(Settings, _given(keywords))


def induction_settings(
    keywords: Mapping[str, object], default_shape: Shape = "multiple"
) -> Settings:
    """Work out the settings. A variant of TDAS implies that method, and exceptions imply defaults.

    >>> settings = induction_settings({"exceptions": 0.2})
    >>> settings.method, settings.shape
    ('tdas', 'defaults')
    """
    given = given_settings(keywords)
    variants = [name for name in _TDAS_ONLY if name in given]
    if variants and given.setdefault("method", "tdas") != "tdas":
        raise LexconvError(f"{_option(variants[0])} is for --method tdas")
    if given.get("exceptions") and given.setdefault("shape", "defaults") != "defaults":
        raise LexconvError("--exceptions overrides values, so it needs --shape defaults")
    for name in ("start", "names"):
        if keywords.get(name) and given.get("method", "cohesive") != "cohesive":
            raise LexconvError(f"{_option(name)} is for --method cohesive")
    if keywords.get("rules"):
        _refuse_idle_rules(keywords, given.setdefault("shape", "defaults"))
    given.setdefault("shape", default_shape)
    return Settings(**given)


def _refuse_idle_rules(keywords: Mapping[str, object], shape: Shape) -> None:
    if keywords.get("stem") is False:
        raise LexconvError("--rules has no effect with --no-stem, which leaves the forms whole")
    if (method := keywords.get("method")) in ("keep", "flat"):
        raise LexconvError(f"--rules has no effect with --method {method}, which analyses nothing")
    if keywords.get("start"):
        raise LexconvError("--rules has no effect with --start, whose file has its own analysis")
    if shape != "defaults":
        raise LexconvError("words may escape a sound rule, so --rules needs --shape defaults")


def wants_stems(keywords: Mapping[str, object]) -> bool:
    """Tell whether the options ask for the word forms to be analysed."""
    stem = keywords.get("stem")
    return bool(keywords.get("forms") or keywords.get("rules") if stem is None else stem)


def idle_options(keywords: Mapping[str, object]) -> Iterator[Problem]:
    """Warn of each option that the method has no use for."""
    given, method = given_settings(keywords), induction_settings(keywords).method
    for name in {"keep": given, "flat": given, "tdas": ["effort"]}.get(method, ()):
        if name != "method" and name in given:
            message = f"{_option(name)} has no effect with --method {method}"
            yield Problem(message, severity="warning")


def _given(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that say something, with the repeatable ones as tuples."""
    if unknown := keywords.keys() - Keywords.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)}")
    given = {
        name: value
        for name, value in keywords.items()
        if value is not None and value is not False and value not in ((), [])
    }
    for name in given.keys() & _REPEATABLE:
        given[name] = (given[name],) if isinstance(given[name], str | int) else tuple(given[name])
    return given


def _fields_of(kind: type, given: dict[str, Any]) -> dict[str, Any]:
    return {each.name: given[each.name] for each in fields(kind) if each.name in given}


def _encodings(given: Sequence[str]) -> dict[str | None, str]:
    """Sort out the values of --encoding, each of which is NAME or FILE=NAME."""
    encodings: dict[str | None, str] = {}
    for file, _, name in (text.rpartition("=") for text in filter(None, given)):
        if file not in ("", STREAM) and not os.path.exists(file):
            raise LexconvError(Problem("--encoding names this file, which does not exist", file))
        key = real_path(file) if file else None
        if encodings.setdefault(key, name if file else PresumedEncoding(name)) != name:
            raise LexconvError("--encoding is given twice; name each file: --encoding FILE=NAME")
    return encodings


def _option(name: str) -> str:
    return f"--{name.replace('_', '-')}"
