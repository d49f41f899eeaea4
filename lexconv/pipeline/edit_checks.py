"""Compares edited files with their originals."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from lexconv.errors import Problem, raise_errors
from lexconv.model import TYPE, Hierarchy, Node, Pairs, Path, paths
from lexconv.model.inheritance import expand
from lexconv.model.notation import display
from lexconv.model.values import same_pairs, spelling
from lexconv.verification import Difference, lost_values, verify

_MOST_REPORTED = 20


@dataclass
class EditCheck:
    """Holds what the files had, what they are to have, and what they now read as."""

    old: Hierarchy
    #: The full entries in the files' order, each with its old position if it has one.
    expected: list[tuple[int | None, Node]]
    read_back: Hierarchy
    #: For each entry of `old`, and of `read_back`, the values that its hierarchy lacks.
    unshown: Sequence[Pairs]
    unshown_now: Sequence[Pairs]
    #: The positions of the old entries in which a reference to a renamed one was rewritten.
    mentioning: Collection[int]
    #: Whether a type reads in the letter case of its first use, which an edit may remove.
    ignores_case: bool

    def wrong_values(self) -> dict[int, list[Difference]]:
        """List how entries differ from what they are to be, by their numbers in `expected`."""
        if [entry.name for _, entry in self.expected] != [entry.name for entry in self._found]:
            return {}
        differences = map(lost_values, self._due, self._found)
        return {number: lost for number, lost in enumerate(differences) if lost}

    def verified(self) -> list[Problem]:
        """Raise unless every entry is as it should be, and warn of what follows from the edit."""
        raise_errors(islice(self._refusals(), _MOST_REPORTED))
        # This compares the names and their order too.
        verify(Hierarchy.flat(self._due), Hierarchy.flat(self._found), "the edited text")
        problems = list(self._changes_out_of_sight())
        raise_errors(problems)
        return [*problems, *self._newly_shown()]

    def _refusals(self) -> Iterator[Problem]:
        for number, differences in self.wrong_values().items():
            entry = self._due[number]
            for _, path, *values in differences:
                due, found = ("empty" if value is None else display(value) for value in values)
                message = (
                    f"{entry.name}'s {paths.label(path or '')} would read as {found}, not {due}, "
                    "since a default, a declaration or another entry decides it; undo this edit, "
                    "or first change that in the file itself"
                )
                yield Problem(message, entry.file, entry.line)

    @cached_property
    def _found(self) -> list[Node]:
        found = expand(self.read_back).entries
        if not self.ignores_case or len(found) != len(self.expected):
            return found
        return list(map(_with_type_of, found, (entry for _, entry in self.expected)))

    @cached_property
    def _before(self) -> list[Node]:
        return expand(self.old).entries

    @cached_property
    def _due(self) -> list[Node]:
        """The expected entries, with the values that they had at a path which is now shown."""
        if len(self.expected) != len(self._found):
            return [entry for _, entry in self.expected]
        return [
            entry if position is None else self._with_newly_shown(position, entry, found.features)
            for (position, entry), found in zip(self.expected, self._found, strict=True)
        ]

    def _with_newly_shown(self, position: int, entry: Node, found: Pairs) -> Node:
        if entry.features == found:
            return entry
        unshown = self.unshown[position] if self.unshown else {}
        now_shown = {path: unshown[path] for path in found if path in unshown}
        return entry.stating(now_shown | entry.features)

    def _changes_out_of_sight(self) -> Iterator[Problem]:
        """Find the values that the files do not show, and that the edit would change or lose."""
        for number, (position, entry) in enumerate(self.expected if self.unshown else ()):
            if position is None:
                continue
            now = self.unshown_now[number] if self.unshown_now else {}
            shown = self._found[number].features
            is_edited = position in self.mentioning or not self._keeps_values(position, entry)
            for path, value in self.unshown[position].items():
                if path in shown or now.get(path) == value:
                    continue
                if not is_edited or (path not in now and path not in self.old.hidden):
                    message = (
                        f"the edit would change {entry.name}'s {paths.label(path)}, which the file "
                        "does not show; show that path, or make this edit in the file itself"
                    )
                    yield Problem(message, entry.file, entry.line)
                elif path not in self.old.hidden:
                    message = (
                        f"{entry.name}'s {paths.label(path)}, which the file does not show, "
                        "follows the edit"
                    )
                    yield Problem(message, entry.file, entry.line, severity="warning")

    def _keeps_values(self, position: int, entry: Node) -> bool:
        before = self._before[position].features
        shown = {path: value for path, value in before.items() if path not in self._newly_hidden}
        return same_pairs(entry.features, shown)

    @cached_property
    def _newly_hidden(self) -> set[Path]:
        return set(self.old.paths()) - self.old.hidden - set(expand(self.read_back).paths())

    def _newly_shown(self) -> Iterator[Problem]:
        first: dict[Path, Node] = {}
        for (_, entry), due in zip(self.expected, self._due, strict=True):
            for path in () if due is entry else due.features:
                if path not in entry.features:
                    first.setdefault(path, entry)
        for path, entry in first.items():
            message = f"{paths.label(path)} is now shown, and {entry.name} keeps its value there"
            yield Problem(message, entry.file, entry.line, severity="warning")


def _with_type_of(found: Node, due: Node) -> Node:
    """Give an entry the spelling of its type that is due, if only the letter case differs."""
    one, other = (spelling(entry.features.get(TYPE)) for entry in (found, due))
    if one and other and one != other and one.lower() == other.lower():
        return found.stating(found.features | {TYPE: due.features[TYPE]})
    return found
