"""Running an evaluation, and serving what it asks of Python on the way."""

from __future__ import annotations

import contextvars
import itertools
import os
import threading
from typing import Any

from . import _native
from ._arguments import ImportCallback, Options

# Each level reserves much address space, whatever Python's recursion limit is.
MOST_NESTED_EVALUATIONS = 100

_nesting = contextvars.ContextVar("jitsonnet.nesting", default=0)

os.register_at_fork(before=_native.end_idle_ticker)


def run(
    program: _native.Program,
    import_callback: ImportCallback | None,
    options: Options,
    *,
    as_text: bool,
) -> Any:
    nesting = _nesting.get()
    if nesting >= MOST_NESTED_EVALUATIONS:
        raise RecursionError(f"callbacks may nest at most {MOST_NESTED_EVALUATIONS} evaluations")
    # Only the main thread runs signal handlers.
    ticks = threading.get_ident() == threading.main_thread().ident
    evaluation = program.start(options, as_text, ticks)
    try:
        _nesting.set(nesting + 1)
        return _serve(evaluation, import_callback, options)
    finally:
        _nesting.set(nesting)
        evaluation.close()


def _serve(
    evaluation: _native.Evaluation, import_callback: ImportCallback | None, options: Options
) -> Any:
    while True:
        # A tick needs no branch: coming back to this loop lets the signal handlers run.
        event, name, value = evaluation.advance()
        if event == "result":
            return value
        if event == "error":
            raise RuntimeError(name)
        if event == "native":
            try:
                evaluation.give_value(_read(options.callbacks[name](*value)))
            except Exception as cause:
                raise _failure(evaluation, _describe(cause)) from cause
        elif event == "import" and import_callback is not None:
            try:
                evaluation.give_file(*_check_file(import_callback(value, name)))
            except Exception as cause:
                raise _failure(evaluation, f"importer error: {_describe(cause)}") from cause


def _read(result: object) -> _native.ResultReader:
    reader = _native.ResultReader()
    while (other := reader.read(result)) is not None:
        result = _as_builtin(other)
    return reader


def _as_builtin(value: Any) -> object:
    kind = type(value)
    if isinstance(value, int):
        return float(value)
    # Looser than `collections.abc.Sequence`, which NumPy's arrays are not.
    if isinstance(value, list) or (hasattr(kind, "__getitem__") and not hasattr(kind, "keys")):
        return list(itertools.islice(value, _native.ResultReader.MOST_ITEMS + 1))
    expected = "None, a bool, a number, a str, a sequence or a dict"
    raise TypeError(f"a result must be {expected}, not {kind.__name__}")


def _check_file(found: object) -> tuple[str, bytes]:
    if isinstance(found, tuple) and len(found) == 2:
        path, contents = found
        if isinstance(path, str) and isinstance(contents, bytes):
            return path, contents
    raise TypeError("import_callback must return a tuple of a path as str and contents as bytes")


def _failure(evaluation: _native.Evaluation, message: str) -> RuntimeError:
    """Ends the evaluation, which gives the error its Jsonnet stack trace."""
    while True:
        evaluation.refuse(message)
        event, text, _ = evaluation.advance()
        if event == "error":
            return RuntimeError(text)


def _describe(error: Exception) -> str:
    try:
        message = str(error)
    except Exception:
        message = ""
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    return text.encode(errors="backslashreplace").decode()
