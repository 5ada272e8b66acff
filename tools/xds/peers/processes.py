"""The server, Envoy, backends and load, all on loopback."""

import collections
import http.client
import http.server
import importlib.resources
import json
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ENVOY = Path(str(importlib.resources.files("envoy")), "_bin", "envoy")
# Load ends by itself, whatever becomes of the scenario.
MOST_REQUESTS = 500_000
MOST_SECONDS = 300


class Failure(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def wait_for(what: str, condition: Callable[[], object], seconds: float = 20) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        require(time.monotonic() < deadline, f"waited {seconds} s in vain for {what}")
        time.sleep(0.02)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def page(port: int, path: str) -> str:
    """It is empty while nothing listens."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(f"http://127.0.0.1:{port}{path}", timeout=5) as response:
            return str(response.read().decode())
    except OSError:
        return ""


class Backend(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: 3\r\n\r\nok\n")

    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextmanager
def backend() -> Iterator[int]:
    class Listener(http.server.ThreadingHTTPServer):
        request_queue_size = 128

    with Listener(("127.0.0.1", 0), Backend) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.02], daemon=True).start()
        yield listener.server_port
        listener.shutdown()


@contextmanager
def running(
    command: list[str], log: Path, variables: dict[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """Whatever the process has started ends with it."""
    with log.open("ab") as out:
        process = subprocess.Popen(
            command, stdout=out, stderr=out, cwd=log.parent, env=variables, start_new_session=True
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Server:
    """jitsonnet-xds on a copy of mesh.jsonnet."""

    def __init__(self, binary: str, folder: Path, stack: ExitStack, edit: Json) -> None:
        self.binary, self.folder, self.stack = binary, folder, stack
        self.port, self.admin = free_port(), free_port()
        self.values: Json = {"step": 0, "timeout": 1, "change": "rename"}
        shutil.copy(Path(__file__).with_name("mesh.jsonnet"), folder)
        self.edit(**edit)

    def start(self, *flags: str) -> None:
        command = [self.binary, str(self.folder / "mesh.jsonnet"), *flags]
        command += ["--listen", f"127.0.0.1:{self.port}", "--admin", f"127.0.0.1:{self.admin}"]
        command += ["--state-dir", str(self.folder / "state"), "--drain-time", "4s"]
        self.process = self.stack.enter_context(running(command, self.folder / "server.log"))
        wait_for("the server", lambda: page(self.admin, "/healthz"))

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def edit(self, **values: object) -> None:
        self.values.update(values)
        (self.folder / "edit.new").write_text(json.dumps(self.values))
        (self.folder / "edit.new").replace(self.folder / "edit.json")

    def step(self) -> None:
        self.edit(step=self.values["step"] + 1, timeout=self.values["timeout"] + 1)

    def log(self) -> str:
        return (self.folder / "server.log").read_text()

    def is_settled(self) -> bool:
        proxies = json.loads(page(self.admin, "/proxies"))
        return bool(proxies) and all(proxy["up_to_date"] for proxy in proxies)


class Envoy:
    """`form` is sotw or delta. With -apart each type has a stream, and with -mixed routes do."""

    def __init__(self, server: Server, form: str, tls: Json | None = None) -> None:
        self.port, self.admin = free_port(), free_port()
        stream = {
            "api_type": "DELTA_GRPC" if form.startswith("delta") else "GRPC",
            "grpc_services": [{"envoy_grpc": {"cluster_name": "xds"}}],
        }
        is_apart = form.endswith("-apart")
        source = {"api_config_source": stream} if is_apart else {"ads": {}}
        dynamic: Json = {"cds_config": source, "lds_config": source}
        endpoint = {"endpoint": {"address": address(server.port)}}
        cluster = {
            "name": "xds",
            "load_assignment": {"cluster_name": "xds", "endpoints": [{"lb_endpoints": [endpoint]}]},
            "http2_protocol_options": {},
            "transport_socket": tls,
        }
        metadata: Json = {"source": source, "port": self.port}
        if form.endswith("-mixed"):
            metadata["route_source"] = {"api_config_source": stream}
        bootstrap = {
            "node": {"id": "spiffe://shop/edge", "cluster": "edge", "metadata": metadata},
            "admin": {"address": address(self.admin)},
            "dynamic_resources": dynamic if is_apart else dynamic | {"ads_config": stream},
            "static_resources": {"clusters": [cluster]},
        }
        path = server.folder / f"envoy-{self.port}.json"
        path.write_text(json.dumps(bootstrap))
        command = [str(ENVOY), "--config-path", str(path), "--disable-hot-restart"]
        command += ["--concurrency", "2", "--log-level", "warn", "--drain-time-s", "4"]
        server.stack.enter_context(running(command, server.folder / "envoy.log"))

    def wait_until_ready(self) -> None:
        # Envoy gives up on an answer after 15 s, and starts without it.
        wait_for("Envoy", lambda: page(self.admin, "/ready").startswith("LIVE"), 12)

    def counts(self, pattern: str) -> dict[str, int]:
        lines = re.findall(r"^(.*): (\d+)$", page(self.admin, "/stats"), re.MULTILINE)
        return {name: int(count) for name, count in lines if re.search(pattern, name)}

    def clusters(self) -> set[str]:
        return {line.split("::")[0] for line in page(self.admin, "/clusters").splitlines()} - {
            "xds"
        }


def address(port: int) -> Json:
    return {"socket_address": {"address": "127.0.0.1", "port_value": port}}


class Load:
    """Three clients that keep their connections, and one that makes a new one for each request."""

    def __init__(self, port: int, tls: ssl.SSLContext | None = None) -> None:
        self.port, self.tls, self.stop = port, tls, threading.Event()
        self.outcomes: list[str] = []
        self.steps: set[int] = set()
        self.clients = [threading.Thread(target=self.ask, args=[n > 0]) for n in range(4)]

    def ask(self, keeps_connection: bool) -> None:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=10)
        if self.tls:
            connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)
        deadline = time.monotonic() + MOST_SECONDS
        while len(self.outcomes) < MOST_REQUESTS and time.monotonic() < deadline:
            try:
                connection.request("GET", "/")
                response = connection.getresponse()
                self.outcomes.append(f"{response.status} {response.read().decode().strip()}")
                self.steps.add(int(response.getheader("step", "0")))
            except (OSError, http.client.HTTPException) as error:
                self.outcomes.append(repr(error))
                connection.close()
            if not keeps_connection:
                connection.close()
            if self.stop.wait(0.002):
                break
        connection.close()

    def __enter__(self) -> "Load":
        for client in self.clients:
            client.start()
        wait_for("the first requests", lambda: len(self.outcomes) >= 20)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop.set()
        for client in self.clients:
            client.join()

    def verdict(self) -> str:
        failed = collections.Counter(outcome for outcome in self.outcomes if outcome != "200 ok")
        require(not failed, f"{failed.total()} of {len(self.outcomes)} failed: {dict(failed)}")
        return f"0 of {len(self.outcomes)} requests failed, and {len(self.steps)} steps were seen"
