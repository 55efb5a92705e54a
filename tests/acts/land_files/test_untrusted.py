"""A Land file may be damaged or forged. KH_DAMAGED_FILES=1000 tries more than usual."""

import io
import os
from random import Random
from zipfile import ZIP_BZIP2

import pytest
from django.apps import apps
from django.conf import settings
from django.db import transaction
from PIL import Image

from acts.land_files import archive
from acts.land_files.writes import import_land
from acts.land_format import limits
from acts.land_format.limits import Refused
from acts.scenes.models import Passage
from characters.species.models import TraitDice
from tests.support.downloads import chronicle_of, picture_markup
from tests.support.land_files import (
    KEPT,
    MANIFEST,
    exported,
    imported,
    moved,
    packed,
    unpacked,
    walk,
)
from tests.support.pictures import picture_file
from tests.support.tab import Tab

TRIES = int(os.environ.get("KH_DAMAGED_FILES", "12"))
MARKUP = "<script>alert(1)</script>"
VALUES = [
    *(None, True, False, 0, 1, 2, -1, 11, 9_999, 10**30, 1.5, float("nan"), [], {}, [[]], [None]),
    *("", " ", "1", MARKUP, "javascript:alert(1)", "a\nb", "\0", "\ud800", "[private]x", "x" * 300),
    *("0001-01-01T00:00:00+23:00", "8999-01-01T00:00:00+00:00", "1000-01-01T00:00:00+00:00"),
]


def everything():
    """How much the site holds."""
    files = [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
    return len(files), {model: model._base_manager.count() for model in apps.get_models()}


def refusal(file, cast):
    before = everything()
    with pytest.raises(Refused) as refused:
        imported(file, cast.stranger)
    assert everything() == before
    return str(refused.value)


def places_in(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places_in(holder[key])


def damage(file, random):
    """A damaged copy, and what was done to it."""
    if random.random() < 0.1:
        at = random.randrange(len(file))
        rest = random.choice([b"", bytes([file[at] ^ 1 << random.randrange(8)]) + file[at + 1 :]])
        return file[:at] + rest, f"byte {at}"
    members = unpacked(file)
    name = random.choice([name for name in members if not name.startswith("pictures/")])
    places = list(places_in(members[name]))
    holder, key = random.choice(places)
    old, roll = holder[key], random.random()
    if roll < 0.15:
        del holder[key]
    elif roll < 0.2 and isinstance(holder, list):
        holder.append(old)
    elif roll < 0.5:
        holder[key] = random.choice([one[k] for one, k in places if k == key])
    else:
        alike = [value for value in VALUES if type(value) is type(old)] if roll < 0.8 else []
        holder[key] = random.choice(alike or VALUES)
    return packed(members, recount=name != MANIFEST), f"{name}: {key} was {old!r:.80}, {roll:.2f}"


@pytest.mark.parametrize("name", KEPT)
def test_a_damaged_file_is_refused_or_comes_in_whole(cast, name):
    before, outcomes = everything(), set()
    for seed in range(5 * TRIES):
        if seed >= TRIES and len(outcomes) == 2:
            break
        file, what = damage(KEPT[name], Random(f"{name} {seed}"))
        print(seed, what)
        files, _ = everything()
        with transaction.atomic():
            try:
                land = imported(file, cast.stranger)
            except Refused:
                outcomes.add("refused")
                assert everything() == (files, before[1])
            else:
                counts = unpacked(file)[MANIFEST]["rows"]
                assert land.acts.count() == counts.get("acts", 0)
                assert sum(one.posts.count() for one in land.scenes.all()) == counts["posts"]
                chronicle_of(land, cast.stranger, "epub")
                if TRIES > 12 or "whole" not in outcomes:
                    assert not any(MARKUP in page for page in walk(land, cast.stranger).values())
                outcomes.add("whole")
            transaction.set_rollback(True)
    assert outcomes == {"refused", "whole"}


@pytest.mark.parametrize("name", KEPT)
def test_markup_in_every_text_stays_text(cast, name):
    members = unpacked(KEPT[name])
    for table in members.keys() - {MANIFEST, "built-in-traits", "built-in-species"}:
        for holder, key in places_in(members[table]) if "." not in table else ():
            if isinstance(holder[key], str) and (" " in holder[key] or key in ("name", "title")):
                holder[key] = f'"><script>{holder[key][:15]}'
    pages = walk(imported(packed(members), cast.stranger), cast.stranger, each=1)
    assert sum("&lt;script&gt;" in page for page in pages.values()) > 10
    assert [path for path, page in pages.items() if '"><script>' in page] == []


def test_what_is_no_land_file_is_told_apart_from_a_damaged_one(cast):
    file = KEPT["krendel"]
    assert "not a Land file" in refusal(b"", cast)
    assert "not a Land file" in refusal(b"scene,author\n", cast)
    assert "not a Land file" in refusal(packed({"a.txt": b"."}, recount=False), cast)
    assert "cut short" in refusal(file[:-100], cast)
    assert "unusual way" in refusal(packed(unpacked(file), method=ZIP_BZIP2), cast)
    members = unpacked(file)
    members["posts"].pop()
    assert "posts.jsonl should have 6 lines" in refusal(packed(members, recount=False), cast)
    members[MANIFEST]["version"] = 2
    assert "version 2, from a newer release" in refusal(packed(members), cast)


def test_a_file_that_was_unpacked_and_zipped_again_comes_in(cast):
    members = unpacked(KEPT["story"]) | {".DS_Store": b"\0"}
    assert imported(packed(members, top="Saltmere/"), cast.stranger).pictures.count() == 2


@pytest.mark.parametrize(
    ("module", "limit", "words"),
    [
        (limits, "FILE_BYTES", "The file is"),
        (limits, "UNPACKED_BYTES", "It unpacks to"),
        (limits, "ROWS", "rows, and a file holds 50"),
        (limits, "LINE_BYTES", "a line of"),
        (archive, "LISTING_BYTES", "far more files"),
    ],
)
def test_a_file_past_a_limit_is_refused(cast, monkeypatch, module, limit, words):
    monkeypatch.setattr(module, limit, 50)
    assert words in refusal(KEPT["krendel"], cast)


@pytest.mark.parametrize(
    ("name", "table", "values", "words"),
    [
        ("story", "orders", {"status": "waiting"}, "has a result but is not answered"),
        ("story", "posts", {"version": 3}, "lacks one of its versions"),
        ("story", "entry-uses", {"page": "javascript:alert(1)"}, "at “page”"),
        ("story", "entries", {"per": "0.00"}, "its per is wrong"),
        ("story", "scenes", {"html": "<p>"}, "'html' is not part of the format"),
        ("krendel", "krendel-sheets", {"choices": {"divide": "all"}}, "at “choices.divide”"),
        ("viviiix", "viviiix-tosses", {"face": 1}, "does not match its check"),
    ],
)
def test_what_no_land_could_hold_is_refused_by_name(cast, name, table, values, words):
    members = unpacked(KEPT[name])
    members[table][0] |= values
    assert words in refusal(packed(members), cast)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("chess", "a game that this site does not have"),
        (["krendel"], "a game that this site does not have"),
        ("viviiix", "does not list the tables of a Land"),
    ],
)
def test_a_file_holds_the_tables_of_one_known_game(cast, game, words):
    members = unpacked(KEPT["krendel"])
    members[MANIFEST]["game"] = game
    assert words in refusal(packed(members), cast)


