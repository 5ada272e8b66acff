"""Tries jitsonnet-xds against a real Envoy under load, and against gRPC's own xDS client.

usage: python3 tools/xds/peers/try_peers.py JITSONNET_XDS [--edits N] [--only PATTERN]

It needs curl, openssl, and the packages of requirements.txt.
"""

import argparse
import json
import os
import random
import re
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import grpc
from processes import (
    ENVOY,
    Envoy,
    Failure,
    Load,
    Server,
    backend,
    free_port,
    require,
    running,
    wait_for,
)

FORMS = ["sotw", "delta", "sotw-apart", "delta-apart"]
# What each step changes. All but `timeout` also rename the cluster.
CHANGES = ["rename", "timeout", "same-service", "dns", "inline", "route-name"]
PAUSES = [0.5, 0.2, 0.1, 0.05, 0.02]
WORKERS_WORK = r"cluster_(added|modified|removed)|listener_(added|modified|removed)|config_reload$"


def start(server: Server, form: str) -> Envoy:
    server.start()
    envoy = Envoy(server, form)
    envoy.wait_until_ready()
    return envoy


def catch_up(server: Server, envoy: Envoy, load: Load, seconds: float = 10) -> None:
    """Envoy must come to serve the last step, and to hold no other cluster."""
    step = server.values["step"]
    wait_for(f"step {step}", lambda: step in load.steps, seconds)
    wait_for("the old clusters to go", lambda: len(envoy.clusters()) == 1 and server.is_settled())
    time.sleep(0.2)
    require("NACK" not in server.log(), "Envoy refused a response")


def follow_edits(form: str, change: str, edits: int, server: Server) -> str:
    server.edit(change=change)
    envoy, pauses = start(server, form), random.Random(1)
    with Load(envoy.port) as load:
        for _ in range(edits):
            server.step()
            time.sleep(pauses.choice(PAUSES))
        catch_up(server, envoy, load)
    return load.verdict()


