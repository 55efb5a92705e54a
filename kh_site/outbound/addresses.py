"""Which addresses may be called. Nothing here touches the network."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit

from kh_site.environment import DEFAULT_PORTS, HOST_NAME, bracketed

URL_LIMIT = 2_000

_GLOBAL_V6 = ip_network("2000::/3")
#: How a host with only IPv6 reaches IPv4: the address is in the last 32 bits.
_NAT64 = ip_network("64:ff9b::/96")
#: Tunnels and reserved ranges, some of which some versions of Python call global.
_SPECIAL = [
    ip_network(text)
    for text in ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")
]


class FetchError(Exception):
    """A call that was refused or failed. Its message never has the path, which may be a secret."""


@dataclass(frozen=True)
class Target:
    scheme: str
    #: In lower-case ASCII, and without brackets.
    host: str
    port: int
    #: With its query.
    path: str
    #: Whether the site's host has allowed it by name, so that it may be private or not https.
    is_allowed: bool

    @property
    def netloc(self) -> str:
        port = "" if self.port == DEFAULT_PORTS[self.scheme] else f":{self.port}"
        return bracketed(self.host) + port

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.netloc}{self.path}"


def read_target(url: str, allowed: Collection[str] = ()) -> Target:
    """Raises FetchError for what can be refused without looking a name up."""
    unreadable = FetchError("That is not a web address, such as https://play.example.org/shared/….")
    if len(url) > URL_LIMIT:
        raise FetchError(f"An address has {URL_LIMIT:,} characters at most.")
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode().lower(), parts.port
        path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
        path = quote(path, safe="%/?&=:@!$'()*+,;")
    except ValueError:
        raise unreadable from None
    is_plain = HOST_NAME.fullmatch(bracketed(host)) and not re.search(r"[\x00-\x1f\\]", url)
    if parts.scheme not in DEFAULT_PORTS or not is_plain or port == 0:
        raise unreadable
    if "@" in parts.netloc:
        raise FetchError("An address with a name or a password in it cannot be used.")
    port = port or DEFAULT_PORTS[parts.scheme]
    target = Target(parts.scheme, host, port, path, bracketed(host) in allowed)
    if target.scheme != "https" and not target.is_allowed:
        raise FetchError(f"The address must start with https://. {_how_to_allow(target)}")
    with suppress(ValueError):
        check_addresses(target, [str(ip_address(host))])
    return target


def check_addresses(target: Target, addresses: Iterable[str]) -> None:
    """One private address among a name's is enough to refuse it."""
    if not (target.is_allowed or all(map(is_public, addresses))):
        raise FetchError(f"{target.host} is not on the public internet. {_how_to_allow(target)}")


def is_public(text: str) -> bool:
    address = ip_address(text)
    if address in _NAT64:
        address = IPv4Address(address.packed[-4:])
    if isinstance(address, IPv6Address) and address not in _GLOBAL_V6:
        return False
    is_special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not is_special


def _how_to_allow(target: Target) -> str:
    return f"Whoever hosts this site can allow it with KH_ALLOW_FETCH={bracketed(target.host)}."
