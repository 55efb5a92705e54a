"""A web server on loopback that answers as a test tells it to."""

import json
from contextlib import suppress

from tests.support.servers import QuietHandler, WebServer


class OtherSite(WebServer):
    """`answers` has, by path, (status, headers, body) or a function that is given the handler."""

    def __init__(self, tls=None):
        self.answers, self.calls = {}, []
        site = self

        class Handler(QuietHandler):
            def do_GET(self):
                site.calls.append((self.path, self.headers))
                answer = site.answer(self.path, self.headers)
                with suppress(OSError):
                    if callable(answer):
                        answer(self)
                        return
                    self.reply(*answer)

        super().__init__(Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.name = f"127.0.0.1:{self.port}"

    def answer(self, path, headers):
        return self.answers.get(path, (404, {}, b""))

    def serve(self, content, path="/list.json", status=200, **headers):
        """Returns its address. What is not bytes goes as JSON."""
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.answers[path] = (status, {k.replace("_", "-"): v for k, v in headers.items()}, body)
        return f"http://{self.name}{path}"
