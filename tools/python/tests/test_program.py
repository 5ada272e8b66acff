"""A program that is compiled once."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from jitsonnet import compile_file, compile_snippet


@pytest.mark.parametrize(
    "source",
    [
        "null",
        "'a\\u0000é😀'",
        "[0, -0, 1, -1.5, 0.1, 1e-300, 9007199254740993, 9223372036854775808, -1e19, 1e308]",
        "{ b: [[], {}, [[true]]], a: { a: 'a', hidden:: 1 }, '': false }",
        "[{ [std.toString(n)]: n, same: [n] } for n in std.range(1, 40000)]",
    ],
)
def test_values_are_those_of_the_text(source):
    program = compile_snippet("main", source)
    assert repr(program.evaluate()) == repr(json.loads(program.evaluate_json()))


@pytest.mark.parametrize(
    "source",
    [
        "{ a: [1, error 'x'] }",
        "{ assert false }",
        "[function() 1]",
        "{ a: $ }",
        "local a = [a]; a",
        "local f(n) = 1 + f(n + 1); f(0)",
    ],
)
def test_errors_are_those_of_the_text(source):
    program = compile_snippet("main", source)
    with pytest.raises(RuntimeError) as as_value:
        program.evaluate()
    with pytest.raises(RuntimeError) as as_text:
        program.evaluate_json()
    assert str(as_value.value) == str(as_text.value)


def test_a_shared_value_gives_separate_objects():
    first, second = compile_snippet("main", "local a = [1]; [a, a]").evaluate()
    assert first == second
    assert first is not second


def test_a_syntax_error_comes_when_compiling():
    with pytest.raises(RuntimeError, match="STATIC ERROR: main:1:2"):
        compile_snippet("main", "{")


def test_evaluations_share_files_and_nothing_else(folder):
    folder({"main": "function(n) (import 'scale') * n + std.extVar('more')", "lib/scale": "10"})
    program = compile_file("main", jpathdir="lib")
    assert program.evaluate(tla_codes={"n": "1"}, ext_codes={"more": "1"}) == 11
    folder({"main": "0", "lib/scale": "0"})
    with pytest.raises(RuntimeError, match="Undefined external variable"):
        program.evaluate(tla_codes={"n": "1"})
    assert program.evaluate(tla_codes={"n": "2"}, ext_vars={"more": "!"}) == "20!"


def test_an_import_is_kept_only_if_it_succeeds():
    answers = [("a", b"1"), None]
    program = compile_snippet("main", "import 'a'", import_callback=lambda *_: answers.pop())
    with pytest.raises(RuntimeError, match="must return a tuple"):
        program.evaluate()
    assert [program.evaluate(), program.evaluate()] == [1, 1]


def test_threads_share_a_program():
    source = "function(n) std.sum([std.native('f')(n) + import 'a' for _ in std.range(1, 100)])"
    program = compile_snippet("main", source, import_callback=lambda *_: ("a", b"1"))

    def evaluate(n):
        natives = {"f": (("x",), lambda x: x + n)}
        return program.evaluate(tla_codes={"n": str(n)}, native_callbacks=natives)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(evaluate, range(50))) == [200 * n + 100 for n in range(50)]


def test_timeout():
    with pytest.raises(RuntimeError, match="took longer than"):
        compile_snippet("main", "local f() = f() tailstrict; f()").evaluate(timeout=0.01)
    assert compile_snippet("main", "1").evaluate(timeout=float("inf")) == 1


@pytest.mark.parametrize(
    "source",
    [
        "std.length(std.makeArray(1e7, function(n) [n]))",
        "std.foldl(function(a, _) [a, a], std.range(1, 60), 0)",
    ],
)
def test_max_memory(source):
    with pytest.raises(RuntimeError, match="max-memory"):
        compile_snippet("main", source).evaluate(max_memory=10 << 20)


def test_a_very_deep_result():
    program = compile_snippet("main", "std.foldl(function(a, _) [a], std.range(1, 100000), 0)")
    with pytest.raises(RuntimeError, match="max stack frames exceeded"):
        program.evaluate()
    value, depth = program.evaluate(max_stack=1_000_000), 0
    while value != 0:
        [value], depth = value, depth + 1
    assert depth == 100_000


@pytest.mark.parametrize(
    ("arguments", "kind"),
    [
        ({"jpathdir": "lib"}, TypeError),
        ({"max_stack": -1}, ValueError),
        ({"max_memory": 2**64}, ValueError),
        ({"max_memory": 1e9}, TypeError),
        ({"timeout": 0}, ValueError),
        ({"timeout": float("nan")}, ValueError),
    ],
)
def test_bad_arguments(arguments, kind):
    with pytest.raises(kind):
        compile_snippet("main", "1").evaluate(**arguments)
