"""Replies as three mail programs write them, with the whole of our mail quoted."""

import textwrap
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from html import escape

WHEN = "Thu, Dec 31, 2026 at 9:15 AM"


def received(message):
    """One of Django's messages, as its reader gets it."""
    return message_from_bytes(message.message().as_bytes(), policy=policy.default)


def part_of(mail, kind):
    return mail.get_body([kind]).get_content().replace("\r\n", "\n")


def gmail(mail, words):
    line = f"On {WHEN} {mail['From']} wrote:"
    quoted = [f"> {one}" for one in wrapped(part_of(mail, "plain"))]
    text = "\n".join([*wrapped(words), "", *textwrap.wrap(line, 60), "", *quoted, ">"])
    lines = "".join(f"<div>{escape(one) or '<br>'}</div>" for one in words.split("\n"))
    html = (
        f'<div dir="ltr">{lines}</div><br><div class="gmail_quote"><div class="gmail_attr">'
        f'{escape(line)}<br></div><blockquote class="gmail_quote" style="border-left:1px solid">'
        f"{body_of(mail)}</blockquote></div>"
    )
    return text, html


def outlook(mail, words):
    fields = {"From": mail["From"], "Sent": "31 December 2026 09:15"}
    fields |= {"To": mail["To"], "Subject": mail["Subject"]}
    header = "\n".join(f"{name}: {value}" for name, value in fields.items())
    text = f"{words}\n\n{'_' * 32}\n{header}\n\n{part_of(mail, 'plain')}"
    lines = "".join(
        f'<p class="MsoNormal">{escape(one) or "&nbsp;"}<o:p></o:p></p>\n'
        for one in f"{words}\n".split("\n")
    )
    header = "<br>\n".join(f"<b>{name}:</b> {escape(value)}" for name, value in fields.items())
    html = (
        f"<html><head><style>p {{ margin: 0 }}</style></head><body>{lines}<hr>"
        f'<div id="divRplyFwdMsg"><font>{header}</font><div>&nbsp;</div></div>'
        f"<div>{body_of(mail)}</div></body></html>"
    )
    return text, html


def apple_mail(mail, words):
    line = f"On 31 Dec 2026, at 09:15, {mail['From']} wrote:"
    quoted = "\n".join(
        f"> {one}" for one in f"{line}\n\n\ufeff{part_of(mail, 'plain')}".split("\n")
    )
    text = f"{words}\n\nSent from my iPhone\n\n{quoted}"
    html = (
        f'<html><body dir="auto">{escape(words).replace(chr(10), "<br>")}<br><br>'
        f'<div dir="ltr">Sent from my iPhone</div><div dir="ltr"><br><blockquote type="cite">'
        f'{escape(line)}<br><br></blockquote></div><blockquote type="cite">\ufeff{body_of(mail)}'
        "</blockquote></body></html>"
    )
    return text, html


PROGRAMS = [gmail, outlook, apple_mail]


def wrapped(text):
    return [line for one in text.split("\n") for line in textwrap.wrap(one, 76) or [""]]


def body_of(mail):
    return part_of(mail, "html").partition("<body")[2].partition(">")[2].partition("</body>")[0]


def reply(mail, words, program=gmail, *, forms=("plain", "html"), charset="utf-8", **headers):
    """The bytes that arrive. A header's name has underscores for its hyphens."""
    answer = EmailMessage()
    usual = {"From": mail["To"], "To": mail["Reply-To"] or mail["From"]}
    usual |= {"Subject": f"Re: {mail['Subject']}", "In-Reply-To": mail["Message-ID"]}
    usual |= {"Message-ID": make_msgid(domain="example.com")}
    for name, value in (usual | {n.replace("_", "-"): v for n, v in headers.items()}).items():
        if value is not None:
            answer[name] = value
    for form, content in zip(("plain", "html"), program(mail, words), strict=True):
        if form in forms:
            content = content.encode(charset, "xmlcharrefreplace").decode(charset)
            add = answer.add_alternative if "Content-Type" in answer else answer.set_content
            add(content, subtype=form, charset=charset, cte="quoted-printable")
    return answer.as_bytes()
