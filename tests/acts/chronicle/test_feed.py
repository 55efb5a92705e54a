from xml.etree import ElementTree

from acts.scenes import writes
from kh_site.lands.models import Land
from tests.support.jobs import travel  # noqa: F401
from tests.support.tab import Tab

ATOM = {"": "http://www.w3.org/2005/Atom"}


def entries(user=None):
    address = Tab(None, "/lands/saltmere/").page.select_one("link[rel=alternate]")["href"]
    feed = ElementTree.fromstring(Tab(user, address).response.content)
    found = feed.findall("entry", ATOM)
    return [tuple(one.findtext(n, None, ATOM) for n in ("title", "content")) for one in found]


def test_it_holds_the_open_story_whoever_asks(cast, travel):  # noqa: F811
    cast.order(cast.isolde, "Salt & <iron> [private]key[/private] ((hm)) ||twist||")
    writes.post_talk(actor=cast.player1, scene=cast.scene, body="Out of character.")
    writes.retract_result(actor=cast.creator, result=cast.result("A slip."))
    cast.private_scene(cast.isolde)
    assert entries() == []
    travel(minutes=6)
    assert entries() == entries(cast.creator)
    assert entries() == [
        ("The Tide Gate: Isolde", "<p>Salt &amp; &lt;iron&gt; [Spoiler]</p>"),
        ("The Tide Gate: creator", "<p>The gate is shut.</p>"),
    ]


def test_a_land_for_its_members_has_none_even_for_them(cast):
    Land.objects.update(is_public=False)
    assert Tab(cast.creator, "/lands/saltmere/feed/").status == 404
    assert "/feed/" not in Tab(cast.creator, "/lands/saltmere/").html
