"""Reads REDIS_URL, EMAIL_URL and IMAP_URL. An error never repeats a password."""

import re
from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

from django.core.exceptions import ImproperlyConfigured

REDIS_FORM = "redis://:password@host:6379/0"
MAIL_FORM = "smtp+tls://user:password@host:587?from=games@example.org"
IMAP_FORM = "imaps://user:password@host:993/INBOX"
#: Each scheme's usual port, and how it is encrypted.
MAIL_SCHEMES = {
    "smtp": (25, None),
    "smtp+tls": (587, "tls"),
    "submission": (587, "tls"),
    "smtps": (465, "ssl"),
    "smtp+ssl": (465, "ssl"),
}
REDIS_OPTIONS: dict[str, type] = {
    "client_name": str,
    "health_check_interval": int,
    "max_connections": int,
    "retry_on_timeout": bool,
    "socket_connect_timeout": float,
    "socket_keepalive": bool,
    "socket_timeout": float,
}
REDIS_TLS = ("ssl_ca_certs", "ssl_cert_reqs", "ssl_certfile", "ssl_check_hostname", "ssl_keyfile")
CHECKS = re.compile("required|optional|none|CERT_(REQUIRED|OPTIONAL|NONE)")
ANSWERS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


@dataclass(frozen=True)
class MailServer:
    host: str = ""
    port: int = 25
    user: str = ""
    password: str = ""
    starttls: bool = False
    ssl: bool = False
    sender: str = ""


@dataclass(frozen=True)
class Mailbox:
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    folder: str
    starttls: bool
    ssl: bool


def read_redis_url(text: str) -> tuple[str, dict[str, object]]:
    """Celery's broker URL and transport options. Celery takes only TLS options in the URL."""
    if not (text := text.strip()):
        return "", {}
    try:
        url = _split(text, ["redis", "rediss"])
        given = dict(parse_qsl(url.query))
        database = given.pop("db", url.path.removeprefix("/"))
        if database and not (database.isascii() and database.isdigit()):
            raise ValueError("what follows the host must be a database number")
        tls = {name: given.pop(name) for name in REDIS_TLS if name in given}
        if tls and url.scheme != "rediss":
            raise ValueError("options for TLS need rediss://")
        if url.scheme == "rediss" and not CHECKS.fullmatch(
            tls.setdefault("ssl_cert_reqs", "required")
        ):
            raise ValueError("ssl_cert_reqs= must be required, optional or none")
        options = {name: _redis_option(given, name) for name in given}
    except ValueError as error:
        raise _malformed("REDIS_URL", error, REDIS_FORM) from None
    return url._replace(path=f"/{database or 0}", query=urlencode(tls)).geturl(), options


def _redis_option(options: dict[str, str], name: str) -> object:
    if name not in REDIS_OPTIONS:
        raise ValueError(f"its options may be {', '.join([*REDIS_OPTIONS, *REDIS_TLS])}")
    if REDIS_OPTIONS[name] is bool:
        return _answer(options, name, False)
    kind = REDIS_OPTIONS[name]
    if kind is not str and not re.fullmatch(r"\d+" if kind is int else r"\d+\.?\d*", options[name]):
        raise ValueError(f"{name}= must be a number")
    return kind(options[name])


def read_email_url(text: str) -> MailServer:
    if not (text := text.strip()):
        return MailServer()
    try:
        return _mail_server(_split(text, list(MAIL_SCHEMES)))
    except ValueError as error:
        raise _malformed("EMAIL_URL", error, MAIL_FORM) from None


def _mail_server(url: SplitResult) -> MailServer:
    # A plus sign is part of many addresses, and so is not read as a space.
    options = dict(parse_qsl(url.query.replace("+", "%2B"), keep_blank_values=True))
    if options.keys() - {"from", "tls", "ssl"} or url.path.strip("/"):
        raise ValueError("only ?from=, ?tls= and ?ssl= may follow the host")
    sender = options.get("from", "")
    if "from" in options and not (sender.isprintable() and "@" in parseaddr(sender)[1][1:-1]):
        raise ValueError("from= must be a mail address")
    port, encryption = MAIL_SCHEMES[url.scheme]
    ssl = _answer(options, "ssl", encryption == "ssl")
    # A password crosses the network in the clear only if the host asks for that.
    starttls = _answer(options, "tls", not ssl and (encryption == "tls" or bool(url.password)))
    if ssl and starttls:
        raise ValueError("it asks for both tls and ssl")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    port = url.port or (465 if ssl else 587 if starttls else port)
    return MailServer(url.hostname or "", port, user, password, starttls, ssl, sender)


def read_imap_url(text: str) -> Mailbox | None:
    if not (text := text.strip()):
        return None
    try:
        url = _split(text, ["imaps", "imap"])
        options, ssl = dict(parse_qsl(url.query, keep_blank_values=True)), url.scheme == "imaps"
        if options.keys() - {"tls"}:
            raise ValueError("only ?tls= may follow the folder")
        if not (url.username and url.password):
            raise ValueError("it needs a name and a password")
        folder = unquote(url.path.strip("/")) or "INBOX"
        if not re.fullmatch(r"[\w ./\[\]-]+", folder, re.A):
            raise ValueError("name the folder in plain letters and digits")
        # A password crosses the network in the clear only if the host asks for that.
        is_local = url.hostname in ("localhost", "127.0.0.1", "::1")
        starttls = not ssl and _answer(options, "tls", not is_local)
    except ValueError as error:
        raise _malformed("IMAP_URL", error, IMAP_FORM) from None
    user, password, port = unquote(url.username), unquote(url.password), 993 if ssl else 143
    return Mailbox(url.hostname or "", url.port or port, user, password, folder, starttls, ssl)


def read_reply_address(text: str, mailbox: Mailbox | None, sender: str) -> str:
    """KH_REPLY_ADDRESS or, with a mailbox, its name if that is an address, or else the sender's."""
    if not text.strip() and mailbox:
        text = mailbox.user if "@" in mailbox.user else sender
    address = parseaddr(text)[1]
    if text.strip() and not re.fullmatch(r"[\w.=-]{1,31}@[\w.:\[\]-]+", address, re.A):
        cause = "it needs 1 to 31 plain characters and no plus sign before the @"
        raise _malformed("KH_REPLY_ADDRESS", ValueError(cause), "play@example.org")
    return address


def _answer(options: dict[str, str], name: str, default: bool) -> bool:
    if name not in options:
        return default
    if options[name].lower() not in ANSWERS:
        raise ValueError(f"{name}= must be true or false")
    return ANSWERS[options[name].lower()]


def _split(text: str, schemes: list[str]) -> SplitResult:
    try:
        url = urlsplit(text)
        is_sound = url.port != 0 and not url.fragment
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValueError("its host or port cannot be read (percent-encode / ? # in a password)")
    if url.scheme not in schemes:
        raise ValueError("it must start with " + " or ".join(f"{one}://" for one in schemes))
    if not url.hostname or " " in url.hostname:
        raise ValueError("it names no host")
    return url


def _malformed(name: str, cause: ValueError, form: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} is malformed: {cause}. Write it as {form}")