def test_a_die_cannot_show_a_face_that_it_lacks(cast):
    members = unpacked(KEPT["fight"])
    members["acts"][0]["details"]["faces"][0] = 11
    assert "cannot show" in refusal(packed(members), cast)


def test_no_reference_reaches_outside_the_new_land(cast):
    theirs = picture_markup(cast.creator2, cast.other_land, "Theirs")
    foreign = cast.other_land.pictures.get()
    members = unpacked(exported(cast.land))
    members["versions"][0]["text"] = members["versions"][0]["passages"][0]["markup"] = theirs
    land = imported(packed(members), cast.stranger)
    assert foreign.public_id not in Passage.objects.get(post__scene__land=land).html
    assert Tab(cast.stranger, foreign.get_absolute_url()).status == 404

    for value in (foreign.public_id, foreign.pk, str(foreign.pk)):
        members["characters"][0]["portrait"] = value
        assert "an id in pictures" in refusal(packed(members), cast)

    members = unpacked(KEPT["story"])
    members["species-dice"][0]["species"] = members["built-in-species"][0]["id"]
    assert "an id in species" in refusal(packed(members), cast)
    assert TraitDice.objects.filter(species__name="Human").count() == 1


def test_pictures_are_drawn_again(cast):
    members = unpacked(KEPT["story"])
    name = next(name for name in members if name.startswith("pictures/"))
    members[name] = picture_file().read() + MARKUP.encode()
    with imported(packed(members), cast.stranger).pictures.get(width=40).file.open() as file:
        stored = file.read()
    assert Image.open(io.BytesIO(stored)).format == "WEBP"
    assert MARKUP.encode() not in stored
    members[name] = MARKUP.encode()
    assert "was refused" in refusal(packed(members), cast)


@pytest.mark.parametrize(
    "forged",
    [
        {"readers": None},
        {"readers": None, "markup": "[private=Isolde]He lies.[/private]"},
        {"readers": None, "text": "Hail. [private=Isolde]He lies."},
    ],
)
def test_a_secret_whose_readers_are_in_doubt_is_for_creators(cast, forged):
    cast.result("Hail. [private=Isolde]He lies.[/private]")
    members = unpacked(exported(cast.land))
    version = members["versions"][-1]
    for key, value in forged.items():
        (version if key == "text" else version["passages"][1])[key] = value
    transfer = import_land(actor=cast.creator, file=io.BytesIO(packed(members)))
    assert "unclear who may read 1 text" in transfer.remark
    assert b"He lies" in chronicle_of(transfer.land, cast.creator)
    assert b"Hail" in (public := chronicle_of(transfer.land, None))
    assert b"He lies" not in public


def test_a_post_that_an_older_parser_drew_keeps_its_words_and_readers(cast):
    post = cast.result("Hail. [private=Isolde]He lies.[/private]")
    post.revisions.update(source="Hail. `[private=Isolde]`He lies.[/private]")
    land = moved(exported(cast.land), cast.creator)
    assert b"He lies" in chronicle_of(land, cast.player1)
    assert b"Hail" in (others := chronicle_of(land, cast.player2))
    assert b"He lies" not in others


def test_a_description_with_a_secret_shows_nothing(cast):
    members = unpacked(KEPT["story"])
    for row in members["descriptions"]:
        row["text"] = "[[Isolde]] [private]quisling[/private]"
    members["land"][0]["description"] = "[private]quisling[/private]"
    land = imported(packed(members), cast.stranger)
    pages = [land, *land.characters.filter(is_known=True)]
    assert not any("quisling" in Tab(None, one.get_absolute_url()).html for one in pages)
    assert "quisling" in land.description
