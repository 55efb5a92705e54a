"""The rows of someone's download. What they typed is theirs, even in a Land that they have left."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q

from acts.desk.models import Act
from acts.leaving.user_fields import LINKS, Link
from acts.scenes.models import Revision, Scene
from characters.sheets.models import Character, Description
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer

Row = dict[str, Any]
ACCOUNT = ("username", "email", "date_joined", "last_login", "time_zone", "theme")
BATCH = 200


class PersonalData:
    def __init__(self, user: User) -> None:
        self.user, self.viewer = user, Viewer(user)

    def files(self) -> Iterator[tuple[str, Iterator[Row]]]:
        yield "account", iter([{name: getattr(self.user, name) for name in ACCOUNT}])
        for file, link in {link.file: link for link in LINKS if link.file}.items():
            own_way: Callable[[], Iterator[Row]] | None = getattr(self, file, None)
            yield file, own_way() if own_way else self._listed(link)

    def posts(self) -> Iterator[Row]:
        """Every version that they wrote, as typed."""
        # An edit of another's post holds that writer's secrets too.
        others = Revision.objects.filter(post=OuterRef("post"), version__lt=OuterRef("version"))
        revisions = self.user.revisions.filter(
            ~Exists(others.exclude(written_by=self.user))
            | Q(post__scene__land__in=self.viewer.creator_of)
        )
        columns = {"post": "post__public_id", "land": "post__scene__land", "scene": "post__scene"}
        columns |= {"kind": "post__kind", "character": "post__character", "version": "version"}
        columns |= {"written_at": "written_at", "text": "source"}
        for values in revisions.order_by("pk").values_list(*columns.values()).iterator(BATCH):
            yield self._named(dict(zip(columns, values, strict=True)))

    def characters(self) -> Iterator[Row]:
        for one in Character.objects.played_by(self.viewer).select_related("species"):
            described = Description.objects.visible_to(self.viewer).filter(character=one).first()
            yield {
                "name": one.name,
                "land": self._names["land"].get(one.land_id),
                "tagline": one.tagline,
                "species": one.species.name,
                "description": described.source if described else "",
                "skills": {skill.name: skill.rank_in_words for skill in one.skills.all()},
                "possessions": [thing.name for thing in one.possessions.all()],
                "conditions": [ail.name for ail in one.conditions.filter(lifted_at=None)],
                "retired_at": one.retired_at,
            }

    def acts(self) -> Iterator[Row]:
        acts = Act.objects.visible_to(self.viewer).filter(
            Q(rolled_by=self.user) | Q(player=self.user)
        )
        for act in acts.select_related("character").defer("order_text").iterator(BATCH):
            line = act.line_for(self.viewer)
            yield self._named({"scene": act.scene_id, "act": line, "rolled_at": act.rolled_at})

    def absences(self) -> Iterator[Row]:
        for absence in self.user.absences.prefetch_related("standing_orders"):
            orders = absence.standing_orders.all()
            yield {
                "first_day": absence.first_day,
                "last_day": absence.last_day,
                "standing_orders": [
                    self._named({"character": order.character_id, "text": order.text})
                    for order in orders
                ],
            }

    def _listed(self, link: Link) -> Iterator[Row]:
        rows: Any = link.rows(self.user)
        rows = rows.visible_to(self.viewer) if link.is_shared else rows
        for row in rows.order_by("pk").values(*link.columns.split()).iterator(BATCH):
            yield self._named(row)

    def _named(self, row: Row) -> Row:
        """With names in place of ids. A name that they may no longer know is left empty."""
        return {
            column: self._names[column].get(value) if column in self._names else value
            for column, value in row.items()
        }

    @cached_property
    def _names(self) -> dict[str, dict[int, str]]:
        return {
            "land": dict(Land.objects.values_list("pk", "slug")),
            "scene": dict(Scene.objects.visible_to(self.viewer).values_list("pk", "title")),
            "character": dict(Character.objects.visible_to(self.viewer).values_list("pk", "name")),
            "subject": {one.pk: str(one) for one in User.objects.only("username", "guest_name")},
        }
