"""Following across sites. The stand-in serves what this site's own links give."""

import io
import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from acts.difficulty import following, writes
from acts.difficulty.comparing import standing
from acts.difficulty.finding import Finder
from acts.difficulty.lists import credit_list, start_list
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.uses import Pick
from acts.notices.models import Notice
from characters.species.writes import add_trait, create_species, rename_trait, set_dice
from kh_site.lands.writes import found_land
from kh_site.sharing import tasks
from kh_site.sharing.kinds import every_kind
from kh_site.sharing.links import export_of, make_link
from kh_site.sharing.models import Remote
from kh_site.sharing.remote import add_address, refresh
from kh_site.sharing.writes import describe, follow, share, stop_following
from tests.support.cast import trait
from tests.support.difficulty import JUMP, RAIN, add, use
from tests.support.jobs import run_jobs
from tests.support.locks import watch
from tests.support.other_site import OtherSite
from tests.support.tab import Tab

RELEASED = Path(__file__).parents[2] / "released" / "1.0"


@pytest.fixture
def other(settings):
    settings.ALLOW_FETCH = ["127.0.0.1"]
    with OtherSite() as site:
        yield site


@pytest.fixture
def roofs(cast):
    work = start_list(actor=cast.creator, land=cast.land, name="Roofs")
    for ruling in (JUMP, RAIN, Ruling("Fog", -2), Ruling("Ice", -3)):
        writes.add_entry(actor=cast.creator, into=work, ruling=ruling)
    make_link(actor=cast.creator, work=work)
    return work


