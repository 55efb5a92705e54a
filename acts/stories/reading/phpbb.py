"""A saved topic of phpBB, as a page in any style or as its print view."""

import re
from collections import Counter
from datetime import datetime, timedelta, timezone, tzinfo

from acts.stories.reading.body import mark
from acts.stories.reading.html_body import HtmlBody, is_hidden
from acts.stories.reading.pages import (
    Page,
    children,
    find,
    find_all,
    has_class,
    number_in_links,
    walk,
    words,
)
from acts.stories.reading.spool import SourcePost, Spool, digest
from acts.stories.reading.times import offset_in, order_shown_by, read_time, time_in_key, zone_named
from acts.stories.reading.typed_tags import read_typed
from kh_site.prose.elements import Element
from kh_site.sharing.files.grid import Refused

#: Begins the key of a post from the print view, which has no ids.
PRINTED = "print-"

_ID = re.compile(r"p([0-9]{1,18})")
_NAMES = ("username", "username-coloured")
_WROTE = re.compile(r"\s*(?:wrote|a écrit|hat geschrieben|escribió|ha scritto|schreef)?\s*:\s*$")
_PAGES = re.compile(r"\b[Pp]age (\d{1,5}) \w{1,4} (\d{1,5})\b")
_LATEST = 10**12


def recognises(page: Page) -> bool:
    return bool(_posts(page))


def _posts(page: Page) -> list[Element]:
    """Styles agree on little but a post's id, and the class of its text."""
    numbered = [each for each in walk(page.root) if _ID.fullmatch(each.attributes.get("id", ""))]
    if any(find(each, "content") for each in numbered):
        return numbered
    printed = find_all(page.root, "post")
    return printed if any(find(e, "content") and find(e, "date") for e in printed) else []


def read(page: Page, spool: Spool) -> None:
    posts = [(post, find(post, "content")) for post in _posts(page)]
    inside = {id(each) for post, _ in posts for each in [post, *walk(post)]}
    around = [each for each in walk(page.root) if id(each) not in inside]
    is_nested = any(len(find_all(post, "content", without=own)) > 1 for post, own in posts)
    if is_nested or any(content is None for _, content in posts):
        raise Refused("The page is damaged: a post has lost its text. Save it again.")
    title = _title(page, *posts[0])
    scene = f"phpbb:{_topic(around, *posts[0]) or digest(title)}"
    spool.add_scene(scene, title)
    paging = (words(each) for each in around if has_class(each, "pagination", "page-number"))
    if (pages := _PAGES.search(" ".join(paging))) and pages[2] != "1":
        spool.remark_on_one(
            f"“{title}” has {pages[2]} pages. Check that each was saved.",
            "Another page is one of several.",
        )
    dates = [_date(post, content) for post, content in posts]
    zone, order = _zone(around), _order(dates, page, spool)
    alike: Counter[str] = Counter()
    for number, ((post, content), date) in enumerate(zip(posts, dates, strict=True)):
        if has_class(post, "deleted") or find(post, "post_deleted_msg", without=content):
            spool.remark("A post that was deleted on the board is left out.")
            continue
        time = read_time(date, order)
        if not time:
            spool.remark(
                "A post has no full date, as in “Today”, and takes that of the one before."
            )
        found = _post(
            post, content or post, spool.in_zone(time, zone) if time else None, page, spool
        )
        if not found.key:
            same = digest(found.author, time and time_in_key(time, date, zone), found.body.text)
            alike[same] += 1
            found.key = f"{PRINTED}{same}-{alike[same]}"
            found.place = (found.place[0], int(pages[1]) if pages else 0, number)
        spool.add_post(scene, found)


