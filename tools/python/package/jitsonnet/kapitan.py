"""Kapitan on jitsonnet: run `python -m jitsonnet.kapitan` in place of `kapitan`.

Once this module is imported, `_jsonnet` and `_gojsonnet` mean jitsonnet in this process.
A worker that `multiprocessing` starts afresh imports the main module first, so it follows suit.
"""

import sys

import jitsonnet

sys.modules["_jsonnet"] = sys.modules["_gojsonnet"] = jitsonnet

if __name__ == "__main__":
    try:
        from kapitan.cli import main
    except ModuleNotFoundError as error:
        sys.exit(f"Kapitan must be installed beside jitsonnet: {error}")
    sys.exit(main())
