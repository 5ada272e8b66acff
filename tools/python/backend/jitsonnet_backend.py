"""The build backend of `pip install .`: maturin's, with the native commands added to the wheel."""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Mapping

import maturin
from maturin import build_sdist, prepare_metadata_for_build_wheel

from wheel_files import add_files

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]


def build_commands() -> list[Path]:
    # With the extension's profile and package named, both builds share their dependencies.
    command = ["cargo", "build", "--locked", "--profile", maturin.get_config()["profile"], "--bins"]
    command += ["-p", "jitsonnet", "-p", "jitsonnet-python"]
    command += ["--message-format", "json-render-diagnostics"]
    report = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    messages = map(json.loads, report.splitlines())
    return [Path(message["executable"]) for message in messages if message.get("executable")]


def get_requires_for_build_wheel(config_settings: Mapping[str, Any] | None = None) -> list[str]:
    if shutil.which("cargo") is None:
        sys.exit("Building jitsonnet needs Rust, but there is no cargo on the PATH.")
    return []


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as folder:
        name = maturin.build_wheel(folder, config_settings, metadata_directory)
        return add_files(Path(folder, name), Path(wheel_directory), build_commands()).name
