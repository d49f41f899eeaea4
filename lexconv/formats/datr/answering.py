"""Answers queries about a DATR theory."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property
from itertools import islice
from typing import TextIO

from lexconv.errors import LexconvError, Problem
from lexconv.formats.common.source import Source
from lexconv.formats.datr.dump import Dump
from lexconv.formats.datr.loader import load, missing_nodes, no_such_node
from lexconv.formats.datr.queries import (
    Answer,
    QueryRunner,
    dump_text,
    node_for,
    parse_query,
    path_hint,
)
from lexconv.formats.datr.selection import Selection, select

_ENTRIES_PER_WRITE = 200

#: Gives the context in which each evaluation runs.
Context = Callable[[], AbstractContextManager[object]]


class Answers:
    """Iterating gives each `Answer`; the theory is evaluated as they are taken."""

    def __init__(self, source: Source, queries: list[str], trace: bool, context: Context) -> None:
        self._theory = theory = load(source)
        if not theory.nodes:
            raise LexconvError(source.problem("the theory defines no node"))
        self._context = context
        self._queries = [(node_for(name, theory), path) for name, path in map(parse_query, queries)]
        self._trace = trace
        self._runner = QueryRunner(theory)

    @property
    def notes(self) -> list[Problem]:
        """Warnings about the theory, and what was chosen for a dump without #show."""
        theory = self._theory
        unknown = dict.fromkeys(node for node, _ in self._queries if node not in theory.nodes)
        notes = theory.warnings + [
            Problem(no_such_node(node, theory, count), theory.source.name, severity="warning")
            for count, node in enumerate(unknown)
        ]
        if self._queries and all(path is not None for _, path in self._queries):
            return notes
        return [*notes, *missing_nodes(theory, "warning"), *self._selection.notes]

    def __iter__(self) -> Iterator[Answer]:
        for node, path in self._queries or [(node, None) for node in self._selection.entries]:
            if path is None and node in self._theory.nodes:
                yield from self._theorems(node)
            else:
                with self._context():
                    answer = self._runner.answer(node, path or (), self._trace)
                yield answer

    def hint(self, answer: Answer) -> str:
        """Give an ending for an undefined answer's line, which offers a path that is near."""
        if answer.value is not None or answer.node not in self._theory.nodes:
            return ""
        return path_hint(answer.path, self._selection.paths)

    def write_dump(self, file: TextIO) -> None:
        """Write the theorems of all entries, one a line. It is much quicker than their answers."""
        with self._context():
            texts = dump_text(self._selection.entries, self._dump)
            while batch := list(islice(texts, _ENTRIES_PER_WRITE)):
                file.write("".join(batch))

    @cached_property
    def _selection(self) -> Selection:
        return select(self._theory)

    @cached_property
    def _dump(self) -> Dump:
        return Dump(self._theory, self._selection.paths)

    def _theorems(self, node: str) -> Iterator[Answer]:
        for position, value in self._dump.row(node).values().items():
            path = self._dump.paths[position]
            yield (
                self._runner.answer(node, path, True) if self._trace else Answer(node, path, value)
            )
