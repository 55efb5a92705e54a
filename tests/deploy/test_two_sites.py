"""Two real servers on loopback, one following the other through a relay that records it."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from tests.support.cast import PASSWORD
from tests.support.other_site import OtherSite
from tests.support.processes import wait_until
from tests.support.site import Site

CAST = """
from kh_site.lands.models import Land
from tests.support.cast import make_cast
cast = make_cast()
Land.objects.filter(slug="saltmere").update(name={name!r})
cast.order(cast.isolde, {order!r})
print(f"/desk/scenes/{{cast.scene.public_id}}/")
"""
LISTS = "/lands/saltmere/difficulty/"


class Relay(OtherSite):
    """Passes each request on to a site. If that is gone, it hangs up as the site would."""

    def __init__(self, site):
        super().__init__()
        self.site, self.crossed = site, []

    def answer(self, path, headers):
        with closing(HTTPConnection("127.0.0.1", self.site.port)) as connection:
            try:
                connection.request("GET", path, headers={"Accept": headers["Accept"]})
                response = connection.getresponse()
            except ConnectionError:
                return lambda handler: None
            body = response.read()
        self.crossed.append(f"{response.status} {response.headers} {body.decode()}")
        return response.status, dict(response.headers), body

    def link_to(self, link):
        assert link.startswith(self.site.url)
        return f"http://{self.name}{urlsplit(link).path}"


def creator_at(site, name, order):
    desk = site.python(CAST.format(name=name, order=order))
    tab = site.tab("/accounts/login/").submit("Sign in", login="creator", password=PASSWORD)
    return tab, desk


def rulings(site):
    return {row.split(",")[0]: row.split(",")[1] for row in export(site)[1:]}


def export(site):
    return site.kh("difficulty", "export", "saltmere").splitlines()


def test_rulings_cross_sites_and_outlast_the_link_and_the_site(tmp_path):
    first, second = (Site(tmp_path / name, KH_ALLOW_FETCH="127.0.0.1") for name in "ab")
    with first.serve() as server, second.serve() as other_server, Relay(first) as relay:
        owner, desk = creator_at(first, "Saltmere", "She crosses the zzordered roof.")
        follower, other_desk = creator_at(second, "Ashford", "He runs over the wet slates.")
        made = [("Wet slates", "-2"), ("zzabbot’s poison", "-4"), ("Loose gutter", "-1")]
        method, url, data = owner.get(desk).fill("Roll", question="zzasked")
        for row, (label, value) in enumerate(made):
            data |= {f"difficulty-label-{row}": label, f"difficulty-value-{row}": value}
        owner.send(method, url, data)
        page = owner.get(LISTS).follow("Share Rulings from play").page
        boxes = page.select("[name=release]")
        assert len(boxes) == 3
        released = [box["value"] for box in boxes if "zzabbot" not in box.parent.text]
        sharing = owner.url
        owner.submit("Save sharing", release=released).get(sharing).submit("Make a link")
        link = owner.page.select_one("#link code").text
        assert first.kh("difficulty", "link", "saltmere").strip() == link

        follower.get(LISTS).follow("Follow a link").submit("Preview", url=relay.link_to(link))
        wait_until(lambda: "Wet slates" in follower.get(follower.url).text, "the preview")
        followed, credit = follower.submit("Follow").url, f"Saltmere at {relay.name}"
        (offered,) = follower.get(other_desk).page.select(".pick")
        assert "Wet slates" in offered.text
        assert credit in offered.text

        follower.get(followed).follow("Override Wet slates").submit("Save", modifier="-1")
        owner.get(LISTS).follow("Edit Wet slates").submit("Save", modifier="-3")
        owner.get(LISTS).follow("Edit Loose gutter").submit("Save", modifier="-5")
        follower.get(followed).follow("Check the link").submit("Check now")
        wait_until(lambda: "Up to date" in follower.get(follower.url).text, "the check")
        had = {"Wet slates": "-1", "Loose gutter": "-5"}
        assert rulings(second) == had
        follower.get(f"{LISTS}compare/").follow("Wet slates")
        rows = follower.page.select(".plot-row:has(.situation)")
        drawn = [(row.a.text, row.select_one("[role=img]")["aria-label"]) for row in rows]
        assert drawn == [("Ashford", "−1"), (credit, "−3")]

        # Following each other sends nothing round.
        follower.get(f"{LISTS}add/").submit("Save", situation="Ash fall", modifier="-2")
        first.kh("difficulty", "follow", "saltmere", second.kh("difficulty", "link", "saltmere"))
        for site in (first, second, first):
            site.kh("difficulty", "refresh")
        had["Ash fall"] = "-2"
        assert (len(export(first)), len(export(second))) == (4, 4)

        owner.get(sharing).submit("Revoke the link")
        assert "revoked" in second.kh("difficulty", "refresh")
        assert "has not been updating since" in follower.get(LISTS).text
        assert rulings(second) == had
        new_link = first.kh("difficulty", "link", "saltmere").strip()
        assert "up to date" in second.kh(
            "difficulty", "follow", "saltmere", relay.link_to(new_link)
        )
        server.kill()
        assert "could not be reached" in second.kh("difficulty", "refresh")
        assert "could not be reached" in follower.get(followed).text
        assert (rulings(second), len(export(second))) == (had, 4)
        assert "Wet slates" in follower.get(other_desk).page.select_one(".pick").text

    assert [each[:3] for each in relay.crossed] == ["200", "200", "200", "404", "200"]
    crossed = json.dumps(relay.crossed, ensure_ascii=False)
    assert "Wet slates" in crossed
    for word in ("zzabbot", "poison", "zzasked", "zzordered", "Isolde", "Tide Gate", "player1"):
        assert word not in crossed
    for log in (server.output, other_server.output):
        assert "Traceback" not in log
        assert not [each for each in (link, new_link) if each.split("/")[-2] in log]
