"""A fight as one Creator's desk has it: each fighter's row, with their order and their choices."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from django.db.models import Q, QuerySet

from acts.desk.belongings import Held, conditions_at_desk
from acts.desk.models import Act
from acts.desk.queued import ORDERS_SHOWN, QueuedOrder
from acts.desk.seat import NO_ORDER, Seat
from acts.fights import guessing
from acts.fights.combat import Abilities, Turn, combat_of
from acts.fights.guessing import Option, option_called
from acts.fights.models import Attack, Fight, Fighter, Side, Stance
from acts.fights.npc_line import split_number
from acts.fights.writes.fighting import is_present
from acts.scenes.models import Presence, Scene
from acts.scenes.reading import Entry, entries
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.prepared import prepared


@dataclass(frozen=True)
class Who:
    """A fighter in plain values, for the fragments of their row."""

    id: str
    name: str
    #: The name without its number.
    kind: str
    is_npc: bool
    is_throwaway: bool


@dataclass(eq=False)
class Row:
    fighter: Fighter
    #: Namesakes are told apart by a number.
    name: str
    abilities: Abilities
    held: list[Held]
    queued: QueuedOrder | None = None
    entry: Entry | None = None
    #: What an absent Player's Character does, while no order of theirs is waiting.
    standing_order: str = ""
    #: The order's Acts, and all of the Character's that a result has yet to tell.
    order_acts: list[Act] = field(default_factory=list)
    open_acts: list[Act] = field(default_factory=list)
    #: As remembered, or else as guessed. There is a target only for one who attacks.
    target: "Row | None" = None
    attack: Option | None = None
    defence: Option | None = None
    #: What the Creator should check before rolling.
    hints: list[str] = field(default_factory=list)

    @cached_property
    def character(self) -> Character:
        return self.fighter.character

    @cached_property
    def id(self) -> str:
        return self.character.public_id

    @property
    def who(self) -> Who:
        one = self.character
        return Who(self.id, self.name, split_number(one.name)[0], one.is_npc, one.is_throwaway)

    @cached_property
    def conditions(self) -> list[Held]:
        return [one for one in self.held if not one.is_down]

    @cached_property
    def down(self) -> Held | None:
        return next((one for one in self.held if one.is_down), None)

    @cached_property
    def is_down(self) -> bool:
        return self.down is not None or self.abilities.is_felled

    @property
    def order_id(self) -> str:
        return self.queued.id if self.queued else NO_ORDER

    @cached_property
    def words(self) -> str:
        return self.entry.text if self.entry else self.standing_order

    @property
    def turn(self) -> Turn:
        if self.target is None:
            return Turn(self.character, None, None, None)
        return Turn(self.character, self.target.character, self.attack, self.target.defence)


@dataclass
class PlayedRound:
    number: int
    #: Each attack, with its target's row while they are in the fight.
    attacks: list[tuple[Attack, Row | None]]
    is_untold: bool


class Table:
    def __init__(self, seat: Seat, fight: Fight) -> None:
        self.seat, self.fight, self.combat = seat, fight, combat_of(seat.scene.land)
        fighters = [one for one in _fighters(fight) if is_present(one, seat.cast)]
        characters = [one.character for one in fighters]
        abilities = self.combat.abilities(seat.scene.land, characters)
        held, names = conditions_at_desk(seat, characters), _names(characters)
        self.rows = [
            Row(one, names[one.character_id], abilities[one.character_id], held[one.character_id])
            for one in fighters
        ]
        self.standing = [row for row in self.rows if not row.is_down]
        self.by_id = {row.id: row for row in self.rows}
        self._by_pk = {row.character.pk: row for row in self.rows}
        self._find_orders()
        self._choose_targets()
        for row in self.standing:
            _choose_skills(row)

    @cached_property
    def number(self) -> int:
        """The round that is to be played. 0 in a game that has not begun to count its own."""
        own = self.combat.own_round(self.seat.scene)
        return self.fight.round if own is None else own

    @property
    def sides(self) -> list[tuple[Side, list[Row]]]:
        by_side = groupby(self.rows, key=lambda row: row.fighter.side)
        return [(Side(side), list(rows)) for side, rows in by_side]

    @property
    def is_decided(self) -> bool:
        """Whether some are down, and those who stand are all on one side."""
        sides = {row.fighter.side for row in self.standing}
        return len(sides) < 2 and len(self.standing) < len(self.rows)

    @property
    def onlookers(self) -> list[Character]:
        return [one for one in at_hand(self.seat) if one.pk not in self._by_pk]

    @cached_property
    def played(self) -> list[PlayedRound]:
        """The last round, and any before it that a result has yet to tell. The latest is first."""
        untold = {act.pk for act in self.seat.open_acts}
        wanted = _attacks(self.fight, self.fight.round - 1, sorted(untold))
        rounds = []
        for number, same in groupby(wanted, key=lambda one: one.round):
            own = [(one, self._by_pk.get(one.target_id)) for one in same]
            rounds.append(PlayedRound(number, own, any(one.act_id in untold for one, _ in own)))
        return rounds[::-1]

    @property
    def still_to_judge(self) -> Row | None:
        """The first who does something else, and whose order the round therefore left."""
        others = (row for row in self.standing if row.fighter.stance == Stance.OTHER)
        return next((row for row in others if row.queued and not row.queued.is_handled), None)

    def foes_of(self, row: Row) -> list[Row]:
        return [other for other in self.standing if other.fighter.side != row.fighter.side]

    def _find_orders(self) -> None:
        """A Character's oldest order that is not handled, or else their latest."""
        seat = self.seat
        waiting = [*seat.queued_orders, *self._orders_further_back()]
        for row in self.rows:
            own = [one for one in waiting if one.order.post.character_id == row.character.pk]
            row.queued = next((one for one in own if not one.is_handled), own[-1] if own else None)
            if not (row.queued or row.character.is_npc):
                row.standing_order = seat.standing_orders.get(row.character.pk, "")
            row.order_acts = seat.acts_of(row.queued) if row.queued else []
            row.open_acts = [act for act in seat.open_acts if act.character_id == row.character.pk]
        posts = [row.queued.order.post for row in self.rows if row.queued]
        for entry in entries(seat.viewer, posts) if posts else []:
            self._by_pk[entry.post.character_id or 0].entry = entry

    def _orders_further_back(self) -> list[QueuedOrder]:
        """The desk lists only the oldest few orders, and a round must miss none."""
        shown = self.seat.queued_orders
        if len(shown) < ORDERS_SHOWN:
            return []
        fresh = {one.order.post.character_id for one in shown if not one.is_handled}
        orders = self.seat.scene.orders.waiting().exclude(pk__in=[one.order.pk for one in shown])
        theirs = orders.filter(post__character__in=self._by_pk.keys() - fresh)
        oldest = dict(theirs.reverse().values_list("post__character", "post__public_id"))
        return [self.seat.queued_called(public_id) for public_id in oldest.values()]

    def _choose_targets(self) -> None:
        chosen, undecided = {}, {}
        for row in (one for one in self.standing if one.fighter.stance == Stance.ATTACKS):
            foes = {one.character.pk: one.character.name for one in self.foes_of(row)}
            named = guessing.target_named(foes, row.words) if row.words else None
            last = self._by_pk.get(row.fighter.target_id or 0)
            if last and not last.is_down:
                chosen[row.character.pk] = last.character.pk
                if last.fighter.side == row.fighter.side:
                    row.hints.append(f"{last.name} is on the same side.")
                elif named and named != last.character.pk:
                    row.hints.append(f"The order names {foes[named]}.")
                continue
            if row.fighter.target_id and foes:
                row.hints.append(f"New target: {last.name} is down." if last else "New target.")
            if named:
                chosen[row.character.pk] = named
            else:
                undecided[row.character.pk] = list(foes)
        for pk, target in guessing.spread(chosen, undecided).items():
            self._by_pk[pk].target = self._by_pk[target]


