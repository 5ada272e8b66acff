"""The same calls to jitsonnet and to go-jsonnet's module."""

import collections
import enum
import pathlib

import _gojsonnet
import pytest

import jitsonnet

BOTH = (jitsonnet, _gojsonnet)
RECURSION = "local f(n) = if n == 0 then 0 else 1 + f(n - 1); f(%d)"


def same_text(function, *arguments, **keywords):
    ours, theirs = (getattr(module, function)(*arguments, **keywords) for module in BOTH)
    assert ours == theirs
    return ours


def errors(function, *arguments, **keywords):
    raised = []
    for module in BOTH:
        with pytest.raises(Exception) as caught:
            getattr(module, function)(*arguments, **keywords)
        raised.append(caught.value)
    assert type(raised[0]) is type(raised[1])
    return raised


def returning(value):
    return {"f": ((), lambda: value)}


def test_module_attributes():
    assert jitsonnet.version == _gojsonnet.version
    assert {name for name in dir(_gojsonnet) if name[0] != "_"} <= set(jitsonnet.__all__)


@pytest.mark.parametrize(
    ("source", "keywords"),
    [
        ("{ b: [1, 0.1, -0, 1e100], a: { c:: 1 }, 'é': '😀\\u0000', n: null }", {}),
        ("std.thisFile", {}),
        ("std.native('absent')", {}),
        (RECURSION % 400, {}),
        (RECURSION % 2000, {"max_stack": 5000}),
        (RECURSION % 2000, {"max_stack": -1}),
        ("[std.extVar('a'), std.extVar('b')]", {"ext_vars": {"a": "é"}, "ext_codes": {"b": "1+1"}}),
        ("std.extVar('a')", {"ext_vars": {"a": "1"}, "ext_codes": {"a": "2"}}),
        ("1", {"ext_codes": {"unread": "{"}, "tla_vars": {"unused": ""}}),
        ("function(a, b, c=3) [a, b, c]", {"tla_vars": {"a": "1"}, "tla_codes": {"b": "[2]"}}),
        ("function(a) a", {"tla_vars": {"a": "1"}, "tla_codes": {"a": "2"}}),
        ("1", {"jpathdir": None, "ext_vars": None, "tla_vars": [], "native_callbacks": None}),
        ("1", {"gc_min_objects": 1, "gc_growth_trigger": 3}),
    ],
)
def test_results(source, keywords):
    same_text("evaluate_snippet", "./a/../main.jsonnet", source, **keywords)


def test_arguments_by_position_and_by_name(folder):
    source = (
        "function(c, d) [std.extVar('a'), std.extVar('b'), c, d, import 'x', std.native('f')()]"
    )
    folder({"main.jsonnet": source})
    rest = {
        "jpathdir": "lib",
        "max_stack": 100,
        "gc_min_objects": 1,
        "gc_growth_trigger": 1.5,
        "ext_vars": {"a": "1"},
        "ext_codes": {"b": "2"},
        "tla_vars": {"c": "3"},
        "tla_codes": {"d": "4"},
        "max_trace": 5,
        "import_callback": lambda base, path: (path, b"5"),
        "native_callbacks": returning(6),
    }
    texts = {
        same_text("evaluate_file", "main.jsonnet", *rest.values()),
        same_text("evaluate_file", filename="main.jsonnet", **rest),
        same_text("evaluate_snippet", "main.jsonnet", source, *rest.values()),
        same_text("evaluate_snippet", filename="main.jsonnet", src=source, **rest),
    }
    assert len(texts) == 1


@pytest.mark.parametrize("jpathdir", ["one", ["one", "two"], ["two", "one"], ["absent", "one/"]])
def test_imports_from_disk(folder, jpathdir):
    folder(
        {
            "app/main.jsonnet": "[std.thisFile, import 'near', import 'far', importbin 'near']",
            "app/near": "std.thisFile",
            "one/near": "'hidden'",
            "one/far": "std.thisFile",
            "two/far": "std.thisFile",
        }
    )
    same_text("evaluate_file", "./app//main.jsonnet", jpathdir)
    same_text("evaluate_snippet", "app/other.jsonnet", "import 'near'", jpathdir)


@pytest.mark.parametrize("filename", ["main", "./app/main", "app/../main"])
def test_import_callback(folder, filename):
    source = "[import 'a', importstr 'b', importbin 'c', std.extVar('code')]"
    folder({"main": source, "app/main": source})
    files = {
        "a": b"[std.thisFile, import '../d']",
        "b": b"\xc3\xa9\0",
        "c": b"\xff\0",
        "../d": b"4",
    }
    seen = []
    for module in BOTH:
        calls = []

        def find(base, path, calls=calls):
            calls.append((base, path))
            return "/found/" + path, files[path]

        text = module.evaluate_file(
            filename, import_callback=find, ext_codes={"code": "import '../d'"}
        )
        seen.append((text, calls))
    assert seen[0] == seen[1]


