from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.urls import reverse

from acts.desk.models import Act
from acts.desk.seat import Seat
from acts.games.base import Game, Owed
from acts.games.krendel import KEY
from acts.games.krendel.combat import KrendelCombat
from acts.games.krendel.forms.panel import PanelForm
from acts.games.krendel.forms.sheets import FoeForm
from acts.games.krendel.forms.standing import StandingForm
from acts.games.krendel.in_scene import own_characters, skills_to_counter_with, table_in
from acts.games.krendel.land_file import LAND_FILE
from acts.games.krendel.models import Sheet, SkillTest, standing_on
from acts.games.krendel.sheet_format import KrendelSheets
from acts.games.krendel.writes.playing import take_over_choices
from acts.games.krendel.writes.sheets import attach_standing_choices
from acts.scenes.models import Order, Scene
from characters.sheets.models import Character
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


class Krendel(Game):
    key = KEY
    title = "Krendel"
    summary = "One d10. Players see the die, then spend karma, counter and divide their successes."
    sheet_template = "acts/games/krendel/_sheet.html"
    panel_template = "acts/games/krendel/_panel.html"
    act_template = "acts/games/krendel/_act.html"
    advice_template = "acts/games/krendel/_advice.html"
    keys_template = "acts/games/_keys.html"
    scene_template = "acts/games/krendel/_table.html"
    assets_template = "acts/games/krendel/_assets.html"
    act_related = (
        "character__krendel_sheet",
        "krendel_test__target__krendel_sheet",
        "krendel_test__round",
    )
    combat = KrendelCombat()
    land_file = LAND_FILE
    sheet_format = KrendelSheets
    skills_example = "Melee 3, Acrobatics 1, Health 12"

    def opponent_of(self, act: Act) -> str:
        target = act.krendel_test.target
        return target.name if target else ""

    def panel_context(self, seat: Seat) -> dict[str, Any]:
        return {"panel": PanelForm(seat), "foe_form": FoeForm()}

    def scene_context(self, viewer: Viewer, scene: Scene) -> dict[str, Any] | None:
        return table_in(viewer, scene)

    def skill_names(self, characters: QuerySet[Any, Any]) -> dict[int, list[str]]:
        sheets = Sheet.objects.filter(character__in=characters).values_list("pk", "skills")
        return {character: list(skills) for character, skills in sheets}

    def owed(self, viewer: Viewer, lands: Sequence[Land]) -> list[Owed]:
        # A choice falls to the Creators if it has no chooser, or one who has lost their Player.
        theirs = Q(chooser__player=viewer.user) | Q(
            chooser__player=None, act__land__in=viewer.creator_of
        )
        waiting = SkillTest.objects.visible_to(viewer).filter(
            theirs, waiting_since__isnull=False, act__land__in=lands, act__scene__closed_at=None
        )
        return [
            Owed(test.act.scene, test.owed, test.get_absolute_url(), test.waiting_since)
            for test in waiting.select_related("act__scene__land", "act__character", "chooser")
            if test.waiting_since
        ]

    def release(self, *, actor: User, scene: Scene, character: Character) -> None:
        take_over_choices(actor=actor, scene=scene, character=character)

    def order_form(
        self, viewer: Viewer, scene: Scene, data: QueryDict | None, order: Order | None = None
    ) -> forms.BaseForm:
        return StandingForm(
            data,
            standing=standing_on(order),
            skills=skills_to_counter_with(own_characters(viewer, scene)),
            beneath="As on the sheet",
            is_new=order is None,
        )

    def attach_to_order(self, *, actor: User, order: Order, form: forms.BaseForm) -> None:
        assert isinstance(form, StandingForm)
        attach_standing_choices(actor=actor, order=order, standing=form.standing)

    def settings_url(self, land: Land) -> str:
        return reverse("krendel_actions", args=[land.slug])
