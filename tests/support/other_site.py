"""A web server on loopback that answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.servers import Stoppable


class OtherSite(Stoppable):
    """`answers` has, by path, (status, headers, body) or a function that is given the handler."""

    def __init__(self, tls=None):
        self.answers, self.calls, self.stopped = {}, [], threading.Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.calls.append((self.path, self.headers))
                answer = site.answer(self.path, self.headers)
                with suppress(OSError):
                    if callable(answer):
                        answer(self)
                        return
                    status, headers, body = answer
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.name = f"127.0.0.1:{self.port}"

    def answer(self, path, headers):
        return self.answers.get(path, (404, {}, b""))

    def serve(self, content, path="/list.json", status=200, **headers):
        """Returns its address. What is not bytes goes as JSON."""
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.answers[path] = (status, {k.replace("_", "-"): v for k, v in headers.items()}, body)
        return f"http://{self.name}{path}"

    def start(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.server.shutdown()
            self.server.server_close()
