"""A saved thread of Gamers' Plane."""

import re

from acts.stories.reading.body import Secrecy, doubtful, mark, private_to
from acts.stories.reading.html_body import HtmlBody, is_hidden
from acts.stories.reading.pages import Page, children, find, find_all, has_class, walk, words
from acts.stories.reading.records import Privacy
from acts.stories.reading.spool import SourcePost, Spool, digest
from acts.stories.reading.times import read_time
from acts.stories.reading.typed_tags import read_typed
from kh_site.prose.elements import Element
from kh_site.sharing.files.grid import Refused

#: Hidden copies of what was typed, and controls.
_FURNITURE = ["style", "snippetBBCode", "abilityBBCode", "formBlockBBCode", "editInfoDiv"]
_FURNITURE += ["inlineNpcPrefix", "createSheet", "ability_notesLink", "npcList_itemAvatar"]
#: The site draws these the same for every reader, with attributes of its own.
_PLAIN = ("formBlock", "abilities", "snippets", "formVal")
_LABEL = re.compile(r"Note to (.*)|Note()|Privately:(.*)")
_LOOSE_LABEL = re.compile(r"Note to \S+|Note|Privately: .*")
_SAVED_BY_A_PLAYER = (
    "The page was saved by a player. Private passages addressed to them look like open text."
)


def recognises(page: Page) -> bool:
    return find(page.root, "postBlock") is not None


def read(page: Page, spool: Spool) -> None:
    blocks = [
        each for each in find_all(page.root, "postBlock") if not has_class(each, "postPreview")
    ]
    headings = (each for each in find_all(page.root, "headerbar") if each.tag == "h1")
    title = words(next(headings, None)) or page.title.partition(" | ")[0] or page.file.stem
    fields = (each.attributes for each in walk(page.root) if each.tag == "input")
    thread = next((f.get("value", "") for f in fields if f.get("name") == "threadID"), "")
    scene = f"gamersplane:{thread if re.fullmatch('[0-9]{1,18}', thread) else digest(title)}"
    spool.add_scene(scene, title)
    spool.remark(
        "Only a game master's copy of a Gamers' Plane page marks every private passage."
        " Do not bring in one that a player saved."
    )
    for block in blocks:
        reader = _Body(page, spool)
        spool.add_post(scene, _post(block, reader))
        if reader.lacks_a_note:
            spool.add_scene(scene, title, Privacy.UNKNOWN, _SAVED_BY_A_PLAYER)


def _post(block: Element, reader: "_Body") -> SourcePost:
    key, content = block.attributes.get("data-postid", ""), find(block, "post")
    if not re.fullmatch("[0-9]{1,18}", key) or not content or find(block, "postBlock"):
        raise Refused("The page is damaged: a post has lost its number or text. Save it again.")
    poster = find(block, "posterName", without=content) or Element("")
    reader.speaker = words(find(block, "charName", without=content))
    reader.add_post(content)
    for roll in find_all(block, "roll", without=content):
        reader.add_roll(roll)
    read_typed(reader.body)
    if is_hidden(block):
        reader.body.hold_back("It was hidden on the page.")
    time = read_time(words(find(block, "postedOn", without=content)))
    if not time:
        reader.spool.remark(
            "A post has no date that can be read, and takes that of the one before."
        )
    return SourcePost(
        key=key,
        place=(int(key),),
        posted_at=reader.spool.in_zone(time) if time else None,
        body=reader.body,
        author=words(find(poster, "username") or poster),
        speaker=reader.speaker,
        by_game_master=any("gm_icon" in each.attributes.get("src", "") for each in walk(poster)),
        edited=find(content, "editInfoDiv") is not None,
    )


