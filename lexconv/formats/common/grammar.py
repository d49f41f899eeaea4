"""What the pipeline may ask of the grammar that defines a lexicon's types."""

from collections.abc import Container
from typing import Protocol

from lexconv.errors import Problem
from lexconv.model import Hierarchy, Node, Path


class Grammar(Protocol):
    """A loaded grammar. The lexica that it is given may have been read from any format."""

    #: The names of its types and instances, case-folded.
    names: frozenset[str]
    orth_path: Path

    def entries(self) -> list[Node]:
        """List the lexical entries of all its files, each with the pairs that it states."""

    def lineage(self, type_name: str) -> list[str]:
        """Name a type and all above it, in lower case. The list is empty for an unknown type."""

    def entry_features(self) -> set[str]:
        """Name the features that a path in an entry may start with, in upper case."""

    def resolved(self, lexicon: Hierarchy) -> Hierarchy:
        """Make untyped text, such as a table's cells, into types, strings or lists of words."""

    def problems(self, lexicon: Hierarchy) -> list[Problem]:
        """List the errors of the entries that the grammar does not allow."""

    def name_clashes(self, entries: list[Node]) -> list[Problem]:
        """Report each new entry that would shadow one of the grammar's, or be shadowed by it."""

    def references_to(self, names: list[str]) -> list[Problem]:
        """Report each rule or setting that would name nothing, if these entries went."""

    def expanded(self, lexicon: Hierarchy) -> Hierarchy:
        """Give each entry all that it gets from its type."""

    def classified(self, lexicon: Hierarchy, expand: bool) -> Hierarchy:
        """Put the entries, expanded or not, under the grammar's types as classes."""

    def comparable(
        self, left: Hierarchy, right: Hierarchy, retyped: tuple[Container[str], Container[str]]
    ) -> tuple[Hierarchy, Hierarchy]:
        """Expand two lexica for `diff`. `retyped` names the entries of each under new types."""

    def under_lowest_types(self, entries: list[Node]) -> list[Node]:
        """Move each entry to the type of the grammar that leaves it least to state."""

    def keeping_their_type(self, entries: list[Node]) -> set[str]:
        """Name the entries that would lose unifications under a type that the grammar lacks."""
