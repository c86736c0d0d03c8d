"""A fixture that serves two repositories as the Hugging Face hub would, and points the client at them."""

import hashlib
import json
import re
import threading
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

WEIGHTS = bytes(24 * 2**20)  # the client writes 10 MB at a time
CONFIG = json.dumps({"architectures": ["GPT2LMHeadModel"]}).encode()
PICKLED = {"config.json": CONFIG, "tokenizer.json": b"{}", "pytorch_model.bin": b"x", "modeling.py": b"x"}
REPOSITORIES = {"owner/model": PICKLED | {"model.safetensors": WEIGHTS}, "owner/pickled": PICKLED}
COMMIT = "a" * 40


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(f"{self.command} {self.path}")
        name, rest = re.match(r"(?:/api/models)?/([^/]+/[^/?]+)([^?]*)", self.path).groups()
        if name not in REPOSITORIES:
            self.send_error(404)
            return
        if refusal := self.server.refusal(self.command, rest):
            status, headers = refusal
            self.send_response(status)
            for header, value in (headers | {"Content-Length": "0"}).items():
                self.send_header(header, value)
            self.end_headers()
            return
        files = REPOSITORIES[name]
        if rest.startswith("/resolve"):
            if (body := files.get(rest.rpartition("/")[2])) is None:
                self.send_error(404)
                return
        elif rest.startswith("/tree"):
            entries = [
                {"type": "file", "path": path, "size": len(data), "oid": _etag(data)}
                for path, data in files.items()
            ]
            body = json.dumps(entries).encode()
        else:
            body = json.dumps({"id": name, "sha": COMMIT}).encode()
        if body is WEIGHTS and self.server.hangs_up and "Range" in self.headers:
            self.send_error(403)
            return
        self.send_response(200)
        for header, value in {
            "Content-Length": len(body),
            "ETag": _etag(body),
            "X-Repo-Commit": COMMIT,
        }.items():
            self.send_header(header, str(value))
        self.end_headers()
        if self.command == "GET":
            with suppress(OSError):
                self.wfile.write(body[: len(body) // 2])
                if body is WEIGHTS:
                    self.server.may_finish.wait(60)
                    if self.server.hangs_up:
                        return
                self.wfile.write(body[len(body) // 2 :])

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


def _etag(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Clear `hub.may_finish` to stall the weights half-way, or set `hub.hangs_up` to cut them off.

    `hub.refusal(method, path)` may give a status and headers to answer with.
    """
    import huggingface_hub
    from huggingface_hub import constants

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.may_finish = [], threading.Event()
    server.may_finish.set()
    server.hangs_up = False
    server.refusal = lambda method, path: None
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address, cache = f"http://127.0.0.1:{server.server_port}", str(tmp_path / "hub")
    settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": cache, "NO_PROXY": "127.0.0.1", "HF_HUB_OFFLINE": "0"}
    for name, value in (settings | {"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", cache)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub, "hf_hub_url", partial(huggingface_hub.hf_hub_url, endpoint=address))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    client = huggingface_hub.HfApi(address, token=False)
    for function in ("list_repo_tree", "hf_hub_download"):
        monkeypatch.setattr(huggingface_hub, function, getattr(client, function))
    yield server
    server.may_finish.set()
    server.shutdown()
    server.server_close()
