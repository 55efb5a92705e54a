"""The two sides of a test, read from their locked sheets and written back to them."""

from dataclasses import dataclass

from acts.games.krendel.models import Round, Sheet, SkillTest, standing_on, turn_in
from acts.games.krendel.writes.sheets import locked_sheet
from acts.games.sheet_access import lock_sheets
from acts.rules.krendel.fighter import Fighter
from acts.rules.krendel.standing import PLAINLY, Standing
from acts.scenes.models import Order, Scene
from characters.sheets.models import Character
from characters.sheets.writes import record_change
from kh_site.accounts.models import User


@dataclass
class SheetSide:
    character: Character
    sheet: Sheet
    round: Round | None
    fighter: Fighter
    standing: Standing
    #: The round now running, when the fighter's turn is that of an earlier one.
    later_round: Round | None = None
    is_knocked_down: bool = False

    def store(self, actor: User, action: str) -> None:
        sheet, fighter = self.sheet, self.fighter
        self.is_knocked_down = sheet.health > 0 and fighter.is_down
        sheet.health, sheet.karma = fighter.health, fighter.karma
        sheet.power = min(fighter.power, sheet.full_power)
        sheet.save(update_fields=["health", "power", "karma"])
        for change in fighter.changes:
            moved = f"{change.pool.title()} {change.before} → {change.after}"
            summary = f"{moved}: {change.why} ({action})"
            record_change(actor=actor, character=self.character, summary=summary)
        if self.round and fighter.turn:
            self.round.keep(self.character, fighter.turn)
        if self.later_round and fighter.actions_bought:
            turn = self.later_round.turn_of(self.character)
            turn.bonus += fighter.actions_bought
            self.later_round.keep(self.character, turn)


def seat_sides(
    test: SkillTest, scene: Scene, character: Character, order: Order | None
) -> tuple[SheetSide, SheetSide | None]:
    """The scene must be locked.

    A counter is paid for in the round of its action. What either side gains, or the actor loses,
    falls in the round now running, so a late choice does not cost anyone a bonus action.
    """
    lock_sheets(*filter(None, [character, test.target]))
    running = Round.objects.running_in(scene)
    is_running = running is not None and running.pk == test.round_id
    rolled_in = running if is_running else Round.objects.filter(pk=test.round_id or 0).first()
    own = _seat(test, scene, character, running, order)
    if test.target is None:
        return own, None
    other = _seat(test, scene, test.target, rolled_in, order)
    other.later_round = None if is_running else running
    return own, other


def _seat(
    test: SkillTest, scene: Scene, character: Character, round_: Round | None, order: Order | None
) -> SheetSide:
    sheet = locked_sheet(character)
    if character.is_npc:
        standing = Standing() if test.asks_for_npcs else sheet.standing.over(PLAINLY)
    else:
        if order is None or order.post.character_id != character.pk:
            order = scene.orders.waiting().filter(post__character=character).last()
        standing = standing_on(order).over(sheet.standing)
    fighter = sheet.fighter(turn_in(round_, character))
    return SheetSide(character, sheet, round_, fighter, standing)
