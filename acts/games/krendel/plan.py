"""A test as the Creator sets it up."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil

from acts.difficulty.picker import Pick
from acts.games.krendel.models import Action, Item, Round, sheet_of, turn_in
from acts.rules.krendel import Refused, roll
from acts.rules.krendel.play import Play
from acts.rules.krendel.spending import offers_for
from acts.rules.krendel.state import Terms
from acts.rules.krendel.turn import Takes
from characters.sheets.models import Character

CHART_HEIGHT = 40
BAR_STEP = 18


@dataclass(frozen=True)
class Plan:
    character: Character
    action: Action
    skill: str
    item: Item | None = None
    target: Character | None = None
    picks: Sequence[Pick] = ()
    bonus: int = 0
    #: A penalty to the target number, in place of the target's counter.
    passive_defence: int | None = None
    counter_modifier: int = 0
    #: Where these are None, the action's own apply.
    power: int | None = None
    takes: Takes | None = None
    question: str = ""
    is_open: bool = True
    asks_for_npcs: bool = False

    @property
    def modifiers(self) -> list[tuple[str, int]]:
        others = [("Other", self.bonus), ("Passive defence", -(self.passive_defence or 0))]
        return [*((p.label, p.value) for p in self.picks), *(one for one in others if one[1])]

    @cached_property
    def terms(self) -> Terms:
        action, item, target = self.action, self.item, self.target
        power = action.power if self.power is None else self.power
        added = action.offers("action")
        if item and not item.is_for_counters:
            added += item.offers("item")
        skills: dict[str, str] = {}
        shields = []
        if target and self.passive_defence is None:
            skills = {name.casefold(): name for name in [self.skill, *action.counter_skills]}
            shields = list(target.krendel_items.filter(is_for_counters=True))
        return Terms(
            action=action.name,
            skill=self.skill,
            level=sheet_of(self.character).fighter().level(self.skill),
            offers=offers_for(
                harms=action.harms, informs=action.informs, power_paid=power, added=added
            ),
            modifier=sum(value for _, value in self.modifiers),
            power=power,
            base_damage=(item.base_damage if item else 0) if action.harms else None,
            counter_skills=list(skills.values()),
            counter_modifier=self.counter_modifier,
            counter_offers=[o for n, one in enumerate(shields) for o in one.offers(f"held{n}-")],
        )

    @property
    def allowance(self) -> Takes:
        return self.takes or Takes(self.action.takes)

    def warning(self, running: Round | None) -> str:
        """What the Creator should know before the die is thrown, since no roll can be undone."""
        fighter = sheet_of(self.character).fighter(turn_in(running, self.character))
        try:
            Play.begin(self.terms, fighter, None, lambda sides: sides, self.allowance)
        except Refused as refusal:
            return str(refusal)
        if self.action.harms and self.target is None:
            return "This is against nobody, so no sheet will take the damage."
        return ""

    def forecast(self, running: Round | None) -> "Forecast":
        terms, counter, counter_target = self.terms, "", None
        if self.target and terms.counter_skills:
            foe = sheet_of(self.target).fighter(turn_in(running, self.target))
            if foe.can_counter and foe.counters_free:
                counter = max(terms.counter_skills, key=foe.level)
                counter_target = roll.target_number(foe.level(counter), terms.counter_modifier)
        target = roll.target_number(terms.level, terms.modifier)
        return Forecast(self, target, counter, counter_target, self.warning(running))


@dataclass(frozen=True)
class Forecast:
    """The odds before karma, against the best free counter if there is one."""

    plan: Plan
    target: int
    counter: str
    counter_target: int | None
    warning: str

    @property
    def to_hit(self) -> int:
        return percent(1 - roll.odds(self.target)[0])

    @cached_property
    def percents(self) -> dict[int, int]:
        return {n: percent(p) for n, p in roll.odds(self.target, self.counter_target).items()}

    @property
    def bars(self) -> list[tuple[int, int, int, int]]:
        """Each number of successes, with the x, y and height of its bar in the chart."""
        tallest = max(self.percents.values())
        heights = {n: ceil(CHART_HEIGHT * chance / tallest) for n, chance in self.percents.items()}
        return [(n, n * BAR_STEP, CHART_HEIGHT - high, high) for n, high in heights.items()]

    @property
    def to_get_through(self) -> int:
        return 100 - self.percents[0]


def percent(chance: Fraction) -> int:
    """Two d10 fall a hundred ways, so nothing is rounded."""
    return int(100 * chance)
