"""Which words of a mail are its writer's."""

import html
import io
import random
from email.message import EmailMessage

import pytest
from django.core.management import CommandError, call_command

from acts.notices.reply_addresses import MARKER
from acts.replies.cutting import cut_reply
from acts.replies.message import UnreadableMail, read_mail
from tests.support.mail_programs import PROGRAMS, gmail, reply

OURS = (
    f"{MARKER}\n\nA new result\n\n[Private to Isolde]\nThe abbot did it.\n\n-- \nUnsubscribe: x\n"
)
QUOTED = "".join(f"> {line}\n" for line in OURS.splitlines())
MIXED = b"Content-Type: multipart/mixed; boundary=x\n"
PROSE = [
    "She jumps.",
    "She reads it.\n\nOn the third day, Isolde wrote:",
    "From: the Reeve\nTo: the Occupier\nSubject: damp\n\nShe burns it.",
    "She finds a letter.\n\nFrom: the Reeve\nTo: the Occupier\nSubject: damp",
    "-- she said\n---\nRegards, said the baron",
    "> When I speak, go up.\n\nShe goes up.\n\n> And stay there.",
    "At 10:30 she knocks. [private]She has the key.[/private]\n- Who is it?\n- Me <3 & you",
]


def our_mail():
    mail = EmailMessage()
    mail["From"], mail["To"] = "Kingdoms and Honor <games@example.com>", "ann@example.com"
    mail["Subject"], mail["Message-ID"] = "[Saltmere] The Tide Gate", "<notice.abc@example.com>"
    mail.set_content(OURS)
    paragraphs = "".join(f"<p>{one}</p>" for one in OURS.split("\n\n"))
    mail.add_alternative(f"<html><body>{paragraphs}</body></html>", subtype="html")
    return mail


def cut(raw):
    mail = read_mail(raw)
    found = cut_reply(mail.text)
    return found.words, mail.doubt or found.doubt


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("forms", [["plain"], ["html"], ["plain", "html"]], ids="+".join)
def test_the_words_are_all_kept_and_the_quotation_is_not(program, forms):
    for words in PROSE:
        assert cut(reply(our_mail(), words, program, forms=forms)) == (words, "")


@pytest.mark.parametrize(
    ("charset", "words"),
    [
        ("iso-8859-1", "Þórunn sagði já."),
        ("windows-1252", "“Naïve—no,” she said."),
        ("koi8-r", "Она прыгает."),
        ("iso-2022-jp", "彼女は跳ぶ。"),
        ("gb18030", "她跳了。🐎"),
    ],
)
@pytest.mark.parametrize("form", ["plain", "html"])
def test_any_character_set(charset, words, form):
    assert cut(reply(our_mail(), words, forms=[form], charset=charset)) == (words, "")


@pytest.mark.parametrize(
    ("header", "body", "words"),
    [
        (b"text/plain; charset=iso-8859-1", b"\x93Go.\x94", "“Go.”"),
        (b"text/plain", "Þórunn sagði já, og fór.".encode(), "Þórunn sagði já, og fór."),
        (b"text/plain; charset=utf-8", b"She\0 jumps.\0", "She jumps."),
        (b"text/plain; format=flowed", b"One long \r\nline.\r\nTwo.", "One long line.\nTwo."),
        (b"text/plain; format=flowed; delsp=yes", b"Un \r\nbroken", "Unbroken"),
        (b"text/html", b"<p>She <i>runs</i>.</p><p>Fast.</p>", "She [i]runs[/i].\n\nFast."),
        (
            b"text/html",
            b"<table><tr><td>3</td> <td>10<sup>2</sup></td></table>",
            "3 | 10[sup]2[/sup]",
        ),
        (
            b"text/html",
            b"<ol><li>a</li> <li><a style='text-decoration: line-through'>b",
            "1. a\n2. [s]b[/s]",
        ),
        (b"text/plain", b"Go.\r\n\r\nSent with Proton Mail secure email.", "Go."),
        (b"text/plain", b"Go.\r\n\r\n-- \r\nAnn Smith\r\n555 0100", "Go."),
    ],
)
def test_a_reply_with_no_quotation_is_taken_whole(header, body, words):
    assert cut(b"Content-Type: " + header + b"\r\n\r\n" + body) == (words, "")


@pytest.mark.parametrize(
    "above",
    [
        "\nAm 31.12.26 um 09:15 schrieb Kingdoms and Honor:\n",
        "\nOn Thu, Dec 31, 2026 at 9:15 AM Kingdoms and Honor <\ngames@example.com> wrote:\n\n",
        "\n\nLe jeu. 31 déc. 2026 à 09:15, Kingdoms and Honor\n<games@example.com> a\nécrit :\n\n",
        "\n\n2026年12月31日(木) 9:15 Kingdoms and Honor <games@example.com>:\n\n",
        "\n\n-----Ursprüngliche Nachricht-----\nVon: games@example.com\nAn: Ann\nBetreff: x\n\n",
        "\n\n",
    ],
)
def test_a_programs_own_line_goes_in_any_language(above):
    assert cut_reply(f"She jumps.{above}{QUOTED}") == ("She jumps.", "", False)


