"""Long posts, and posts with many versions, make no long pages."""

from acts.scenes import reading, thread
from acts.scenes.writes import edit_post, editing
from kh_site.lands.viewer import Viewer
from tests.support.tab import Tab


def edited(cast, *bodies):
    post = cast.result(bodies[0])
    for body in bodies[1:]:
        edit_post(actor=cast.creator, post=post, body=body)
    return post


def texts(tab):
    return [one.get_text(strip=True) for one in tab.page.select("section.card .prose")]


def test_a_page_ends_early_by_what_its_reader_sees_and_no_post_is_lost(cast, monkeypatch):
    monkeypatch.setattr(thread, "PAGE_CHARACTERS", 1_000)
    secret = f"[private=Isolde]{'psst ' * 250}[/private]"
    posts = [cast.result(f"Bell {number}.\n\n{secret}") for number in range(3)]
    assert len(thread.Thread(Viewer(cast.player2), cast.scene).after().posts) == 4
    isolde = thread.Thread(Viewer(cast.player1), cast.scene)
    forwards, backwards = [isolde.after()], [isolde.before()]
    while forwards[-1].has_later:
        forwards.append(isolde.after(forwards[-1].posts[-1].posted_at))
    while backwards[0].has_earlier:
        backwards.insert(0, isolde.before(backwards[0].posts[0].posted_at))
    for pages in (forwards, backwards):
        assert [page.posts for page in pages[1:]] == [[post] for post in posts]
    assert "Bell 1." in Tab(cast.player1, posts[1].get_absolute_url()).text


def test_a_history_is_paged_by_the_versions_that_its_reader_sees(cast, monkeypatch):
    monkeypatch.setattr(thread, "HISTORY_PAGE_SIZE", 2)
    monkeypatch.setattr(reading, "VERSIONS_READ_AT_ONCE", 2)
    bodies = [f"{word}\n\n[private]s{n}[/private]" for word in ("A", "B", "C") for n in range(2)]
    tab = Tab(cast.player1, f"/posts/{edited(cast, *bodies).public_id}/history/")
    assert texts(tab) == ["C", "B"]
    assert texts(tab.follow("Older ›")) == ["A"]
    assert tab.url.endswith("?skip=2")
    assert "At first" in tab.text
    assert "Older" not in tab.text
    assert texts(tab.get(f"{tab.url}0")) == ["C", "B"]
    monkeypatch.setattr(thread, "PAGE_CHARACTERS", 1)
    assert texts(tab.get(tab.url.partition("?")[0])) == ["C"]


def test_a_page_reads_two_versions_of_a_post_and_more_only_to_find_an_edit(cast, monkeypatch):
    secrets = [f"Bell.\n\n[private]s{number}[/private]" for number in range(5)]
    unseen, seen = edited(cast, *secrets), edited(cast, "Gull.", *secrets)
    shown = reading.entries(Viewer(cast.player1), [unseen, seen])
    assert [entry.is_edited for entry in shown] == [False, True]
    joined, join = [], reading.join
    monkeypatch.setattr(reading, "join", lambda parts: joined.append(parts) or join(parts))
    assert reading.entries(Viewer(cast.creator), [seen])[0].is_edited
    assert len(joined) == 2


def test_an_edit_searches_what_its_versions_share_once(cast, monkeypatch):
    shared = " ".join(f"Wave {number} breaks." for number in range(100))
    post = edited(cast, *(f"{shared} Gull {n}. [private]Psst[/private]" for n in range(8)))
    searched, words_in = [], editing._words_in
    monkeypatch.setattr(editing, "_words_in", lambda *t: searched.extend(t) or words_in(*t))
    edit_post(actor=cast.creator, post=post, body=f"{shared} [private]Psst[/private]")
    assert sum(map(len, searched)) < 4 * len(shared)
