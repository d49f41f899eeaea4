"""The checks that make an API function raise LexconvError for an argument of the wrong type."""

import inspect
import os
from collections.abc import Callable, Collection, Iterator
from functools import wraps
from numbers import Integral, Real
from typing import Any, get_args

from lexconv.errors import LexconvError
from lexconv.model import Group, Hierarchy, Node, Value
from lexconv.model.alike import separate
from lexconv.model.values import GroupKind
from lexconv.pipeline.files import File, Files
from lexconv.pipeline.options import Keywords

_PATH = (str, os.PathLike)
_LISTS = ("only", "drop", "prefer", "defer", "local", "forms", "encoding", "queries")


def with_checked_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make the function check its arguments, and give each node of its result its own pairs."""
    signature = inspect.signature(function)
    declared = Keywords.__annotations__ | function.__annotations__

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        arguments = tuple(map(_reusable, arguments))
        keywords = {name: _reusable(value) for name, value in keywords.items()}
        for name, value in (signature.bind_partial(*arguments).arguments | keywords).items():
            if expected := _unmet(name, value, declared.get(name)):
                raise LexconvError(f"{name} must be {expected}, not {value!r:.60}")
            if isinstance(value, Hierarchy):
                _check_nodes(value)
        result = function(*arguments, **keywords)
        if isinstance(result, Hierarchy):
            # A caller who edits one entry must not edit those that repeat it.
            separate([*result.classes, *result.entries])
        return result

    return checked


def _reusable(value: object) -> object:
    """An iterator, such as `Path.glob` gives, as a list. An open file is no list of names."""
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "read") else value


def _unmet(name: str, value: object, declared: object) -> str | None:
    """Say what the argument should have been, if it is not."""
    if declared is Hierarchy and not isinstance(value, Hierarchy):
        return "a Hierarchy"
    if declared == File and not isinstance(value, _PATH):
        return "a string or a path"
    if declared == Files and not _is_one_or_list(value, _PATH):
        return "a string or a path or a list of them"
    if value is None or value is False:
        return None
    if declared == File | None and not isinstance(value, _PATH):
        return "a string or a path"
    if declared == str | None and not isinstance(value, str):
        return "a string"
    if name in _LISTS and not _is_one_or_list(value, (str,)):
        return "a string or a list of strings"
    if name == "sheet" and not _is_one_or_list(value, (str, Integral)):
        return "a name or a number or a list of them"
    if declared == int | None and not isinstance(value, Integral):
        return "a whole number"
    if declared == float | None and not isinstance(value, Real):
        return "a number"
    if declared in (bool, bool | None) and not isinstance(value, Integral):
        return "True or False"
    if name in ("method", "shape", "select") and not isinstance(value, str):
        return "a string"
    if name == "progress" and not callable(value):
        return "a function"
    return None


def _is_one_or_list(value: object, kinds: tuple[type, ...]) -> bool:
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        return all(isinstance(item, kinds) for item in value)
    return isinstance(value, kinds)


def _check_nodes(hierarchy: Hierarchy) -> None:
    for node in (*hierarchy.classes, *hierarchy.entries):
        if not isinstance(node, Node) or not isinstance(node.name, str):
            raise LexconvError(f"each class and entry must be a Node with a name, not {node!r:.60}")
        if isinstance(node.parents, str) or not isinstance(node.features, dict):
            raise LexconvError(f"{node.name}: parents must be a tuple, and features a dictionary")
        for path, value in node.features.items():
            is_unknown = isinstance(value, Group) and value.kind not in get_args(GroupKind)
            if not isinstance(path, str) or not isinstance(value, Value) or is_unknown:
                expected = (
                    "a path must be a string, and its value a string, a Leaf, a Form "
                    "or a Group of a known kind"
                )
                raise LexconvError(f"{node.name}: {expected}, not {path!r}: {value!r:.60}")
