"""A push's body, as RFC 8291 has it: one record that only the subscribed browser can read."""

import os
from base64 import urlsafe_b64decode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

RECORD_SIZE = 4_096
#: What fits in the body that every push service must take.
PAYLOAD_LIMIT = 3_993


def read_keys(p256dh: str, auth: str) -> tuple[ec.EllipticCurvePublicKey, bytes]:
    """Raises ValueError unless they are a browser's."""
    point, secret = (urlsafe_b64decode(text + "===") for text in (p256dh, auth))
    if len(secret) != 16:
        raise ValueError("The secret has 16 bytes.")
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point), secret


def point_of(key: ec.EllipticCurvePublicKey) -> bytes:
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def encrypt(payload: bytes, p256dh: str, auth: str) -> bytes:
    if len(payload) > PAYLOAD_LIMIT:
        raise ValueError(f"A push holds {PAYLOAD_LIMIT:,} bytes at most.")
    theirs, secret = read_keys(p256dh, auth)
    ours, salt = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
    point = point_of(ours.public_key())
    shared = ours.exchange(ec.ECDH(), theirs)
    seed = HKDF(SHA256(), 32, secret, b"WebPush: info\0" + point_of(theirs) + point).derive(shared)
    key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(seed)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(seed)
    header = salt + RECORD_SIZE.to_bytes(4) + len(point).to_bytes(1) + point
    # The 2 marks the last record.
    return header + AESGCM(key).encrypt(nonce, payload + b"\2", None)
