"""The interface of `_gojsonnet`, go-jsonnet's Python module."""

from __future__ import annotations

import operator

from ._arguments import LARGEST_COUNT, ImportCallback, NativeCallbacks, Path, SearchPaths, Variables
from ._program import compile_file, compile_snippet

version = "v0.22.0"
"""The version of Jsonnet, which callers compare to choose the form of their callbacks."""


def _unsigned(count: int) -> int:
    """`_gojsonnet` wraps counts as C does, so -1 asks for the largest."""
    return operator.index(count) & LARGEST_COUNT


def _check_unused(gc_min_objects: int, gc_growth_trigger: float) -> None:
    operator.index(gc_min_objects)
    if not hasattr(gc_growth_trigger, "__float__"):
        raise TypeError("gc_growth_trigger must be a number")


def evaluate_file(
    filename: Path,
    jpathdir: SearchPaths = None,
    max_stack: int = 500,
    gc_min_objects: int = 1000,
    gc_growth_trigger: float = 2.0,
    ext_vars: Variables | None = None,
    ext_codes: Variables | None = None,
    tla_vars: Variables | None = None,
    tla_codes: Variables | None = None,
    max_trace: int = 20,
    import_callback: ImportCallback | None = None,
    native_callbacks: NativeCallbacks | None = None,
) -> str:
    """Evaluates a file to JSON text. A failure is a `RuntimeError`."""
    _check_unused(gc_min_objects, gc_growth_trigger)
    program = compile_file(filename, jpathdir=jpathdir, import_callback=import_callback)
    return program.evaluate_json(
        ext_vars=ext_vars,
        ext_codes=ext_codes,
        tla_vars=tla_vars,
        tla_codes=tla_codes,
        native_callbacks=native_callbacks,
        max_stack=_unsigned(max_stack),
        max_trace=_unsigned(max_trace),
    )


def evaluate_snippet(
    filename: Path,
    src: str,
    jpathdir: SearchPaths = None,
    max_stack: int = 500,
    gc_min_objects: int = 1000,
    gc_growth_trigger: float = 2.0,
    ext_vars: Variables | None = None,
    ext_codes: Variables | None = None,
    tla_vars: Variables | None = None,
    tla_codes: Variables | None = None,
    max_trace: int = 20,
    import_callback: ImportCallback | None = None,
    native_callbacks: NativeCallbacks | None = None,
) -> str:
    """Evaluates `src` to JSON text, as if it were the file `filename`."""
    _check_unused(gc_min_objects, gc_growth_trigger)
    program = compile_snippet(filename, src, jpathdir=jpathdir, import_callback=import_callback)
    return program.evaluate_json(
        ext_vars=ext_vars,
        ext_codes=ext_codes,
        tla_vars=tla_vars,
        tla_codes=tla_codes,
        native_callbacks=native_callbacks,
        max_stack=_unsigned(max_stack),
        max_trace=_unsigned(max_trace),
    )
