"""The jobs and the desk, with a stand-in for the model. `tests/model` has the real one."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files import locks

from acts.difficulty.duplicates import likely_duplicates, other_names
from acts.difficulty.matching.index import Index
from acts.difficulty.matching.pieces import views_of
from acts.difficulty.matching.suggest import suggest
from acts.difficulty.models import Entry
from acts.difficulty.ruling import Ruling
from acts.difficulty.trial import suggestions_for
from acts.difficulty.writes import edit_entry, hold_entry, retire_entry
from acts.meaning import tasks
from acts.meaning.models import EntryVector, OrderScores
from acts.meaning.tasks import check_for_unread_text
from acts.scenes.writes import edit_post, withdraw_order
from characters.sheets.writes import set_skill
from kh_site.jobs.models import Job
from kh_site.sharing.writes import follow, share
from tests.support.cast import make_user, trait
from tests.support.desk import at_desk, desk_path
from tests.support.difficulty import RAIN, add
from tests.support.jobs import run_jobs
from tests.support.locks import watch_memory
from tests.support.other_games import krendel_table, viviiix_table
from tests.support.tab import Tab

FLUX = Ruling("Dysentery", -2)


def offered(tab):
    group = tab.page.select_one("[aria-label=Suggested]")
    return [name for name in ("Dysentery", "Light rain", "Dragon") if group and name in group.text]


def likely(tab):
    return [chip.text.split()[0] for chip in tab.page.select(".chip.likely")]


def sweep(**later):
    check_for_unread_text()
    run_jobs(after=timedelta(**later))


def status(administrator):
    return " ".join(Tab(administrator, "/administration/").page.find(id="suggestions").text.split())


def test_words_serve_until_a_job_has_read_the_order_and_again_after_each_change(cast, model):
    entry = add(cast.creator, cast.land, FLUX)
    add(cast.creator, cast.land, RAIN)
    order = cast.order(cast.isolde, "*Drizzle*, @Bram.\n\n[private]I have the flux.[/private]")
    assert order.post.passages.filter(is_private=True, text__contains="flux")
    assert offered(at_desk(cast, order)) == ["Light rain"]
    run_jobs()
    assert offered(at_desk(cast, order)) == ["Dysentery", "Light rain"]

    edit_entry(actor=cast.creator, entry=entry, ruling=Ruling("Dragon", -2))
    assert offered(at_desk(cast, order)) == ["Light rain"]
    run_jobs()
    assert offered(at_desk(cast, order)) == ["Light rain"]
    edit_post(actor=cast.player1, post=order.post, body="The wyrm!")
    assert offered(at_desk(cast, order)) == []
    run_jobs()
    assert offered(at_desk(cast, order)) == ["Dragon"]
    assert not Job.objects.filter(task__contains="meaning")


def test_what_was_made_goes_with_its_text_and_with_its_model(cast, model, settings):
    entries = [add(cast.creator, cast.land, Ruling(name, -1)) for name in ("Fog", "Mud", "Ice")]
    orders = [cast.order(cast.isolde, "The flux."), cast.order(cast.bram, "The wyrm.")]
    run_jobs()
    entries[0].delete()
    retire_entry(actor=cast.creator, entry=entries[1])
    withdraw_order(actor=cast.player1, order=orders[0])
    sweep()
    first = EntryVector.objects.get()
    assert (first.pk, OrderScores.objects.get().pk) == (entries[2].pk, orders[1].pk)

    model.write_text("another")
    sweep()
    assert first.model != EntryVector.objects.get().model == OrderScores.objects.get().model
    settings.MEANING_MODEL = ""
    sweep()
    assert not EntryVector.objects.exists()
    assert not OrderScores.objects.exists()


def test_the_administrator_sees_it_off_starting_failing_and_working(cast, request):
    administrator = make_user("admin", is_administrator=True)
    add(cast.creator, cast.land, FLUX)
    add(cast.creator, cast.land, RAIN)
    order = cast.order(cast.isolde, "Drizzle, and the flux.")
    assert not Job.objects.filter(task__contains="meaning")
    assert "Off." in status(administrator)
    assert "kh model download" in status(administrator)

    model = request.getfixturevalue("model")
    model.write_text("damaged")
    assert "Starting." in status(administrator)
    sweep()
    assert "Not working. The model’s process stopped" in status(administrator)
    assert offered(at_desk(cast, order)) == ["Light rain"]
    assert not Job.objects.failed()

    model.write_text("sound")
    sweep()
    assert offered(at_desk(cast, order)) == ["Dysentery", "Light rain"]
    add(cast.creator, cast.land, Ruling("Poisoned by the abbot", -1))
    assert "It has 1 of 3 difficulty entries and 1 order still to read" in status(administrator)
    assert "abbot" not in status(administrator)


def test_a_second_worker_waits_for_the_first_ones_model(cast, model, settings):
    add(cast.creator, cast.land, FLUX)
    with Path(settings.DATA_DIR, "model.lock").open("a") as held:
        locks.lock(held, locks.LOCK_EX)
        run_jobs()
        assert not EntryVector.objects.exists()
    run_jobs(after=timedelta(seconds=3))
    assert EntryVector.objects.exists()


def test_on_a_small_machine_the_model_runs_beside_no_other_large_work(cast, model, monkeypatch):
    add(cast.creator, cast.land, FLUX)
    runs = watch_memory(monkeypatch, tasks, "work_until")
    run_jobs()
    assert runs == ["alone"]


def test_a_skill_is_likely_by_meaning_even_if_it_was_added_since_the_order(cast, model):
    order = cast.order(cast.isolde, "My tabor!")
    run_jobs()
    skill = {"name": "Drumming", "rank": 1, "trait": trait("Agility")}
    set_skill(actor=cast.creator, character=cast.isolde, **skill)
    assert likely(at_desk(cast, order)) == []
    sweep()
    assert likely(at_desk(cast, order)) == ["Drumming"]


@pytest.mark.parametrize(
    ("set_table", "sheet", "skills"),
    [
        (krendel_table, "krendel_sheet", {"Drumming": 1, "Melee": 2}),
        (viviiix_table, "viviiix_sheet", [{"name": "Drumming", "level": 1, "stat": "accuracy"}]),
    ],
    ids=["krendel", "viviiix"],
)
def test_the_other_games_skills_are_likely_by_meaning(cast, model, set_table, sheet, skills):
    table = set_table(cast)
    order = table.order("My tabor!")
    sheets = order.post.character._meta.get_field(sheet).related_model.objects
    sheets.update(skills=skills)
    run_jobs()
    assert likely(table.desk(order)) == ["Drumming"]


def test_two_names_for_one_situation_are_found_only_among_the_entries_given(cast, model):
    ours, twin, _ = (
        add(cast.creator, cast.land, Ruling(name, -1))
        for name in ("Angry dragon", "Angry wyrm", "Angry mob")
    )
    theirs = add(cast.creator2, cast.other_land, Ruling("Flux", -1))
    flux = add(cast.creator, cast.land, FLUX)
    assert likely_duplicates(cast.land) == []
    run_jobs()
    assert likely_duplicates(cast.land) == [(ours, twin)]
    own, others = (Entry.objects.filter(land=land) for land in (cast.land, cast.other_land))
    assert other_names(own, others) == {theirs.likeness: flux.likeness}
    assert other_names(own, others.none()) == {}


@pytest.mark.parametrize("is_followed", [False, True])
def test_compare_joins_two_names_unless_one_is_held_back(cast, model, is_followed):
    flux = add(cast.creator, cast.land, Ruling("Flux", -1))
    share(actor=cast.creator, work=flux.list, audience="all")
    add(cast.creator2, cast.other_land, FLUX)
    if is_followed:
        follow(actor=cast.creator2, land=cast.other_land, source=flux.list)
    run_jobs()
    path = "/lands/highfell/difficulty/compare/"
    tab = Tab(cast.creator2, path)
    assert "Dysentery 1 harsher" in tab.text
    for page in (tab.follow("Dysentery"), Tab(cast.creator2, f"{path}?situation=flux")):
        assert [each["aria-label"] for each in page.page.select(".plot [role=img]")] == ["−2", "−1"]
        assert "as “Flux”" in page.text

    hold_entry(actor=cast.creator, entry=flux)
    run_jobs()
    assert "harsher" not in Tab(cast.creator2, path).text
    assert "Flux" not in Tab(cast.creator2, f"{path}?situation=dysentery").html


def test_a_player_is_shown_no_suggestion_from_their_own_or_anothers_secret(cast, model):
    add(cast.creator, cast.land, FLUX)
    order = cast.order(cast.isolde, "I wait. [private]I have the flux.[/private]")
    run_jobs()
    assert offered(at_desk(cast, order)) == ["Dysentery"]
    for player in (cast.player1, cast.player2):
        client = Tab(player, cast.scene.get_absolute_url()).client
        assert client.get(desk_path(cast, order)).status_code in (403, 404)
        assert b"Dysentery" not in client.get(cast.scene.get_absolute_url()).content


def test_a_trial_says_when_it_falls_back_on_words(model):
    def trial():
        said = []
        found = suggestions_for([FLUX, RAIN], ["The flux.", "", "Drizzle."], said.append)
        return [[each.situation for each in offers] for offers in found], len(said)

    assert trial() == ([["Dysentery"], [], ["Light rain"]], 0)
    model.write_text("damaged")
    assert trial() == ([[], [], ["Light rain"]], 1)
    model.unlink()
    assert trial() == ([[], [], ["Light rain"]], 1)


@pytest.mark.parametrize(
    ("entries", "nearness", "fits"),
    [(1, 0.14, False), (10, 0.17, True), (150, 0.17, False), (2_000, 0.22, True)],
)
def test_a_longer_list_needs_a_nearer_entry_before_anything_is_offered(entries, nearness, fits):
    index = Index({number: Ruling(f"Omen {number}", -1) for number in range(entries)})
    assert bool(suggest([index], "I wait.", near={0: nearness})) == fits


def test_the_model_does_not_read_a_characters_name(cast, model):
    add(cast.creator, cast.land, FLUX)
    order = cast.order(cast.isolde, "Flux nods.")
    run_jobs()
    assert offered(at_desk(cast, order)) == ["Dysentery"]
    cast.bram.name = "Flux the Bold"
    cast.bram.save()
    sweep()
    assert offered(at_desk(cast, order)) == []
    edit_post(actor=cast.player1, post=order.post, body="Flux has the flux.")
    run_jobs()
    assert offered(at_desk(cast, order)) == ["Dysentery"]


def test_a_name_is_taken_out_in_each_of_its_forms_and_no_other_word():
    text = "The frost bites Bram Frost, @Éa and Bram’s mule among the Brambles."
    [read], *_ = views_of(text, ["Bram Frost", "Éa the (Bold)", ""])
    assert read == "The frost bites they, they and their mule among the Brambles."
