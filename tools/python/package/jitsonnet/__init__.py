"""Jsonnet compiled to native code, with the output of go-jsonnet 0.22.

`evaluate_file` and `evaluate_snippet` are those of `_gojsonnet`. `compile_file` and
`compile_snippet` give a `Program`, which can be evaluated many times.
"""

from ._arguments import ImportCallback, NativeCallbacks
from ._gojsonnet_api import evaluate_file, evaluate_snippet, version
from ._native import VERSION as _VERSION
from ._program import Program, compile_file, compile_snippet

__version__: str = _VERSION

__all__ = [
    "ImportCallback",
    "NativeCallbacks",
    "Program",
    "compile_file",
    "compile_snippet",
    "evaluate_file",
    "evaluate_snippet",
    "version",
]
