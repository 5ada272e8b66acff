"""Evaluates Jsonnet with go-jsonnet: one JSON string in, one [kind, text] pair out, a line each."""

import json
import signal
import sys

import _gojsonnet

TIME_LIMIT_SECONDS = 30


def evaluate(file_name: str, source: str) -> tuple[str, str]:
    try:
        return "printed", _gojsonnet.evaluate_snippet(file_name, source)
    except RuntimeError as error:
        message = str(error).split("\n\t")[0].strip()
    # How many frames a program needs is up to each implementation.
    if message.startswith(("INTERNAL ERROR", "RUNTIME ERROR: max stack frames exceeded")):
        return "crashed", message
    if message.startswith("RUNTIME ERROR: "):
        return "failed", message.removeprefix("RUNTIME ERROR: ")
    return "rejected", message


def main() -> None:
    # A Python handler would never run while Go has the thread; the default action ends us.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        signal.alarm(TIME_LIMIT_SECONDS)
        reply = evaluate(sys.argv[1], json.loads(line))
        signal.alarm(0)
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