class _Body(HtmlBody):
    """Notes and quotations are `aside` and `blockquote` in some versions and `div` in others."""

    harmless = re.compile(
        r"user(Color|Size)|usrImg|atHighlight|mapLink|youtube_bb|headerbar|hbDark|ra(-[\w-]+)?"
        r"|bbTable[\w-]*|layout-column(s-\d)?|gpFormat-(?!hid|invis|secret|spoil)[\w-]*"
        r"|npcs|npcList(_item(Name)?)?|formBlockRendered|ability(Name|Notes)?|notes|snippetName"
    )
    speaker = ""
    lacks_a_note = False

    def read_own(self, element: Element) -> bool:
        label = next(iter(children(element)), None)
        if has_class(element, "note", "private"):
            self._add_secret(element, label)
        elif has_class(element, *_FURNITURE):
            pass
        elif has_class(element, "oocText"):
            is_label = words(label) == "OOC:"
            self.add_framed(
                element, mark("ooc", is_block=True), without=label if is_label else None
            )
        elif has_class(element, "quote") and label and has_class(label, "quotee"):
            name = words(label).removesuffix("says:").removesuffix("Quote:")
            self.add_framed(element, mark("quote", name), without=label)
        elif has_class(element, "spoiler") and label and has_class(label, "tag"):
            self._add_spoiler(element, label)
        elif has_class(element, "inlineNpc"):
            if (name := words(element)) != self.speaker:
                self.body.end_line()
                with self.body.under(mark("b")):
                    self.body.add(name + "\n")
        elif has_class(element, *_PLAIN) and not is_hidden(element):
            self.add_children(element)
        else:
            if element.tag == "div" and _LOOSE_LABEL.fullmatch(words(element)):
                self.has_loose_label = True
            return False
        return True

    def add_post(self, content: Element) -> None:
        self.has_loose_label = False
        super().add_post(content)
        if self.has_loose_label:
            self.body.hold_back("It has the heading of a note, but not the note's markup.")

    def add_roll(self, roll: Element) -> None:
        """A roll with any hidden part is kept whole for Creators."""
        is_secret = bool(find(roll, "hidden")) or any(map(is_hidden, [roll, *walk(roll)]))
        known = ("rollString", "rollResults")
        secrecy = private_to([]) if is_secret else None
        if not is_secret and not all(has_class(each, *known) for each in children(roll)):
            secrecy = doubtful("It is a kind of roll that is not known.")
        lines = [" ".join(_roll_text(child).split()) for child in roll.children]
        self.body.end_paragraph()
        with self.body.under(secrecy):
            self.body.add("Roll: " + "\n".join(filter(None, lines)))

    def _add_secret(self, element: Element, label: Element | None) -> None:
        found = _LABEL.fullmatch(words(label)) if label and label.tag == "div" else None
        if not found and re.fullmatch(r".+(?: sent a note to .*|'s note)", words(element)):
            self.lacks_a_note |= words(element) == words(label)
        secrecy: Secrecy = doubtful("It is a note whose readers cannot be made out.")
        if found:
            secrecy = private_to(re.split(r"[^\w.]+", found[found.lastindex or 0]))
        with self.body.under(secrecy):
            self.add_children(element, without=label if found else None)
        self.body.end_line()

    def _add_spoiler(self, element: Element, label: Element) -> None:
        title = re.sub(r"^\[ ?\+? ?-? ?\] ?", "", words(label))
        with self.body.under(mark("spoiler", title * (title != "Spoiler"), is_block=True)):
            for child in element.children:
                if isinstance(child, str):
                    self.body.add(child.strip())
                elif child.classes == ["hidden"]:
                    self.add_children(child)
                elif child is not label:
                    self.add(child)


def _roll_text(node: Element | str) -> str:
    if isinstance(node, str):
        return node
    dice = [each for each in children(node) if "data-rv" in each.attributes]
    if dice and words(node).replace(" ", "") == "".join(map(words, dice)).replace(" ", ""):
        # Only the style sheet parts one die from the next.
        return ", ".join(words(die) or die.attributes["data-rv"] for die in dice)
    inside = "".join(map(_roll_text, node.children)) or node.attributes.get("title", "")
    return f" {inside} " if node.tag in ("div", "p", "br") else inside
