"""The address check as a pure function, and the client against a stand-in on loopback."""

import gzip
import socket
import ssl

import pytest
import trustme

from kh_site.outbound import FetchError, read_target, request
from kh_site.outbound.addresses import check_addresses, is_public
from tests.support.other_site import OtherSite

PRIVATE = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.0.1 172.16.0.1 192.0.0.9 192.0.2.1 192.168.1.1
    198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 ::ffff:1.2.3.4
    64:ff9b::a00:1 64:ff9b:1::1 2001::1 2001:db8::1 2002:7f00:1:: fc00::1 fe80::1%1 fec0::1 ff0e::1
"""
UNREADABLE = ["", "a.example", "file:///a", "https://a.example:0", "https://a.example:99999"]
UNREADABLE += ["https://[", "https://a..example", "https://a.example/\r\nA: b", "https://a\\b/"]


def test_only_addresses_on_the_public_internet_pass():
    assert [each for each in PRIVATE.split() if is_public(each)] == []
    assert all(map(is_public, ["1.2.3.4", "172.32.0.1", "2a00::1", "64:ff9b::102:304"]))
    with pytest.raises(FetchError, match=r"KH_ALLOW_FETCH=a\.example"):
        check_addresses(read_target("https://a.example/"), ["1.2.3.4", "10.0.0.1"])
    check_addresses(read_target("http://a.example/", ["a.example"]), ["10.0.0.1"])


def test_an_address_is_read_one_way_or_refused():
    assert read_target("https://Bü.example:443/a é?b=1#c").url == (
        "https://xn--b-eha.example/a%20%C3%A9?b=1"
    )
    for url, cause in {
        "http://a.example/": "must start with https",
        "http://b.example.a.example/": "must start with https",
        "https://10.0.0.1/": "not on the public",
        "https://[::ffff:7f00:1]/": "not on the public",
        "https://b.example@a.example/": "password",
        "https://a.example/" + "a" * 2000: "2,000 characters",
        **dict.fromkeys(UNREADABLE, "not a web address"),
    }.items():
        with pytest.raises(FetchError, match=cause):
            read_target(url, ["b.example"])


@pytest.fixture
def other(settings):
    settings.ALLOW_FETCH = ["127.0.0.1"]
    with OtherSite() as site:
        yield site


def get(url, seconds=30):
    return request("GET", url, seconds=seconds, most_bytes=1000)


def test_a_redirect_is_an_answer_and_size_is_limited_and_nothing_is_unpacked(other):
    moved = other.serve(b"", "/moved", 302, Location=other.serve(b"a" * 1000))
    assert (get(moved).status, len(other.calls)) == (302, 1)
    assert other.calls[0][1]["Accept-Encoding"] == "identity"
    assert get(other.serve(b"a" * 1000)).body == b"a" * 1000
    for body, headers, cause in [
        (b"a" * 1001, {}, "over the limit"),
        (gzip.compress(b"a" * 100_000), {"Content_Encoding": "gzip"}, "is compressed"),
        (b"abc", {"Content_Length": "9"}, "broken"),
    ]:
        with pytest.raises(FetchError, match=cause):
            get(other.serve(body, **headers))


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nA: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_an_answer_that_trickles_is_ended(other, start):
    def trickle(handler):
        handler.wfile.write(start)
        while not other.stopped.wait(0.02):
            handler.wfile.write(b"a")

    other.answers["/zzsecret"] = trickle
    with pytest.raises(FetchError, match=f"^{other.name} took over 0.2 seconds to answer.$"):
        get(f"http://{other.name}/zzsecret", seconds=0.2)


def test_a_name_is_looked_up_once_and_its_certificate_checked(settings, monkeypatch, tmp_path):
    authority, tls, asked = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    authority.issue_cert("friend.example").configure_cert(tls)
    tls.sni_callback = lambda _, name, __: asked.append(f"SNI {name}")
    look_up = socket.getaddrinfo

    def all_are_the_stand_in(host, *arguments, **options):
        asked.append(host)
        return look_up("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", all_are_the_stand_in)
    with OtherSite(tls) as other:
        other.serve(b"hello", "/")
        url = f"https://friend.example:{other.port}/"
        with pytest.raises(FetchError, match="not on the public internet"):
            get(url)
        assert asked == ["friend.example"]
        settings.ALLOW_FETCH = ["friend.example", "stranger.example"]
        with pytest.raises(FetchError, match="cannot be trusted"):
            get(url)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        with pytest.raises(FetchError, match="cannot be trusted"):
            get(url.replace("friend", "stranger"))
        asked.clear()
        assert get(url).body == b"hello"
    assert asked == ["friend.example", "127.0.0.1", "SNI friend.example"]
    assert [headers["Host"] for _, headers in other.calls] == [f"friend.example:{other.port}"]
