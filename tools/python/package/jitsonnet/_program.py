"""A program that is compiled once and evaluated many times."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native, _requests
from ._arguments import (
    Arguments,
    ImportCallback,
    Options,
    Path,
    SearchPaths,
    check_path,
    check_search_paths,
    check_text,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Program:
    """What `compile_file` and `compile_snippet` give. Many threads can evaluate it at once.

    An import is read when an evaluation first needs it, and is then kept. To see later changes to
    the files, compile again.
    """

    def __init__(
        self,
        filename: str,
        source: bytes,
        jpathdir: SearchPaths,
        import_callback: ImportCallback | None,
    ) -> None:
        if import_callback is not None and not callable(import_callback):
            raise TypeError("import_callback must be callable")
        self._import_callback = import_callback
        self._compiled = _native.Program(
            filename, source, check_search_paths(jpathdir), import_callback is not None
        )

    def evaluate(self, **arguments: Unpack[Arguments]) -> Any:
        """Gives what `json.loads` would make of the output, with no text in between.

        It takes `ext_vars`, `ext_codes`, `tla_vars`, `tla_codes`, `native_callbacks`, `max_stack`,
        `max_trace`, `max_memory` in bytes and `timeout` in seconds. A failure is a `RuntimeError`.
        """
        options = Options(arguments)
        return _requests.run(self._compiled, self._import_callback, options, as_text=False)

    def evaluate_json(self, **arguments: Unpack[Arguments]) -> str:
        """Takes the same as `evaluate`, and gives the JSON text with its final newline."""
        options = Options(arguments)
        text: str = _requests.run(self._compiled, self._import_callback, options, as_text=True)
        return text


def compile_file(
    filename: Path, *, jpathdir: SearchPaths = None, import_callback: ImportCallback | None = None
) -> Program:
    """Compiles a file, which is read from disk even if there is an `import_callback`."""
    filename = check_path("filename", filename)
    try:
        with open(filename, "rb") as file:
            source = file.read()
    except OSError as cause:
        raise RuntimeError(f"Failed to read input file: {filename}: {cause.strerror}") from cause
    return Program(filename, source, jpathdir, import_callback)


def compile_snippet(
    filename: Path,
    src: str,
    *,
    jpathdir: SearchPaths = None,
    import_callback: ImportCallback | None = None,
) -> Program:
    """Compiles `src` as if it were the file `filename`, which need not exist."""
    filename = check_path("filename", filename)
    if "\0" in check_text("src", src):
        raise ValueError("embedded null character in src")
    return Program(filename, src.encode(), jpathdir, import_callback)
