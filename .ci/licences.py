"""Copies the licences of every crate that a release links in to a folder.

usage: python3 .ci/licences.py FOLDER
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

RELEASED = [
    ("jitsonnet", "x86_64-unknown-linux-musl"),
    ("jitsonnet", "aarch64-unknown-linux-musl"),
    ("jitsonnet-xds", "x86_64-unknown-linux-musl"),
    ("jitsonnet-xds", "aarch64-unknown-linux-musl"),
    ("jitsonnet-python", "x86_64-unknown-linux-gnu"),
]
NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_crates() -> set[tuple[str, str]]:
    """Names and versions, without the crates that run only while compiling."""
    crates = set()
    for package, target in RELEASED:
        tree = output_of(
            *("cargo", "tree", "--locked", "--package", package, "--target", target),
            *("--edges", "normal,no-proc-macro", "--prefix", "none"),
        )
        for line in tree.splitlines():
            name, version = line.split()[:2]
            crates.add((name, version.removeprefix("v")))
    return crates


def copy_notices(crate: dict[str, Any], folder: Path) -> None:
    source = Path(crate["manifest_path"]).parent
    notices = [
        path.relative_to(source)
        for path in source.rglob("*")
        if path.is_file() and path.suffix != ".rs" and NOTICE.match(path.name)
    ]
    folder.mkdir(parents=True)
    for notice in notices:
        (folder / notice).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / notice, folder / notice)
    if not notices:
        # Its package names its licences without their text. Rust comes with the usual ones.
        texts = Path(output_of("rustc", "--print", "sysroot").strip(), "share/doc/rust/licenses")
        for name in set(re.findall(r"[\w.-]+", crate["license"])) - {"OR", "AND", "WITH"}:
            shutil.copyfile(texts / f"{name}.txt", folder / f"{name}.txt")


def main(folder: Path) -> None:
    linked = linked_crates()
    metadata = json.loads(output_of("cargo", "metadata", "--locked", "--format-version", "1"))
    lines = ["Crate\tLicence\tSource\tAuthors"]
    for crate in metadata["packages"]:
        if crate["source"] and (crate["name"], crate["version"]) in linked:
            name = f"{crate['name']}-{crate['version']}"
            copy_notices(crate, folder / name)
            authors = ", ".join(crate["authors"])
            lines.append("\t".join([name, crate["license"], crate["repository"] or "", authors]))
    (folder / "crates.tsv").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
