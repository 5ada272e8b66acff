#!/usr/bin/env python3
"""Evaluates Jsonnet with go-jsonnet's Python binding, given the jsonnet command's flags."""

import argparse
import os
import sys
import time

import _gojsonnet


def variable(argument: str) -> tuple[str, str]:
    name, separator, value = argument.partition("=")
    return name, value if separator else os.environ[name]


def imported(keyword: str, argument: str) -> tuple[str, str]:
    name, _, path = argument.partition("=")
    quoted = os.path.abspath(path).replace("'", "''")
    return name, f"{keyword} @'{quoted}'"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--version", action="version", version=f"{_gojsonnet.version} (Python binding)")
    parser.add_argument("--seconds", action="store_true", help="end stderr with the time spent evaluating")
    parser.add_argument("-e", "--exec", action="store_true")
    parser.add_argument("-s", "--max-stack", type=int, default=500)
    parser.add_argument("-t", "--max-trace", type=int, default=20)
    parser.add_argument("-J", "--jpath", action="append", default=[])
    for kind, short in (("ext", "-V"), ("tla", "-A")):
        for flags, destination, convert in (
            ([short, f"--{kind}-str"], "vars", variable),
            ([f"--{kind}-code"], "codes", variable),
            ([f"--{kind}-str-file"], "codes", lambda text: imported("importstr", text)),
            ([f"--{kind}-code-file"], "codes", lambda text: imported("import", text)),
        ):
            parser.add_argument(*flags, dest=f"{kind}_{destination}", type=convert, action="append", default=[])
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    evaluate = _gojsonnet.evaluate_snippet if arguments.exec else _gojsonnet.evaluate_file
    name = ["<cmdline>"] if arguments.exec else []
    variables = {key: dict(getattr(arguments, key)) for key in ("ext_vars", "ext_codes", "tla_vars", "tla_codes")}

    start = time.perf_counter()
    try:
        output: str = evaluate(
            *name,
            arguments.source,
            jpathdir=arguments.jpath,
            max_stack=arguments.max_stack,
            max_trace=arguments.max_trace,
            **variables,
        )
    except RuntimeError as error:
        sys.exit(str(error))
    elapsed = time.perf_counter() - start

    sys.stdout.buffer.write(output.encode())
    if arguments.seconds:
        print(elapsed, file=sys.stderr)


if __name__ == "__main__":
    main()
