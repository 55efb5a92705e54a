"""A Land's Acts, and how evenly its Creators have marked each Player."""

from dataclasses import dataclass

from django.core.paginator import Page
from django.db.models import Avg, Count, Min, OuterRef, Prefetch, Subquery
from django.db.models.lookups import IsNull
from django.http import QueryDict

from acts.desk.models import Act, ActChange, Mark
from acts.desk.models.act import ActQuerySet
from acts.games.base import game_of
from kh_site.accounts.models import User, shown_name
from kh_site.lands.models import Land
from kh_site.web.paging import paged

PAGE = 25
PLAYERS = 20
#: The chart reaches at least this far either side of nought.
LEAST_REACH = 3


def page_of(acts: ActQuerySet, land: Land, before: str) -> tuple[list[Act], bool]:
    """The latest Acts that came before the one named, and whether there are earlier ones."""
    if before.isalnum() and (last := land.acts.filter(public_id=before).values("pk").first()):
        acts = acts.filter(pk__lt=last["pk"])
    history = Prefetch("changes", ActChange.objects.select_related("actor").defer("details_before"))
    shown = (
        acts.to_show(game_of(land)).select_related("scene", "rolled_by").prefetch_related(history)
    )
    found = list(shown.order_by("-pk")[: PAGE + 1])
    add_partners(found)
    return found[:PAGE], len(found) > PAGE


def add_partners(acts: list[Act]) -> None:
    """Give each Act those that were rolled with it, whether or not they are among these."""
    grouped = [act for act in acts if act.group]
    found = Act.objects.filter(
        scene__in={act.scene_id for act in grouped}, group__in={act.group for act in grouped}
    ).select_related("character")
    together = list(found.only("public_id", "group", "character__name"))
    for act in grouped:
        act.partners = [other for other in together if other.group == act.group and other != act]


@dataclass(frozen=True)
class Average:
    value: float
    count: int
    reach: float

    @property
    def figure(self) -> str:
        return f"{self.value:+.1f}".replace("-", "−") if round(self.value, 1) else "0.0"

    @property
    def width(self) -> str:
        """Of its bar, in hundredths of a cell that has nought in the middle."""
        return f"{50 * abs(self.value) / self.reach:.1f}"

    @property
    def start(self) -> str:
        return f"{50 + 50 * min(self.value, 0) / self.reach:.1f}"


@dataclass(frozen=True)
class Fairness:
    modifiers: list[str]
    #: Each Player, their number of Acts, and their average for each modifier.
    players: "Page[tuple[str, int, list[Average | None]]]"


def fairness(land: Land, query: QueryDict) -> Fairness:
    """Averages are worked out only for the page of Players that `query` asks for."""
    marks = Mark.objects.filter(act__land=land)
    everyone = User.objects.filter(pk__in=land.acts.order_by().values("player").distinct())
    # For an EXISTS, PostgreSQL would read every mark of the Land.
    any_mark = Subquery(marks.filter(act__player=OuterRef("pk")).values("pk")[:1])
    marked = everyone.filter(IsNull(any_mark, False))
    columns = marked.order_by("pk").values_list("pk", "username", "guest_name")
    names = {pk: shown_name(*name) for pk, *name in columns}
    page = paged(sorted(names, key=lambda pk: names[pk].casefold()), query, PLAYERS, "fairness")
    marks = marks.filter(act__player__in=list(page))
    rows = marks.values_list("act__player", "name").annotate(
        mean=Avg("value"), count=Count("pk"), first=Min("pk")
    )
    found = sorted(rows, key=lambda row: row[4])
    reach = max([LEAST_REACH, *(abs(row[2]) for row in found)])
    modifiers = list(dict.fromkeys(row[1] for row in found))
    averages = {(who, name): Average(mean, count, reach) for who, name, mean, count, _ in found}
    players = []
    for pk in page:
        own = [averages.get((pk, name)) for name in modifiers]
        players.append((names[pk], max((one.count for one in own if one), default=0), own))
    page.object_list = players
    return Fairness(modifiers, page)
