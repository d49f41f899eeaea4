"""Checking the arguments of the API's functions against their annotations."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from numbers import Integral, Real
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from lexconv.errors import LexconvError
from lexconv.model import Group, Hierarchy, Node, Value
from lexconv.model.alike import separate
from lexconv.model.values import GroupKind

_NUMBERS: dict[type, type] = {int: Integral, float: Real, bool: Integral}
_WORDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    type(None): "None",
    os.PathLike: "a path",
    Callable: "a function",
}


def with_checked_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    """Make the function raise LexconvError for an argument of the wrong type.

    If it gives a hierarchy, no two nodes of that share their pairs.
    """
    signature = inspect.signature(function)
    options: dict[str, Any] = {}
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            for keywords in get_args(parameter.annotation):
                options |= keywords.__annotations__

    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        arguments = tuple(map(_reusable, arguments))
        keywords = {name: _reusable(value) for name, value in keywords.items()}
        for name, value in signature.bind(*arguments, **keywords).arguments.items():
            _check(name, value, signature.parameters[name].annotation)
        for name, value in keywords.items():
            if name in options and value is not None and value is not False:
                _check(name, value, options[name])
        result = function(*arguments, **keywords)
        if isinstance(result, Hierarchy):
            # A caller who edits one entry must not edit those that repeat it.
            separate([*result.classes, *result.entries])
        return result

    return checked


def _reusable(value: object) -> object:
    """An iterator, such as `Path.glob` gives, as a list. An open file is no list of names."""
    return list(value) if isinstance(value, Iterator) and not hasattr(value, "read") else value


def _check(name: str, value: object, annotation: Any) -> None:
    if not _fits(value, annotation):
        raise LexconvError(f"{name} must be {_described(annotation)}, not {value!r:.60}")
    if isinstance(value, Hierarchy):
        _check_nodes(value)


def _fits(value: object, annotation: Any) -> bool:
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return any(_fits(value, alternative) for alternative in inner)
    if kind is Literal:
        return isinstance(value, str)
    if kind in (Sequence, Iterable):
        if isinstance(value, bytes | Iterator) or not isinstance(value, Iterable):
            return False
        return all(_fits(item, inner[0]) for item in value)
    return kind is Any or not isinstance(kind, type) or isinstance(value, _NUMBERS.get(kind, kind))


def _described(annotation: Any) -> str:
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        return " or ".join(_described(one) for one in inner if one is not type(None))
    if kind is Literal:
        return f"one of {', '.join(inner)}"
    if kind in (Sequence, Iterable):
        return f"a list in which each item is {_described(inner[0])}"
    return _WORDS.get(kind) or f"a {getattr(kind, '__name__', kind)}"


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