def test_native_arguments():
    natives = {"f": (("a", "b", "c", "d", "e"), lambda *arguments: repr(arguments))}
    source = "std.native('f')(null, true, 1, e='é', d=0.5)"
    text = same_text("evaluate_snippet", "main", source, native_callbacks=natives)
    assert text == "\"(None, True, 1.0, 0.5, 'é')\"\n"


@pytest.mark.parametrize(
    "value",
    [
        None,
        False,
        -0.0,
        2**62 + 1,
        "é😀",
        b"ab",
        range(3),
        (1, [2, ()], {}),
        {"b": {"c": [None]}, "a": 1.5},
        collections.OrderedDict(b=1, a=2),
        collections.deque([1]),
        collections.UserList(["x"]),
        enum.IntEnum("Colour", "RED").RED,
    ],
    ids=repr,
)
def test_native_results(value):
    same_text("evaluate_snippet", "main", "std.native('f')()", native_callbacks=returning(value))


@pytest.mark.parametrize(
    ("source", "keywords", "words"),
    [
        ("error 'é'", {}, "RUNTIME ERROR: é\n\tmain:1:1-"),
        ("1 +", {}, "main:1:4"),
        ("nameless", {}, "main:1:1-9"),
        ("import 'absent'", {}, 'RUNTIME ERROR: couldn\'t open import "absent"'),
        ("std.extVar('a')", {}, "RUNTIME ERROR: Undefined external variable: a"),
        ("{ f(x): x }", {}, "RUNTIME ERROR: couldn't manifest function as JSON"),
        (RECURSION % 600, {}, "RUNTIME ERROR: max stack frames exceeded."),
        (RECURSION % 60, {"max_stack": 50, "max_trace": 4}, "\t...\n"),
        ("std.native('f')()", {"native_callbacks": returning(float("nan"))}, "RUNTIME ERROR"),
        ("std.native('f')()", {"native_callbacks": returning(float("inf"))}, "RUNTIME ERROR"),
        ("std.native('f')(1)", {"native_callbacks": returning(1)}, "RUNTIME ERROR"),
    ],
)
def test_failures(source, keywords, words):
    for error in errors("evaluate_snippet", "main", source, **keywords):
        assert type(error) is RuntimeError
        assert words in str(error)


@pytest.mark.parametrize(
    ("argument", "function"),
    [
        ("1", lambda _: 1 / 0),
        ("1", lambda _: {1}),
        ("1", lambda _: [{1: 2}]),
        ("[]", repr),
        ("{}", repr),
    ],
)
def test_failing_natives(argument, function):
    source, natives = f"std.native('f')({argument})", {"f": (("x",), function)}
    for error in errors("evaluate_snippet", "main", source, native_callbacks=natives):
        assert str(error).startswith("RUNTIME ERROR: failed to execute native callback")


@pytest.mark.parametrize("filename", ["absent.jsonnet", "."])
def test_unreadable_file(folder, filename):
    for error in errors("evaluate_file", filename):
        assert str(error).startswith(f"Failed to read input file: {filename}: ")


@pytest.mark.parametrize(
    "keywords",
    [
        {"filename": b"main"},
        {"filename": "a\0"},
        {"src": b"1"},
        {"src": "'\0'"},
        {"src": "'\ud800'"},
        {"max_stack": 1.0},
        {"max_stack": None},
        {"max_trace": "1"},
        {"gc_min_objects": 1.0},
        {"gc_growth_trigger": "2"},
        {"ext_vars": {"a": 1}},
        {"ext_vars": {"a": "\ud800"}},
        {"tla_codes": {1: "1"}},
        {"import_callback": 1},
        {"native_callbacks": {1: ((), print)}},
        {"native_callbacks": {"f": print}},
        {"native_callbacks": {"f": ((),)}},
        {"native_callbacks": {"f": (["a"], print)}},
        {"native_callbacks": {"f": ((1,), print)}},
        {"native_callbacks": {"f": ((), 1)}},
        {"unknown": 1},
    ],
    ids=ascii,
)
def test_bad_arguments(keywords):
    ours, _ = errors("evaluate_snippet", **{"filename": "main", "src": "1", **keywords})
    assert isinstance(ours, (TypeError, ValueError))


def test_trace(capfd):
    same_text("evaluate_snippet", "main", "std.trace('here', 1)")
    assert capfd.readouterr().err == "TRACE: main:1 here\n" * 2


def test_paths_and_tuples_are_taken_here_alone(folder):
    folder({"main": "import 'far'", "lib/far": "1"})
    assert jitsonnet.evaluate_file(pathlib.Path("main"), (pathlib.Path("lib"),)) == "1\n"
    with pytest.raises(RuntimeError):
        _gojsonnet.evaluate_file("main", ("lib",))


@pytest.mark.parametrize("keywords", [{"jpathdir": 1}, {"ext_vars": [("a", "1")]}])
def test_what_go_jsonnet_ignores_is_refused(keywords):
    assert _gojsonnet.evaluate_snippet("main", "1", **keywords) == "1\n"
    with pytest.raises(TypeError):
        jitsonnet.evaluate_snippet("main", "1", **keywords)
