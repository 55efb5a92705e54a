from fractions import Fraction

import icepool
import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from characters.sheets.writes import create_character
from characters.species import writes
from characters.species.models import Species, Trait
from characters.species.odds import odds_of
from characters.species.tree import Tree
from kh_site.lands.writes import found_land
from kh_site.sharing.writes import follow, share
from tests.support.cast import trait
from tests.support.tab import Tab

HOME = "/lands/saltmere/species/"


def dice(species):
    tree = Tree(species.land)
    return {tree.traits[pk].name: sides for pk, sides in species.own_sides().items()}


def sides(land, **named):
    return {Tree(land).named(name).pk: size for name, size in named.items()}


def boxes(**named):
    return {f"dice-{trait(name).public_id}": typed for name, typed in named.items()}


@pytest.fixture
def otter(cast):
    writes.add_trait(actor=cast.creator, land=cast.land, name="Swimming", parent=trait("Agility"))
    own = sides(cast.land, Gestalt=6, Swimming=16)
    return writes.create_species(actor=cast.creator, land=cast.land, name="Otter", sides=own)


@pytest.fixture
def followed(cast, otter):
    share(actor=cast.creator, work=otter, audience="all")
    return follow(actor=cast.creator2, land=cast.other_land, source=otter)


@pytest.mark.parametrize("size", [2, 3, 6, 10, 13, 18, 40])
def test_the_odds_are_exact(size):
    roll = 2 @ icepool.d(size)
    assert odds_of(size).success == Fraction(roll.probability(">=", 12))
    assert odds_of(size).beats_human == (roll > 2 @ icepool.d(10)).probability(True)


def test_a_trait_rolls_its_nearest_ancestors_dice(cast, otter):
    horse = Species.objects.built_in("Horse").dice_by_trait(cast.land)
    swimming = Trait.objects.get(name="Swimming").pk
    assert (str(horse[trait("Might").pk]), str(horse[swimming])) == ("2d18", "2d6")
    assert str(otter.dice_by_trait(cast.land)[swimming]) == "2d16"


def test_the_editor_shows_own_and_inherited_dice_with_their_odds(cast):
    tab = Tab(cast.creator, HOME).follow("Horse")
    assert "Strength 2d18 83%" in tab.text
    assert "Might 2d18 from Strength 83%" in tab.text
    tab.follow("Start one like it").submit("Show the odds", **boxes(Might="2 D 20"))
    assert "Might 2d20 86%" in tab.text
    assert not cast.land.species.exists()
    tab.submit(
        "Save", name="Shire horse", new_trait="Patience", new_parent=trait("Psyche").public_id
    )
    assert dice(cast.land.species.get())["Might"] == 20
    assert "Patience 2d6 from Psyche" in tab.text


@pytest.mark.parametrize(
    ("name", "typed", "said"),
    [
        ("Ox", {"Gestalt": "", "Body": "2d20"}, "needs dice at Gestalt"),
        ("Ox", {"Body": "3d6"}, "Give two dice"),
        ("Ox", {"Body": "2d0"}, "Give two dice"),
        ("horse", {"Body": "2d20"}, "already has one called"),
    ],
)
def test_a_bad_species_is_refused_and_what_was_typed_is_kept(cast, name, typed, said):
    tab = Tab(cast.creator, f"{HOME}new/").submit("Save", name=name, **boxes(**typed))
    assert said in tab.text
    assert tab.value(f"dice-{trait('Body').public_id}") == typed["Body"]
    assert not cast.land.species.exists()


def test_nobody_changes_a_built_in_species_or_another_lands(cast, otter):
    own = sides(cast.land, Gestalt=20)
    for actor, species in (
        (cast.creator, Species.objects.built_in("Human")),
        (cast.creator2, otter),
    ):
        with pytest.raises(PermissionDenied):
            writes.set_dice(actor=actor, species=species, sides=own)


def test_what_is_in_use_is_not_deleted(cast, otter):
    swimming = Trait.objects.get(name="Swimming")
    with pytest.raises(ValidationError, match="in use"):
        writes.delete_trait(actor=cast.creator, trait=swimming)
    writes.set_dice(actor=cast.creator, species=otter, sides=sides(cast.land, Gestalt=6))
    assert "Swimming" not in Tab(cast.creator, HOME).submit("Delete").text
    create_character(actor=cast.creator, land=cast.land, name="Tarka", species=otter)
    tab = Tab(cast.creator, otter.url_in(cast.land)).submit("Delete Otter")
    assert "Otter is the species of a Character" in tab.text


