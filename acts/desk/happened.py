"""What a result has to tell: each order in full, its Acts, and those against its Character."""

from dataclasses import dataclass, field
from typing import NamedTuple

from acts.desk.models import Act
from acts.desk.queued import QueuedOrder
from acts.desk.said import Said
from acts.desk.seat import Seat
from acts.scenes.reading import Entry, entries
from characters.sheets.models import Character


class Line(NamedTuple):
    act: Act
    #: Whom it was against or, if `is_incoming`, who acted. Blank for an Act against nobody.
    other: str
    is_incoming: bool = False


@dataclass
class Account:
    """One Character's part. Without an order, it is their Acts alone."""

    name: str
    queued: QueuedOrder | None = None
    entry: Entry | None = None
    lines: list[Line] = field(default_factory=list)
    #: A Player's Character who has sent no order, and what they do while their Player is away.
    silent: Character | None = None
    standing_order: str = ""


def what_happened(seat: Seat) -> list[Account | Said]:
    acts, posts = seat.open_acts, [queued.order.post for queued in seat.queued_orders]
    words = {entry.post.pk: entry for entry in entries(seat.viewer, posts)} if posts else {}
    by_order = {
        one.order.pk: Account(one.label.name, one, words.get(one.order.pk))
        for one in seat.queued_orders
    }
    # What is done to a Character goes under their latest order.
    by_name = {one.order.post.byline: by_order[one.order.pk] for one in seat.queued_orders}
    played = (one for one in seat.cast if not one.is_npc and one.name not in by_name)
    silent = {one: Account(one.name, silent=one) for one in played}
    by_name |= {one.name: account for one, account in silent.items()}
    others: dict[int, Account] = {}
    incoming: list[tuple[Account, Line]] = []
    for act in acts:
        name, opponent = act.character.name, seat.game.opponent_of(act)
        own, target = by_order.get(act.order_id or 0), by_name.get(opponent)
        own = own or silent.get(act.character)
        if own is None and target is None:
            own = by_name.get(name) or others.setdefault(act.character_id, Account(name))
        if own:
            own.lines.append(Line(act, opponent))
        if target and target is not own:
            incoming.append((target, Line(act, name, is_incoming=True)))
    for target, line in incoming:
        target.lines.append(line)
    for character, account in silent.items():
        account.standing_order = seat.standing_orders.get(character.pk, "")
    to_tell = [one for one in silent.values() if one.lines or one.standing_order]
    told = (one if isinstance(one, Said) else by_order[one.order.pk] for one in seat.in_sequence)
    return [*told, *to_tell, *others.values()]
