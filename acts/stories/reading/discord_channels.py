"""What an upload says of Discord's channels and threads: their names, and who could read them."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from acts.stories.reading.records import Privacy
from acts.stories.reading.spool import one_line

Object = dict[str, Any]

#: By the exporter's names and the API's numbers.
_PRIVATE = {"GuildPrivateThread", "DirectTextChat", "DirectGroupTextChat", "1", "3", "12"}
_OPEN = {"GuildTextChat", "GuildVoiceChat", "GuildNews", "GuildStageVoice", "GuildForum"}
_OPEN |= {"GuildPublicThread", "GuildNewsThread", "0", "2", "5", "10", "11", "13", "15"}
_PAGE = re.compile(r"(?<=.)[ _-]page[ _-]?\d+$")
_SECRETIVE = re.compile(
    r"(?<![a-z])(?:[gd]ms?|private|secrets|whispers|staff|mods|admins?)(?![a-z])|^secret\W*$", re.I
)


def text_in(found: Any, *names: str) -> str:
    """The first of these members that is text. Any may be absent, null or of another type."""
    values = (found.get(name) for name in names) if isinstance(found, dict) else ()
    return next((value for value in values if isinstance(value, str) and value), "")


def id_in(found: Any, name: str) -> str:
    value = text_in(found, name).strip()
    return value if re.fullmatch("[0-9]{1,20}", value) else ""


def inner(found: Any, name: str) -> Object:
    value = found.get(name) if isinstance(found, dict) else None
    return value if isinstance(value, dict) else {}


def listed(found: Object, name: str) -> list[Object]:
    value = found.get(name)
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


@dataclass
class _Channel:
    #: What its type says. None until a file gives one.
    privacy: Privacy | None = None
    parent: str = ""
    category: str = ""
    #: The file that its messages were in.
    file_name: str = ""
    has_messages: bool = False
    may_be_a_thread: bool = False


class Channels:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self._known: dict[str, _Channel] = defaultdict(_Channel)

    def describe(self, described: Object, parent: str = "") -> None:
        if not (key := id_in(described, "id")):
            return
        channel, kind = self._known[key], text_in(described, "type")
        if name := one_line(text_in(described, "name"), 140):
            self.names[key] = name
        channel.parent = id_in(described, "parent_id") or parent or channel.parent
        channel.category = text_in(described, "category") or channel.category
        channel.may_be_a_thread |= bool(parent)
        if kind in _PRIVATE:
            channel.privacy = Privacy.PRIVATE
        elif kind in _OPEN:
            channel.privacy = channel.privacy or Privacy.OPEN
        elif channel.privacy != Privacy.PRIVATE and (kind or "category" in described):
            channel.privacy = Privacy.UNKNOWN

    def learn_from(self, message: Object, key: str) -> None:
        kind = text_in(message, "type")
        self.describe(inner(message, "thread"), parent=key)
        if kind == "18" and (thread := id_in(inner(message, "message_reference"), "channel_id")):
            self.describe({"id": thread}, parent=key)
            self.names.setdefault(thread, one_line(text_in(message, "content"), 140))
        self._known[key].may_be_a_thread |= kind == "21"

    def found_together(self, keys: list[str], file_name: str) -> None:
        """The channels of one file, oldest first. Any after the first is taken for a thread."""
        for number, key in enumerate(keys):
            channel = self._known[key]
            channel.has_messages = True
            channel.may_be_a_thread |= number > 0
            suffix = f", thread {number}" if number else ""
            channel.file_name = channel.file_name or _PAGE.sub("", file_name) + suffix

    def scenes(self) -> list[tuple[str, str, Privacy, str]]:
        """Each one's id, title and privacy, with the reason if it is not open."""
        keys = [key for key, channel in self._known.items() if channel.has_messages]
        return [(key, self._title(key), *self._privacy(key)) for key in keys]

    def _title(self, key: str) -> str:
        return self.names.get(key) or self._known.get(key, _Channel()).file_name

    def _privacy(self, key: str) -> tuple[Privacy, str]:
        channel = self._known[key]
        if channel.privacy == Privacy.PRIVATE:
            return Privacy.PRIVATE, "It was a private thread or a direct message."
        if channel.privacy == Privacy.UNKNOWN or (channel.may_be_a_thread and not channel.privacy):
            return Privacy.UNKNOWN, "It may have been a private thread. The files do not say."
        for name in (self._title(key), self._title(channel.parent), channel.category):
            if _SECRETIVE.search(name):
                return Privacy.UNKNOWN, f"The name “{one_line(name)}” suggests a locked channel."
        return Privacy.OPEN, ""
