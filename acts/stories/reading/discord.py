"""Discord: DiscordChatExporter's JSON, and arrays of messages as the API gives them."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from typing import Any

from acts.stories.reading.body import Body, mark
from acts.stories.reading.discord_channels import Channels, Object, id_in, inner, listed, text_in
from acts.stories.reading.json_file import JsonFile
from acts.stories.reading.markdown import add_markdown
from acts.stories.reading.spool import SourcePost, Spool, check_length, one_line
from acts.stories.reading.times import read_time
from acts.stories.reading.typed_tags import read_typed
from acts.stories.reading.upload import File
from kh_site.sharing.files.grid import Refused

#: The exporter names a few types, and gives the others as the API's numbers.
_WRITTEN = {"Default", "Reply", "0", "19", "20", "23"}
_NOTICES = {"RecipientAdd", "RecipientRemove", "Call", "ChannelNameChange", "ChannelIconChange"}
_NOTICES |= {"ChannelPinnedMessage", "GuildMemberJoin", "ThreadCreated", "ThreadStarterMessage"}
_NOTICES |= {"PollResult", *map(str, range(1, 47))} - _WRITTEN
_FOR_ONE_READER = 64
_GAME_MASTER = re.compile(r"\b(?:[GD]M|(?i:game ?master|dungeon ?master))s?\b")
_PROXY_REPLY = re.compile(r"\*\*\[Reply to:\]\([^()\s]*/([0-9]{1,20})\)\*\*")


class Discord:
    """It lasts through an upload, since one file may say what another's channel is."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._channels = Channels()
        self._people: dict[str, str] = {}

    def recognises(self, json: JsonFile) -> bool:
        first = json.firsts.get("", json.firsts.get("messages"))
        is_exported = isinstance(json.about.get("channel"), dict) and "guild" in json.about
        is_channel = {"id", "name", "type", "parent_id"} <= json.about.keys()
        is_message = isinstance(first, dict) and {"id", "timestamp"} <= first.keys()
        return is_exported or is_channel or (is_message and bool(inner(first, "author")))

    def read(self, json: JsonFile) -> None:
        described = inner(json.about, "channel") or json.about
        self._channels.describe(described)
        array = "" if "" in json.counts else "messages"
        stated = text_in(json.about, "messageCount")
        if stated and stated != str(json.counts[array]):
            self._spool.remark_on_one(
                f"{json.file.name} does not hold as many messages as it says.",
                "Another file does not hold as many messages as it says.",
            )
        earliest: dict[str, int] = {}
        for number, message in enumerate(json.items(array), 1):
            try:
                channel = id_in(message, "channel_id") or id_in(described, "id")
                self._read_message(message, channel, json.file)
            except Refused as refusal:
                raise Refused(f"Message {number}: {refusal}") from refusal
            key = int(id_in(message, "id"))
            earliest[channel] = min(key, earliest.get(channel, key))
        self._channels.found_together(sorted(earliest, key=earliest.__getitem__), json.file.stem)

    def add_scenes(self) -> None:
        for channel, title, privacy, reason in self._channels.scenes():
            self._spool.add_scene(_scene_key(channel), title, privacy, reason)
        if self._channels.scenes():
            self._spool.remark(
                "Discord's files do not say who could read a channel. Check that each open"
                " scene was open to all."
            )

    def _read_message(self, message: Any, channel: str, file: File) -> None:
        key, author = id_in(message, "id"), inner(message, "author")
        time = read_time(text_in(message, "timestamp"))
        needed: dict[str, object] = {
            "id": key,
            "channel": channel,
            "author": author,
            "timestamp": time,
        }
        needed["content"] = key and isinstance(message.get("content", 0), str | None)
        if not time or not all(needed.values()):
            missing = next(name for name, found in needed.items() if not found)
            raise Refused(f"its {missing} is missing, or cannot be read.")
        self._channels.learn_from(message, channel)
        kind = text_in(message, "type") or "0"
        if kind in _NOTICES:
            self._spool.remark("A notice of Discord's own, such as a pin or a thread, is left out.")
            return
        name = _name(author)
        # All of a proxy bot's characters share one id, so only the name tells them apart.
        is_bot = author.get("isBot") or author.get("bot") or message.get("webhook_id")
        is_program = kind in ("20", "23") or text_in(author, "discriminator").strip("0")
        is_character = bool(is_bot and not is_program)
        for person in listed(message, "mentions") + [author] * (not is_bot):
            self._people[id_in(person, "id")] = one_line(_name(person))
        body = self._body(message, file, has_own_embeds=bool(is_bot))
        flags = id_in(message, "flags")
        if kind not in _WRITTEN:
            body.hold_back("It is a kind of Discord message that is not known.")
        elif flags and int(flags) & _FOR_ONE_READER:
            body.hold_back("Discord showed it to one person only.")
        edit = read_time(text_in(message, "timestampEdited", "edited_timestamp"))
        titles = [
            text_in(author, "nickname"),
            *(text_in(r, "name") for r in listed(author, "roles")),
        ]
        post = SourcePost(
            key=key,
            place=(int(key),),
            posted_at=self._spool.in_zone(time),
            body=body,
            author="" if is_character else name,
            speaker=name if is_character else "",
            by_game_master=not is_bot and any(map(_GAME_MASTER.search, titles)),
            by_bot=bool(is_bot and is_program),
            edited=edit is not None,
            version=int(self._spool.in_zone(edit).timestamp()) if edit else 0,
            reply_to=_answered(message, kind),
        )
        self._spool.add_post(_scene_key(channel), post)

    def _body(self, message: Object, file: File, *, has_own_embeds: bool) -> Body:
        writer = _BodyWriter(self._spool, file, ChainMap(self._people, self._channels.names))
        writer.add_message(message, has_own_embeds=has_own_embeds)
        snapshots = [inner(each, "message") for each in listed(message, "message_snapshots")]
        for forwarded in filter(None, [inner(message, "forwardedMessage"), *snapshots]):
            with writer.body.under(mark("quote")):
                writer.add_message(forwarded, has_own_embeds=True)
        read_typed(writer.body)
        return writer.body


