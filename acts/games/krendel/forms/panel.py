"""The desk's panel: an order becomes a test."""

from functools import cached_property

from django import forms
from django.db.models import Q
from django.http import QueryDict
from django.utils.safestring import SafeString

from acts.desk.seat import Seat
from acts.games.krendel.forms.options import TAKES
from acts.games.krendel.forms.sheets import points
from acts.games.krendel.forms.standing import in_words
from acts.games.krendel.models import Action, Item, Round, Sheet, sheet_of, standing_on, turn_in
from acts.games.krendel.models.action import NAME_LIMIT
from acts.games.krendel.plan import Forecast, Plan
from acts.games.krendel.weapons import MELEE, InDoubt, weapon_for
from acts.games.roll_form import CorrectionForm, RollForm, modifier_field
from acts.rules.krendel.turn import Takes, Turn
from characters.sheets.models import Character, CharacterQuerySet
from kh_site.web.forms import LineField, offer
from kh_site.web.versions import Stale, shown_field, shown_in, version_of

NOTHING = "nothing"
WHICH_WEAPON = (
    "Choose a weapon, or Nothing. Give each weapon its skills on the sheet, and you are not asked."
)
ODDS_CHANGED = (
    "The action or the sheet has changed since the odds were shown, so no dice were thrown. "
    "Roll again to use it as it is:"
)


