"""The Land itself, its people and its pictures."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from acts.guests.models import Guest
from acts.guests.writes import GUEST_LIMIT, NAME_LIMIT, store_guest
from acts.land_files.tables.games import GAMES
from acts.land_format import limits
from acts.land_format.ids import Export, Import
from acts.land_format.shapes import PEOPLE, Line, OneOf, Whole
from acts.land_format.table import Table, Values
from acts.scenes.models import Passage
from acts.scenes.pictures import NOT_HELD
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.banners.models import Banner
from kh_site.lands.models import Land
from kh_site.lands.viewer import Role
from kh_site.pictures.models import Picture

LAND = Table(
    "land",
    Land,
    "pk",
    """name game keeper premise content_notes turns_per_week takes_players description narrator
    is_public founded_at""",
    {"game": OneOf(*GAMES), "turns_per_week": Whole(1, 50)},
    most=1,
    rebuilt="slug description_html shows_difficulty",
)


class People(Table):
    """Members, and whoever else a row names. Each comes in as a guest."""

    batch = 100

    def lines(self, export: Export) -> Iterator[Values]:
        """Only after every other table, which gives the people their ids."""
        land = export.land
        roles = dict(land.guests.order_by("pk").values_list("user", "role"))
        roles |= dict(land.memberships.order_by("pk").values_list("user", "role"))
        for pk in roles:
            export.number(PEOPLE, pk)
        users = User.objects.only("username", "guest_name").in_bulk(export.ids[PEOPLE])
        for pk, id in export.ids[PEOPLE].items():
            name = users[pk].guest_name or users[pk].username
            yield {"id": id, "name": name, "role": roles.get(pk, "")}

    def store(self, lines: Sequence[Values], run: Import) -> None:
        with transaction.atomic():
            for line in lines:
                guest = store_guest(run.land, line["name"][:NAME_LIMIT], line["role"])
                run.pks[PEOPLE][line["id"]] = guest.user_id


PEOPLE_TABLE = People(
    PEOPLE,
    Guest,
    "land",
    "role",
    {"role": OneOf(*Role.values, ""), "name": Line(150, is_needed=True)},
    most=GUEST_LIMIT,
    rebuilt="user",
)


class Pictures(Table):
    """Their files are added and read by the export and the import."""

    def rows_to_export(self, export: Export) -> QuerySet[Any]:
        """Those in use. Any other is in somebody's draft, and is theirs alone to see."""
        shown = Exists(Passage.pictures.through.objects.filter(picture=OuterRef("pk")))
        worn = Exists(Character.objects.filter(portrait=OuterRef("pk")))
        loose = Exists(Picture.objects.filter(NOT_HELD, pk=OuterRef("pk")))
        return self.rows_in(export.land).filter(Q(shown) | Q(worn) | ~Q(loose))

    def discard(self, land: Land) -> None:
        for picture in self.rows_in(land).exclude(file=""):
            picture.file.delete(save=False)
        super().discard(land)


def _name_file(picture: Picture, run: Import) -> None:
    """Before it is written, so that an import that is killed leaves no file without a row."""
    picture.file, picture.width, picture.height = f"pictures/{picture.public_id}.webp", 0, 0


PICTURES = Pictures(
    "pictures",
    Picture,
    "land",
    "alt uploaded_by",
    most=limits.PICTURES,
    finish=_name_file,
    rebuilt="file width height uploaded_at",
)
BANNERS = Table("banners", Banner, "land", "picture", most=1)
