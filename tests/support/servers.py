"""The servers that a site talks to, each on a free loopback port."""

import asyncio
import shutil
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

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
    """Keeps what it is sent in `messages`. While `hangs`, it takes a message and never answers.

    With `tls` it insists on STARTTLS, and with `login` (a name and a password) on that too.
    """

    def __init__(self, *, tls=None, login=None, **options):
        self.port, self.messages, self.controller = free_port(), [], None
        self.url = f"smtp://127.0.0.1:{self.port}?from=games@example.com"
        self.hangs, self.is_holding, self.refusal = False, False, None
        self.address_refusal, self.seconds_to_accept = None, 0
        self.login, self.options = login, options
        self.options |= {"tls_context": tls, "require_starttls": bool(tls)}
        if login:
            self.options |= {"authenticator": self._authenticate, "auth_required": True}

    def start(self):
        self.controller = Controller(
            self,
            "127.0.0.1",
            self.port,
            server_hostname="localhost",
            ready_timeout=60,
            **self.options,
        )
        self.controller.start()

    def stop(self):
        if self.controller:
            self.controller.stop()
        self.controller = None

    def to(self, user):
        return [message for message in self.messages if message["To"] == user.email]

    def _authenticate(self, server, session, envelope, mechanism, given):
        is_right = (given.login.decode(), given.password.decode()) == self.login
        return AuthResult(success=is_right, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.address_refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.hangs:
            self.is_holding = True
            await asyncio.Event().wait()
        if self.refusal:
            return self.refusal
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        await asyncio.sleep(self.seconds_to_accept)
        return "250 OK"


def words_of(message):
    """All that a received mail says, in its headers and in every part."""
    parts = [part.get_content() for part in message.walk() if not part.is_multipart()]
    return "\n".join([*map(str, message.values()), *parts])
