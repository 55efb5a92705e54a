import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from characters.sheets import writes
from characters.sheets.models import Character, Note, SheetChange, Skill
from characters.sheets.writes import abilities, belongings, casting
from characters.species.models import Species, Trait
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import remove_member
from kh_site.pictures.writes import store_picture
from tests.support.cast import trait
from tests.support.portraits import a_png


@pytest.fixture
def make(cast):
    return lambda name, **more: writes.create_character(
        actor=cast.creator, land=cast.land, name=name, **more
    )


@pytest.fixture
def on_isolde(cast):
    return {"actor": cast.creator, "character": cast.isolde}


def history(user, character):
    changes = SheetChange.objects.visible_to(Viewer(user)).filter(character=character)
    return [change.summary for change in changes]


@pytest.mark.parametrize("name", ["isolde", " ISOLDE ", "Ísolde", "Isolde!", "’Isolde’"])
def test_a_name_that_a_private_tag_would_confuse_is_refused(make, name):
    with pytest.raises(ValidationError, match="already has Isolde"):
        make(name)


@pytest.mark.parametrize(
    "name",
    [
        *["Odo, Monk", "A;B", "[b]Odo", 'Odo "Ox"', "@Odo", "A，B", "…", " "],
        *["The Creators", "GM", "The GM", "Game Master", "Everyone"],
    ],
)
def test_a_name_that_would_break_a_private_tag_is_refused(make, name):
    with pytest.raises(ValidationError) as refusal:
        make(name)
    assert list(refusal.value.message_dict) == ["name"]


@pytest.mark.parametrize("name", ["D’Arcy", "Þórunn 🐎", "Isolde Marsh", "Salt and Iron", "李白"])
def test_any_name_that_is_allowed_can_be_sent_a_secret(cast, make, name):
    character = make(name, player=cast.player2)
    post = cast.result(f"[private={name}]Run.[/private]")
    assert list(post.passages.get().audience.all()) == [character]


def test_throwaways_may_share_a_name_until_one_is_kept(cast, make):
    first, second = (make("Guard", is_throwaway=True) for _ in range(2))
    keep = {"actor": cast.creator, "name": "Guard", "species": first.species}
    writes.revise_character(character=first, **keep)
    with pytest.raises(ValidationError, match="already has Guard"):
        writes.revise_character(character=second, **keep)


def test_a_sheet_takes_nothing_from_another_land(cast, make, on_isolde):
    theirs = {"land": cast.other_land}
    with pytest.raises(ValidationError, match="not a member"):
        make("Odo", player=cast.creator2)
    with pytest.raises(ValidationError, match="no such species"):
        make("Odo", species=Species.objects.create(**theirs, name="Wight"))
    foreign = Trait.objects.create(**theirs, name="Luck", parent=trait("Psyche"))
    with pytest.raises(ValidationError, match="no such Trait"):
        writes.set_skill(**on_isolde, name="Dice", rank=1, trait=foreign)
    with pytest.raises(ValidationError, match="no such Trait"):
        writes.set_trait_values(**on_isolde, values={foreign.pk: 1})


def test_an_unknown_npc_takes_no_colour_that_players_could_miss(make):
    make("Lurker", is_known=False)
    assert make("Odo").voice == 2


def test_doing_a_thing_twice_does_it_once(cast, on_isolde):
    before = len(history(cast.creator, cast.isolde))
    for spelt in (str.title, str.lower):
        writes.set_skill(**on_isolde, name=spelt("jumping"), rank=5, trait=trait("Gracefulness"))
        wound = writes.note_condition(**on_isolde, name=spelt("wounded"))
        oar = writes.give_possession(**on_isolde, name=spelt("oar"))
        writes.set_trait_values(**on_isolde, values={trait("Gestalt").pk: 1})
        writes.describe_character(**on_isolde, tagline="", body="Tall.")
        writes.hand_over_character(**on_isolde, player=cast.player2)
    for _ in range(2):
        writes.lift_condition(actor=cast.creator, condition=wound)
        writes.take_possession(actor=cast.creator, possession=oar)
        writes.retire_character(**on_isolde)
    assert history(cast.creator, cast.isolde)[:-before] == [
        "Retired",
        "Lost: Oar",
        "Condition lifted: Wounded",
        "Handed to",
        "Description written",
        "Traits: Gestalt +1",
        "Gained: Oar",
        "Condition noted: Wounded",
        "Jumping went from Rank 4 to Rank 5",
    ]


