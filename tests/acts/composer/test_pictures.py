from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from acts.composer.tasks import forget_unused_pictures
from acts.scenes.writes import withdraw_order
from kh_site import clock, prose
from kh_site.drafts.writes import save
from kh_site.pictures.models import Picture
from kh_site.pictures.writes import store_picture
from tests.support.pictures import picture_file
from tests.support.tab import Tab


def upload(cast):
    picture = store_picture(actor=cast.player1, land=cast.land, file=picture_file(), alt="A map")
    return picture, prose.picture_markup(picture.public_id, picture.alt)


def who_sees(cast, picture):
    people = {name: getattr(cast, name) for name in ("creator", "player1", "player2", "stranger")}
    address = picture.get_absolute_url()
    return {name for name, user in people.items() if Tab(user, address).status == 200}


def test_a_picture_is_served_to_those_who_may_read_a_passage_that_shows_it(cast):
    picture, markup = upload(cast)
    assert who_sees(cast, picture) == {"player1"}
    cast.order(cast.isolde, f"She waits. [private]{markup}[/private]")
    assert who_sees(cast, picture) == {"player1", "creator"}
    order = cast.order(cast.isolde, markup)
    assert who_sees(cast, picture) == {"player1", "creator", "player2", "stranger"}
    withdraw_order(actor=cast.player1, order=order)
    assert who_sees(cast, picture) == {"player1", "creator"}


def test_knowing_the_address_of_a_picture_does_not_let_one_show_it(cast):
    _, markup = upload(cast)
    with pytest.raises(ValidationError, match="picture"):
        cast.order(cast.bram, markup)


def test_a_browser_keeps_no_secret_picture_and_asks_each_time_for_an_open_one(cast):
    picture, markup = upload(cast)
    address = picture.get_absolute_url()
    cast.order(cast.isolde, f"She waits. [private]{markup}[/private]")
    assert Tab(cast.player1, address).response["Cache-Control"] == "private, no-store"
    order = cast.order(cast.isolde, markup)
    first = Tab(cast.player1, address).response
    assert (first["Content-Type"], first["Cache-Control"]) == ("image/webp", "private, no-cache")
    again = {"headers": {"If-None-Match": first["ETag"]}}
    assert Tab(cast.player2).get(address, **again).status == 304
    withdraw_order(actor=cast.player1, order=order)
    assert Tab(cast.player2).get(address, **again).status == 404


def test_any_storage_will_do(cast, settings):
    memory = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = settings.STORAGES | {"default": memory}
    picture, _ = upload(cast)
    assert Tab(cast.player1, picture.get_absolute_url()).response.getvalue()[8:12] == b"WEBP"
    picture.file.storage.delete(picture.file.name)
    assert Tab(cast.player1, picture.get_absolute_url()).status == 404


def test_a_picture_can_be_posted_without_javascript(cast):
    scene = Tab(cast.player1, cast.scene.get_absolute_url())
    tab = Tab(cast.player1, scene.url).follow("Add a picture, in a new tab")
    assert "Describe the picture" in tab.submit("Upload", picture=picture_file()).text
    tab.submit("Upload", picture=picture_file(), alt="The [old] gate")
    scene.submit("Send order", body=tab.page.select_one("#added input")["value"])
    image = scene.page.select_one(".post.order .prose img")
    assert (image["alt"], image["width"], image["height"]) == ("The (old) gate", "40", "20")
    assert Tab(cast.player2, image["src"]).status == 200


def test_only_old_pictures_that_nothing_shows_are_swept(cast):
    (unused, _), (posted, post), (drafted, draft), (portrait, _) = (upload(cast) for _ in range(4))
    cast.order(cast.isolde, post)
    save(actor=cast.player1, key="any", text=draft)
    cast.isolde.portrait = portrait
    cast.isolde.save()
    forget_unused_pictures()
    assert Picture.objects.count() == 4
    with clock.set_to(clock.now() + timedelta(days=31)):
        forget_unused_pictures()
    assert set(Picture.objects.all()) == {posted, drafted, portrait}
    assert not unused.file.storage.exists(unused.file.name)
