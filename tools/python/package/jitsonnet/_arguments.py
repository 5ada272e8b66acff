"""The types of the caller's arguments, and their checks."""

from __future__ import annotations

import operator
import os
import sys
from typing import Any, Callable, Mapping, Sequence, Tuple, TypedDict, Union

Path = Union[str, "os.PathLike[str]"]
SearchPaths = Union[Path, Sequence[Path], None]
Variables = Mapping[str, str]
ImportCallback = Callable[[str, str], Tuple[str, bytes]]
NativeCallbacks = Mapping[str, Tuple[Tuple[str, ...], Callable[..., Any]]]

LARGEST_COUNT = 2**32 - 1


class Arguments(TypedDict, total=False):
    """The keyword arguments of one evaluation of a program."""

    ext_vars: Variables | None
    ext_codes: Variables | None
    tla_vars: Variables | None
    tla_codes: Variables | None
    native_callbacks: NativeCallbacks | None
    max_stack: int | None
    max_trace: int | None
    max_memory: int | None
    timeout: float | None


def check_text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be str, not {type(value).__name__}")
    if not value.isascii():
        value.encode()  # A lone surrogate raises UnicodeEncodeError.
    return value


def check_path(what: str, value: object) -> str:
    path = check_text(what, os.fspath(value) if isinstance(value, os.PathLike) else value)
    if "\0" in path:
        raise ValueError(f"embedded null character in {what}")
    return path


def check_search_paths(jpathdir: object) -> list[str]:
    folders = jpathdir if isinstance(jpathdir, (list, tuple)) else [jpathdir]
    return [check_path("a folder in jpathdir", folder) for folder in folders if folder is not None]


def _check_limit(what: str, limit: int | None, largest: int) -> int | None:
    if limit is not None and not 0 <= operator.index(limit) <= largest:
        raise ValueError(f"{what} must be from 0 to {largest}")
    return limit


def _check_items(what: str, mapping: object) -> list[tuple[str, object]]:
    if not mapping:
        return []
    if not isinstance(mapping, Mapping):
        raise TypeError(f"{what} must be a dict, not {type(mapping).__name__}")
    return [(check_text(f"a key of {what}", key), value) for key, value in mapping.items()]


def _check_variables(what: str, variables: object) -> list[tuple[str, str]]:
    items = _check_items(what, variables)
    return [(name, check_text(f"{what}[{name!r}]", value)) for name, value in items]


def _check_native(name: str, native: object) -> tuple[list[str], Callable[..., Any]]:
    what = f"native_callbacks[{name!r}]"
    if not (
        isinstance(native, tuple)
        and len(native) == 2
        and isinstance(native[0], tuple)
        and callable(native[1])
    ):
        raise TypeError(f"{what} must be a tuple of a tuple of parameter names and a callable")
    return [check_text(f"a parameter of {what}", parameter) for parameter in native[0]], native[1]


class Options:
    """The checked arguments of one evaluation. The extension reads them by name."""

    def __init__(self, given: Arguments) -> None:
        for unknown in given.keys() - Arguments.__annotations__.keys():
            raise TypeError(f"got an unexpected keyword argument {unknown!r}")

        self.ext_vars = _check_variables("ext_vars", given.get("ext_vars"))
        self.ext_codes = _check_variables("ext_codes", given.get("ext_codes"))
        self.tla_vars = _check_variables("tla_vars", given.get("tla_vars"))
        self.tla_codes = _check_variables("tla_codes", given.get("tla_codes"))

        self.natives: list[tuple[str, list[str]]] = []
        self.callbacks: dict[str, Callable[..., Any]] = {}
        for name, native in _check_items("native_callbacks", given.get("native_callbacks")):
            parameters, self.callbacks[name] = _check_native(name, native)
            self.natives.append((name, parameters))

        self.max_stack = _check_limit("max_stack", given.get("max_stack"), LARGEST_COUNT)
        self.max_trace = _check_limit("max_trace", given.get("max_trace"), LARGEST_COUNT)
        self.max_memory = _check_limit("max_memory", given.get("max_memory"), sys.maxsize)
        self.timeout = given.get("timeout")
        if self.timeout is not None and not self.timeout > 0:
            raise ValueError("timeout must be a positive number of seconds")