class _BodyWriter:
    def __init__(self, spool: Spool, file: File, names: Mapping[str, str]) -> None:
        self.body = Body()
        self._spool, self._file, self._names = spool, file, names

    def add_message(self, message: Object, *, has_own_embeds: bool) -> None:
        content = text_in(message, "content")
        self._add(content)
        for embed in listed(message, "embeds"):
            address = text_in(embed, "url")
            is_preview = text_in(embed, "type") not in ("", "rich") or (address or "\0") in content
            if has_own_embeds and not is_preview and not _proxy_reply(embed):
                self._add_embed(embed)
        self._add("\n".join(_shown_in(listed(message, "components"))))
        poll = inner(message, "poll")
        answers = [text_in(inner(each, "poll_media"), "text") for each in listed(poll, "answers")]
        self._add("\n- ".join([text_in(inner(poll, "question"), "text"), *answers]))
        for sticker in listed(message, "stickers") + listed(message, "sticker_items"):
            self._add(f"(Sticker: {text_in(sticker, 'name')})")
        for attachment in listed(message, "attachments"):
            self._add_file(text_in(attachment, "url"), text_in(attachment, "fileName", "filename"))

    def _add_embed(self, embed: Object) -> None:
        """Dice bots answer in one, and some proxy bots speak in one."""
        for heading in (text_in(inner(embed, "author"), "name"), text_in(embed, "title")):
            self._add(heading, is_bold=True)
        self._add(text_in(embed, "description"))
        for field in listed(embed, "fields"):
            self._add(text_in(field, "name"), is_bold=True)
            self._add(text_in(field, "value"), is_new_paragraph=False)
        self._add(text_in(inner(embed, "footer"), "text"))
        images = [inner(embed, "image"), *listed(embed, "images")]
        for address in filter(None, dict.fromkeys(text_in(image, "url") for image in images)):
            self._add_file(address, "")

    def _add(self, typed: str, *, is_bold: bool = False, is_new_paragraph: bool = True) -> None:
        if typed.strip():
            check_length(self.body.length + len(typed))
            self.body.end_paragraph() if is_new_paragraph else self.body.end_line()
            with self.body.under(mark("b") if is_bold else None):
                add_markdown(self.body, typed, names=self._names)

    def _add_file(self, address: str, name: str) -> None:
        self.body.end_paragraph()
        with self.body.under(mark("spoiler") if name.startswith("SPOILER_") else None):
            self._spool.add_picture(self.body, address, name, self._file)


def _scene_key(channel: str) -> str:
    return f"discord:{channel}"


def _name(person: Object) -> str:
    # The exporter's "nickname" is kept by id, and repeats a proxy bot's first character.
    return text_in(person, "name", "username")


def _shown_in(components: list[Object], depth: int = 0) -> Iterator[str]:
    """Newer bots lay their text out in components."""
    for component in components if depth < 10 else []:
        yield text_in(component, "content")
        yield from _shown_in(listed(component, "components"), depth + 1)


def _proxy_reply(embed: Object) -> str:
    found = _PROXY_REPLY.match(text_in(embed, "description"))
    is_marked = "↩" in text_in(inner(embed, "author"), "name")
    return found[1] if found else "unknown" * is_marked


def _answered(message: Object, kind: str) -> str:
    if kind in ("Reply", "19"):
        reference = inner(message, "reference") or inner(message, "message_reference")
        return id_in(reference, "messageId") or id_in(reference, "message_id")
    return next(filter(None, map(_proxy_reply, listed(message, "embeds"))), "")