class PanelForm(RollForm):
    action = forms.ChoiceField(initial="attack")
    skill = LineField(limit=NAME_LIMIT, required=False)
    other_skill = LineField(label="Another skill", limit=NAME_LIMIT, required=False)
    item = forms.ChoiceField(label="With", required=False)
    target = forms.ChoiceField(label="Against", required=False)
    passive_defence = modifier_field(
        "Passive defence", help_text="Skips the counter, and comes off the TN. 0 is unawares."
    )
    counter_modifier = modifier_field("Counter’s modifier")
    power = points("Power paid", required=False, help_text="Blank is the action’s own cost.")
    takes = forms.ChoiceField(
        label="It takes", choices=[("", "What the action takes"), *TAKES], required=False
    )
    is_open = forms.BooleanField(label="Roll in the open", required=False)
    asks_for_npcs = forms.BooleanField(label="Let me make the NPCs’ choices", required=False)

    def __init__(self, seat: Seat, data: QueryDict | None = None) -> None:
        super().__init__(seat, data)
        if self.is_redrawn and not self.is_rolling:
            self.forget("skill")
            self.forget("item")
        character = self.party("character")
        self.sheet = sheet_of(character) if character else Sheet()
        self.actions = {action.key: action for action in Action.objects.of(seat.scene.land)}
        self.items = {i.public_id: i for i in character.krendel_items.all()} if character else {}
        offer(self, "action", ((key, action.name) for key, action in self.actions.items()))
        held = [(key, f"{item} +{item.base_damage}") for key, item in self.items.items()]
        offer(self, "item", [("", "By the skill"), (NOTHING, "Nothing"), *held])
        self.down = [key for key, one in self.characters.items() if not sheet_of(one).health]
        everyone = [(k, f"{n} (down)" if k in self.down else n) for k, n in self.names.items()]
        offer(self, "character", everyone)
        offer(self, "target", [("", "Nobody"), *everyone])
        self.weapon: Item | None = None
        self.is_weapon_in_doubt = False
        if seat.entry:
            self.initial["is_open"] = all(one.is_open for one in seat.entry.passages)
        else:
            # Outside a fight, what nobody ordered is most often what nobody has noticed.
            self.initial["is_open"] = self.round is not None

    def at_hand(self) -> CharacterQuerySet:
        return super().at_hand().select_related("krendel_sheet")

    def throwaways(self) -> Q:
        return Q(krendel_sheet__made_for=self.seat.scene)

    def numbers_shown(self) -> dict[str, int]:
        who = self["character"].value()
        levels = {f"{who} {name}": level for name, level in self.skills}
        return levels | {key: item.base_damage for key, item in self.items.items()}

    def clean(self) -> None:
        data = self.cleaned_data
        picked, typed = data.get("skill"), data.get("other_skill")
        if self.is_rolling and picked == typed == "":
            self.add_error("skill", "Pick a skill, or name another. Untrained is level 0.")
        elif picked and typed and picked.casefold() != typed.casefold():
            # Without JavaScript, only a redrawn page can put a chip out.
            self.forget("skill")
            self.add_error(
                "other_skill",
                f"{picked} was picked and {typed} typed. "
                f"Roll now for {typed}, or clear the box and pick {picked}.",
            )
        elif (skill := typed or picked) and not self.errors:
            self._choose_item(skill)
            self._check_shown(skill)

    def _choose_item(self, skill: str) -> None:
        data = self.cleaned_data
        if data["item"]:
            self.weapon = self.items.get(data["item"])
            return
        action = self.actions[data["action"]]
        power = action.power if data["power"] is None else data["power"]
        try:
            self.weapon = weapon_for(self.items.values(), action, skill, power)
        except InDoubt:
            self.is_weapon_in_doubt = True
            if self.is_rolling:
                self.add_error("item", WHICH_WEAPON)

    def _check_shown(self, skill: str) -> None:
        self.check_number(f"{self['character'].value()} {skill}", skill)
        if self.weapon:
            self.check_number(self.weapon.public_id, f"{self.weapon}: base damage")
        target, shown = self["target"].value(), shown_in(self.data).get("down")
        if self.is_rolling and target in self.down and shown is not None and target not in shown:
            fallen = f"{self.names[target]} has gone down, so no dice were thrown."
            self.add_error(None, Stale(f"{fallen} Roll again if you still mean to."))
        name, version = self._terms(skill)
        if (
            self.is_rolling
            and not self.errors
            and shown_in(self.data).get(name, version) != version
        ):
            action = self.actions[self.cleaned_data["action"]]
            self.add_error(None, Stale(ODDS_CHANGED, now=self._terms_in_words(action, skill)))

    def odds_shown(self) -> SafeString:
        """Drawn with the odds, and so renewed with them."""
        return shown_field(*self._terms(self.plan.skill)) if self.plan else SafeString()

    def _terms(self, skill: str) -> tuple[str, str]:
        """A name and a version for what the odds take from the action and the sheet."""
        action = self.actions[self.cleaned_data["action"]]
        name = f"odds {self['character'].value()} {action.key} {skill.casefold()}"
        return name, version_of(self._terms_in_words(action, skill), action.options)

    def _terms_in_words(self, action: Action, skill: str) -> str:
        terms = [
            f"{action} {'does' if action.harms else 'does no'} damage",
            "gives information" if action.informs else "",
            f"costs {action.power} power",
            f"takes {dict(TAKES)[action.takes].lower()}",
            f"is countered by {', '.join(action.counter_skills) or 'its own skill'}",
        ]
        level = self.sheet.fighter().level(skill)
        return f"{', '.join(filter(None, terms))}. The skill is at level {level}."

    @property
    def warnings(self) -> list[str]:
        """What the Creator should know, even before a skill is picked."""
        own, target = self["character"].value(), self["target"].value()
        warnings = []
        if own in self.down:
            warnings.append(f"{self.names[own]} is down, at 0 Health, and can try only a trifle.")
        elif self.forecast and self.forecast.warning and not self.non_field_errors():
            warnings.append(self.forecast.warning)
        if target in self.down:
            warnings.append(f"{self.names[target]} is already down, at 0 Health.")
        if self.is_weapon_in_doubt and not self.is_rolling:
            warnings.append("Say under “With” which weapon this is, or Nothing.")
        return warnings

    @cached_property
    def round(self) -> Round | None:
        return Round.objects.running_in(self.seat.scene)

    @cached_property
    def plan(self) -> Plan | None:
        character = self.party("character")
        if not (character and self.is_bound and self.is_valid()):
            return None
        data = self.cleaned_data
        action = self.actions[data["action"]]
        typed = data["other_skill"] or data["skill"]
        on_sheet = {name.casefold(): name for name in self.sheet.skills}
        defence = data["passive_defence"]
        return Plan(
            character=character,
            action=action,
            skill=on_sheet.get(typed.casefold(), typed),
            item=self.weapon,
            target=self.party("target"),
            picks=self.picker.picks,
            bonus=data["bonus"] or 0,
            passive_defence=None if defence is None else abs(defence),
            counter_modifier=data["counter_modifier"] or 0,
            power=data["power"],
            takes=Takes(data["takes"]) if data["takes"] else None,
            question=data["question"],
            is_open=data["is_open"],
            asks_for_npcs=data["asks_for_npcs"],
        )

    @cached_property
    def forecast(self) -> Forecast | None:
        return self.plan.forecast(self.round) if self.plan and self.plan.skill else None

    @cached_property
    def standing(self) -> list[str]:
        """What the acting Player has chosen in advance."""
        order = self.seat.order if self.seat.character == self.party("character") else None
        return in_words(standing_on(order).over(self.sheet.standing))

    @property
    def skills(self) -> list[tuple[str, int]]:
        """A foe with one level for everything is offered the skill that it is likeliest to use."""
        return self.sheet.ranked_skills or [(MELEE, self.sheet.other_skills)]

    @property
    def has_more(self) -> bool:
        """Whether a folded field is in use, or at fault."""
        folded = ["passive_defence", "counter_modifier", "power", "takes", "asks_for_npcs"]
        return any(self[name].value() for name in folded)

    @cached_property
    def table(self) -> list[tuple[Character, str, Sheet, Turn | None]]:
        """Who is in the scene or in the round, Players' Characters first."""
        here, running = {one.pk for one in self.seat.cast}, self.round
        return [
            (one, self.names[one.public_id], sheet_of(one), turn_in(running, one))
            for one in sorted(self.characters.values(), key=lambda one: one.is_npc)
            if one.pk in here or one.is_throwaway or (running and one.public_id in running.turns)
        ]


class SkillTestCorrectionForm(CorrectionForm):
    counter_modifier = modifier_field("A further modifier for the counter")

    unversioned = (*CorrectionForm.unversioned, "counter_modifier")