def restart(form: str, change: str, edits: int, server: Server) -> str:
    """The server dies at any point of a change, and misses another while it is down."""
    server.edit(change=change)
    envoy, chance = start(server, form), random.Random(2)
    with Load(envoy.port) as load:
        for _ in range(max(edits // 10, 1)):
            server.step()
            time.sleep(chance.uniform(0.02, 0.08))
            server.kill()
            server.step()
            server.start()
            wait_for("the edit", lambda: server.values["step"] in load.steps, 60)
        catch_up(server, envoy, load)
    return load.verdict()


def restart_unchanged(form: str, server: Server) -> str:
    envoy = start(server, form)
    with Load(envoy.port) as load:
        server.step()
        catch_up(server, envoy, load)
        before = envoy.counts(WORKERS_WORK)
        server.kill()
        server.start()
        wait_for("Envoy to come back", server.is_settled, 60)
        catch_up(server, envoy, load)
        after = envoy.counts(WORKERS_WORK)
        require(before and after == before, f"the restart changed {before} to {after}")
    return load.verdict()


def refuse(form: str, server: Server) -> str:
    """Only Envoy knows that a timeout must be above zero."""
    envoy = start(server, form)
    with Load(envoy.port) as load:
        server.edit(step=1, timeout=0)
        wait_for("the NACK", lambda: "ConnectTimeout" in server.log())
        time.sleep(1)
        require(server.log().count("NACK") == 1, "the clusters were sent again")
        require(1 not in load.steps, "the route moved")
        server.edit(step=2, timeout=1)
        wait_for("the mended edit", lambda: 2 in load.steps)
        wait_for("the old cluster to go", lambda: envoy.clusters() == {"shop-2"})
    return load.verdict()


def certify(folder: Path, name: str, alternative: str) -> tuple[str, str]:
    """Gives the paths of a certificate and its key. The first must be named `ca`."""
    certificate, key = str(folder / f"{name}.pem"), str(folder / f"{name}.key")
    command = ["openssl", "req", "-x509", "-nodes", "-subj", f"/CN={name}", "-newkey", "ec"]
    command += ["-pkeyopt", "ec_paramgen_curve:P-256", "-out", certificate, "-keyout", key]
    if name != "ca":
        command += ["-CA", str(folder / "ca.pem"), "-CAkey", str(folder / "ca.key")]
        command += ["-addext", f"subjectAltName={alternative}"]
        command += ["-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


def rotate_secrets(form: str, server: Server) -> str:
    """Over mutual TLS, with the node's id tied to its certificate."""
    authority, _ = certify(server.folder, "ca", "")
    ours, our_key = certify(server.folder, "server", "IP:127.0.0.1")
    theirs, their_key = certify(server.folder, "edge", "URI:spiffe://shop/edge")

    def new_site(name: str) -> str:
        certificate, key = (
            Path(it).read_text() for it in certify(server.folder, name, "IP:127.0.0.1")
        )
        server.edit(certificate=certificate, key=key)
        return certificate

    new_site("first")
    server.start(
        "--tls-cert", ours, "--tls-key", our_key, "--client-ca", authority, "--id-from-cert"
    )
    own = {"certificate_chain": {"filename": theirs}, "private_key": {"filename": their_key}}
    context = {
        "@type": "type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext",
        "common_tls_context": {
            "alpn_protocols": ["h2"],
            "tls_certificates": [own],
            "validation_context": {"trusted_ca": {"filename": authority}},
        },
    }
    envoy = Envoy(server, form, {"name": "tls", "typed_config": context})
    envoy.wait_until_ready()
    with Load(envoy.port, ssl.create_default_context(cafile=authority)) as load:
        second = new_site("second")
        wait_for(
            "the new secret",
            lambda: ssl.get_server_certificate(("127.0.0.1", envoy.port)) == second,
        )
        server.step()
        catch_up(server, envoy, load)
    secret = server.values["key"].splitlines()[1]
    server.edit(key=secret)
    wait_for("the NACK of a broken key", lambda: "refused secrets" in server.log())
    require(secret not in server.log(), "the key is in the log")
    return load.verdict()


def find_grpc_backend(edits: int, server: Server) -> str:
    ports = []
    for name in (b"first", b"second"):
        peer = grpc.server(ThreadPoolExecutor(2))
        method = grpc.unary_unary_rpc_method_handler(lambda *_, name=name: name)
        peer.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler("Shop", {"Ask": method})]
        )
        ports.append(peer.add_insecure_port("127.0.0.1:0"))
        peer.start()
        server.stack.callback(peer.stop, None)
    server.edit(backends=ports)
    server.start()
    os.environ["GRPC_XDS_BOOTSTRAP_CONFIG"] = json.dumps(
        {
            "xds_servers": [
                {"server_uri": f"127.0.0.1:{server.port}", "channel_creds": [{"type": "insecure"}]}
            ],
            "node": {"id": "client", "cluster": "grpc", "metadata": {"source": {"ads": {}}}},
        }
    )
    answers: list[bytes] = []
    with grpc.insecure_channel("xds:///shop", [("grpc.enable_http_proxy", 0)]) as channel:

        def is_answered_by(name: bytes) -> bool:
            answers.extend(channel.unary_unary("/Shop/Ask")(b"", timeout=10) for _ in range(20))
            return answers[-1] == name

        for step in range(edits + 1):
            server.edit(step=step)
            wait_for(f"step {step}", partial(is_answered_by, (b"first", b"second")[step % 2]))
    require("NACK" not in server.log(), "gRPC refused a response")
    return f"0 of {len(answers)} calls failed, and each of {edits} edits moved them"


def run_example(server: Server) -> str:
    """The files and the commands of the manual, on free ports."""
    manual = (Path(__file__).parents[3] / "docs/xds.md").read_text()
    ports = {port: free_port() for port in ("8080", "10000", "18000", "18001")}
    manual = re.sub("|".join(ports), lambda found: str(ports[found[0]]), manual)
    for name, text in re.findall(r"recipe: file (\S+) -->\n```\w+\n(.*?)```", manual, re.DOTALL):
        (server.folder / name).write_text(text)
    script = re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)[0]
    (server.folder / "jitsonnet-xds").symlink_to(server.binary)
    path = [str(server.folder), str(ENVOY.parent), os.environ["PATH"]]
    variables = {"PATH": os.pathsep.join(path), "HOME": str(server.folder)}
    with running(["bash", "-ec", script], server.folder / "example.log", variables) as process:
        wait_for("the commands", lambda: process.poll() is not None, 60)
        require(process.returncode == 0, "a command failed")
    require('"id": "edge-1"' in (server.folder / "example.log").read_text(), "no proxy is listed")
    return "every command succeeded"


def scenarios(edits: int) -> dict[str, Callable[[Server], str]]:
    found: dict[str, Callable[[Server], str]] = {"example": run_example}
    found["grpc"] = partial(find_grpc_backend, edits)
    for form in FORMS:
        for change in CHANGES:
            found[f"{form} edits {change}"] = partial(follow_edits, form, change, edits)
        for change in ("rename", "dns", "inline"):
            found[f"{form} restart {change}"] = partial(restart, form, change, edits)
        found[f"{form} restart unchanged"] = partial(restart_unchanged, form)
        found[f"{form} nack"] = partial(refuse, form)
        found[f"{form} secrets"] = partial(rotate_secrets, form)
    for form in ("sotw-mixed", "delta-mixed"):
        found[f"{form} edits rename"] = partial(follow_edits, form, "rename", edits)
        found[f"{form} restart rename"] = partial(restart, form, "rename", edits)
    return found


def passes(binary: str, name: str, scenario: Callable[[Server], str]) -> bool:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        backends = [stack.enter_context(backend()) for _ in range(2)]
        try:
            print(
                f"{name}: {scenario(Server(binary, folder, stack, {'backends': backends}))}",
                flush=True,
            )
        except (Failure, grpc.RpcError) as failure:
            print(f"{name}: FAILED: {failure}")
            for log in folder.glob("*.log"):
                print(f"-- {log.name}", *log.read_text().splitlines()[-15:], sep="\n", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="JITSONNET_XDS")
    parser.add_argument("--edits", type=int, default=100)
    parser.add_argument("--only", default="", metavar="PATTERN")
    given = parser.parse_args()
    chosen = [one for one in scenarios(given.edits).items() if re.search(given.only, one[0])]
    passed = sum(passes(os.path.abspath(given.binary), name, scenario) for name, scenario in chosen)
    print(f"{passed} of {len(chosen)} scenarios passed")
    return 0 if chosen and passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
