import pytest

from kh_site.lands.models import Land
from kh_site.lands.writes import found_land
from tests.support.tab import Tab


def test_a_founder_becomes_the_creator_of_a_land_for_members_only(cast):
    tab = Tab(cast.stranger, "/lands/new/").submit("Found it", name="The Long Fen")
    assert tab.url == "/lands/the-long-fen/"
    assert "Three steps to a first turn" in tab.text
    assert Tab(cast.player1, tab.url).status == 404


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Saltmere", "saltmere-2"),
        ("New", "new-2"),
        ("龍の国", "land"),
        ("Þórsmörk’s Edge", "thorsmorks-edge"),
    ],
)
def test_any_name_gets_an_address_of_its_own(cast, name, slug):
    assert found_land(actor=cast.stranger, name=name).slug == slug


def test_a_creator_describes_the_land_and_closes_it_to_visitors(cast):
    assert Tab(None, cast.land.get_absolute_url()).status == 200
    tab = Tab(cast.creator, "/lands/saltmere/settings/")
    tab.submit("Save", description="Salt & *iron* <3", is_public="members")
    assert "Salt &amp; <em>iron</em> &lt;3" in tab.html
    assert Tab(None, tab.url).status == Tab(None, cast.scene.get_absolute_url()).status == 404


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("turns_per_week", "0", "from 1 to 50"),
        ("name", "x" * 81, "1 over the limit of 80"),
        ("description", "[private]The abbot.[/private]", "rivate"),
    ],
)
def test_a_bad_setting_is_refused_beside_its_field_and_kept(cast, field, typed, cause):
    tab = Tab(cast.creator, "/lands/saltmere/settings/").submit("Save", **{field: typed})
    assert cause in tab.page.find(id=f"id_{field}_error").text
    assert tab.value(field) == typed
    assert Land.objects.get(pk=cast.land.pk).description == ""


def test_a_description_written_meanwhile_is_never_replaced_unseen(cast):
    first, second, third = (Tab(cast.creator, "/lands/saltmere/settings/") for _ in range(3))
    assert first.page.find(class_="changed-to") is None
    first.submit("Save", description="Salt.")
    second.submit("Save", turns_per_week="3")
    land = Land.objects.get(pk=cast.land.pk)
    assert (land.description, land.turns_per_week) == ("Salt.", 3)

    third.submit("Save", description="Iron.")
    assert "changed while you were writing" in third.text
    assert (third.value("description"), third.page.find(class_="changed-to").text.strip()) == (
        "Iron.",
        "Salt.",
    )
    third.submit("Save", description="Salt and iron.")
    assert Land.objects.get(pk=cast.land.pk).description == "Salt and iron."


def test_a_preview_of_the_description_saves_nothing(cast):
    tab = Tab(cast.creator, "/lands/saltmere/settings/").submit("Preview", description="*Salt*")
    assert tab.page.select_one("#preview em").text == "Salt"
    assert Land.objects.get(pk=cast.land.pk).description == ""
    assert "<em>Salt</em>" in tab.submit("Save").html
