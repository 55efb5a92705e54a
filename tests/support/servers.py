"""The servers that a site talks to, each on a free loopback port."""

import asyncio
import json
import shutil
import threading
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

from tests.support.processes import Process, free_port, is_listening


class Stoppable:
    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()


class RedisServer(Stoppable):
    """It saves nothing, so stopping it loses all that it held."""

    def __init__(self, folder):
        if not shutil.which("redis-server"):
            pytest.skip("no redis-server on PATH")
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = Process(command, self.folder / "redis.log", cwd=self.folder)
        self.process.wait_until(lambda: is_listening(self.port), "Redis")

    def stop(self):
        self.process.kill()


class SmtpServer(Stoppable):
    """Keeps what it is sent in `messages`. While `hangs`, it takes a message and never answers."""

    def __init__(self):
        self.port, self.messages, self.controller = free_port(), [], None
        self.url = f"smtp://127.0.0.1:{self.port}?from=games@example.com"
        self.hangs, self.is_holding, self.refusal = False, False, None

    def start(self):
        self.controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=60
        )
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def to(self, user):
        return [message for message in self.messages if message["To"] == user.email]

    async def handle_DATA(self, server, session, envelope):
        if self.hangs:
            self.is_holding = True
            await asyncio.Event().wait()
        if self.refusal:
            return self.refusal
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


def words_of(message):
    """All that a received mail says, in its headers and in every part."""
    parts = [part.get_content() for part in message.walk() if not part.is_multipart()]
    return "\n".join([*map(str, message.values()), *parts])


class DiscordStandIn(Stoppable):
    """Notes each call in `calls`, and gives the `answers` (status, headers, body) lined up."""

    def __init__(self):
        calls, answers = self.calls, self.answers = [], []

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                sent = json.loads(raw) if raw else None
                text = json.dumps(sent, ensure_ascii=False)
                calls.append(
                    SimpleNamespace(method=self.command, path=self.path, json=sent, text=text)
                )
                usual = (200, {}, {"id": str(1000 + len(calls))})
                status, headers, body = answers.pop(0) if answers else usual
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            do_GET = do_POST = do_PATCH = do_DELETE = answer

            def log_message(self, *arguments):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        self.url = f"{self.origin}/api/webhooks/1/zzhooktoken"

    def start(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
