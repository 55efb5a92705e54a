"""A saved thread of RolePlay onLine."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from PIL import ImageColor

from acts.stories.reading.body import Swap, doubtful, private_to
from acts.stories.reading.html_body import HtmlBody, colour_mark, is_hidden
from acts.stories.reading.pages import Page, children, find, find_all, number_in_links, walk, words
from acts.stories.reading.records import Privacy
from acts.stories.reading.spool import SourcePost, Spool, digest
from acts.stories.reading.times import offset_in, read_time
from acts.stories.reading.typed_tags import read_typed
from kh_site.prose.elements import Element
from kh_site.sharing.files.grid import Refused

_SECRET = re.compile(r"Secret to (.+)\.")
_PRIVATE = re.compile(r"\s*Private to ([^:\n]{1,500}):\s*")
#: These take in, or leave out, people whom the page does not list.
_NOT_A_NAME = re.compile(r"\b(?:group|all|everyone|everybody|except|but|not)\b", re.I)
_EDIT = re.compile(r"This message .{0,150}")
_SHADE = re.compile(r"^(?:royal|dark|light|medium)")


def recognises(page: Page) -> bool:
    return bool(find(page.root, "messagebody") and find(page.root, "messageauthor"))


def read(page: Page, spool: Spool) -> None:
    header, messages = find(page.root, "threadheader"), find_all(page.root, "message")
    heading = next((each for each in walk(header) if each.tag == "h1"), None) if header else None
    title = words(heading).removesuffix(".") or page.file.stem
    if len(messages) != len(find_all(page.root, "messagebody")):
        raise Refused("The page is damaged: some posts have lost their parts. Save it again.")
    links = find(page.root, "messageheader", "sidebars") or Element("")
    game, thread = number_in_links(links, "gi"), number_in_links(links, "ti")
    scene = f"rpol:{game}:{thread}" if game and thread else f"rpol:{digest(title)}"
    spool.add_scene(scene, title, *_privacy(find(page.root, "threaddetails")))
    if "entire thread" not in words(find(page.root, "topthreadnav")):
        spool.remark_on_one(
            f"“{title}” may have more pages. Open it with “all” to save the whole thread.",
            "Another thread may have more pages.",
        )
    zone = offset_in(words(find(page.root, "time")))
    for message in messages:
        post, zone = _post(message, game, zone, page, spool)
        spool.add_post(scene, post)


def _privacy(details: Element | None) -> tuple[Privacy, str]:
    lines = [words(each).lower() for each in children(details)] if details else []
    said = [line for line in lines if not line.startswith("posted by")]
    if said and all(re.fullmatch(r"(for )?(group 0|(group )?public)\.?", line) for line in said):
        return Privacy.OPEN, ""
    if group := re.search(r"\bgroup (\w{1,3})\b", " ".join(said)):
        return Privacy.PRIVATE, f"It was for group {group[1].upper()} only."
    return Privacy.UNKNOWN, "The page does not say which group could read it."


def _post(
    message: Element, game: str, zone: tzinfo | None, page: Page, spool: Spool
) -> tuple[SourcePost, tzinfo | None]:
    content = find(message, "messagebody")
    number = re.fullmatch("msg([0-9]{1,9})", content.attributes.get("id", "")) if content else None
    details = find(message, "messagedetails")
    if not content or not number or not details:
        raise Refused("The page is damaged: a post has lost its number or author. Save it again.")
    time, zone = _time(details, zone, spool)
    # As the page has it, so that the key does not rest on a zone that was chosen.
    stamp = time and time.replace(tzinfo=time.tzinfo or zone or UTC).astimezone(UTC)
    reader = _Body(page, spool)
    reader.add_post(content)
    read_typed(reader.body)
    # Much of RPoL's markup has not been seen, and a mark may stand beside the text that it hides.
    if reader.doubt:
        reader.body.hold_back(reader.doubt)
    character = number_in_links(details, "ci")
    post = SourcePost(
        # With its time, so that a post which takes over a deleted one's number is still new.
        key=f"{number[1]}-{stamp:%Y%m%d%H%M}" if stamp else number[1],
        place=(int(number[1]),),
        posted_at=spool.in_zone(time, zone) if time else None,
        body=reader.body,
        speaker=words(find(details, "messageauthor")),
        speaker_id=f"rpol:{game}:{character}" if character else "",
        by_game_master=bool(re.match(r"(co-)?GM\b", words(find(details, "characterdetails")))),
        edited=find(content, "systemmessage") is not None,
    )
    return post, zone


def _time(
    details: Element, zone: tzinfo | None, spool: Spool
) -> tuple[datetime | None, tzinfo | None]:
    """Also the zone, since an exact time shows what it was then. The header has only today's."""
    written = find(details, "authoringdetails") or Element("")
    shown = read_time(" ".join(child for child in written.children if isinstance(child, str)))
    exact = read_time(number_in_links(details, "timestamp"))
    if exact and exact.tzinfo and shown:
        ahead = (shown.replace(tzinfo=UTC) - exact).total_seconds()
        if abs(ahead) < 15 * 3600:
            return exact, timezone(timedelta(minutes=15 * round(ahead / 900)))
    if time := shown or exact:
        return time, zone
    spool.remark("A post has no date that can be read, and takes that of the post before it.")
    return None, zone


class _Body(HtmlBody):
    def __init__(self, page: Page, spool: Spool) -> None:
        super().__init__(page, spool)
        self._private_lines: list[tuple[int, int]] = []

    def read_own(self, element: Element) -> bool:
        classes, attributes = element.classes, element.attributes
        is_roll = classes == ["helphover"] and attributes.keys() <= {"class", "style", "data-tip"}
        is_picture = "data-lightbox" in attributes and not words(element)
        if secret := _SECRET.fullmatch(attributes.get("title", "")):
            self._add_secret(element, secret[1])
        elif classes == ["private"]:
            self._add_private_line(element)
        elif classes == ["systemmessage"] and _EDIT.fullmatch(words(element)):
            pass
        elif (is_roll or is_picture) and not is_hidden(element):
            self.add_children(element)
        elif attributes.keys() == {"class"} and (colour := _colour(attributes["class"])):
            with self.body.under(colour_mark(colour)):
                self.add_children(element)
        else:
            return False
        return True

    def _add_secret(self, element: Element, names: str) -> None:
        secrecy = private_to(re.split(",| and ", names))
        if _NOT_A_NAME.search(names) or not names:
            secrecy = doubtful(f"It was private to “{names[:80]}”, which names no certain readers.")
        with self.body.under(secrecy):
            self.add_children(element)

    def _add_private_line(self, element: Element) -> None:
        """It is drawn as `[<span class="private">Private to NAME: words</span>]`."""
        first = next(iter(element.children), "")
        label = _PRIVATE.match(first) if isinstance(first, str) else None
        if label:
            element = Element("span", children=[label.string[label.end() :], *element.children[1:]])
        start = self.body.length
        self._add_secret(element, label[1] if label else "")
        self._private_lines.append((start, self.body.length))

    def add_post(self, content: Element) -> None:
        super().add_post(content)
        text = self.body.text
        # Empty brackets would show everyone where a secret had been.
        for start, end in self._private_lines:
            if text[start - 1 : start] == "[" and text[end : end + 1] == "]":
                self.body.apply(Swap(), start - 1, start)
                self.body.apply(Swap(), end, end + 1)


def _colour(name: str) -> str:
    return next((each for each in (name, _SHADE.sub("", name)) if each in ImageColor.colormap), "")
