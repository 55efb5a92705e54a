import ssl

import pytest
from django.core.exceptions import ImproperlyConfigured
from kombu import Connection

from kh_site.jobs.addresses import (
    Mailbox,
    MailServer,
    read_email_url,
    read_imap_url,
    read_redis_url,
    read_reply_address,
)
from tests.support.servers import RedisServer


@pytest.mark.parametrize(
    ("url", "server"),
    [
        (" ", MailServer()),
        ("smtp://localhost", MailServer("localhost", 25)),
        ("smtp://127.0.0.1:2525/\n", MailServer("127.0.0.1", 2525)),
        ("smtp://a%40b:p%2Fw@h", MailServer("h", 587, "a@b", "p/w", starttls=True)),
        ("smtp://a:p@h?tls=False", MailServer("h", 25, "a", "p")),
        ("smtp+tls://h", MailServer("h", 587, starttls=True)),
        ("smtps://a:p@h", MailServer("h", 465, "a", "p", ssl=True)),
        ("smtp://h?from=a+b@example.org", MailServer("h", sender="a+b@example.org")),
    ],
)
def test_a_mail_server_is_read_as_hosts_write_it(url, server):
    assert read_email_url(url) == server


@pytest.mark.parametrize(
    "url",
    [
        "mail.example.org",
        "http://u:hunter2@h",
        "smtp://",
        "smtp://u:hunter2@h:99999",
        "smtp://u:hunter2/x@h",
        "smtp://u:hunter2@h?tsl=1",
        "smtp://h?tls=maybe",
        "smtps://h?tls=1",
        "smtp://h?from=nobody",
        "smtp://h?from=a@b%0ABcc:c@d",
    ],
)
def test_a_malformed_mail_server_is_refused_by_name_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match=r"^EMAIL_URL") as refusal:
        read_email_url(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    [
        *("localhost:6379", "amqp://h", "redis://h/one", "redis://h:x", "redis://h?colour=red"),
        *("redis://h?socket_timeout=soon", "redis://h?ssl_cert_reqs=none"),
        *("redis://h?socket_timeout=-1", "rediss://h?ssl_cert_reqs=bogus"),
    ],
)
def test_a_malformed_redis_is_refused_by_name(url):
    with pytest.raises(ImproperlyConfigured, match=r"^REDIS_URL"):
        read_redis_url(url)


def test_redis_over_tls_checks_the_certificate_unless_told_not_to():
    for query, wanted in [("", ssl.CERT_REQUIRED), ("?ssl_cert_reqs=none", ssl.CERT_NONE)]:
        broker = Connection(read_redis_url(f" rediss://:p@h:1/2{query} ")[0])
        assert (broker.password, broker.port, broker.virtual_host) == ("p", 1, "2")
        assert broker.ssl["ssl_cert_reqs"] == wanted


def test_the_options_that_hosts_add_reach_a_real_redis(tmp_path):
    with RedisServer(tmp_path) as server:
        query = "db=3&health_check_interval=10&socket_keepalive=true&client_name=kh"
        url, options = read_redis_url(f"{server.url}?{query}")
        with Connection(url, transport_options=options) as broker:
            client = broker.default_channel.client
            assert client.connection_pool.connection_kwargs["health_check_interval"] == 10
            assert (client.client_info()["db"], client.client_getname()) == (3, "kh")


@pytest.mark.parametrize(
    ("url", "read"),
    [
        ("imaps://a%40b.org:p%2F@mail.b.org", (993, "a@b.org", "p/", "INBOX", False, True)),
        ("imap://a:p@mail.b.org/Play", (143, "a", "p", "Play", True, False)),
        ("imap://a:p@mail.b.org:1143?tls=false", (1143, "a", "p", "INBOX", False, False)),
    ],
)
def test_a_mailbox_is_encrypted_unless_the_host_says_otherwise(url, read):
    assert read_imap_url(url) == Mailbox("mail.b.org", *read)


@pytest.mark.parametrize("url", ["pop3://a:hush@b", "imap://b", "imap://a:hush@b?x=1"])
def test_a_malformed_mailbox_is_named_without_its_password(url):
    with pytest.raises(ImproperlyConfigured, match="IMAP_URL is malformed") as refusal:
        read_imap_url(url)
    assert "hush" not in str(refusal.value)


def test_replies_go_to_the_given_address_or_the_mailboxs_or_the_senders():
    named, unnamed = (read_imap_url(f"imaps://{user}:p@b.org") for user in ("a%40b.org", "a"))
    cases = [("c@b.org", named), ("", named), ("", unnamed), ("", None)]
    found = [read_reply_address(given, mailbox, "Site <s@b.org>") for given, mailbox in cases]
    assert found == ["c@b.org", "a@b.org", "s@b.org", ""]
    with pytest.raises(ImproperlyConfigured, match="no plus sign"):
        read_reply_address("a+b@b.org", None, "")
