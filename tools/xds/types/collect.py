"""Writes envoy.binpb: the descriptors of every type that a resource can hold.

usage: python3 tools/xds/types/collect.py

The envoy-types crate has most of them in a file that it does not export. The types of the xDS
project that Envoy's own never import, such as TypedStruct, come from gRPC's xds-protos package.
Install that first, and run this again whenever the crate is updated.
"""

import importlib
import importlib.metadata
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet

HERE = Path(__file__).parent
ADDED_FOLDERS = ("xds/type/", "xds/core/", "udpa/type/")
# The server reads no other option of a field.
KEPT_OPTIONS = {"udpa.annotations.sensitive"}


def files_of_crate() -> list[FileDescriptorProto]:
    command = ["cargo", "metadata", "--locked", "--format-version", "1"]
    metadata = json.loads(subprocess.check_output(command, cwd=HERE))
    crate = next(one for one in metadata["packages"] if one["name"] == "envoy-types")
    descriptors = Path(crate["manifest_path"]).parent / "src/generated/types.bin"
    return list(FileDescriptorSet.FromString(descriptors.read_bytes()).file)


def with_imports(file: FileDescriptor) -> Iterator[FileDescriptorProto]:
    for imported in file.dependencies:
        yield from with_imports(imported)
    yield FileDescriptorProto.FromString(file.serialized_pb)


def files_of_package() -> Iterator[FileDescriptorProto]:
    for path in sorted(map(str, importlib.metadata.files("xds-protos") or [])):
        if path.startswith(ADDED_FOLDERS) and path.endswith("_pb2.py"):
            module = importlib.import_module(path.removesuffix(".py").replace("/", "."))
            yield from with_imports(module.DESCRIPTOR)


def strip(message: DescriptorProto) -> None:
    if not message.options.map_entry:
        message.ClearField("options")
    for field in message.field:
        for option, _ in field.options.ListFields():
            if option.is_extension and option.full_name not in KEPT_OPTIONS:
                field.options.ClearExtension(option)
        field.options.DiscardUnknownFields()
        if not field.options.ListFields():
            field.ClearField("options")
    for nested in message.nested_type:
        strip(nested)


def main() -> None:
    # An option is seen by its name only once its definition is loaded.
    importlib.import_module("udpa.annotations.sensitive_pb2")
    files = {file.name: file for file in files_of_crate()}
    for file in files_of_package():
        files.setdefault(file.name, file)
    for file in files.values():
        file.ClearField("source_code_info")
        file.ClearField("options")
        file.ClearField("service")
        for message in file.message_type:
            strip(message)
    whole = FileDescriptorSet(file=files.values())
    (HERE / "envoy.binpb").write_bytes(whole.SerializeToString(deterministic=True))


if __name__ == "__main__":
    main()
