"""Files with all that they include, and the environment of each definition."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.syntax.parsing import parse_leniently
from lexconv.formats.tdl.syntax.tree import Begin, Definition, End, Include, LetterSet

MAX_INCLUDE_DEPTH = 50
#: Files that include each other twice over would otherwise multiply without bound.
MAX_INCLUDES = 2000


@dataclass
class Loaded:
    definitions: list[tuple[Definition, Begin | None]] = field(default_factory=list)
    includes: list[tuple[Include, Begin | None, Source]] = field(default_factory=list)
    letter_sets: list[LetterSet] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def load(sources: Sequence[Source], environment: Begin | None = None) -> Loaded:
    """Whatever is wrong goes into `problems`, so that one run finds it all."""
    loaded = Loaded()
    for source in sources:
        _load(source, source.encoding, environment, [Path(source.name).resolve()], loaded)
    return loaded


def _load(
    source: Source, encoding: str | None, outer: Begin | None, chain: list[Path], loaded: Loaded
) -> None:
    try:
        statements, problems = parse_leniently(source)
    except LexconvError as error:
        statements, problems = [], list(error.problems)
    loaded.problems += problems
    opened: list[Begin] = []
    environment = outer
    for statement in statements:
        if isinstance(statement, Definition):
            loaded.definitions.append((statement, environment))
        elif isinstance(statement, Include):
            _include(statement, encoding, environment, chain, loaded)
        elif isinstance(statement, LetterSet):
            loaded.letter_sets.append(statement)
        elif isinstance(statement, Begin):
            opened.append(statement)
            environment = statement
        elif isinstance(statement, End):
            if (not opened or opened.pop().kind != statement.kind) and not problems:
                message = f":end :{statement.kind} closes no :begin :{statement.kind}"
                loaded.problems.append(source.problem_at(message, statement.start))
            environment = opened[-1] if opened else outer
    for begin in () if problems else opened:
        loaded.problems.append(source.problem_at(f":begin :{begin.kind} has no :end", begin.start))


def _include(
    include: Include,
    encoding: str | None,
    environment: Begin | None,
    chain: list[Path],
    loaded: Loaded,
) -> None:
    try:
        file = _find(include, chain, len(loaded.includes))
        source = Source.open(file, encoding)
    except (LexconvError, OSError, ValueError) as error:
        cause = error.problems[0].message if isinstance(error, LexconvError) else "not a file name"
        message = f'cannot include "{include.file}": {cause}'
        loaded.problems.append(include.source.problem_at(message, include.start))
        return
    loaded.includes.append((include, environment, source))
    _load(source, encoding, environment, [*chain, file.resolve()], loaded)


def _find(include: Include, chain: list[Path], count: int) -> Path:
    candidates = [include.source.folder / f"{include.file}{suffix}" for suffix in (".tdl", "")]
    file = next(filter(Path.is_file, candidates), None)
    if file is None:
        raise LexconvError(f"there is no file {candidates[bool(candidates[1].suffix)]}")
    if file.resolve() in chain:
        circle = [*chain[chain.index(file.resolve()) :], file]
        raise LexconvError(f"the includes are circular, {' -> '.join(f.name for f in circle)}")
    if len(chain) > MAX_INCLUDE_DEPTH or count >= MAX_INCLUDES:
        raise LexconvError(f"past the limit of {MAX_INCLUDES} includes, {MAX_INCLUDE_DEPTH} deep")
    return file
