"""llama.cpp's and Ollama's servers, started on loopback for one test."""

import json
import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager

import pytest


def program(name):
    if not (path := shutil.which(name)):
        pytest.skip(f"{name} is not on the PATH; conda-forge has it")
    return path


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, ready, log, variables=None):
    """Gives `ask(route, **body)`."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(route, **body):
        data = json.dumps(body).encode() if body else None
        with direct.open(f"http://127.0.0.1:{port}/{route}", data, timeout=300) as reply:
            return json.loads(reply.read().decode(errors="replace"))

    with log.open("wb") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | (variables or {}))
    try:
        deadline = time.monotonic() + 120
        while True:
            assert server.poll() is None and time.monotonic() < deadline, log.read_text(errors="replace")[
                -2000:
            ]
            try:
                ask(ready)
                break
            except OSError:
                time.sleep(0.05)
        yield ask
    finally:
        server.terminate()
        server.wait()


def llama_server(file):
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --threads 1 --ctx-size 256 --parallel 1 --no-warmup --offline"
    command = [program("llama-server"), "--model", str(file), *options.split(), "--fit", "off"]
    return serving(command, port, "health", file.with_suffix(".log"))


@contextmanager
def ollama(folder):
    """The folder's Modelfile is made into the model `exported`."""
    port = free_port()
    variables = {"HOME": str(folder / "home"), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    with serving([program("ollama"), "serve"], port, "api/version", folder / "ollama.log", variables) as ask:
        made = subprocess.run(
            ["ollama", "create", "exported"], cwd=folder, env=os.environ | variables, capture_output=True
        )
        assert made.returncode == 0, made.stderr[-500:]
        yield ask
