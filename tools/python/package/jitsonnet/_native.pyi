from typing import Any, ClassVar, Literal, final

from ._arguments import Options

__all__ = ["VERSION", "Evaluation", "Program", "ResultReader", "end_idle_ticker"]

VERSION: str

def end_idle_ticker() -> None: ...

@final
class Program:
    def __new__(
        cls, name: str, source: bytes, search_paths: list[str], asks_for_imports: bool
    ) -> Program: ...
    def start(self, options: Options, as_text: bool, ticks: bool) -> Evaluation: ...

@final
class ResultReader:
    MOST_ITEMS: ClassVar[int]
    def read(self, value: object) -> object | None: ...

@final
class Evaluation:
    def advance(
        self,
    ) -> tuple[Literal["result", "error", "tick", "import", "native"], str, Any]: ...
    def give_file(self, path: str, contents: bytes) -> None: ...
    def give_value(self, finished: ResultReader) -> None: ...
    def refuse(self, message: str) -> None: ...
    def close(self) -> None: ...
