"""Where the files of a release end up when pip installs its wheel."""

import os
import pathlib
import subprocess

import wheel_files


def test_a_release_is_installed(folder, python):
    folder(
        {
            "demo-1/demo.py": "",
            "demo-1/demo-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: demo\nVersion: 1\n",
            "demo-1/demo-1.dist-info/WHEEL": "Wheel-Version: 1.0\nTag: py3-none-any\n",
            "release/jitsonnet": "#!/bin/sh\necho command\n",
            "release/runtimes/small": "",
            "release/licences/a/MIT": "notice",
        }
    )
    python("-m", "wheel", "pack", "demo-1")
    wheel = python(wheel_files.__file__, "demo-1-py3-none-any.whl", "release", "out").strip()
    python("-m", "venv", "--without-pip", "prefix")
    install = ["install", "--quiet", "--no-index", "--disable-pip-version-check", wheel]
    python("-m", "pip", "--python", "prefix/bin/python", *install)

    assert subprocess.check_output(["prefix/bin/jitsonnet"]) == b"command\n"
    assert os.access("prefix/lib/jitsonnet/runtimes/small", os.X_OK)
    [notice] = pathlib.Path("prefix/lib").glob("**/demo-1.dist-info/licenses/third-party/a/MIT")
    assert notice.read_text() == "notice"
