"""A turn played by plain forms, as tests of real servers play it."""

import re
import secrets

from tests.support.cast import PASSWORD

#: In every text that a turn sends, and so in no log.
MARKER = "cormorant"


def become_administrator(tab, server_output):
    link = re.search(r"one-time link: (\S+)", server_output)[1]
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    return tab.get(link).submit("Become the Administrator", username="host", **passwords)


def open_table(player):
    """Go to a scene of Saltmere that takes this Player's orders. Returns its address."""
    links = player.get("/lands/saltmere/").page.select("main a[href^='/scenes/']")
    for scene in dict.fromkeys("/".join(a["href"].split("/")[:3]) + "/" for a in links):
        if "Send order" in player.get(scene).text:
            return scene
    raise AssertionError("no scene of Saltmere takes orders")


def play_a_turn(player, creator):
    order, question, result = (f"{MARKER} {secrets.token_hex(4)}" for _ in range(3))
    scene = open_table(player)
    assert order in player.submit("Send order", body=order).text
    order_id = player.url.partition("#post-")[2]
    creator.get(f"/desk{scene}?order={order_id}").submit("Roll", question=question)
    assert "rolled=" in creator.url, creator.text
    assert question in creator.text
    assert "Published" in creator.submit("Publish", body=result, answers=order_id).text
    assert result in player.get(f"{scene}?page=last").text
    assert question not in player.html


def assert_styled(tab):
    """Each style and script of the page arrives, compressed and named by its content."""
    linked = tab.page.select("link[rel=stylesheet], script[src]")
    addresses = [element.get("href") or element["src"] for element in linked]
    assert {address.rpartition(".")[2] for address in addresses} == {"css", "js"}
    for address in addresses:
        response = tab.client.get(address)
        assert response.status_code == 200, address
        assert "immutable" in response.headers["Cache-Control"], address
        assert len(response.content) < 2000 or response.bytes_sent < len(response.content), address
