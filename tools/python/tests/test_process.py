"""Signals, forks, threads and exit, each in an interpreter of its own."""

import pytest

ENDLESS = [
    "local f() = f() tailstrict; f()",
    "local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(100)",
    "std.length([0 for a in std.range(1, 1e6) for b in std.range(1, 1e6) if a < 0])",
]


@pytest.mark.parametrize("source", ENDLESS)
def test_ctrl_c(python, source):
    """The thread that sends the signal can run only if the GIL is released."""
    script = """
        import os, signal, sys, threading, jitsonnet
        signal.signal(signal.SIGINT, signal.default_int_handler)
        timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
        source = f"if std.native('start')() == null then {sys.argv[1]}"
        natives = {"start": ((), timer.start)}
        try:
            jitsonnet.evaluate_snippet("main", source, native_callbacks=natives)
        except KeyboardInterrupt:
            print(jitsonnet.evaluate_snippet("main", "1 + 1"), end="")
    """
    assert python("-c", script, source) == "2\n"


def test_an_evaluation_goes_on_after_a_handler_that_returns(python):
    script = """
        import signal, sys, jitsonnet
        program = jitsonnet.compile_snippet("main", sys.argv[1])
        def handle(*_):
            print(jitsonnet.compile_snippet("handler", "1 + 1").evaluate())
            signal.signal(signal.SIGALRM, lambda *_: sys.exit())
            signal.setitimer(signal.ITIMER_REAL, 0.2)
        signal.signal(signal.SIGALRM, handle)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        program.evaluate()
    """
    assert python("-c", script, ENDLESS[0]) == "2\n"


def test_signal_handlers_are_left_alone(python):
    script = """
        def handlers():
            with open("/proc/self/status") as status:
                masks = [line.split()[1] for line in status if line[:6] in ("SigCgt", "SigIgn")]
            # The C library keeps the signals above 31 for its threads.
            return [int(mask, 16) % 2**31 for mask in masks]
        before = handlers()
        import jitsonnet
        jitsonnet.evaluate_snippet("main", "1")
        print(handlers() == before)
    """
    assert python("-c", script) == "True\n"


def test_fork_while_another_thread_compiles_an_import(python):
    script = """
        import os, signal, threading, time, jitsonnet
        large = ("[%s][7]" % ",".join(f"{{ a: {n} }}.a" for n in range(30000))).encode()
        for delay in (0, 0.001, 0.005, 0.02):
            asked = threading.Event()
            def find(base, path):
                asked.set()
                return path, large
            program = jitsonnet.compile_snippet("main", "import 'a'", import_callback=find)
            thread = threading.Thread(target=program.evaluate)
            thread.start()
            asked.wait()
            time.sleep(delay)
            if os.fork() == 0:
                signal.alarm(20)
                os._exit(program.evaluate())
            print(os.wait()[1] >> 8)
            thread.join()
    """
    assert python("-W", "ignore", "-c", script) == "7\n" * 4


def test_a_child_has_hot_code_and_answers_signals(python):
    script = """
        import os, signal, sys, jitsonnet
        source = "function(n) local f(n) = if n == 0 then 1 else f(n - 1) + f(n - 1); f(n)"
        program = jitsonnet.compile_snippet("main", source)
        program.evaluate(tla_codes={"n": "16"})
        if os.fork() == 0:
            print(program.evaluate(tla_codes={"n": "17"}))
            signal.signal(signal.SIGALRM, lambda *_: sys.exit(3))
            signal.setitimer(signal.ITIMER_REAL, 0.1)
            program.evaluate(tla_codes={"n": "100"})
        print(os.wait()[1] >> 8)
    """
    assert python("-W", "ignore", "-c", script) == "131072\n3\n"


def test_fork_in_a_callback(python):
    script = """
        import os, jitsonnet
        natives = {"fork": ((), lambda: os.fork() and os.wait()[1])}
        program = jitsonnet.compile_snippet("main", "std.native('fork')()")
        try:
            print(program.evaluate(native_callbacks=natives))
        except RuntimeError as error:
            print(error, end="")
    """
    child, parent = python("-W", "ignore", "-c", script).split("\n", 1)
    assert "cannot go on in another process" in child
    assert parent == "0\n"


@pytest.mark.parametrize(
    "source",
    [
        "1",
        ENDLESS[0],
        "local f() = if std.native('quick')() == null then f() tailstrict; f()",
        "std.native('spin')()",
        "std.native('sequence')()",
    ],
)
def test_exit_with_daemon_threads(python, source):
    script = """
        import sys, threading, time, jitsonnet
        def spin(*_):
            while True:
                pass
        natives = {"quick": ((), lambda: None), "spin": ((), spin)}
        natives["sequence"] = ((), type("Sequence", (), {"__getitem__": spin}))
        def work(source):
            while True:
                jitsonnet.evaluate_snippet("main", source, native_callbacks=natives)
        for _ in range(3):
            threading.Thread(target=work, args=sys.argv[1:], daemon=True).start()
        time.sleep(0.1)
        print("end")
    """
    assert python("-c", script, source) == "end\n"


def test_a_thread_with_a_small_stack(python):
    script = """
        import threading, jitsonnet
        def work():
            for source in ("[" * 900 + "]" * 900, "(" * 9000 + "[1]" + ")" * 9000):
                print(len(jitsonnet.compile_snippet("main", source).evaluate()))
        threading.stack_size(256 << 10)
        threading.Thread(target=work).start()
    """
    assert python("-c", script) == "1\n1\n"


@pytest.mark.parametrize(
    "source",
    [
        "std.length(std.makeArray(1e8, function(n) [n]))",
        "std.foldl(function(a, _) [a, a], std.range(1, 60), 0)",
        "std.toString(std.foldl(function(a, _) [a, a, std.repeat('a', 999)], std.range(1, 60), 0))",
    ],
)
@pytest.mark.parametrize("method", ["evaluate", "evaluate_json"])
def test_a_limit_on_address_space(python, source, method):
    script = """
        import resource, sys, jitsonnet
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
        try:
            getattr(jitsonnet.compile_snippet("main", sys.argv[1]), sys.argv[2])()
        except RuntimeError as error:
            print(error)
    """
    assert "memory" in python("-c", script, source, method)
