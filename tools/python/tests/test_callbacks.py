"""Callbacks that fail, misbehave or call jitsonnet again."""

import collections
import contextvars
import functools
import threading

import pytest

from jitsonnet import compile_snippet, evaluate_snippet


def call_native(function):
    program = compile_snippet("main", "std.native('f')()")
    return program.evaluate(native_callbacks={"f": ((), function)})


def call_importer(function):
    def find(base, path):
        return path, str(function()).encode()

    return compile_snippet("main", "import 'a'", import_callback=find).evaluate()


either = pytest.mark.parametrize("call", [call_native, call_importer])


def raising(error):
    def function():
        raise error

    return function


def nested(depth):
    return functools.reduce(lambda inner, _: [inner], range(depth), 0)


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


@either
@pytest.mark.parametrize(
    ("error", "words"),
    [
        (ValueError("boom"), "ValueError: boom\n\tmain:1:1-"),
        (ValueError("\ud800\0"), "\\ud800\0"),
        (StopIteration(), "StopIteration"),
        (Unprintable(), "Unprintable"),
    ],
    ids=["plain", "surrogate", "stop", "unprintable"],
)
def test_an_exception_is_the_cause(call, error, words):
    with pytest.raises(RuntimeError) as caught:
        call(raising(error))
    assert words in str(caught.value)
    assert caught.value.__cause__ is error


@either
@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_a_request_to_exit_passes_through(call, kind):
    with pytest.raises(kind):
        call(raising(kind()))
    assert call(lambda: 1) == 1


@either
def test_a_callback_has_its_callers_thread_and_context(call):
    variable = contextvars.ContextVar("variable")
    variable.set(7)
    caller = threading.current_thread()
    assert call(lambda: variable.get() if threading.current_thread() is caller else 0) == 7


@either
def test_a_callback_can_evaluate(call):
    def descend(depth):
        return call(lambda: descend(depth - 1) + 1) if depth else 0

    assert descend(100) == 100
    with pytest.raises(RuntimeError, match="may nest at most 100 evaluations"):
        descend(101)


@either
def test_endless_recursion_in_a_callback(call):
    def recurse():
        return list(map(lambda _: recurse(), [0]))  # noqa: C417

    with pytest.raises(RuntimeError, match="RecursionError"):
        call(recurse)


def test_results_that_go_jsonnet_cannot_take():
    assert call_native(lambda: [2**64, "a\0b", {"\0": 1}]) == [2**64, "a\0b", {"\0": 1}]


def test_a_native_gets_a_nul():
    natives = {"f": (("text",), len)}
    assert (
        evaluate_snippet("main", "std.native('f')('a\\u0000b')", native_callbacks=natives) == "3\n"
    )


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: 10**400, "OverflowError"),
        (lambda: "\ud800", "UnicodeEncodeError"),
        (lambda: {"\ud800": 1}, "UnicodeEncodeError"),
        (lambda: {None: 1}, "keys of a dict must be str, not NoneType"),
        (lambda: collections.UserDict(a=1), "not UserDict"),
        (lambda: collections.UserString("a"), "contains itself"),
        (lambda: nested(10_001), "more than 10000 levels"),
        (lambda: ["x" * (1 << 26)] * 9, "at most 536870912 bytes"),
    ],
)
def test_bad_results(make, words):
    with pytest.raises(RuntimeError, match=words):
        call_native(make)


def test_a_result_that_contains_itself():
    cycle = {}
    cycle["list"] = [cycle]
    with pytest.raises(RuntimeError, match="contains itself"):
        call_native(lambda: cycle)


def test_the_deepest_result():
    natives = {"f": ((), lambda: nested(10_000))}
    source = "std.foldl(function(a, _) a[0], std.range(1, 10000), std.native('f')())"
    assert evaluate_snippet("main", source, native_callbacks=natives) == "0\n"


def test_a_result_that_changes_while_it_is_read():
    class Clearing:
        def __getitem__(self, index):
            result.clear()
            raise IndexError

    result = {"a": Clearing(), "b": 1}
    assert call_native(lambda: result) == {"a": [], "b": 1}


@pytest.mark.parametrize("answer", [None, ("a",), ("a", "1"), ["a", b"1"], ("\ud800", b"1")])
def test_bad_imports(answer):
    with pytest.raises(RuntimeError, match="importer error"):
        evaluate_snippet("main", "import 'a'", import_callback=lambda *_: answer)
