"""Stalled uploads and paused downloads, served directly and behind the shipped Caddyfile."""

import http.client
import shutil
import socket
import ssl
from contextlib import ExitStack, closing, contextmanager

import pytest

from tests.deploy import compose
from tests.support.processes import PATIENCE, Process, free_port, wait_until
from tests.support.site import clean_environment
from tests.support.tab import Tab
from tests.support.turn import play_a_turn
from tests.support.wire import Wire

CLIENTS = 50
FILE_BYTES = 18 * 2**20  # more than the buffers on the way can hold
DOWNLOAD = b"GET /static/large.bin HTTP/1.1\r\nHost: localhost\r\n\r\n"
ESTABLISHED = 1


def upload(length=5 * 2**20, path="/accounts/login/", cookie=""):
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        f"Cookie: csrftoken={'a' * 32}; {cookie}\r\n"
        "Content-Type: application/octet-stream\r\n\r\n"
    ).encode()


class Front:
    """Where clients connect: the site itself, or Caddy."""

    def __init__(self, port, trust=None):
        self.port, self.trust = port, trust
        self.origin = f"https://localhost:{port}" if trust else f"http://127.0.0.1:{port}"

    def send(self, data):
        client = socket.socket()
        client.settimeout(PATIENCE)
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        client.connect(("127.0.0.1", self.port))
        if self.trust:
            client = self.trust.wrap_socket(client, server_hostname="localhost")
        client.sendall(data)
        return client

    def enter(self, account):
        tab = Tab(client=Wire(self.origin, self.trust), url="/")
        token = {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")}
        return tab.send("post", f"/demo/enter/{account}/", token)

    def connections(self):
        """How many the server holds open, by the kernel's table."""
        with open("/proc/net/tcp") as table:  # noqa: PTH123
            rows = [line.split() for line in table][1:]
        ours = [row for row in rows if int(row[1].partition(":")[2], 16) == self.port]
        return sum(int(row[3], 16) == ESTABLISHED for row in ours)


@pytest.fixture
def serving(new_site, tmp_path):
    @contextmanager
    def serve(way, *, seconds):
        port = free_port()
        address = f"https://localhost:{port}" if way == "caddy" else None
        site = new_site(with_demo=True, KH_STALL_SECONDS=seconds, KH_SITE_URL=address)
        assert (site.data / "static.sha256").exists(), "or starting would empty the folder"
        (site.data / "static/large.bin").write_bytes(bytes(FILE_BYTES))
        with ExitStack() as stack:
            server = stack.enter_context(site.serve("--demo", "--workers", "1"))
            if way == "caddy":
                yield stack.enter_context(caddy(tmp_path, port, site.port, seconds))
            else:
                yield Front(site.port)
        assert "Traceback" not in server.output

    return serve


@contextmanager
def caddy(folder, port, site_port, seconds):
    if not shutil.which("caddy"):
        pytest.skip("caddy is not installed")
    text = compose.caddyfile_for_loopback(free_port())
    for timeout in ("read_body 30m", "write 1h"):
        assert timeout in text
        text = text.replace(timeout, f"{timeout.split()[0]} {2 * seconds}s")
    (folder / "Caddyfile").write_text(text)
    home = {f"XDG_{kind}_HOME": folder for kind in ("DATA", "CONFIG")}
    names = clean_environment(DOMAIN=f"localhost:{port}", UPSTREAM=f"127.0.0.1:{site_port}", **home)
    with Process(["caddy", "run"], folder / "caddy.log", cwd=folder, env=names) as proxy:
        proxy.wait_to_say("certificate obtained successfully")
        root = folder / "caddy/pki/authorities/local/root.crt"
        yield Front(port, ssl.create_default_context(cafile=root))


def stall(front, stack):
    """The uploads and the downloads, each of which has begun."""
    uploads = [stack.enter_context(front.send(upload() + bytes(100_000))) for _ in range(CLIENTS)]
    downloads = [answer(stack.enter_context(front.send(DOWNLOAD))) for _ in range(CLIENTS)]
    for download in downloads:
        stack.enter_context(closing(download))
    return uploads, downloads


def answer(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return response


@pytest.mark.parametrize("way", ["direct", "caddy"])
def test_others_read_and_post_while_a_hundred_clients_stall(serving, way):
    with serving(way, seconds=3600) as front, ExitStack() as stack:
        uploads, downloads = stall(front, stack)
        player = front.enter("player1")
        play_a_turn(player, front.enter("creator"))
        assert player.get("/healthz").status == 200

        # The slow ones were waiting all along, and may still finish.
        assert front.connections() >= 2 * CLIENTS
        assert downloads[0].read() == bytes(FILE_BYTES)
        uploads[0].sendall(bytes(5 * 2**20 - 100_000))
        assert answer(uploads[0]).status == 403, "the site's own answer, for want of a token"


@pytest.mark.parametrize("way", ["direct", "caddy"])
def test_clients_that_stall_are_cut_off(serving, way):
    with serving(way, seconds=4) as front, ExitStack() as stack:
        _, downloads = stall(front, stack)
        wait_until(lambda: front.connections() == 0, "the server to hang up")
        with pytest.raises((http.client.IncompleteRead, OSError)):
            downloads[0].read()


def test_a_body_that_may_not_be_sent_is_refused_before_it_arrives(serving):
    path = "/lands/saltmere/upload/"
    with serving("direct", seconds=4) as front:
        session = f"sessionid={front.enter('creator').client.cookies['sessionid'].value}"
        for head, status, cause in [
            (upload(2**25 + 1), 413, b"more than 32 MB"),
            (upload(2**25 + 1, path), 413, b"Sign in"),
            (upload(200 * 2**20 + 1, path, session), 413, b"more than 200 MB"),
            (upload(2**25 + 1, path, session), 408, b"too slowly"),
        ]:
            with front.send(head) as client, closing(answer(client)) as response:
                assert (response.status, cause in response.read()) == (status, True)
