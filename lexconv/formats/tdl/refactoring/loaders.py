"""Tells the user where to load the new types: in every file that loads the lexicon.

A grammar may have several top files and LKB scripts. One that lacks the addenda still compiles,
and parses differently.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from lexconv.errors import LexconvError
from lexconv.formats.common.refactoring import Task
from lexconv.formats.common.source import Source
from lexconv.formats.tdl.syntax.parsing import parse_leniently
from lexconv.formats.tdl.syntax.tree import Begin, End, Include

if TYPE_CHECKING:
    from lexconv.formats.tdl.grammar import Grammar

#: As deep as cmn/zhs/lkb/script, in a grammar of several languages.
_DEEPEST_FOLDER = 3
_LISP_TOKEN = re.compile(r';[^\n]*|#\|.*?\|#|"[^"]*"|[()]|[^\s()";]+', re.DOTALL)
_READS_TYPES = "read-tdl-type-files-aux"


def advice(grammar: "Grammar | None", task: Task) -> str:
    """Say which lines to add to the grammar's files, and where."""
    if not task.types_file:
        return "the new types and the entries are in one file; --types FILE writes them apart"
    name = stem = Path(task.types_file).name.removesuffix(".tdl")
    taken = {file.stem for file in grammar.files} if grammar else set()
    while name in taken:
        name = f"new-{name}"
    copy = "" if name == stem else f" as {name}.tdl, since it has a {stem}.tdl of its own"
    includes = grammar.loaded.includes if grammar else ()
    among_types = [include for include, where, _ in includes if where and where.kind == "type"]
    line = _include_line(name, among_types)
    lines = [f"copy {task.types_file} into the grammar{copy}, and add the line  {line}"]
    if grammar:
        folder = (among_types[-1].source if among_types else grammar.top).folder
        if others := list(_other_loaders(grammar, _lexicon_files(grammar, task), folder / name)):
            lines += ["these load the lexicon too, and need the types as well:", *others]
    return "\n".join(lines)


def _include_line(name: str, among_types: list[Include]) -> str:
    if not among_types:
        return f':include "{name}".  after its other type files'
    last = among_types[-1]
    return f':include "{name}".  after {last.source.name}:{last.source.line_of(last.start)}'


def _lexicon_files(grammar: "Grammar", task: Task) -> set[Path]:
    """The input may be a table or a copy, and then its entries show which files it stands for."""
    inputs = {Path(source.name).resolve() for source in task.inputs}
    names = {entry.name.lower() for entry in task.lexicon.entries}
    files = {source: Path(source.name).resolve() for source in {e.source for e in grammar.entries}}
    by_entries = {files[e.source] for e in grammar.entries if e.name.lower() in names}
    return inputs.intersection(files.values()) or by_entries


def _other_loaders(grammar: "Grammar", lexica: set[Path], types: Path) -> Iterator[str]:
    """Yield a line of advice for each top file and script but the grammar's own."""
    own = {file.resolve() for file in grammar.files}
    sources = list(_nearby_sources(grammar, own))
    includes = {s: list(_includes(s)) for s in sources if s.name.endswith(".tdl")}
    for top in _top_files(includes, lexica):
        if Path(top.name).resolve() not in own:
            among_types = [include for include, is_type in includes[top] if is_type]
            line = _include_line(_relative(types, top.folder), among_types)
            yield f"  {line}" if among_types else f"  {line}, in {top.name}"
    for script in sources:
        if script not in includes:
            yield from _script_advice(script, lexica, types)


def _nearby_sources(grammar: "Grammar", own: Collection[Path]) -> Iterator[Source]:
    """Open the scripts and the TDL that includes files, in the folder that holds the grammar."""
    root = os.path.commonpath([file.parent for file in own])
    root = root if grammar.files[0].is_absolute() else os.path.relpath(root)
    for folder, below, names in os.walk(root):
        is_deepest = len(Path(folder).relative_to(root).parts) == _DEEPEST_FOLDER
        below[:] = [] if is_deepest else sorted(each for each in below if each[0] != ".")
        for file in (Path(folder, name) for name in sorted(names)):
            is_script = "script" in file.stem and file.suffix in ("", ".lsp", ".lisp")
            if (is_script or file.suffix == ".tdl") and file.is_file() and file.name[-1] != "~":
                # What cannot be read loads no lexicon.
                with suppress(LexconvError):
                    source = Source.open(file, grammar.top.encoding)
                    if is_script or b":include" in source.data:
                        yield source


def _includes(source: Source) -> Iterator[tuple[Include, bool]]:
    """Yield a file's own includes, and whether each stands among types."""
    kinds: list[str] = []
    with suppress(LexconvError):
        for statement in parse_leniently(source)[0]:
            if isinstance(statement, Begin):
                kinds.append(statement.kind)
            elif isinstance(statement, End):
                del kinds[-1:]
            elif isinstance(statement, Include):
                yield statement, kinds[-1:] == ["type"]


def _top_files(
    includes: dict[Source, list[tuple[Include, bool]]], lexica: Iterable[Path]
) -> list[Source]:
    """Follow the includes up from the lexica, to the files that load types or that none loads."""
    includers: dict[Path, list[Source]] = defaultdict(list)
    for source, listed in includes.items():
        for include, _ in listed:
            for suffix in ("", ".tdl"):
                includers[Path(os.path.realpath(f"{source.folder / include.file}{suffix}"))].append(
                    source
                )
    reached, tops = list(lexica), set()
    for file in reached:
        for source in includers[file]:
            path = Path(source.name).resolve()
            if any(is_type for _, is_type in includes[source]) or not includers[path]:
                tops.add(source)
            elif path not in reached:
                reached.append(path)
    return [source for source in includes if source in tops]


def _script_advice(script: Source, lexica: set[Path], types: Path) -> Iterator[str]:
    """A script names files from its own folder or, as a rule, from the one above."""
    text, above = script.data.decode("utf-8", "replace"), script.folder / ".."
    tokens = [token for token in _LISP_TOKEN.finditer(text) if not token[0].startswith((";", "#|"))]
    names = [token[0][1:-1] for token in tokens if token[0].endswith('.tdl"')]
    if lexica.isdisjoint(
        Path(os.path.realpath(folder / name)) for name in names for folder in (script.folder, above)
    ):
        return
    place, depth = f"among the type files of {script.name}", 0
    for token in tokens:
        if token[0].lower() == _READS_TYPES:
            depth = 1
        elif depth and token[0].endswith('.tdl"'):
            line = text.count("\n", 0, token.start()) + 1
            place = f"in the list after {token[0]}, at {script.name}:{line}"
        elif depth:
            depth += (token[0] == "(") - (token[0] == ")")
    yield f'  (lkb-pathname (parent-directory) "{_relative(types, above)}.tdl")  {place}'


def _relative(file: Path, folder: Path) -> str:
    return Path(os.path.relpath(file.resolve(), folder.resolve())).as_posix()
