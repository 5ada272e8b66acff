#!/usr/bin/env python3
"""Compare `jitsonnet validate` with a real API server, on testdata/tools/validate/suites.

usage: compare_with_server.py JITSONNET PROGRAMS

PROGRAMS is a folder with kube-apiserver and etcd. Both listen on loopback only.
"""

import http.client
import json
import re
import secrets
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

Object = dict[str, Any]
# A policy and its message. An invalid object has neither, and a failed evaluation no message.
Verdict = set[tuple[str | None, str | None]]

SUITES = Path(__file__).parents[2] / "testdata/tools/validate/suites"
PATIENCE_SECONDS = 90
# These change objects, or refuse them for what a cluster holds.
OTHER_PLUGINS = (
    "ServiceAccount,DefaultTolerationSeconds,Priority,LimitRanger,DefaultStorageClass,"
    "DefaultIngressClass,RuntimeClass,PodSecurity,StorageObjectInUseProtection,"
    "TaintNodesByCondition"
)
FROM_POLICY = re.compile(
    r"ValidatingAdmissionPolicy '(.*?)'(?: with binding '.*?')?(?: denied request)?: (.*)", re.S
)
FAILED = re.compile("could not be evaluated|resulted in error")


class Server:
    def __init__(self, port: int, token: str, certificate: Path) -> None:
        self.port, self.token, self.certificate = port, token, certificate

    def call(self, path: str, body: Object | None = None) -> tuple[int, Any, list[str]]:
        """The status, the reply and the warnings."""
        context = ssl.create_default_context(cafile=self.certificate)
        connection = http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=PATIENCE_SECONDS, context=context
        )
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        method, text = ("POST", json.dumps(body)) if body else ("GET", None)
        connection.request(method, path, text, headers)
        reply = connection.getresponse()
        warnings = [
            json.loads(value.removeprefix("299 - ").encode("latin-1"))
            for value in reply.headers.get_all("Warning", [])
        ]
        is_json = reply.headers.get_content_type() == "application/json"
        return reply.status, json.load(reply) if is_json else {}, warnings

    def collection(self, item: Object) -> str | None:
        base = ("/apis/" if "/" in item["apiVersion"] else "/api/") + item["apiVersion"]
        for resource in self.call(base)[1].get("resources", []):
            if resource["kind"] == item["kind"] and "/" not in resource["name"]:
                namespace = item["metadata"].get("namespace", "default")
                scope = f"/namespaces/{namespace}" if resource["namespaced"] else ""
                return f"{base}{scope}/{resource['name']}"
        return None

    def verdict(self, item: Object) -> Verdict:
        path = self.collection(item)
        if path is None:
            return {(None, None)}
        status, reply, messages = self.call(f"{path}?dryRun=All&fieldValidation=Strict", item)
        if status != http.HTTPStatus.CREATED:
            if not FROM_POLICY.search(reply["message"]):
                return {(None, None)}
            messages.append(reply["message"])
        return {comparable(*it.groups()) for it in map(FROM_POLICY.search, messages) if it}

    def create(self, item: Object) -> None:
        wait_until(lambda: self.collection(item) is not None)
        status, reply, _ = self.call(f"{self.collection(item)}?fieldValidation=Strict", item)
        if status != http.HTTPStatus.CREATED:
            sys.exit(f"the server refuses a part of the cluster: {reply['message']}")


def comparable(policy: str | None, message: str) -> tuple[str | None, str | None]:
    return policy, None if policy is None or FAILED.search(message) else message


def wait_until(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError):
            if is_done():
                return
        time.sleep(0.3)
    sys.exit("the server did not get ready in time")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
        return [stack.enter_context(one).getsockname()[1] for one in sockets]


@contextmanager
def new_server(programs: Path) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder, token, (store, peers, port) = Path(name), secrets.token_hex(), free_ports(3)
        subprocess.run(["openssl", "genrsa", "-out", folder / "key", "2048"], check=True)
        (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
        url = f"http://127.0.0.1:{store}"
        commands = {
            "etcd": f"--unsafe-no-fsync --listen-client-urls {url} --advertise-client-urls {url}"
            f" --listen-peer-urls http://127.0.0.1:{peers}",
            "kube-apiserver": f"--etcd-servers {url} --secure-port {port} --cert-dir ."
            " --bind-address 127.0.0.1 --advertise-address 127.0.0.1"
            " --endpoint-reconciler-type none --allow-privileged --token-auth-file tokens"
            " --service-account-key-file key --service-account-signing-key-file key"
            " --service-account-issuer test --service-cluster-ip-range 10.0.0.0/16"
            f" --disable-admission-plugins {OTHER_PLUGINS}",
        }
        for program, flags in commands.items():
            command = [str(programs / program), *flags.split()]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
        server = Server(port, token, folder / "apiserver.crt")
        wait_until(lambda: server.call("/readyz")[0] == http.HTTPStatus.OK)
        wait_until(lambda: server.call("/api/v1/namespaces/default")[0] == http.HTTPStatus.OK)
        yield server


def output_of(*command: str | Path) -> Any:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def differences(jitsonnet: Path, server: Server, suite: Path) -> list[str]:
    """Each program gives an array. Its bindings must warn, since a denial hides the others."""
    cluster, objects = suite / "cluster.jsonnet", suite / "objects.jsonnet"
    flags = ["--policy", str(cluster)] if cluster.exists() else []
    findings = output_of(jitsonnet, "validate", "--report", "json", *flags, objects)
    items = output_of(jitsonnet, "run", objects)
    ours: list[Verdict] = [set() for _ in items]
    for finding in findings:
        ours[finding["document"]].add(comparable(finding["policy"], finding["message"]))
    for item in output_of(jitsonnet, "run", cluster) if flags else []:
        server.create(item)
    # What has been created takes some seconds to apply, and nothing says when it has.
    deadline = time.monotonic() + (PATIENCE_SECONDS / 3 if flags else 0)
    while True:
        found = [
            f"{suite.name}, document {index}: only the server says {theirs - own},"
            f" and only we say {own - theirs}"
            for index, (own, theirs) in enumerate(
                zip(ours, map(server.verdict, items), strict=True)
            )
            if own != theirs
        ]
        if not found or time.monotonic() > deadline:
            print(f"{suite.name}: {len(items)} objects, {len(found)} differences")
            return found
        time.sleep(1)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    jitsonnet, programs = (Path(argument).resolve() for argument in sys.argv[1:])
    found = []
    for suite in sorted(SUITES.iterdir()):
        with new_server(programs) as server:
            found += differences(jitsonnet, server, suite)
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