def kh(*arguments):
    call_command("difficulty", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def publish(other, work, path="/list.json"):
    work.refresh_from_db()
    return other.serve(export_of(work).encode(), path)


def paste(cast, url, kind="difficulty"):
    tab = Tab(cast.creator2, f"/library/?kind={kind}").follow("Highfell").submit("Preview", url=url)
    run_jobs()
    return tab.follow("Look again")


def theirs(cast):
    entries = Entry.objects.in_use().filter(land=cast.other_land)
    return sorted(entries.values_list("situation", "modifier"))


def rule(actor, entry, **changes):
    writes.edit_entry(actor=actor, entry=entry, ruling=replace(entry.ruling, **changes))


def test_a_link_gives_only_what_is_released_until_it_is_revoked(cast, client):
    add(cast.creator, cast.land, RAIN)
    use(cast.creator, cast.land, Pick("Light rain", -1), Pick("zzheld", -3), question="zzasked")
    link = kh("link", "saltmere").strip()
    page = Tab(url=link)
    assert "Light rain" in page.text
    assert page.response["Referrer-Policy"] == "no-referrer"
    sent = client.get(link, headers={"Accept": "application/json"}).json()
    assert (sent["version"], sent["land"], len(sent["entries"])) == (1, "Saltmere", 1)
    assert Tab(url=link).follow("JSON").response.json() == sent
    assert "Light rain" in (csv := Tab(url=link).follow("CSV").html)
    assert not [text for text in (page.html, str(sent), csv) if "zzheld" in text or "zzask" in text]
    tab = Tab(cast.creator, "/lands/saltmere/difficulty/").follow("Rulings from play")
    stale = Tab(cast.creator, tab.follow("Share").url)
    assert link not in tab.submit("Revoke the link").submit("Make a link").text
    assert "has not been revoked" in stale.submit("Revoke the link").text
    revoked, unknown = client.get(link), client.get(link[:-4] + "xyz/")
    assert (revoked.status_code, unknown.status_code) == (404, 404)
    assert len(revoked.content) == len(unknown.content)
    assert "It has been revoked" in revoked.text


def test_the_sharing_page_says_when_a_link_would_show_nothing(cast):
    use(cast.creator, cast.land, Pick("Poisoned", -3))
    tab = Tab(cast.creator, "/lands/saltmere/difficulty/").follow("Share Rulings from play")
    assert "A link shows nothing yet" in tab.submit("Make a link").text
    sharing = tab.url
    tab.submit("Save sharing", release=[Entry.objects.get().public_id])
    assert "shows nothing" not in tab.get(sharing).text


def test_a_link_is_understood_however_it_was_copied(cast, other):
    def noted(url, land=cast.land):
        remote = add_address(actor=cast.creator, land=land, kind=lists, url=url)
        return remote.kind, remote.url

    lists, link = every_kind()["difficulty"], f"https://a.example/shared/difficulty/{'0a' * 16}/"
    for copied in (link[:-1], link.removeprefix("https://"), f" {link}export.csv"):
        assert noted(copied) == ("difficulty", link)
    for file in (f"{link}export.json", "https://a.example/shared/difficulty/roofs"):
        assert noted(file) == ("difficulty", file)
    otter = link.replace("difficulty", "species")
    assert noted(otter) == ("species", otter)
    with pytest.raises(ValidationError, match="game has none"):
        noted(otter, found_land(actor=cast.creator, name="Thirdland", game="krendel"))
    page = other.serve(b"", status=302, Location="/accounts/login/?next=/library/")
    with pytest.raises(CommandError, match="then Make a link"):
        kh("follow", "highfell", page)


def test_a_list_is_previewed_followed_overridden_and_kept_current_by_a_job(cast, other, roofs):
    add(cast.creator2, cast.other_land, Ruling("Ice", -1))
    tab = paste(cast, publish(other, roofs))
    assert f"4 entries from Saltmere at {other.name}" in tab.text
    assert f"Follows Saltmere at {other.name}" in tab.submit("Follow").text
    assert Finder(cast.other_land).suggest("a drizzle")[0].entry.credit.endswith(other.name)
    own = Entry.objects.get(land=cast.other_land, situation="Fog")
    rule(cast.creator2, own, modifier=0)
    rule(cast.creator, roofs.entries.get(situation="Fog"), modifier=-5)
    rule(cast.creator, roofs.entries.get(situation="Light rain"), situation="Rain", modifier=-2)
    writes.retire_entry(actor=cast.creator, entry=roofs.entries.get(situation="Ice"))
    writes.hold_entry(actor=cast.creator, entry=roofs.entries.get(situation="Running jump"))
    publish(other, roofs)
    tasks.queue_refreshes()
    run_jobs(after=timedelta(minutes=10))
    assert theirs(cast) == [("Fog", 0), ("Ice", -1), ("Rain", -2), ("Running jump", -1)]
    tab.get("/lands/highfell/difficulty/compare/").follow("Fog")
    assert f"Highfell You 0 · 0 uses 0 Saltmere at {other.name} Another site −5" in tab.text
    assert "where it is −5" in tab.get(own.get_absolute_url()).text
    tab.submit("Follow theirs again")
    assert ("Fog", -5) in theirs(cast)


def test_whatever_goes_wrong_the_follower_keeps_what_it_had_and_is_told(cast, other, roofs):
    kh("follow", "highfell", publish(other, roofs))
    had, good, since = theirs(cast), json.loads(export_of(roofs)), set()
    fog = {"situation": "Fog", "modifier": -1}
    for cause, content, status in [
        ("may have been revoked", b"", 404),
        ("code 500", b"", 500),
        ("redirects", b"", 301),
        ("not a list in JSON", b"<html>", 200),
        ("not a list in JSON", b"[" * 100_000, 200),
        ("UTF-8", b"\xff", 200),
        ("no array", {"entries": [1]}, 200),
        ("upgrade", good | {"version": 2}, 200),
        ("for the game", good | {"game": "krendel"}, 200),
        ("over 10,000", [fog] * 10_001, 200),
        ("over the limit of 120", [fog | {"situation": "a" * 121}], 200),
        ("not a whole number", [fog | {"modifier": float("nan")}], 200),
        ("neither text", [fog | {"notes": {}}], 200),
        ("repeats", [fog, fog | {"modifier": 1}], 200),
    ]:
        other.serve(content, status=status)
        assert cause in kh("refresh")
        since.add(Remote.objects.get().trouble_since)
    assert (theirs(cast), len(since)) == (had, 1)
    tab = Tab(cast.creator2, Remote.objects.get().get_absolute_url())
    assert "Not updating since" in tab.text
    assert "list.json" not in tab.html
    publish(other, roofs)
    tab.submit("Check now")
    run_jobs()
    assert "Up to date" in tab.follow("Look again").text
    other.stop()
    assert "could not be reached" in kh("refresh")
    assert theirs(cast) == had


@pytest.mark.parametrize(("answer", "left"), [("retire them", 2), ("keep these as mine", 4)])
def test_a_change_that_retires_much_waits_for_the_creator(cast, other, roofs, answer, left):
    kh("follow", "highfell", publish(other, roofs))
    had, file = theirs(cast), json.loads(export_of(roofs))
    other.serve(file | {"entries": []})
    assert "waits" in kh("refresh")
    run_jobs()
    tab = Tab(cast.creator2, Notice.objects.get(user=cast.creator2).url)
    other.serve(file | {"entries": [each | {"modifier": 9} for each in file["entries"][:2]]})
    kh("refresh")
    assert "It has changed again" in tab.submit(f"Update, and {answer}").text
    assert theirs(cast) == had
    tab.submit(f"Update, and {answer}")
    assert (len(theirs(cast)), dict(theirs(cast))["Light rain"]) == (left, 9)
    assert "up to date" in kh("refresh")


@pytest.mark.parametrize("order", ["pk", "-pk"])
def test_an_entry_moved_between_two_linked_lists_stays_one(cast, other, roofs, order):
    home, entry = writes.home_list(cast.land), roofs.entries.get(situation="Fog")
    for work in (roofs, home):
        kh("follow", "highfell", publish(other, work, f"/{work.pk}"))
    own = Entry.objects.get(land=cast.other_land, situation="Fog")
    writes.move_entry(actor=cast.creator, entry=entry, into=home)
    rule(cast.creator, entry, modifier=-7)
    for work in (roofs, home):
        publish(other, work, f"/{work.pk}")
    for remote in Remote.objects.order_by(order):
        refresh(remote)
    moved = Entry.objects.get(land=cast.other_land, situation="Fog")
    assert (moved, moved.modifier, moved.list.source_key) == (own, -7, home.lasting_id)


def test_a_new_link_carries_on_and_a_copy_goes_its_own_way(cast, other, roofs):
    kh("follow", "highfell", publish(other, roofs))
    rule(cast.creator2, Entry.objects.get(land=cast.other_land, situation="Fog"), modifier=0)
    describe(actor=cast.creator, work=roofs, name="Tiles", description="")
    tab = paste(cast, publish(other, roofs, "/new"))
    assert "You have it as “Roofs”" in tab.text
    assert tab.submit("Follow").page.h1.text == "Tiles"
    assert (len(theirs(cast)), dict(theirs(cast))["Fog"]) == (4, 0)
    assert "has a copy" in paste(cast, publish(other, roofs, "/new")).submit("Copy").text
    assert (len(theirs(cast)), Remote.objects.count()) == (8, 1)


def test_a_file_without_ids_is_followed_and_its_text_stays_text(cast, other):
    odd = {"situation": "<b>Fog</b>\0\ud800", "modifier": -1}
    url = other.serve({"land": "Saltmere\u202e", "entries": [odd, vars(JUMP)]})
    tab = paste(cast, url).submit("Follow")
    assert f"Follows Saltmere at {other.name}" in tab.text
    assert "<b>Fog</b>" in tab.text
    had = set(Entry.objects.values_list("pk", flat=True))
    other.serve([odd | {"modifier": -4, "id": "a"}, vars(JUMP) | {"id": "b"}])
    kh("refresh")
    assert theirs(cast) == [("<b>Fog</b>", -4), ("Running jump", -1)]
    assert set(Entry.objects.values_list("pk", flat=True)) == had


def test_what_cannot_be_followed_is_refused_and_leaves_nothing(cast, other, roofs, settings):
    with pytest.raises(CommandError, match="own link"):
        kh("follow", "saltmere", kh("link", "saltmere").strip())
    with pytest.raises(CommandError, match="nothing at this link"):
        kh("follow", "highfell", f"http://{other.name}/none")
    settings.ALLOW_FETCH = []
    with pytest.raises(CommandError, match="KH_ALLOW_FETCH"):
        kh("follow", "highfell", publish(other, roofs))
    assert (len(other.calls), Remote.objects.count(), theirs(cast)) == (1, 0, [])


def test_a_species_crosses_with_its_traits_through_renames_and_overrides(cast, other):
    actor, land = cast.creator, cast.land
    swim = add_trait(actor=actor, land=land, name="Swimming", parent=trait("Agility"))
    add_trait(actor=actor, land=land, name="zzunneeded", parent=trait("Mind"))
    sides = {trait("Gestalt").pk: 6, swim.pk: 16}
    otter = create_species(actor=actor, land=land, name="Otter", sides=sides)
    assert "zzunneeded" not in Tab(url=make_link(actor=actor, work=otter)).html + export_of(otter)
    tab = paste(cast, publish(other, otter), "species")
    assert "Swimming 2d16" in tab.text
    tab.submit("Follow").submit("Save", **{f"dice-{trait('Gestalt').public_id}": "2d8"})
    rename_trait(actor=actor, trait=swim, name="Diving")
    set_dice(actor=actor, species=otter, sides={trait("Gestalt").pk: 5, swim.pk: 20})
    describe(actor=actor, work=otter, name="Sea otter", description="Sleek")
    publish(other, otter)
    kh("refresh")
    own, swimming = cast.other_land.species.get(), cast.other_land.traits.get()
    assert (own.name, own.description) == ("Sea otter", "Sleek")
    assert own.own_sides() == {trait("Gestalt").pk: 8, swimming.pk: 20}
    tab.get(tab.url).submit("Drop my overrides")
    other.serve([{"species": "Otter", "trait": "Fins", "parent": "Fins", "dice": "2d6"}])
    assert "no place under Gestalt" in kh("refresh")
    assert own.own_sides() == {trait("Gestalt").pk: 5, swimming.pk: 20}


def test_what_release_1_0_exported_can_be_followed(cast, other):
    entries = json.loads((RELEASED / "list.json").read_text())["entries"]
    kh("follow", "highfell", other.serve((RELEASED / "list.json").read_bytes()))
    assert len(theirs(cast)) == len(entries)
    url = other.serve((RELEASED / "species.json").read_bytes(), "/species.json")
    assert "now follows “Horse" in paste(cast, f"{url}#horse", "species").submit("Follow").text


def test_an_imported_list_is_credited_and_compared(cast):
    add(cast.creator, cast.land, RAIN)
    file = start_list(actor=cast.creator, land=cast.land, name="Maren’s table")
    writes.add_entry(actor=cast.creator, into=file, ruling=replace(RAIN, modifier=-4))
    tab = Tab(cast.creator, file.get_absolute_url()).follow("List settings")
    assert (
        "From Maren"
        in tab.follow("Credit it to its source").submit("Save", credited_to="Maren").text
    )
    assert "Light rain 3 kinder" in tab.get("/lands/saltmere/difficulty/compare/").text
    assert "Maren From a file −4" in tab.follow("Light rain").text


@pytest.mark.parametrize("is_stopped", [False, True])
@pytest.mark.parametrize("kind", ["difficulty", "species"])
def test_an_old_preview_never_undoes_a_later_reading(cast, other, roofs, kind, is_stopped):
    gestalt = trait("Gestalt").pk
    otter = create_species(actor=cast.creator, land=cast.land, name="Otter", sides={gestalt: 6})
    source = roofs if kind == "difficulty" else otter
    url = publish(other, source)
    old = paste(cast, url, kind)
    paste(cast, url, kind).submit("Follow")
    rule(cast.creator, roofs.entries.get(situation="Fog"), modifier=9)
    set_dice(actor=cast.creator, species=otter, sides={gestalt: 9})
    publish(other, source)
    kh("refresh")
    works = every_kind()[kind].works().filter(land=cast.other_land)
    if is_stopped:
        stop_following(actor=cast.creator2, work=works.get())

    def value():
        return works.get().own_sides()[gestalt] if source == otter else dict(theirs(cast))["Fog"]

    assert "now follows" not in old.submit("Follow").text
    assert value() == 9
    if is_stopped:
        assert "may be older than" in old.text
        old.submit("Try again")
    else:
        assert "nothing was changed" in old.text
    run_jobs()
    assert "now follows" in old.follow("Look again").submit("Follow").text
    assert (value(), Remote.objects.count()) == (9, 1)


def test_the_lands_tab_marks_a_link_that_fails(cast, other, roofs):
    kh("follow", "highfell", publish(other, roofs))
    tab = Tab(cast.creator2, "/lands/highfell/difficulty/")
    assert "updating" not in tab.text
    other.serve(b"", status=404)
    kh("refresh")
    assert "It may have been revoked" in tab.get(tab.url).text
    assert "Not updating" in tab.page.select_one(".shelf").text
    assert not tab.page.select(".shelf .good")


@pytest.mark.parametrize("status", [301, 404])
def test_a_link_that_lacks_its_end_is_called_incomplete(cast, other, status):
    whole = f"/shared/difficulty/{'0a' * 16}/"
    for path in (whole[:-2], whole[:-6], f"{whole[:-6]}/", whole[:19], whole[:12], f"{whole}exp"):
        with pytest.raises(CommandError, match="looks incomplete"):
            kh("follow", "highfell", other.serve(b"", path, status=status))
    for path in (whole, f"{whole}export.json", "/shared/difficulty/roofs.json"):
        with pytest.raises(CommandError, match=r"redirects|may be incomplete, or it may have been"):
            kh("follow", "highfell", other.serve(b"", path, status=status))


def take(cast, other, roofs, way):
    """Highfell's list of Saltmere's rulings."""
    if way == "link":
        kh("follow", "highfell", publish(other, roofs))
        return cast.other_land.difficulty_lists.get(source_key=roofs.lasting_id)
    if way == "library":
        share(actor=cast.creator, work=roofs, audience="all")
        return follow(actor=cast.creator2, land=cast.other_land, source=roofs)
    file = start_list(actor=cast.creator2, land=cast.other_land, name="Roofs")
    for entry in roofs.entries.all():
        writes.add_entry(actor=cast.creator2, into=file, ruling=entry.ruling)
    credit_list(actor=cast.creator2, of=file, credit="Saltmere")
    return file


def gaps(cast):
    return {each.subject.situation: each.gap for each in standing(cast.other_land)}


@pytest.mark.parametrize("way", ["link", "library", "file"])
def test_a_merged_entry_is_compared_under_the_name_that_was_kept(cast, other, roofs, way):
    fog = take(cast, other, roofs, way).entries.get(situation="Fog")
    mist = add(cast.creator2, cast.other_land, Ruling("Mist", -5))
    writes.merge_entries(actor=cast.creator2, duplicate=fog, into=mist)
    assert gaps(cast) == {"Mist": -3}
    for name in ("Mist", "Fog"):
        tab = Tab(cast.creator2, f"/lands/highfell/difficulty/compare/?situation={name}")
        assert "Highfell You −5" in tab.text
        assert "−2 · as “Fog”" in tab.text
    rule(cast.creator, roofs.entries.get(situation="Fog"), situation="Murk")
    publish(other, roofs)
    kh("refresh")
    assert gaps(cast) == {"Mist": -3}
    writes.restore_entry(actor=cast.creator2, entry=fog)
    assert "Mist" not in gaps(cast)


@pytest.mark.parametrize("way", ["link", "library"])
def test_only_own_rulings_and_overrides_agree_or_differ(cast, other, roofs, way):
    followed = take(cast, other, roofs, way)
    assert gaps(cast) == {}
    add(cast.creator2, cast.other_land, RAIN)
    rule(cast.creator2, followed.entries.get(situation="Fog"), situation="Mist", modifier=0)
    assert gaps(cast) == {"Mist": 2, "Light rain": 0}
    tab = Tab(cast.creator2, "/lands/highfell/difficulty/compare/")
    assert "2 situations in common, and agree on 1" in tab.text
    assert "You Followed from Saltmere" in tab.submit("Compare", situation="Ice").text


@pytest.mark.parametrize(
    ("way", "words"), [("link", "Followed from"), ("library", "Followed from"), ("file", "From")]
)
def test_duplicates_says_whose_an_entry_is(cast, other, roofs, way, words):
    take(cast, other, roofs, way)
    add(cast.creator2, cast.other_land, RAIN)
    tab = Tab(cast.creator2, "/lands/highfell/difficulty/duplicates/")
    [badge] = tab.page.select(".pair .badge")
    assert badge.text.startswith(f"{words} Saltmere")


@pytest.mark.parametrize("button", ["Follow", "Copy"])
def test_a_list_from_another_site_is_worked_out_with_no_lock_held(
    cast, other, roofs, monkeypatch, button
):
    tab = paste(cast, publish(other, roofs))
    prepared = watch(monkeypatch, following, "inserting")
    tab.submit(button)
    assert len(theirs(cast)) == 4
    rule(cast.creator, roofs.entries.get(situation="Fog"), modifier=-5)
    publish(other, roofs)
    for remote in Remote.objects.all():
        refresh(remote)
    assert (("Fog", -5) in theirs(cast)) == (button == "Follow")
    assert set(prepared) == {"unlocked"}
