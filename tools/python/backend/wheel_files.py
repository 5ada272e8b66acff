"""Adding to maturin's wheel what it cannot: native commands, runtimes and licence notices."""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterable


def _run_wheel(verb: str, source: Path, destination: Path) -> Path:
    """Gives the one file or folder that the `wheel` tool makes."""
    destination.mkdir()
    command = [sys.executable, "-m", "wheel", verb, "-d", str(destination), str(source)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    [made] = destination.iterdir()
    return made


def _copy_executables(executables: Iterable[Path], folder: Path) -> None:
    for executable in executables:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(executable, folder / executable.name).chmod(0o755)


def add_files(
    wheel: Path,
    out_folder: Path,
    commands: Iterable[Path],
    runtimes: Iterable[Path] = (),
    licences: Path | None = None,
) -> Path:
    """Writes a copy of `wheel` with these files to `out_folder`, and gives its path."""
    with tempfile.TemporaryDirectory() as scratch:
        root = _run_wheel("unpack", wheel, Path(scratch, "unpacked"))
        _copy_executables(commands, root / f"{root.name}.data/scripts")
        _copy_executables(runtimes, root / f"{root.name}.data/data/lib/jitsonnet/runtimes")
        if licences is not None:
            shutil.copytree(licences, root / f"{root.name}.dist-info/licenses/third-party")
        packed = _run_wheel("pack", root, Path(scratch, "packed"))
        out_folder.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(packed, out_folder / packed.name)


def main() -> None:
    parser = argparse.ArgumentParser(description="Adds the files of a release to a wheel.")
    parser.add_argument("wheel", type=Path)
    parser.add_argument("archive", type=Path, help="the folder of an unpacked release")
    parser.add_argument("out_folder", type=Path)
    arguments = parser.parse_args()
    archive: Path = arguments.archive
    commands, runtimes = [archive / "jitsonnet"], sorted((archive / "runtimes").iterdir())
    print(
        add_files(arguments.wheel, arguments.out_folder, commands, runtimes, archive / "licences")
    )


if __name__ == "__main__":
    main()
