import subprocess
import sys
import textwrap

import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Writes files to an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(text))

    return write


@pytest.fixture
def python(folder):
    """Runs an interpreter, which must exit cleanly, and gives what it printed."""

    def run(*arguments):
        command = [sys.executable, *map(textwrap.dedent, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run
