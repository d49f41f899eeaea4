"""The parts of messages that suggest a name or list a long run of names."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from lexconv.errors import suggestion

#: A search for a near name takes up to 50 ms in a large grammar.
_MOST_SEARCHES = 30
_LONGEST_CHAIN = 12


class Suggester:
    """Suggests known names for misspelt ones, up to a limit on the number of searches."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._hints: dict[tuple[str, Hashable], str] = {}

    def hint(self, name: str, context: Hashable = None, fitting: Iterable[str] = ()) -> str:
        """Give a message's ending that offers a near name, or nothing.

        The `fitting` names, which depend on `context` alone, are tried before the others.

        >>> Suggester(["noun", "verb"]).hint("nuon")
        '; did you mean noun?'
        """
        key = name, context
        if key not in self._hints and len(self._hints) < _MOST_SEARCHES:
            self._hints[key] = suggestion(name, fitting) or suggestion(name, self._known)
        return self._hints.get(key, "")


def chain(names: Sequence[str], link: str) -> str:
    """Join the names, leaving out the middle of a long run."""
    if len(names) > 2 * _LONGEST_CHAIN:
        names = [*names[:_LONGEST_CHAIN], "(...)", *names[-_LONGEST_CHAIN:]]
    return link.join(names)
