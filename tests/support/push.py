"""A push service on loopback, and the browsers behind it. It refuses what real services do."""

import json
import os
import re
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode

import http_ece
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from acts.push.signing import public_key
from acts.push.writes import subscribe
from tests.support.servers import QuietHandler, WebServer


def encoded(data):
    return urlsafe_b64encode(data).decode().rstrip("=")


def decoded(text):
    return urlsafe_b64decode(text + "===")


class Browser:
    def __init__(self, endpoint, site_key):
        self.endpoint, self.site_key, self.shown = endpoint, site_key, []
        self.key, self.secret = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)

    @property
    def subscription(self):
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return {"endpoint": self.endpoint, "p256dh": encoded(point), "auth": encoded(self.secret)}

    def take(self, body):
        payload = http_ece.decrypt(body, private_key=self.key, auth_secret=self.secret)
        self.shown.append(json.loads(payload)["notification"])


class PushStandIn(WebServer):
    """Any `answers` (status, headers) lined up come first. Delete a browser to end it."""

    def __init__(self):
        self.browsers, self.answers = {}, []
        service = self

        class Handler(QuietHandler):
            def do_POST(self):
                self.reply(*service.answer(self.path, self.headers, self.read_body()))

        super().__init__(Handler)

    def browser(self, site_key):
        path = f"/send/{os.urandom(8).hex()}"
        return self.browsers.setdefault(path, Browser(self.origin + path, site_key))

    def subscribed(self, user):
        browser = self.browser(public_key())
        browser.device = subscribe(actor=user, name="A phone", **browser.subscription)
        return browser

    def answer(self, path, headers, body):
        if self.answers:
            return self.answers.pop(0)
        if path not in self.browsers:
            return 410, {}
        if not (headers.get("TTL", "").isdigit() and headers["Content-Encoding"] == "aes128gcm"):
            return 400, {}
        if not self._is_signed(headers.get("Authorization", ""), self.browsers[path].site_key):
            return 403, {}
        if len(body) > 4_096:
            return 413, {}
        self.browsers[path].take(body)
        return 201, {}

    def _is_signed(self, authorization, site_key):
        found = re.fullmatch(r"vapid t=([\w-]+\.([\w-]+))\.([\w-]+), ?k=([\w-]+)", authorization)
        if not found or found[4] != site_key:
            return False
        key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decoded(site_key))
        halves = decoded(found[3])[:32], decoded(found[3])[32:]
        signature = encode_dss_signature(*map(int.from_bytes, halves))
        try:
            key.verify(signature, found[1].encode(), ec.ECDSA(SHA256()))
        except InvalidSignature:
            return False
        claims = json.loads(decoded(found[2]))
        is_fresh = 0 < claims["exp"] - time.time() <= 24 * 3600
        return is_fresh and claims["aud"] == self.origin and claims["sub"].startswith("mailto:")
