"""Evaluates Jsonnet with go-jsonnet, as a worker of worker.rs."""

import json
import os
import re
import signal
import sys

try:
    import _gojsonnet
except ImportError:
    sys.exit("install gojsonnet, or set JITSONNET_GO_PYTHON to a Python that has it")

TIME_LIMIT_SECONDS = 30
STDERR = 2


def evaluate(file_name: str, source: str) -> dict[str, str]:
    try:
        return {"Printed": _gojsonnet.evaluate_snippet(file_name, source)}
    except RuntimeError as error:
        message = str(error).split("\n\t")[0].strip()
    # How many frames a program needs is up to each implementation.
    if message.startswith(("INTERNAL ERROR", "RUNTIME ERROR: max stack frames exceeded")):
        return {"Crashed": message}
    if message.startswith("RUNTIME ERROR:"):
        return {"Failed": message.removeprefix("RUNTIME ERROR:").lstrip()}
    return {"Rejected": message}


def take_traces() -> list[str]:
    written = os.pread(STDERR, os.lseek(STDERR, 0, os.SEEK_CUR), 0).decode(errors="replace")
    os.lseek(STDERR, 0, os.SEEK_SET)
    return re.findall(r"TRACE: .*?(?=\nTRACE: |\n\Z)", written, re.DOTALL)


def main() -> None:
    # A Python handler would never run while Go has the thread; the default action ends us.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    # The binding has no callback for `std.trace`.
    os.dup2(os.memfd_create("traces"), STDERR)
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        source, _mode = json.loads(line)
        signal.alarm(TIME_LIMIT_SECONDS)
        outcome = evaluate(sys.argv[1], source)
        signal.alarm(0)
        print(json.dumps({"outcome": outcome, "traces": take_traces(), "frames": []}), flush=True)


if __name__ == "__main__":
    main()
