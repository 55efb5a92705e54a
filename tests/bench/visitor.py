"""A browser at its cheapest, since thousands of them share the machine with the site."""

import asyncio
import re
import time
import zlib
from urllib.parse import urlencode, urlsplit

from tests.support.processes import PATIENCE

HEADER = re.compile(r"(?i)\n(content-length|content-encoding|location|set-cookie): ([^;\r]*)")


class Visitor:
    """One browser's cookies and its kept connection. Each request's time is added to `times`."""

    def __init__(self, origin, cookies, times):
        self.origin, self.address = origin, urlsplit(origin)
        self.cookies, self.times, self.streams = dict(cookies), times, None

    async def open(self, url, form=None, *, htmx=False):
        """The page, after any redirect. With a `form` it is posted."""
        start = time.perf_counter()
        try:
            async with asyncio.timeout(PATIENCE):
                status, headers, content = await self._exchange(self._request(url, form, htmx))
        except BaseException:
            self.close()
            raise
        finally:
            self.times.append(time.perf_counter() - start)
        assert status < 400, f"{status} from {url}"
        if "location" in headers:
            return await self.open(headers["location"].partition("#")[0])
        return zlib.decompress(content, 31) if "content-encoding" in headers else content

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None

    def _request(self, url, form, htmx):
        body = urlencode(form, doseq=True) if form else ""
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        lines = [f"{'POST' if form else 'GET'} {url} HTTP/1.1", f"Host: {self.address.netloc}"]
        lines += ["Accept-Encoding: gzip", f"Cookie: {cookies}", *["HX-Request: true"] * htmx]
        if form:
            lines += ["Content-Type: application/x-www-form-urlencoded", f"Origin: {self.origin}"]
            lines += [f"Content-Length: {len(body)}"]
        return "\r\n".join([*lines, "", body]).encode()

    async def _exchange(self, request):
        if not self.streams:
            self.streams = await asyncio.open_connection(self.address.hostname, self.address.port)
        reader, writer = self.streams
        writer.write(request)
        head, headers = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1"), {}
        for name, value in HEADER.findall(head):
            headers[name.lower()] = value
            if name.lower() == "set-cookie":
                self.cookies.update([value.split("=", 1)])
        status = int(head.split(maxsplit=2)[1])
        length = 0 if status == 204 else int(headers["content-length"])
        return status, headers, await reader.readexactly(length)
