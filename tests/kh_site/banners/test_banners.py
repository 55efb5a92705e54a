"""A Land's banner: who sets it, who gets it, and where it goes."""

import io
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from acts.composer.tasks import forget_unused_pictures
from acts.land_format.limits import Refused
from kh_site import clock
from kh_site.banners.models import Banner
from kh_site.banners.writes import describe_banner, set_banner
from kh_site.lands.models import Land
from kh_site.lands.writes import found_land
from kh_site.pictures.models import Picture
from kh_site.pictures.writes import store_picture
from tests.support.banners import give_banner
from tests.support.land_files import exported, imported, packed, unpacked
from tests.support.portraits import a_png
from tests.support.tab import Tab

LAND, DIRECTORY = "/lands/saltmere/", "/lands/"
PICTURE, FORM = f"{LAND}banner/", f"{LAND}settings/banner/"


def shown(user, path=LAND):
    return [image["alt"] for image in Tab(user, path).page.select("img.banner")]


def queries(user, path):
    tab = Tab(user, path)
    with CaptureQueriesContext(connection) as made:
        tab.get(path)
    return len(made)


def test_a_creator_uploads_describes_replaces_and_removes_it(cast):
    tab = Tab(cast.creator, f"{LAND}settings/").follow("Banner")
    tab.submit("Upload", picture=a_png((3_200, 800)), alt="Roofs")
    first = Banner.objects.get().picture
    assert (first.width, first.height) == (1_600, 400)
    assert shown(None) == shown(None, DIRECTORY) == ["Roofs"]
    tab.get(FORM).submit("Save", alt="Wet roofs")
    assert (Banner.objects.get().picture, shown(None)) == (first, ["Wet roofs"])
    tab.get(FORM).submit("Save", picture=a_png(), alt="The gate")
    assert Banner.objects.get().picture != first
    assert shown(None) == ["The gate"]
    tab.get(FORM).submit("Remove the banner")
    assert shown(None) == shown(None, DIRECTORY) == []
    assert Tab(None, PICTURE).status == 404


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (lambda: {"alt": "Roofs"}, "Choose a picture"),
        (lambda: {"picture": a_png()}, "Describe the picture"),
        (lambda: {"picture": a_png(), "alt": "a" * 301}, "300"),
        (lambda: {"picture": SimpleUploadedFile("a.png", b"text"), "alt": "Roofs"}, "damaged"),
    ],
)
def test_a_bad_upload_is_refused_with_its_cause(cast, typed, cause):
    assert cause in Tab(cast.creator, FORM).submit("Upload", **typed()).text
    assert not Picture.objects.exists()


@pytest.mark.parametrize("button", ["Save", "Remove the banner"])
def test_an_old_page_does_not_undo_a_newer_banner(cast, button):
    give_banner(cast.creator, cast.land)
    old = Tab(cast.creator, FORM)
    give_banner(cast.creator, cast.land, "The gate")
    assert "nothing was saved" in old.submit(button).text
    assert shown(None) == ["The gate"]
    assert "nothing was saved" not in old.submit(button).text


def test_only_a_creator_sets_it_and_only_to_their_own_upload_in_that_land(cast):
    land, other = cast.land, found_land(actor=cast.creator, name="Elsewhere")
    players = store_picture(actor=cast.player1, land=land, file=a_png(), alt="A secret map")
    foreign = give_banner(cast.creator, other)
    own = give_banner(cast.creator, land)
    tries = [(cast.player1, players), (cast.player1, None), (cast.creator, players)]
    for actor, picture in [*tries, (cast.creator, foreign)]:
        with pytest.raises(PermissionDenied):
            set_banner(actor=actor, land=land, picture=picture)
    with pytest.raises(PermissionDenied):
        describe_banner(actor=cast.player1, land=land, alt="Mine")
    assert Banner.objects.get(land=land).picture == own


def test_the_card_of_a_members_only_land_shows_it_only_to_members(cast):
    picture = give_banner(cast.creator, cast.land)
    Land.objects.update(is_public=False, takes_players=True)
    assert shown(cast.player1, DIRECTORY) == ["Roofs at dusk"]
    assert Tab(cast.player1, PICTURE).status == 200
    for user in (cast.stranger, None):
        assert "Saltmere" in (directory := Tab(user, DIRECTORY)).text
        assert "Roofs at dusk" not in directory.html
        assert Tab(user, PICTURE).status == Tab(user, picture.get_absolute_url()).status == 404


def test_it_costs_a_scene_and_the_directory_no_query(cast):
    paths = [cast.scene.get_absolute_url(), DIRECTORY]
    before = [queries(cast.creator, path) for path in paths]
    give_banner(cast.creator, cast.land)
    assert [queries(cast.creator, path) for path in paths] == before


def test_it_is_never_cleared_away_but_the_one_that_it_replaced_is(cast):
    give_banner(cast.creator, cast.land)
    current = give_banner(cast.creator, cast.land)
    with clock.set_to(clock.now() + timedelta(days=400)):
        forget_unused_pictures()
    assert Picture.objects.get() == current
    assert Tab(None, PICTURE).status == 200


def test_a_land_file_carries_it(cast):
    give_banner(cast.creator, cast.land, "An earlier one")
    give_banner(cast.creator, cast.land)
    copy = imported(exported(cast.land), cast.creator2)
    assert shown(cast.creator2, copy.get_absolute_url()) == ["Roofs at dusk"]
    assert copy.pictures.get() == copy.banner.picture
    assert Image.open(io.BytesIO(copy.banner.picture.file.read())).size == (40, 30)


def test_a_land_file_with_two_banners_is_refused(cast):
    give_banner(cast.creator, cast.land)
    members = unpacked(exported(cast.land))
    members["banners"] *= 2
    with pytest.raises(Refused, match="2 banners"):
        imported(packed(members), cast.creator2)