def test_a_follower_gets_the_traits_and_keeps_its_overrides(cast, otter, followed):
    assert dice(followed) == {"Gestalt": 6, "Swimming": 16}
    own = sides(cast.other_land, Gestalt=6, Swimming=12)
    writes.set_dice(actor=cast.creator2, species=followed, sides=own)
    writes.rename_trait(actor=cast.creator, trait=cast.land.traits.get(), name="Diving")
    writes.set_dice(actor=cast.creator, species=otter, sides=sides(cast.land, Gestalt=7, Diving=18))
    assert dice(followed) == {"Gestalt": 7, "Swimming": 12}
    Tab(cast.creator2, followed.url_in(cast.other_land)).submit("Drop my overrides")
    writes.delete_species(actor=cast.creator, species=otter)
    assert dice(followed) == {"Gestalt": 7, "Swimming": 18}


def test_following_again_keeps_what_was_changed_and_takes_the_new_name(cast, otter, followed):
    share(actor=cast.creator, work=otter, audience="nobody")
    own = sides(cast.other_land, Gestalt=6, Swimming=12)
    writes.set_dice(actor=cast.creator2, species=followed, sides=own)
    writes.set_dice(
        actor=cast.creator, species=otter, sides=sides(cast.land, Gestalt=7, Swimming=9)
    )
    share(actor=cast.creator, work=otter, audience="all")
    assert follow(actor=cast.creator2, land=cast.other_land, source=otter) == followed
    assert dice(followed) == {"Gestalt": 7, "Swimming": 12}
    Tab(cast.creator, otter.url_in(cast.land)).submit("Save", name="Sea otter")
    assert cast.other_land.species.get().name == "Sea otter"


def test_a_game_without_species_has_no_pages_for_them(cast):
    land = found_land(actor=cast.creator, name="Thirdland", game="krendel")
    for page in ("", "new/", "import/", "export.csv"):
        assert Tab(cast.creator, f"/lands/{land.slug}/species/{page}").status == 404
        assert Tab(cast.creator, f"{HOME}{page}").status == 200


def test_the_library_shows_only_the_traits_that_a_species_needs(cast, followed):
    writes.add_trait(actor=cast.creator, land=cast.land, name="Vampirism", parent=trait("Body"))
    tab = Tab(cast.creator2, "/library/?kind=species&q=swim").follow("Otter")
    assert "Swimming 2d16" in tab.text
    assert "Vampirism" not in tab.html


@pytest.mark.parametrize("form", ["CSV", "XLSX", "JSON"])
def test_an_export_imports_into_another_land_once(cast, otter, form):
    sent = Tab(cast.creator, HOME).follow(f"Export as {form}").response.content
    tab = Tab(cast.creator2, "/lands/highfell/species/import/")
    tab.submit("Preview", file=SimpleUploadedFile("species", sent))
    assert "A new Trait under Agility" in tab.text
    assert not cast.other_land.traits.exists()
    tab.submit("Import").follow("Import").submit("Preview", file=SimpleUploadedFile("again", sent))
    assert dice(cast.other_land.species.get()) == dice(otter)
    assert "0 to add 0 to change 4 already" in tab.text


def test_many_species_come_in_with_fewer_queries_than_species(cast, django_assert_max_num_queries):
    rows = "species,trait,dice\n" + "".join(f"Beast {n},Gestalt,2d{n}\n" for n in range(2, 62))
    tab = Tab(cast.creator, f"{HOME}import/").submit("Preview", rows=rows)
    _, url, form = tab.fill("Import")
    with django_assert_max_num_queries(40):
        tab.client.post(url, form)
    assert [dice(one) for one in cast.land.species.order_by("pk")] == [
        {"Gestalt": n} for n in range(2, 62)
    ]


def test_the_table_of_the_rules_can_be_pasted(cast):
    rows = "Species\tBody\tstrength\tMind\tPsyche\nMule\t2d12\t\td6\t9\n"
    Tab(cast.creator, f"{HOME}import/").submit("Preview", rows=rows).submit("Import")
    assert dice(cast.land.species.get()) == {"Body": 12, "Mind": 6, "Psyche": 9}


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("Ox,Horns,,2d6", "Row 3, column B (trait): This Land has no Trait called “Horns”"),
        ("Ox,Body,,3d6", "Row 3, column D (dice): “3d6” will not do"),
        ("Ox,Gestalt,,2d8", "other dice for Gestalt at row 2"),
        ("Ox,Might,Mind,2d8", "Might is under Strength here"),
        ("Elk,Body,,2d8", "needs dice at Gestalt"),
        ("Human,Gestalt,,2d8", "comes with the site"),
    ],
)
def test_one_bad_row_imports_no_species(cast, row, said):
    rows = f"species,trait,parent,dice\nOx,Gestalt,,2d12\n{row}"
    assert said in Tab(cast.creator, f"{HOME}import/").submit("Preview", rows=rows).text
    assert not cast.land.species.exists()
