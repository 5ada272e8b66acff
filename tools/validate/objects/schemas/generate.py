#!/usr/bin/env python3
"""Print kubernetes.json: the built-in kinds of one API server, with what OpenAPI leaves out.

usage: generate.py OPENAPI_FOLDER GO_FOLDER

OPENAPI_FOLDER has a file for each document under the server's /openapi/v3. GO_FOLDER has the Go
modules api, apimachinery, apiextensions-apiserver and kube-aggregator of the same release.
"""

import json
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

KIND = "x-kubernetes-group-version-kind"
KEPT = ("type", "format", "enum", "required", KIND)
NEVER_CREATED = ("Eviction", "List", "Options", "WatchEvent")
STRUCT = re.compile(r"^type (\w+) struct \{$(.*?)^\}", re.M | re.S)
FIELD = re.compile(r'^\t(?:\w+\s+)?(\S+)\s+`[^`]*json:"([^"]*)"', re.M)
ZEROS: tuple[object, ...] = (None, "", 0, {})


def short(name: str) -> str:
    return ".".join(name.split(".")[-3:])


@cache
def structs(package: Path) -> dict[str, str]:
    sources = (file for file in package.glob("*.go") if not file.name.endswith("_test.go"))
    return {name: body for file in sources for name, body in STRUCT.findall(file.read_text())}


def go_fields(package: Path, struct: str) -> dict[str, tuple[str, list[str]]]:
    """The Go type and the options of each field, by its name in JSON."""
    fields = {}
    for go_type, tag in FIELD.findall(structs(package)[struct]):
        name, *options = tag.split(",")
        if name:
            fields[name] = (go_type, options)
        elif go_type.endswith("TypeMeta"):
            fields |= {name: ("string", ["omitempty"]) for name in ("apiVersion", "kind")}
        else:
            fields |= go_fields(package, go_type)
    return fields


def presence(go_type: str, options: list[str], is_struct: bool) -> str | None:
    """What Go writes for a field that was left out or is zero. See `Presence` in src/schema."""
    if go_type.startswith("*"):
        return None if "omitempty" in options else "or-null"
    if "omitzero" in options or ("omitempty" in options and not is_struct):
        return "unless-zero"
    return "or-zero"


def reduced(schema: Schema) -> Schema:
    out = {key: schema[key] for key in KEPT if key in schema}
    if reference := schema.get("allOf", [schema])[0].get("$ref"):
        out["$ref"] = short(reference)
    if schema.get("default") not in ZEROS:
        out["default"] = schema["default"]
    for key in ("items", "additionalProperties"):
        if key in schema:
            out[key] = reduced(schema[key])
    return out


def definition(name: str, schema: Schema, go_folder: Path) -> Schema:
    out = reduced(schema)
    *folders, struct = name.removeprefix("io.k8s.").split(".")
    for field, inner in schema.get("properties", {}).items():
        written = out.setdefault("properties", {})[field] = reduced(inner)
        go_type, options = go_fields(go_folder.joinpath(*folders), struct)[field]
        if found := presence(go_type, options, "$ref" in written):
            written["x-presence"] = found
    return out


def lines(entries: dict[str, Schema]) -> str:
    compact = json.JSONEncoder(separators=(",", ":")).encode
    return ",\n".join(f"{compact(name)}:{compact(entries[name])}" for name in sorted(entries))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    paths, definitions = {}, {}
    for file in Path(sys.argv[1]).iterdir():
        document = json.loads(file.read_text())
        for path, verbs in document["paths"].items():
            if "post" in verbs and "{name}" not in path:
                paths[path] = {"post": {KIND: verbs["post"][KIND]}}
        for name, schema in document["components"]["schemas"].items():
            if not name.endswith(NEVER_CREATED) or KIND not in schema:
                definitions[short(name)] = definition(name, schema, Path(sys.argv[2]))
    print(f'{{"paths":{{\n{lines(paths)}\n}},"definitions":{{\n{lines(definitions)}\n}}}}')


if __name__ == "__main__":
    main()
