"""Reads an incoming mail: who it is from and for, whether a person sent it, and its text."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.message import Message
from email.utils import getaddresses

import chardet

from acts.replies.html_text import text_of

#: What is read of a mail. Its text comes before its attachments.
SIZE_LIMIT = 10_000_000
#: Of all its text, with what it quotes: bytes, and lines and HTML tags together.
TEXT_LIMIT, PIECES_LIMIT = 2_000_000, 100_000
PARTS_LIMIT, DEPTH_LIMIT = 1_000, 20
#: Each may be a header or a part, which costs memory. An attachment of 10 MB has 130,000.
LINES_LIMIT = 300_000
_HEADER_LIMIT = 4_000

_RECIPIENTS = ("To", "Cc", "Delivered-To", "X-Original-To", "X-Forwarded-To", "Envelope-To")
_KEY = re.compile(r"\+([0-9a-f]{32})@")
_NOBODY = re.compile(r"(?:mailer-daemon|postmaster|(?:do-?)?not?-?reply)@")
_AWAY = re.compile(
    r"\s*(?:auto(?:matic)?[ -]?(?:reply|response)|auto:|out of (?:the )?office)", re.I
)
#: What mail programs call a character set, and the wider one that they mean.
_MEANT = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}
_MEANT |= {"iso-8859-8-i": "iso-8859-8", "shift_jis": "cp932", "windows-874": "cp874"}


class UnreadableMail(ValueError):
    """The message names the cause."""


@dataclass(frozen=True)
class Mail:
    #: The same for a copy of it.
    digest: str
    keys: tuple[str, ...]
    sender: str
    #: The receiving server has found that it is not from its sender.
    is_forged: bool
    #: A bounce, an out-of-office reply, or a list's mail.
    is_automatic: bool
    #: The public id of the notice that it answers, if it says.
    answers: str
    text: str
    #: Why the text may not be all that was meant.
    doubt: str


def read_mail(raw: bytes) -> Mail:
    if raw.lower().count(b"\ncontent-type:") > PARTS_LIMIT:
        raise UnreadableMail(f"It has over {PARTS_LIMIT:,} parts.")
    top = raw[:SIZE_LIMIT]
    if top.count(b"\n") + top.count(b"\r") - top.count(b"\r\n") > LINES_LIMIT:
        raise UnreadableMail(f"It has over {LINES_LIMIT:,} lines.")
    try:
        message = message_from_bytes(top)
        text, doubt = _text_in(message)
    except RecursionError:
        raise UnreadableMail("Its parts or its HTML are nested too deep.") from None
    if len(raw) > SIZE_LIMIT:
        doubt = f"The mail is over the limit of {SIZE_LIMIT // 1_000_000} MB."
    keys = tuple(_KEY.findall(" ".join(_header(message, name) for name in _RECIPIENTS).lower()))
    senders = [address.lower() for _, address in getaddresses([_header(message, "From")])]
    sender = senders[0] if len(senders) == 1 else ""
    identity = _header(message, "Message-ID").strip().encode(errors="replace") or raw
    answered = re.search(r"<notice\.(\w{1,40})@", _header(message, "In-Reply-To"), re.A)
    return Mail(
        digest=hashlib.sha256(f"{keys[:1]}".encode() + identity).hexdigest(),
        keys=keys,
        sender=sender,
        is_forged=_is_forged(message),
        is_automatic=_is_automatic(message, sender),
        answers=answered[1] if answered else "",
        text=text,
        doubt=doubt,
    )


def _header(message: Message, name: str) -> str:
    return ", ".join(map(str, message.get_all(name, [])))[:_HEADER_LIMIT].replace("\0", "")


def _is_forged(message: Message) -> bool:
    # Only the topmost is the receiving server's own.
    found = str(message.get("Authentication-Results", "")).lower()
    return "dmarc=fail" in found or ("spf=fail" in found and "dkim=pass" not in found)


def _is_automatic(message: Message, sender: str) -> bool:
    try:
        subject = str(make_header(decode_header(_header(message, "Subject"))))
    except (LookupError, ValueError, HeaderParseError):
        subject = ""
    return bool(
        _header(message, "Auto-Submitted").lower().partition(";")[0].strip() not in ("", "no")
        or _header(message, "Precedence").lower().strip() in ("bulk", "junk", "list", "auto_reply")
        or any(name in message for name in ("X-Autoreply", "X-Autorespond", "X-Failed-Recipients"))
        or _header(message, "Return-Path").strip() == "<>"
        or message.get_content_type() == "multipart/report"
        or _NOBODY.match(sender)
        or _AWAY.match(subject)
    )


def _text_in(message: Message) -> tuple[str, str]:
    parts = list(_shown_parts(message, 0))
    text, doubt = "\n".join(_texts_of([part for part in parts if _is_text(part)])), ""
    if "\ufffd" in text:
        doubt = "Some of its letters could not be read."
    elif any(_is_attached(part) for part in parts):
        doubt = "It has an attachment, and only words can come by mail."
    return text, doubt


def _shown_parts(part: Message, depth: int) -> Iterator[Message]:
    if depth > DEPTH_LIMIT:
        raise UnreadableMail(f"Its parts are over {DEPTH_LIMIT} deep.")
    inner = part.get_payload()
    if part.get_content_maintype() != "multipart" or not isinstance(inner, list):
        yield part
        return
    forms = [list(_shown_parts(one, depth + 1)) for one in inner if isinstance(one, Message)]
    if part.get_content_subtype() == "alternative":
        # The last is the HTML, which has the italics and whose lines no program has wrapped.
        forms = [form for form in forms if any(map(_is_text, form))][-1:]
    for form in forms:
        yield from form


def _is_text(part: Message) -> bool:
    is_plain_or_html = part.get_content_type() in ("text/plain", "text/html")
    return is_plain_or_html and not part.get_filename()


def _is_attached(part: Message) -> bool:
    """A signature, and a picture that the HTML shows, such as a logo, are not."""
    is_signature = "signature" in part.get_content_subtype()
    return not (_is_text(part) or is_signature or "Content-ID" in part)


def _texts_of(parts: list[Message]) -> Iterator[str]:
    size = pieces = 0
    for part in parts:
        data = part.get_payload(decode=True)
        assert isinstance(data, bytes)
        if (size := size + len(data)) > TEXT_LIMIT:
            raise UnreadableMail(f"Its text is over the limit of {TEXT_LIMIT:,} bytes.")
        text = _decoded(part, data)
        if (pieces := pieces + text.count("\n") + text.count("<")) > PIECES_LIMIT:
            raise UnreadableMail(f"Its text is over the limit of {PIECES_LIMIT:,} lines and tags.")
        yield _as_typed(part, text)


def _decoded(part: Message, data: bytes) -> str:
    charset = part.get_content_charset() or chardet.detect(data)["encoding"] or "utf-8"
    try:
        text = data.decode(_MEANT.get(charset, charset), "replace")
    except (LookupError, ValueError):
        text = data.decode("ascii", "replace")
    return text.replace("\0", "").replace("\r\n", "\n")  # PostgreSQL refuses NUL


def _as_typed(part: Message, text: str) -> str:
    if part.get_content_subtype() == "html":
        return text_of(text)
    if str(part.get_param("format", "")).lower() == "flowed":
        return _unflowed(text, drops_space=str(part.get_param("delsp", "")).lower() == "yes")
    return text


def _unflowed(text: str, *, drops_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deep."""
    parts: list[str] = []
    open_at = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_at:
            parts.append("\n" + "> " * depth)
        open_at = depth if words.endswith(" ") and words != "-- " else None
        parts.append(words[:-1] if drops_space and open_at is not None else words)
    return "".join(parts).removeprefix("\n")
