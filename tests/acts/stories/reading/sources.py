"""Small files in each site's shape, and ways to look at what is read from them."""

import csv
import io
import json
from dataclasses import dataclass
from pathlib import Path

from acts.stories.reading.records import Audience, Choices, Part, Post, Remark, Scene
from acts.stories.reading.story import read_story
from kh_site import prose

SECRET = "the miller drowned the ledger"
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


@dataclass
class Read:
    scenes: list[Scene]
    posts: list[Post]
    remarks: list[Remark]

    def remarked(self, words: str) -> bool:
        return any(words in remark.text for remark in self.remarks)


def write(folder: Path, files: dict[str, str | bytes]) -> Path:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def read(folder: Path, files: dict[str, str | bytes], **choices) -> Read:
    with read_story([write(folder, files)], Choices(**choices)) as story:
        return Read(story.scenes, list(story.posts()), story.remarks)


def source_of(part: Part) -> str:
    text = part.with_pictures(lambda picture: prose.picture_markup("a1", picture.description))
    return text if part.audience == Audience.EVERYONE else f"[private]\n{text}\n[/private]"


def passages(post: Post) -> list[prose.Passage]:
    """What the site's parser makes of the post. It raises if the parser would refuse it."""
    return prose.parse("\n\n".join(map(source_of, post.parts)), {})


def shown(post: Post) -> str:
    return "\n\n".join(each.text for each in passages(post) if each.audience is None)


def kept_back(post: Post) -> str:
    return "\n\n".join(each.text for each in passages(post) if each.audience is not None)


def html_of(post: Post) -> str:
    return "".join(each.html for each in passages(post))


def table(*rows, header=("scene", "author", "speaker", "time", "text")) -> str:
    file = io.StringIO()
    csv.writer(file).writerows([header, *rows])
    return file.getvalue()


def row(text, time="2024-05-06 07:08", scene="The Mill", author="ines", speaker="Joselle"):
    return scene, author, speaker, time, text


def message(number, content, name="ines", **more) -> dict:
    return {
        "id": str(number),
        "type": "Default",
        "timestamp": f"2024-05-06T07:{number % 60:02}:00.5+02:00",
        "content": content,
        "author": {"id": "70", "name": name, "discriminator": "0000", "isBot": False},
    } | more


def proxied(number, content, name, **more) -> dict:
    author = {"id": "99", "name": name, "nickname": "First", "discriminator": "0000", "isBot": True}
    return message(number, content, author=author, **more)


def export(*messages, channel="500", name="the-mill", kind="GuildTextChat") -> str:
    about = {"id": channel, "type": kind, "category": "Play", "name": name}
    return json.dumps({"guild": {"id": "1"}, "channel": about, "messages": messages}, indent=1)


def api_message(number, content, channel="500", **more) -> dict:
    author = {"id": "70", "username": "ines"}
    return message(number, content, author=author, channel_id=channel, type=0) | more


def rpol_post(number, body, name="Joselle", character=7, role="player", rolled="") -> str:
    link = f"<a href='/gameinfo.php?gi=3&amp;ci={character}'>{name}</a>" if character else name
    rolls = f"<a href='/p.cgi?gi=3&amp;timestamp={rolled}'>Rolls</a>" if rolled else ""
    return f"""<div class='message'><div class='messagedetails'>
    <span class='messageauthor'>{link}</span><div class='authoringdetails'>
    <div class='characterdetails'>{role}, 9 posts</div>Mon 6 May 2024<br>at 07:{number:02}</div>
    {rolls}</div><div class='messagecontent'><ul class='messageheader'>
    <li><a href='/message.cgi?gi=3&amp;ti=8'>quote</a></li></ul>
    <div class='messagebody' id='msg{number}'>\n{body}<br>\n</div></div></div>"""


def rpol_page(*posts, group="For group 0") -> str:
    return f"""<html><body><div class='time'>09:00, 2nd December 2024 (GMT+1)</div>
    <div class='threadheader'><h1>The Mill.</h1><div class='threaddetails'>
    <span>Posted by Warden</span><span>{group}</span></div></div>{"".join(posts)}</body></html>"""


def plane_post(number, body, name="ines", character="", rolls="", is_gm=False) -> str:
    return f"""<div class="postBlock" data-postid="{number}"><p class="charName">{character}</p>
    <p class="posterName"><a class="username">{name}</a>{'<img src="/gm_icon.png">' * is_gm}</p>
    <div class="postedOn">May 6, 2024 7:{number:02} pm</div>
    <div class="post">{body}</div><div class="rolls">{rolls}</div></div>"""


def plane_page(*posts) -> str:
    return f'<html><body><h1 class="headerbar">The Mill</h1>{"".join(posts)}</body></html>'


def board_post(number, body, name="ines", classes="post", date="", after="") -> str:
    date = date or f'<time datetime="2024-05-06T07:{number:02}:00+00:00">then</time>'
    return f"""<div id="p{number}" class="{classes}"><h3>Re: The Mill</h3>
    <p class="author">by <a class="username" href="./m.php?u=4">{name}</a> » {date}</p>
    <div class="content">{body}</div>{after}</div>"""


def board_page(*posts, footer="") -> str:
    title = '<h2 class="topic-title"><a href="./viewtopic.php?f=2&amp;t=44">The Mill</a></h2>'
    return f"<html><body>{title}{''.join(posts)}<p>{footer}</p></body></html>"


def printed_page(*posts) -> str:
    """Each post is its author, date and text."""
    blocks = "".join(
        f"""<div class="post"><div class="date">Posted: <strong>{date}</strong></div>
        <div class="author">by <strong>{name}</strong></div>
        <div class="content">{body}</div></div>"""
        for name, date, body in posts
    )
    return f"""<html><body><h2>The Mill</h2><a href="https://b.example/viewtopic.php?t=44">x</a>
    {blocks}<div>All times are <span title="Europe/Paris">UTC+01:00</span></div></body></html>"""