def _post(
    post: Element, content: Element, time: datetime | None, page: Page, spool: Spool
) -> SourcePost:
    reader = _Body(page, spool)
    reader.add_post(content)
    for box in find_all(post, "attachbox", without=content):
        reader.add_attachments(box)
    read_typed(reader.body, formats=True)
    around = [post, *walk(post, without=content)]
    if any(has_class(each, "unapproved") for each in around):
        reader.body.hold_back("It was waiting for a moderator's approval.")
    if any(is_hidden(each) and any(e is content for e in walk(each)) for each in around):
        reader.body.hold_back("It was hidden on the page, as a deleted or ignored post is.")
    numbered = _ID.fullmatch(post.attributes.get("id", ""))
    key = numbered[1] if numbered else ""
    return SourcePost(
        key=key,
        place=(int(time.timestamp()) // 60 if time else _LATEST, int(key or 0)),
        posted_at=time,
        body=reader.body,
        author=_author(post, content),
        edited=any(has_class(each, "notice") and bool(words(each)) for each in around),
    )


def _title(page: Page, first: Element, content: Element | None) -> str:
    subject = next((each for each in walk(first, without=content) if each.tag == "h3"), None)
    heading = find(page.root, "topic-title")
    if not heading and "id" not in first.attributes:
        heading = next((each for each in walk(page.root) if each.tag == "h2"), None)
    return words(heading) or re.sub(r"^Re ?: ", "", words(subject)) or page.title or page.file.stem


def _topic(around: list[Element], first: Element, content: Element | None) -> str:
    """A page may link to other topics too, so its own address is sought first."""
    own = [
        e for e in around if e.attributes.get("rel") == "canonical" or has_class(e, "topic-title")
    ]
    if found := number_in_links(Element("", children=[*own]), "t"):
        return found
    if found := number_in_links(first, "t", without=content):
        return found
    links = [Element("a", each.attributes) for each in around if each.tag == "a"]
    topics = Counter(number_in_links(Element("", children=[link]), "t") for link in links)
    return next((topic for topic, _ in topics.most_common() if topic), "")


def _author(post: Element, content: Element) -> str:
    byline = find(post, "author", without=content)
    if name := words(find(byline, *_NAMES) or find(post, *_NAMES, without=content)):
        return name
    strong = (each for each in walk(byline) if each.tag in ("strong", "b")) if byline else iter(())
    named = (e for e in walk(post, without=content) if re.search("author|username", _classes(e)))
    return words(next(strong, None) or next(named, None))


def _date(post: Element, content: Element | None) -> str:
    """The date as it is written."""
    around = []
    for each in walk(post):
        if each is content:
            break
        around.append(each)
    for each in around:
        if each.tag == "time" and each.attributes.get("datetime"):
            return each.attributes["datetime"]
    # The profile beside a post has the day on which its author joined.
    profile = {id(e) for box in around if "profile" in _classes(box) for e in [box, *walk(box)]}
    lines = [e for e in around if re.search("author|date", _classes(e)) and id(e) not in profile]
    dates = (
        text
        for line in lines
        for text in ("".join(c for c in line.children if isinstance(c, str)), words(line))
    )
    found = (text.rpartition("»")[2].strip() for text in dates)
    return next((text for text in found if read_time(text) or order_shown_by(text)), "")


def _classes(element: Element) -> str:
    return element.attributes.get("class", "")


def _order(dates: list[str], page: Page, spool: Spool) -> str:
    shown = {date: order_shown_by(date) for date in dates}
    known = next(filter(None, shown.values()), None)
    doubtful = next((date for date, order in shown.items() if order == ""), None)
    return known or (spool.guess_order(doubtful, page.file.name) if doubtful else "")


def _zone(around: list[Element]) -> tzinfo | None:
    for each in reversed(around):
        line = " ".join(child for child in each.children if isinstance(child, str))
        if each.tag not in ("script", "style", "option", "title", "a", "h2") and offset_in(line):
            # The name knows of summer time. The offset is only that of the day of saving.
            zone = zone_named(each.attributes.get("title", "")) or offset_in(line)
            if isinstance(zone, timezone) and "DST" in each.text:
                return timezone(zone.utcoffset(None) + timedelta(hours=1))
            return zone
    return None


class _Body(HtmlBody):
    harmless = re.compile(
        r"postlink(-local)?|postimage|text-(strong|italics)|uncited|video-(wrapper|container)\S*"
    )

    def read_own(self, element: Element) -> bool:
        classes = _classes(element)
        source = element.attributes.get("src", "")
        if is_hidden(element):
            return False
        if element.tag == "img" and "smilies" in f"{classes} {source}":
            self.body.add(element.attributes.get("alt", ""))
        elif has_class(element, "inline-attachment"):
            self.add_attachments(element)
        elif classes.endswith("codebox") and (code := _first(element, "code")):
            self.add(Element("pre", children=code.children))
        elif (element.tag == "blockquote" and classes in ("", "uncited")) or classes == "vtquote":
            self._add_quote(element)
        else:
            return False
        return True

    def add_attachments(self, box: Element) -> None:
        for file in find_all(box, "file", "thumbnail") or [box]:
            image, anchor = _first(file, "img"), _first(file, "a")
            self.body.end_paragraph()
            if anchor and words(anchor):
                self.add_picture(anchor.attributes.get("href", ""), words(anchor))
            elif image:
                self.add_picture(image.attributes.get("src", ""), image.attributes.get("alt", ""))
            else:
                self.body.add(words(file))
            if comment := _first(file, "em"):
                self.body.end_line()
                self.add(comment)
            self.body.end_paragraph()

    def _add_quote(self, quote: Element) -> None:
        boxes = children(quote)
        is_boxed = len(boxes) == 1 and boxes[0].tag == "div" and not boxes[0].attributes
        inside = boxes[0] if is_boxed and words(boxes[0]) == words(quote) else quote
        cite = next((e for e in children(inside) if e.tag == "cite" or "cite" in _classes(e)), None)
        # The quoted post's date follows the name, in a box of its own.
        said = [
            each if isinstance(each, str) else each.text
            for each in (cite.children if cite else [])
            if isinstance(each, str) or not has_class(each, "responsive-hide")
        ]
        name = _WROTE.sub("", " ".join("".join(said).replace("↑", "").split()))
        with self.body.under(mark("quote", name)):
            for child in inside.children:
                if isinstance(child, Element) and has_class(child, "vtquoteinner"):
                    self.add_children(child)
                elif child is not cite:
                    self.add_children(Element("", children=[child]))


def _first(element: Element, tag: str) -> Element | None:
    return next((each for each in walk(element) if each.tag == tag), None)
