from acts.scenes.writes import move_out
from kh_site.drafts.models import Draft
from kh_site.drafts.writes import save
from kh_site.lands.writes import found_land
from tests.support.tab import Tab


def places(user):
    headings = Tab(user, "/drafts/").page.select(".draft-place")
    return {one.get_text(): one.a and one.a["href"] for one in headings}


def test_each_draft_names_its_place_and_its_link_leads_to_the_draft(cast):
    scene, isolde = cast.scene.public_id, cast.isolde.public_id
    far = found_land(actor=cast.creator, name="The Farthest Shore of the Uttermost West")
    keys = [
        *(f"{kind}:{scene}" for kind in ("reply", "result", "edit")),
        *(f"{kind}:{isolde}" for kind in ("description", "notes:own", "notes:creators")),
        *(f"open:{far.slug}:{kind}" for kind in ("story", "talk", "lore")),
        f"stand-in:{scene}{isolde}",
        f"edit:{cast.result().public_id}",
        "land:saltmere",
    ]
    for key in keys:
        save(actor=cast.creator, key=key, text="Unsent words")
    found = places(cast.creator)
    assert len(found) == len(keys)
    assert {"A reply in The Tide Gate", f"A new scene in {far.name}"} <= found.keys()
    for name, url in found.items():
        assert "Unsent words" in Tab(cast.creator, url).text, name


def test_a_long_list_is_paged(cast):
    Draft.objects.bulk_create(
        Draft(user=cast.player1, key="gone", tab=str(n), text=f"Draft {n}.") for n in range(21)
    )
    tab = Tab(cast.player1, "/drafts/")
    assert len(tab.page.select("article")) == 20
    assert "Draft 0." in tab.follow("Next").text


def test_a_place_is_named_only_while_its_writer_may_know_it(cast):
    crypt = cast.private_scene(cast.isolde)
    save(actor=cast.player1, key=f"reply:{crypt.public_id}", text="Unsent")
    assert list(places(cast.player1)) == ["A reply in The Crypt"]
    move_out(actor=cast.creator, scene=crypt, character=cast.isolde, forgets=True)
    for key in ("reply:missing", "open:highfell:talk", f"edit:{crypt.posts.get().public_id}"):
        save(actor=cast.player1, key=key, text="Unsent")
    assert places(cast.player1) == {"For a place that is gone, or no longer open to you": None}
