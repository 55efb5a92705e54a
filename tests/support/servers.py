"""The servers that a site talks to, each on a free loopback port."""

import asyncio
import grp
import imaplib
import os
import pwd
import shutil
import tempfile
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote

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


DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
mail_location = maildir:{folder}/mail
protocols = imap
listen = 127.0.0.1
{tls}
disable_plaintext_auth = no
auth_failure_delay = 0
first_valid_uid = 1
default_internal_user = {user}
default_login_user = {user}
default_internal_group = {group}
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = 0
  }}
}}
"""


class ImapServer(Stoppable):
    """Dovecot, with one mailbox. Given a trustme `certificate`, it offers STARTTLS."""

    PASSWORD = "pässword"

    def __init__(self, certificate=None):
        self.program = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin")
        if not self.program:
            pytest.skip("no dovecot on PATH")
        self.port, self.certificate = free_port(), certificate
        self.url = f"imap://play%40example.com:{quote(self.PASSWORD)}@127.0.0.1:{self.port}"

    def start(self):
        # Its sockets need a short path, and it will not read mail as root.
        self.folder = folder = Path(tempfile.mkdtemp(prefix="imap", dir="/tmp"))
        owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        os.chown(folder, owner.pw_uid, owner.pw_gid)
        tls = "ssl = no"
        if self.certificate:
            self.certificate.private_key_and_cert_chain_pem.write_to_path(folder / "tls.pem")
            tls = f"ssl_cert = <{folder}/tls.pem\nssl_key = <{folder}/tls.pem"
        names = {"user": owner.pw_name, "group": grp.getgrgid(owner.pw_gid).gr_name}
        settings = DOVECOT.format(
            folder=folder, port=self.port, password=self.PASSWORD, tls=tls, **names
        )
        (folder / "dovecot.conf").write_text(settings, "utf-8")
        self.process = Process([self.program, "-F", "-c", folder / "dovecot.conf"], folder / "log")
        self.process.wait_until(lambda: is_listening(self.port), "Dovecot")

    def stop(self):
        self.process.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    @contextmanager
    def inbox(self):
        with imaplib.IMAP4("127.0.0.1", self.port) as client:
            client.authenticate("PLAIN", lambda _: f"\0play@example.com\0{self.PASSWORD}".encode())
            client.select("INBOX")
            yield client

    def deliver(self, raw):
        with self.inbox() as client:
            assert client.append("INBOX", None, None, raw)[0] == "OK"

    def count(self, which="UNSEEN"):
        with self.inbox() as client:
            return len(client.search(None, which)[1][0].split())


class QuietHandler(BaseHTTPRequestHandler):
    def read_body(self):
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class WebServer(Stoppable):
    def __init__(self, handler):
        self.server, self.stopped = (
            ThreadingHTTPServer(("127.0.0.1", 0), handler),
            threading.Event(),
        )
        self.port = self.server.server_port
        self.origin = f"http://127.0.0.1:{self.port}"

    def start(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self.server.shutdown()
            self.server.server_close()
