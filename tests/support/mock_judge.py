"""An OpenAI-compatible server on loopback, whose answers a test scripts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    authorization: str | None
    body: dict

    @property
    def question(self):
        return self.body["messages"][0]["content"]


class MockJudge:
    """`answer(request)` gives the judge's reply, or a status with a body and headers, or None to hang."""

    def __init__(self, answer=lambda request: "Score: 7"):
        self.answer, self.requests = answer, []
        self._closed, judge = threading.Event(), self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                judge.requests.append(request := Request(self.path, self.headers["Authorization"], body))
                if (answer := judge.answer(request)) is None:
                    judge._closed.wait()
                    return
                if isinstance(answer, str):
                    answer = 200, json.dumps({"choices": [{"message": {"content": answer}}]}), {}
                status, text, headers = answer
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text.encode())

            def log_message(self, *_):
                pass

        ThreadingHTTPServer.request_queue_size = 64
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
