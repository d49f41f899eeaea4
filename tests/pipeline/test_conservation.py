"""Every entry, atom and string that is put into a file is in the flat output.

The files are put together here as text, and the output is read by the json module, so nothing
is shared with a reader. Each word is new, so one cannot stand in for another.
"""

import json
import random
from itertools import count

import pytest

import lexconv

ODD = ["ä", "tʃʰ", "a b", "50%", "a: b", "[x]", "#1", "<y>", "a, b", "a.b", "می\u200cروم"]


class Words:
    """Hands out words, and notes which entry each is for."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.owed = {}
        self._numbers = count()

    def plain(self, *owners):
        word = f"w{next(self._numbers)}x"
        for owner in owners:
            self.owed.setdefault(owner, set()).add(word)
        return word

    def odd(self, owner):
        word = self.plain() + self.random.choice(ODD) + "z"
        self.owed.setdefault(owner, set()).add(word)
        return word

    def several(self, make, separator=" "):
        return separator.join(make() for _ in range(self.random.randint(1, 3)))

    def one_of(self, *makers):
        return self.random.choice(makers)()


def avm(words):
    def value(name, depth):
        def inner():
            return value(name, depth + 1)

        leaves = [
            lambda: words.plain(name),
            lambda: f"'{words.odd(name)}'",
            lambda: f'"{words.odd(name)}"',
            lambda: f"{{ {words.several(lambda: words.plain(name), ', ')} }}",
        ]
        nested = [
            lambda: f"< {words.several(inner, ', ')} >",
            lambda: f"[ {words.plain(name)} {features(name, depth + 1)} ]",
        ]
        return words.one_of(*leaves, *nested * (depth < 2))

    def features(name, depth):
        gap = words.random.choice([" ", ", ", "\n", "\r\n  ", " % it's [ a comment\n"])
        return words.several(lambda: f"{words.plain(name)}: {value(name, depth)}", gap)

    names = [words.plain() for _ in range(6)]
    text = f"class top: [ KIND: {words.plain(*names)} ]\n"
    return text + "".join(f"{name}: [ top {features(name, 0)} ]\n" for name in names)


def datr(words):
    roots = [words.plain() for _ in range(6)]
    names = [root.capitalize() for root in roots]
    text = f'Noun: <kind> == {words.plain(*names)} <form $case> == "<root>" Ending:<$case>.\n'
    text += f"Ending: <{words.plain(*names)}> == {words.plain(*names)}.\n"

    def equation(name):
        path = words.several(lambda: words.plain(name))
        right = words.one_of(
            lambda: words.several(lambda: words.plain(name)),
            lambda: f"'{words.odd(name)}'",
            lambda: f'{words.plain(name)} "{words.random.choice(names)}:<root>"',
        )
        return f"<{path}> == {right}"

    for position, (name, root) in enumerate(zip(names, roots, strict=True)):
        words.owed[name].add(root)
        parent = words.random.choice(["Noun", "Noun", *names[:position]])
        gap = words.random.choice([" ", "\r\n", " % it's <a> == comment.\n"])
        equations = words.several(lambda name=name: equation(name), gap)
        text += f"{name}: <> == {parent} <root> == {root}{gap}{equations}.\n"
    return text


def fcfg(words):
    def value(name, depth):
        leaves = [lambda: words.plain(name), lambda: f"'{words.odd(name)}'"]
        return words.one_of(*leaves, *[lambda: matrix(name, depth + 1)] * (depth < 2))

    def matrix(name, depth):
        return f"[{words.several(lambda: f'{words.plain(name)}={value(name, depth)}', ', ')}]"

    text = "% start S\nS -> NP VP\n"
    for _ in range(4):
        name, other = words.plain(), words.plain() + words.random.choice(ODD)
        text += f"# a comment\n{words.plain(name)}{matrix(name, 0)} -> '{name}' | \"{other}\"\n"
        words.owed[other] = words.owed[name]
    return text


def lexconv_json(words):
    def value(name):
        return words.one_of(
            lambda: words.odd(name),
            lambda: {"string": words.odd(name)},
            lambda: {"alt": [words.plain(name), {"string": words.odd(name)}]},
        )

    names = [words.plain() + words.random.choice(ODD) for _ in range(6)]
    classes = [{"name": "top", "parents": [], "features": {"KIND": words.plain(*names)}}]
    entries = [
        {
            "name": name,
            "parents": ["top"],
            "features": {
                words.several(lambda n=name: words.plain(n), "|"): value(name) for _ in "abc"
            },
        }
        for name in names
    ]
    return json.dumps({"format": 1, "classes": classes, "entries": entries})


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize(
    ("suffix", "generate"), [("avm", avm), ("dtr", datr), ("fcfg", fcfg), ("json", lexconv_json)]
)
def test_all_that_goes_in_comes_out(tmp_path, suffix, generate, seed):
    words = Words(seed)
    (tmp_path / f"in.{suffix}").write_bytes(generate(words).encode())
    lexconv.convert(tmp_path / f"in.{suffix}", tmp_path / "out.json", method="flat")
    entries = json.loads((tmp_path / "out.json").read_bytes())["entries"]
    assert sorted(entry["name"] for entry in entries) == sorted(words.owed)
    for entry in entries:
        text = json.dumps(entry["features"], ensure_ascii=False)
        assert [word for word in words.owed[entry["name"]] if word not in text] == []