def test_each_list_has_a_limit_that_is_named(make, on_isolde, monkeypatch):
    for module, limit, value in [
        (abilities, "SKILLS_LIMIT", 2),
        (belongings, "CONDITIONS_LIMIT", 0),
        (belongings, "POSSESSIONS_LIMIT", 0),
        (casting, "ROSTER_LIMIT", 2),
    ]:
        monkeypatch.setattr(module, limit, value)
    writes.set_skill(**on_isolde, name="Jumping", rank=9, trait=trait("Might"))
    for write, cause in [
        (lambda: writes.set_skill(**on_isolde, name="A", rank=1, trait=trait("Might")), "2 Skills"),
        (lambda: writes.note_condition(**on_isolde, name="Wet"), "0 conditions"),
        (lambda: writes.note_condition(**on_isolde, name="Wet", difficulty=10**6), "to 999"),
        (lambda: writes.give_possession(**on_isolde, name="Oar"), "0 possessions"),
        (lambda: writes.give_possession(**on_isolde, name="x" * 121), "1 over the limit"),
        (lambda: make("Odo"), "2 Characters"),
    ]:
        with pytest.raises(ValidationError, match=cause):
            write()


def test_a_player_writes_the_description_and_only_a_creator_the_skills(cast):
    own, other = ({"actor": p, "character": cast.isolde} for p in (cast.player1, cast.player2))
    writes.describe_character(**own, tagline="A roof-runner", body="Tall.")
    with pytest.raises(PermissionDenied):
        writes.describe_character(**other, tagline="", body="Short.")
    with pytest.raises(PermissionDenied):
        writes.set_skill(**own, name="Jumping", rank=10, trait=trait("Might"))


def test_a_portrait_cannot_be_made_of_someone_elses_picture(cast):
    secret_map = store_picture(actor=cast.creator, land=cast.land, file=a_png(), alt="The vault")
    with pytest.raises(PermissionDenied):
        writes.set_portrait(actor=cast.player1, character=cast.isolde, picture=secret_map)


def test_own_notes_reach_no_creator_no_borrowed_eyes_and_no_heir(cast, on_isolde):
    writes.write_note(actor=cast.player1, character=cast.isolde, body="She lied.")
    writes.hand_over_character(**on_isolde, player=cast.player2)
    assert Note.objects.visible_to(Viewer(cast.player1)).get().source == "She lied."
    for viewer in (Viewer(cast.creator), Viewer(cast.player2), Viewer(cast.player1, borrowed=True)):
        assert not Note.objects.visible_to(viewer).exists()


def test_an_npcs_past_stays_with_the_creators_when_a_player_takes_over(cast, make):
    spy = make("The Traitor", is_known=False)
    on = {"actor": cast.creator, "character": spy}
    writes.revise_character(**on, name="Odo", species=spy.species, is_known=False)
    writes.hand_over_character(**on, player=cast.player1)
    assert history(cast.player1, spy) == ["Handed to"]
    assert "Renamed from The Traitor to Odo" in history(cast.creator, spy)
    assert spy in Character.objects.visible_to(Viewer(None))


def test_a_removed_player_loses_the_sheet(cast):
    assert Skill.objects.visible_to(Viewer(cast.player1)).count() == 2
    remove_member(actor=cast.creator, membership=cast.land.memberships.get(user=cast.player1))
    assert not Skill.objects.visible_to(Viewer(cast.player1)).exists()
    with pytest.raises(PermissionDenied):
        writes.retire_character(actor=cast.player1, character=cast.isolde)


def test_words_that_promise_privacy_may_go_in_notes_but_not_in_a_description(cast):
    hers = {"actor": cast.player1, "character": cast.isolde, "body": "GM only: a spy."}
    writes.write_note(**hers)
    assert "a spy" in Note.objects.get().html
    with pytest.raises(ValidationError, match="looks like a secret"):
        writes.describe_character(**hers, tagline="")
