"""Writes a body as parts in our markup, which the parser accepts and reads word for word."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from acts.stories.reading.body import Body, Secrecy, doubtful
from acts.stories.reading.layout import Section, lay_out, pictures_in
from acts.stories.reading.limits import PART_LENGTH
from acts.stories.reading.records import PICTURE_MARK, Audience, Part, Picture
from kh_site.prose.blocks import read_blocks
from kh_site.prose.limits import ProseError
from kh_site.prose.malformed_tags import find_malformed_tag
from kh_site.prose.markup import picture_markup, write_markup
from kh_site.prose.names import Names
from kh_site.prose.secrets import TAG
from kh_site.prose.tree import Block, Mark, Run, has, nest

# No backslash gets a mistyped secret past the parser. An empty tag inside it does, and shows as
# nothing. Until the markup is written, a character that no cleaned text has stands for that tag.
_EMPTY_TAG, _BREAK = "<i></i>", "\ufffe"
_AFTER_BRACKETS = re.compile(r"(?<=[\[<{(【［＜｛（])|(?<=^[/!])|(?<=only)(?=:)", re.I | re.M)
_IN_TAGS = re.compile(
    rf"{_AFTER_BRACKETS.pattern}|(?=[:=])|(?<==)|(?<=pri)(?=vate)|(?<=no)(?=te)", re.I | re.M
)
_EVERYWHERE = re.compile(r"(?<=\S)")
#: Where to put the empty tag, from the most readable spelling to the surest.
Spellings = tuple[re.Pattern[str] | None, ...]
_AS_WRITTEN: Spellings = (None, _EVERYWHERE)
_WHERE_REFUSED: Spellings = (None, _AFTER_BRACKETS, _IN_TAGS, _EVERYWHERE)
#: Room for the longest line that a picture can have.
_PICTURE_LENGTH = 400
_CLOSER = re.compile(r"[\[<{(] *[/\\]|/\w*[\]>}]|(?:private|note|end)\]", re.I)
_SPECIAL = re.compile(r"[\\\[<(`*_~|#>•=⁂]|[—–-] ?[—–-]|OOC|/", re.I)


def parts_of(body: Body, names: Names) -> tuple[tuple[Part, ...], bool]:
    """The parts, and whether all of the open text is out of character."""
    sections = lay_out(body)
    written = [_markup(section.blocks) for section in sections]
    if _fault("\n\n".join(written), names) is None:
        parts = _parts(sections, written, names, _AS_WRITTEN)
    else:
        sections = list(_held_back(sections, names))
        written = [_markup(section.blocks) for section in sections]
        parts = _parts(sections, written, names, _WHERE_REFUSED)
        # A tag that opens in one part may be closed in another.
        if _fault("\n\n".join(part.text for part in parts), names):
            parts = _parts(sections, written, names, _WHERE_REFUSED[1:])
    shown = [block for each in sections if not each.secrecy for block in each.blocks]
    return parts, bool(shown) and all(map(_is_aside, shown))


def _markup(blocks: list[Block]) -> str:
    return write_markup(nest(blocks))


def _fault(text: str, names: Names) -> str | None:
    """What the parser would refuse as a try at a secret."""
    text = text.replace(PICTURE_MARK, "")
    if tag := TAG.search(text):
        return tag[0]
    malformed = find_malformed_tag(text, names)
    return malformed.text if malformed else None


def _held_back(sections: list[Section], names: Names) -> Iterator[Section]:
    """Nothing says where a mistyped secret ends, so the rest of the post goes with it."""
    shown = [block for each in sections if not each.secrecy for block in each.blocks]
    fault = _fault(_markup(shown), names)
    left = _safe_blocks(shown, names) if fault else len(shown)
    for section in sections:
        if section.secrecy is None:
            kept, left = section.blocks[:left], max(0, left - len(section.blocks))
            count = pictures_in(kept)
            if kept:
                yield Section(None, kept, section.pictures[:count])
            if rest := section.blocks[len(kept) :]:
                yield Section(doubtful(_reason(fault or "")), rest, section.pictures[count:])
        elif section.secrecy.readers and (own := _fault(_markup(section.blocks), names)):
            yield section._replace(secrecy=doubtful(_reason(own)))
        else:
            yield section


def _reason(fault: str) -> str:
    return f"“{fault.replace(chr(92), '')[:60]}” looks like a try at a secret."


def _safe_blocks(blocks: list[Block], names: Names) -> int:
    """How many come before the first try at a secret, and cannot be inside it."""

    def is_refused(last: int) -> bool:
        return _fault(_markup(blocks[: last + 1]), names) is not None

    first = bisect_left(range(len(blocks)), True, key=is_refused)
    starts_there = _fault(_markup(blocks[first : first + 1]), names) is not None
    rest = "".join(run.text for block in blocks[first:] for run in block.runs)
    return first if starts_there and not _CLOSER.search(rest) else 0


def _parts(
    sections: list[Section], written: list[str], names: Names, spellings: Spellings
) -> tuple[Part, ...]:
    parts = []
    for section, text in zip(sections, written, strict=True):
        pictures = (_described(picture, names) for picture in section.pictures)
        secrecy = section.secrecy or Secrecy(Audience.EVERYONE)
        for each in _texts(
            section.blocks, text, names, spellings if section.secrecy else _AS_WRITTEN
        ):
            own = tuple(next(pictures) for _ in range(each.count(PICTURE_MARK)))
            parts.append(Part(each, *secrecy, pictures=own))
    return tuple(parts)


def _described(picture: Picture, names: Names) -> Picture:
    words = " ".join(picture.description.split())[:300]
    is_usable = words and not _fault(picture_markup("a", words), names)
    return replace(picture, description=words if is_usable else "Picture")


def _texts(blocks: list[Block], text: str, names: Names, spellings: Spellings) -> Iterator[str]:
    """The markup, in the first spelling that works, and in lengths that a post can hold."""
    for places in spellings if len(text) <= PART_LENGTH else ():
        meant = _plain(blocks) if places else blocks
        text = _broken(meant, places) if places else text
        if _reads_as(text, meant) and (spellings is _AS_WRITTEN or not _fault(text, names)):
            break
    if len(text) + _PICTURE_LENGTH * text.count(PICTURE_MARK) <= PART_LENGTH:
        yield text
        return
    for half in _halves(blocks):
        yield from _texts(half, _markup(half), names, spellings)


def _reads_as(text: str, blocks: list[Block]) -> bool:
    if not _SPECIAL.search(text):
        return True
    try:
        return _letters(read_blocks(text.replace(PICTURE_MARK, "·"))[0]) == _letters(blocks)
    except ProseError:
        return False


def _letters(blocks: list[Block]) -> str:
    words = "".join(run.text for block in blocks for run in block.runs)
    return "".join(words.replace(PICTURE_MARK, "·").split())


def _plain(blocks: list[Block]) -> list[Block]:
    """With titles, addresses and code as ordinary words, since only those can be broken up."""
    plain: list[Block] = []
    seen: set[Mark] = set()
    for block in blocks:
        runs = [Run(f"{m.value}:\n") for m in block.marks if m.value and m not in seen]
        seen.update(block.marks)
        for run in block.runs:
            runs.append(Run(run.text, tuple(m for m in run.marks if m.kind != "url")))
            for address in (m.value for m in run.marks if m.kind == "url"):
                runs += [Run(f" ({address})")] * (run.text not in address)
        frames = tuple(m._replace(value="") for m in block.marks if m.kind not in ("npc", "list"))
        plain.append(Block("p" if runs else "hr", frames, runs))
    return plain


def _broken(blocks: list[Block], places: re.Pattern[str]) -> str:
    broken = [
        block._replace(runs=[run._replace(text=places.sub(_BREAK, run.text)) for run in block.runs])
        for block in blocks
    ]
    return _markup(broken).replace(_BREAK, _EMPTY_TAG)


def _halves(blocks: list[Block]) -> tuple[list[Block], list[Block]]:
    if len(blocks) > 1:
        return blocks[: len(blocks) // 2], blocks[len(blocks) // 2 :]
    block = blocks[0]
    runs = block.runs
    if len(runs) == 1:
        words = runs[0].text
        middle = len(words) // 2
        gap = max(words.rfind(space, middle // 2, middle) for space in " \n")
        at = gap if gap > 0 else middle
        runs = [runs[0]._replace(text=half) for half in (words[:at], words[at:])]
    middle = len(runs) // 2
    return [block._replace(runs=runs[:middle])], [block._replace(runs=runs[middle:])]


def _is_aside(block: Block) -> bool:
    words = [run for run in block.runs if run.text.strip()]
    return has(block.marks, "ooc") or (bool(words) and all(has(run.marks, "ooc") for run in words))
