"""The switch for Kapitan, on a stand-in that uses workers as Kapitan does."""

import pytest

STAND_IN = """
    import multiprocessing, sys

    def work(name):
        module = __import__(name)
        return module.__name__ + " " + module.evaluate_snippet("main", "1 + 1")

    def main():
        multiprocessing.set_start_method(sys.argv[1])
        with multiprocessing.Pool(1) as pool:
            print(*pool.map(work, ["_jsonnet", "_gojsonnet"]), sep="", end="")
"""


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_workers_get_jitsonnet(folder, python, method):
    folder({"kapitan/__init__.py": "", "kapitan/cli.py": STAND_IN})
    assert python("-m", "jitsonnet.kapitan", method) == "jitsonnet 2\n" * 2


def test_a_plain_import_switches_nothing(python):
    script = "import jitsonnet, _gojsonnet; print(_gojsonnet.__name__)"
    assert python("-c", script) == "_gojsonnet\n"
