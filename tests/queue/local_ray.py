"""A real Ray cluster from `ray start`, which reaches nothing but this machine's loopback."""

import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from os import environ
from pathlib import Path

import psutil

from tests.support.queueing import until

LOOPBACK_ONLY = {
    # Otherwise Ray looks for its own address by way of a public DNS server's, even when told 127.0.0.1.
    # It also confines the cluster to one node.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    # Ray reports that its statistics are off. This is no URL, so the request fails before it is made.
    "RAY_USAGE_STATS_REPORT_URL": "nowhere",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}


@dataclass
class Cluster:
    address: str
    client_address: str
    scratch: Path
    """Where its jobs' folders are."""
    head: psutil.Process

    def processes(self):
        return [self.head, *self.head.children(recursive=True)]

    def trainers(self):
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                found += [process] * ("workbench.training.process:main_on_node" in process.cmdline())
        return found


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class SlowStart(Exception):
    """Ray gives a node thirty seconds to come up, which a busy machine can miss."""


@contextmanager
def local_cluster():
    with ExitStack() as running:
        for _ in range(3):
            with suppress(SlowStart):
                cluster = running.enter_context(_started())
                break
        else:
            raise SlowStart
        yield cluster


@contextmanager
def _started():
    # Short, because the path of a Unix socket has room for about a hundred characters.
    home = Path(tempfile.mkdtemp(prefix="ray", dir="/tmp"))
    (home / "scratch").mkdir()
    # Without this file, Ray asks the clouds' metadata addresses where it is, statistics or none.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    port, client_port = free_ports(2)
    own = {"HOME": str(home), "WORKBENCH_HOME": str(home / "data"), "TMPDIR": str(home / "scratch")}
    # Workers would otherwise give way to every other test, and a slow answer would count as a death.
    own |= {"RAY_worker_niceness": "0", "RAY_health_check_failure_threshold": "30"}
    command = [
        *(Path(sys.executable).with_name("ray"), "start", "--head", "--block", "--node-ip-address=127.0.0.1"),
        *(f"--port={port}", f"--ray-client-server-port={client_port}", f"--temp-dir={home / 'ray'}"),
        *("--include-dashboard=false", "--disable-usage-stats", "--no-monitor"),
        # Saying that there is no TPU keeps Ray from asking Google's metadata server about one.
        *("--num-cpus=2", "--num-gpus=0", '--resources={"TPU": 0}', "--object-store-memory=100000000"),
    ]
    with (log := home / "log.txt").open("wb") as output:
        process = subprocess.Popen(
            command, env=environ | LOOPBACK_ONLY | own, stdout=output, stderr=subprocess.STDOUT, cwd=home
        )
    cluster = Cluster(
        f"127.0.0.1:{port}", f"ray://127.0.0.1:{client_port}", home / "scratch", psutil.Process(process.pid)
    )
    try:
        until(lambda: process.poll() is not None or b"Ray runtime started" in log.read_bytes())
        if b"timed out during startup" in log.read_bytes():
            raise SlowStart
        assert process.poll() is None, log.read_text()
        yield cluster
    finally:
        with suppress(psutil.Error):
            for each in cluster.processes():
                with suppress(psutil.Error):
                    each.kill()
        process.wait()
        shutil.rmtree(home, ignore_errors=True)