@pytest.mark.parametrize(
    ("text", "cause", "kept"),
    [
        (f"On 31 Dec 2026, games@example.com wrote:\n{QUOTED}\nShe jumps.", "below", "She jumps."),
        (f"First.\n\n{QUOTED}\nAnd then.", "below", "First.\n\nAnd then."),
        (f"First.\n\n{OURS}\nAnd then.", "below", "First.\n\nAnd then."),
        (QUOTED, "no words above", ""),
        ("Yes.\n\n> The abbot did it.", "without our marker", "Yes.\n\n> The abbot did it."),
        (
            "Yes.\n[Private to Isolde]\nHe did.",
            "without our marker",
            "Yes.\n[Private to Isolde]\nHe did.",
        ),
        (
            f"[Private to Isolde] He did.\n{QUOTED}",
            "above the marker",
            "[Private to Isolde] He did.",
        ),
    ],
)
def test_what_is_doubtful_is_said_to_be(text, cause, kept):
    found = cut_reply(text)
    assert cause in found.doubt
    assert found.words == kept


HEADERS = "From: Site <games@example.com>\nSent: 31 December 2026\nTo: ann@example.com\nSubject: x"


@pytest.mark.parametrize(
    "words", ['Isolde: "Go."', 'I go.\nShe says: "Hold."\nI climb.\nOOC: wet?']
)
@pytest.mark.parametrize("headers", [HEADERS, HEADERS.replace(" <games@example.com>", "")])
def test_words_that_look_like_headers_are_kept_right_above_the_real_ones(words, headers):
    assert cut_reply(f"{words}\n{headers}\n\n{OURS}").words == words
    lines = (
        f"<div>{html.escape(line)}</div>" for line in f"{words}\n§\n{headers}\n{OURS}".split("\n")
    )
    page = "".join(lines).replace("<div>§</div>", "<hr>")
    assert cut(b"Content-Type: text/html; charset=utf-8\n\n" + page.encode()) == (words, "")


def test_a_servers_warning_goes_and_anything_else_under_the_headers_is_doubtful():
    warning = "You don't often get email from games@example.com. Learn why"
    assert cut_reply(f"Go.\n\n{HEADERS}\n\n{warning}\n\n{OURS}") == ("Go.", "", False)
    other = cut_reply(f"Go.\n\n{HEADERS}\n\nAnd run.\n\n{OURS}")
    assert (other.words.endswith("And run."), other.may_quote) == (True, True)


def test_a_time_of_day_is_no_sign_of_a_mail_program():
    words = "I wait.\nAt 10:30 I ring the bell\nand shout:"
    assert cut_reply(f"{words}\n\n{QUOTED}").words == words


def test_a_marker_that_was_wrapped_is_still_found():
    assert cut_reply("Go.\n\n> ## Reply above\n> this line ##\n> The abbot.").words == "Go."


@pytest.mark.parametrize(
    "header",
    [
        {"Auto_Submitted": "auto-replied"},
        {"Precedence": "bulk"},
        {"X_Autoreply": "yes"},
        {"From": "MAILER-DAEMON@example.com"},
        {"Return_Path": "<>"},
        {"Subject": "Automatic reply: [Saltmere] The Tide Gate"},
    ],
)
def test_automatic_mail_is_known(header):
    assert read_mail(reply(our_mail(), "Away.", **header)).is_automatic


def test_a_persons_mail_is_not_taken_for_it():
    ordinary = {"Auto_Submitted": "no", "X_Auto_Response_Suppress": "All"}
    raw = reply(our_mail(), "Go.", Subject="Re: [Saltmere] Out of office", **ordinary)
    assert not read_mail(raw).is_automatic


def test_an_attachment_is_not_dropped_in_silence():
    mail = EmailMessage()
    mail.set_content("See the map.")
    mail.add_attachment(b"x", maintype="image", subtype="png", filename="map.png")
    assert "attachment" in cut(mail.as_bytes())[1]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"Content-Type: text/html\n\n" + b"<div>" * 5_000, "nested too deep"),
        (b"A: b" + b"\nContent-Type: text/plain" * 1_001, "over 1,000 parts"),
        (b"\n" + b"a" * 2_000_001, "over the limit of 2,000,000 bytes"),
        (b"A: b\r" * 300_001, "over 300,000 lines"),
        (MIXED + (b"\n--x\n\n" + b"a" * 700_000) * 3, "over the limit of 2,000,000 bytes"),
        (b"Content-Type: text/html\n\n" + b"a<br>\n" * 50_001, "100,000 lines and tags"),
        (b"Content-Type: text/html; charset=cp037\n\n" + "<".encode("cp037") * 100_001, "and tags"),
    ],
    ids=["deep", "parts", "long", "lines", "long in all", "tags", "tags in another charset"],
)
def test_a_mail_past_a_limit_is_refused_with_the_cause(raw, cause):
    with pytest.raises(UnreadableMail, match=cause):
        read_mail(raw)


def test_a_deep_quotation_stays_one_and_does_not_grow_with_its_depth():
    raw = b"Content-Type: text/html\n\nGo." + b"<blockquote>" * 100 + b"The abbot.<br>He did."
    assert read_mail(raw).text == "Go.\n> > > > The abbot.\n> > > > He did."


def test_a_damaged_mail_never_crashes_nor_posts_its_quotation():
    chance = random.Random(1)
    for _ in range(300):
        raw = bytearray(reply(our_mail(), "She jumps.", chance.choice(PROGRAMS), Message_ID=None))
        at = chance.randrange(len(raw))
        raw[at : at + chance.choice([0, 1, 5, 60])] = chance.randbytes(chance.choice([0, 1, 5]))
        words, doubt = cut(bytes(raw))
        assert doubt or "abbot" not in words, raw


def test_the_check_prints_the_words_and_needs_no_database(monkeypatch):
    def check(raw):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(raw)))
        call_command("mail", "receive", "--check", stdout=(printed := io.StringIO()))
        return printed.getvalue()

    assert check(reply(our_mail(), "She jumps.", gmail)) == "She jumps.\n"
    with pytest.raises(CommandError, match=r"Nothing would be posted\. It has no words above"):
        check(reply(our_mail(), ""))
