"""Read and copy a grammar's parse-ranking model, which knows lexical types by their names.

A feature is a line such as `(7) [1 (0) head-comp v_np_le bare-np] -0.72 {0 0 0 0} [0 0]`: its
number, its template, the names of rules and lexical types or a quoted word, and its weight.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from pathlib import Path

from lexconv.formats.common.source import Source
from lexconv.formats.tdl.grammar.loading import Grammar

_WORD = re.compile(rb'"(?:\\.|[^"\\])*"|[^\s"\]]+')
_FEATURE = re.compile(rb'\(\d+\)\s*\[((?:"(?:\\.|[^"\\])*"|[^"\]])*)\]\s*([-+.\d]\S*)')
_NUMBER = re.compile(rb"\((\d+)\)")
_COUNT = re.compile(rb"^(:begin\s+:features\s+)\d+", re.MULTILINE)

_Words = tuple[bytes, ...]


def model_path(grammar: Grammar) -> Path | None:
    """Find the model that the configuration names, if it names one that exists."""
    if (setting := grammar.config.places.get("maxent-model")) is None:
        return None
    path = setting.source.folder / setting.file
    return path if path.is_file() else None


def ranking_model_copy(
    grammar: Grammar, old_type_of: Mapping[str, str]
) -> tuple[Path, bytes] | None:
    """Give the model's path, and a copy in which each new type has its old type's weights."""
    if (path := model_path(grammar)) is None:
        return None
    heirs: dict[bytes, list[bytes]] = defaultdict(list)
    for new, old in old_type_of.items():
        # ACE takes the first of an entry's supertypes for its lexical type.
        if (first := _key(old.partition("&")[0].strip())) != _key(new):
            heirs[first].append(_key(new))
    new_names = {name for names in heirs.values() for name in names}
    lines: list[bytes] = []
    added: list[bytes] = []
    end = 0
    for line in Source.open(path).data.splitlines(keepends=True):
        if found := _FEATURE.match(line):
            words = _WORD.findall(found[1])
            # Weights that an earlier copy gave to a new type are made afresh.
            if not new_names.isdisjoint(map(bytes.lower, words)):
                continue
            line += b"" if line.endswith(b"\n") else b"\n"
            _, *copies = product(*(_with_heirs(word, heirs) for word in words))
            added += [line[: found.start(1)] + b" ".join(c) + line[found.end(1) :] for c in copies]
            end = len(lines) + 1
        lines.append(line)
    lines[end:end] = added
    return path, _renumbered(lines)


def _with_heirs(word: bytes, heirs: Mapping[bytes, list[bytes]]) -> list[bytes]:
    """ACE lowers the grammar's names and not the model's, so a weight with capitals is idle."""
    names = heirs.get(word.lower(), [])
    return [word, *(names if word == word.lower() else map(bytes.upper, names))]


def _renumbered(lines: list[bytes]) -> bytes:
    """Number the features in sequence and state their count, as PET expects."""
    numbered = [(at, found) for at, line in enumerate(lines) if (found := _NUMBER.match(line))]
    for number, (at, found) in zip(count(int(numbered[0][1][1]) if numbered else 0), numbered):
        lines[at] = b"(%d)%b" % (number, lines[at][found.end() :])
    return _COUNT.sub(rb"\g<1>%d" % len(numbered), b"".join(lines))


class Weights:
    """The weights of a grammar's ranking model. Without a model there are none."""

    def __init__(self, grammar: Grammar) -> None:
        path = model_path(grammar)
        self._weights = dict(_features(Source.open(path).data.splitlines() if path else ()))
        self._naming: dict[bytes, list[_Words]] = defaultdict(list)
        for words in self._weights:
            for word in words:
                self._naming[word].append(words)

    def are_alike(self, one: str, other: str) -> bool:
        """Tell whether one type can take the other's place in any parse, at the same score."""
        both = _key(one), _key(other)
        return all(
            self._weights.get(variant, 0) == self._weights[words]
            for name in both
            for words in self._naming.get(name, ())
            for variant in product(*(both if word in both else (word,) for word in words))
        )


def _features(lines: Sequence[bytes]) -> Iterator[tuple[_Words, bytes | int]]:
    """Yield each feature with its weight as it is written, or 0."""
    for found in filter(None, map(_FEATURE.match, lines)):
        words = (w if w.startswith(b'"') else w.lower() for w in _WORD.findall(found[1]))
        yield tuple(words), found[2] if found[2].strip(b"+-0.") else 0


def _key(name: str) -> bytes:
    return name.encode().lower()
