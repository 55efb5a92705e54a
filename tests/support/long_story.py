"""A long campaign as DiscordChatExporter writes it, and a site of its own to bring it into."""

import json
from datetime import UTC, datetime, timedelta
from itertools import product
from random import Random

BEGAN = datetime(2021, 3, 3, 18, tzinfo=UTC)
SYLLABLES = [consonant + vowel for consonant in "bdklmrs" for vowel in "ao"]
WORDS = ["".join(parts) for size in (1, 2, 3) for parts in product(SYLLABLES, repeat=size)]
PARTY = ["Isolde Varn", "Brother Wen", "Joselle", "Teodeus", "Goarga"]
FOUND_A_LAND = """
from acts.scenes.writes import open_scene
from kh_site.accounts.models import User
from kh_site.lands.writes import found_land
keeper = User.objects.create_user("keeper")
land = found_land(actor=keeper, name="Fenwick")
open_scene(actor=keeper, land=land, title="In play", body="Meanwhile.")
"""


def write_story(folder, *, posts, scenes=300, names=200, first=0):
    """A file for each scene. A post has about 100 words, and one in fifty looks like a secret.

    Posts and scenes are numbered from `first`.
    """
    chance = Random(0)
    npcs = [f"{word.title()} of Fen" for word in chance.sample(WORDS, names - len(PARTY) - 1)]
    folder.mkdir(parents=True)
    for scene in range(scenes):
        numbers = range(posts * scene // scenes, posts * (scene + 1) // scenes)
        kind = "GuildPrivateThread" if scene % 10 == 5 else "GuildTextChat"
        channel = first + scene
        document = {
            "guild": {"id": "1", "name": "Fenwick"},
            "channel": {"id": str(channel + 2), "type": kind, "name": f"Scene {channel}"},
            "messages": [_message(chance, first + number, npcs) for number in numbers],
            "messageCount": len(numbers),
        }
        (folder / f"{channel}.json").write_text(json.dumps(document))
    return folder


def _message(chance, number, npcs):
    played = f"{chance.choice(PARTY)} {chance.randint(1, 12)}/12 HP"
    speaker = chance.choices(["", played, chance.choice(npcs)], [3, 5, 2])[0]
    paragraphs = [_paragraph(chance) for _ in range(chance.randint(1, 4))]
    if number % 50 == 49:
        paragraphs.append(f"[whisper]{_paragraph(chance)}[/whisper]")
    author = {"id": "9", "name": speaker, "isBot": True, "discriminator": "0000"}
    return {
        "id": str(10**17 + number),
        "type": "Default",
        "timestamp": (BEGAN + timedelta(minutes=30 * number)).isoformat(),
        "content": "\n\n".join([*paragraphs, f"Post{number}."]),
        "author": author if speaker else {"id": "8", "name": "GM Marrow", "isBot": False},
    }


def _paragraph(chance):
    said, told, stressed = (" ".join(chance.choices(WORDS, k=size)) for size in (10, 28, 2))
    return f'"{said.capitalize()}," {told} *{stressed}*.'
