"""Declares a jitsonnet executable as a toolchain of rules_jsonnet."""

load("@rules_jsonnet//jsonnet:toolchain.bzl", "jsonnet_toolchain")

def _jsonnet_link_impl(ctx):
    # Under this name, jitsonnet takes exactly the command line of jsonnet.
    link = ctx.actions.declare_file(ctx.label.name + "/jsonnet")
    ctx.actions.symlink(output = link, target_file = ctx.file.binary, is_executable = True)
    return [DefaultInfo(executable = link)]

# jsonnet_toolchain wants a rule, not a file. A wrapper script would not do: rules_jsonnet gives
# its actions that one file without runfiles, so jitsonnet itself would not be an input.
_jsonnet_link = rule(
    implementation = _jsonnet_link_impl,
    attrs = {"binary": attr.label(allow_single_file = True, mandatory = True)},
    executable = True,
)

def jitsonnet_toolchain(name, binary, exec_compatible_with):
    """Declares a toolchain, which is still to be registered.

    Args:
      name: The name of the toolchain.
      binary: The label of the jitsonnet executable.
      exec_compatible_with: The constraints of the machines that can run that executable.
    """
    _jsonnet_link(name = name + "_compiler", binary = binary, tags = ["manual"])
    jsonnet_toolchain(
        name = name + "_info",
        compiler = name + "_compiler",
        create_directory_flags = ["-c"],
        manifest_file_support = True,
        tags = ["manual"],
    )

    # JSON is the same for every target platform, so only the executor is constrained.
    native.toolchain(
        name = name,
        exec_compatible_with = exec_compatible_with,
        toolchain = name + "_info",
        toolchain_type = Label("@rules_jsonnet//jsonnet:toolchain_type"),
    )