def fight_at(seat: Seat) -> Fight | None:
    """The fight that is under way in the seat's scene."""
    fight = next(iter(_under_way(seat.viewer, seat.scene)), None)
    if fight:
        fight.scene = seat.scene
    return fight


def at_hand(seat: Seat) -> list[Character]:
    """The scene's cast, and throwaways that were made for it or have acted in it."""
    scene = seat.scene
    never_moved = _never_moved(scene.land, scene, combat_of(scene.land).made_for(scene))
    return sorted([*seat.cast, *never_moved], key=lambda one: (one.is_npc, one.pk))


def _choose_skills(row: Row) -> None:
    attacks, defences = row.abilities.attacks, row.abilities.defences
    is_made = row.character.is_throwaway
    if not attacks:
        return
    row.attack = option_called(row.fighter.attack, attacks) or guessing.likely_attack(
        attacks, row.words, is_made_to_fight=is_made
    )
    named = guessing.attack_named(attacks, row.words) if row.words and row.target else None
    if named and named.skill != row.attack.skill:
        row.hints.append(f"The order speaks of {named.skill}.")
    if defences:
        row.defence = option_called(row.fighter.defence, defences) or guessing.likely_defence(
            defences, row.attack, is_made_to_fight=is_made
        )


def _names(characters: Sequence[Character]) -> dict[int, str]:
    names, met = {}, Counter[str]()
    for one in sorted(characters, key=lambda one: one.pk):
        met[one.name] += 1
        names[one.pk] = f"{one.name} ({met[one.name]})" if met[one.name] > 1 else one.name
    return names


@prepared
def _under_way(viewer: Viewer, scene: Scene) -> QuerySet[Fight]:
    return Fight.objects.visible_to(viewer).filter(scene=scene, ended_at=None)


@prepared
def _fighters(fight: Fight) -> QuerySet[Fighter]:
    return Fighter.objects.filter(fight=fight).select_related("character")


@prepared
def _attacks(fight: Fight, last_round: int, untold: list[int]) -> QuerySet[Attack]:
    attacks = Attack.objects.filter(fight=fight)
    open_rounds = attacks.filter(act__in=untold).values("round")
    wanted = attacks.filter(Q(round=last_round) | Q(round__in=open_rounds))
    return wanted.select_related("act__character", "act__order__post", "target").defer(
        "act__order_text"
    )


@prepared
def _never_moved(land: Land, scene: Scene, made: list[int]) -> QuerySet[Character]:
    theirs = Q(pk__in=made) | Q(pk__in=Act.objects.filter(scene=scene).values("character"))
    throwaways = Character.objects.active().filter(theirs, land=land, is_throwaway=True)
    return throwaways.exclude(pk__in=Presence.objects.filter(scene=scene).values("character"))
