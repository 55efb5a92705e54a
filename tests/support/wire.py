"""A real HTTP client shaped like Django's test client, so that a `Tab` can use a real server."""

import gzip
import http.client
import secrets
from dataclasses import dataclass, field
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urljoin, urlsplit

from tests.support.processes import PATIENCE

#: The server was not there, or went away before it had answered.
NO_ANSWER = (ConnectionError, http.client.HTTPException)


@dataclass
class Response:
    status_code: int
    headers: http.client.HTTPMessage
    content: bytes
    bytes_sent: int
    redirect_chain: list = field(default_factory=list)
    streaming = False


class Wire:
    """One browser's cookies and one kept-alive connection. Not for several threads."""

    def __init__(self, origin, ssl_context=None):
        self.origin, self.cookies = origin.rstrip("/"), SimpleCookie()
        address = urlsplit(origin).netloc
        if origin.startswith("https:"):
            self.connection = http.client.HTTPSConnection(
                address, timeout=PATIENCE, context=ssl_context
            )
        else:
            self.connection = http.client.HTTPConnection(address, timeout=PATIENCE)

    def get(self, url, data=None, follow=False, headers=None):
        if data:
            url = urlsplit(url)._replace(query=urlencode(data, doseq=True)).geturl()
        response = self.request("GET", url, headers=headers)
        return self._follow(url, response) if follow else response

    def post(self, url, data, follow=False, headers=None):
        """A value that is an open file is uploaded."""
        kind, body = encode_form(data)
        sent = {"Content-Type": kind, "Origin": self.origin} | (headers or {})
        response = self.request("POST", url, body, sent)
        return self._follow(url, response) if follow else response

    def request(self, method, url, body=None, headers=None):
        parts = urlsplit(urljoin(self.origin, url))
        assert f"{parts.scheme}://{parts.netloc}" == self.origin, f"{url} is on another site"
        cookies = "; ".join(
            f"{name}={c.coded_value}" for name, c in self.cookies.items() if c.value
        )
        sent = {"Accept-Encoding": "gzip", "Cookie": cookies} | (headers or {})
        try:
            target = parts._replace(scheme="", netloc="", fragment="").geturl() or "/"
            self.connection.request(method, target, body, sent)
            answer = self.connection.getresponse()
            raw = answer.read()
        except BaseException:
            self.connection.close()
            raise
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        zipped = raw and answer.headers.get("Content-Encoding") == "gzip"
        content = gzip.decompress(raw) if zipped else raw
        return Response(answer.status, answer.headers, content, len(raw))

    def _follow(self, url, response):
        chain = []
        while response.status_code in (301, 302, 303):
            assert len(chain) < 10, f"{url} redirects without end"
            url = urljoin(url, response.headers["Location"])
            chain.append((url, response.status_code))
            response = self.request("GET", url)
        response.redirect_chain = chain
        return response


def encode_form(data):
    pairs = [
        (name, value)
        for name, values in data.items()
        for value in (values if isinstance(values, list | tuple) else [values])
    ]
    if not any(hasattr(value, "read") for _, value in pairs):
        return "application/x-www-form-urlencoded", urlencode(pairs).encode()
    boundary, body = secrets.token_hex(16), b""
    for name, value in pairs:
        is_file = hasattr(value, "read")
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"'
        head += f'; filename="{value.name}"' if is_file else ""
        body += f"{head}\r\n\r\n".encode() + (value.read() if is_file else str(value).encode())
        body += b"\r\n"
    return f"multipart/form-data; boundary={boundary}", body + f"--{boundary}--\r\n".encode()
