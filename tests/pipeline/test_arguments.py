"""The API says which argument has the wrong type."""

import io
import pickle

import pytest

import lexconv
from lexconv import Hierarchy, Node
from lexconv.pipeline.options import Keywords


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lexconv.read(3), "files must be a string or a path or a list"),
        (lambda: lexconv.read(b"a.csv"), "files must be"),
        (lambda: lexconv.read(io.StringIO("id\na\n")), "files must be"),
        (lambda: lexconv.read("a\0.csv"), "null character"),
        (lambda: lexconv.read("a.csv", only=[1]), "only must be"),
        (lambda: lexconv.read("a.csv", header_row="2"), "header_row must be a whole number"),
        (lambda: lexconv.convert("a.csv", None), "outputs must be"),
        (lambda: lexconv.convert("a.csv", "b.dtr", max_classes=2.5), "max_classes must be"),
        (lambda: lexconv.convert("a.csv", "b.dtr", progress=True), "progress must be a function"),
        (lambda: lexconv.induce("a.csv"), "lexicon must be a Hierarchy, not 'a.csv'"),
        (lambda: lexconv.check(["a.csv", "b.csv"]), "file must be"),
        (lambda: lexconv.query("a.dtr", [("Tag", "cat")]), "queries must be"),
        (lambda: lexconv.measure(None), "must be a Hierarchy"),
        (
            lambda: lexconv.write(Hierarchy.flat([Node("Tag", ("entry",), {"n": 3})]), "b.dtr"),
            "Tag: a path must be a string, and its value",
        ),
    ],
)
def test_a_wrong_type_is_named(call, message):
    with pytest.raises(lexconv.LexconvError, match=message):
        call()


def test_any_iterable_serves_as_a_list(samples):
    lexicon = lexconv.read(samples.glob("verbs.csv"), only={"CLASS"}, encoding=None)
    assert lexicon.paths() == ["CLASS"]


def test_a_function_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(lexconv.read)) is lexconv.read


@pytest.mark.parametrize("name", Keywords.__annotations__)
def test_every_option_is_checked(name):
    with pytest.raises(lexconv.LexconvError, match=f"{name} must be"):
        lexconv.convert("a.csv", "b.dtr", **{name: object()})
