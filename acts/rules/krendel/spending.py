"""What successes can buy, and whether a division of them is allowed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from acts.rules.krendel import Refused, successes_in_words

#: How many of each offer are taken, by its key.
Division = Mapping[str, int]


@dataclass(frozen=True)
class Offer:
    """One way to spend successes."""

    key: str
    name: str
    cost: int
    #: How often it can be bought in one test. None is as often as can be paid for.
    most: int | None = None
    #: What the second and later ones cost, where that differs.
    further_cost: int | None = None

    @property
    def each_further(self) -> int:
        return self.further_cost or self.cost

    def price(self, count: int) -> int:
        return self.cost + self.each_further * (count - 1) if count else 0

    def affordable(self, successes: int) -> int:
        if successes < self.cost:
            return 0
        count = 1 + (successes - self.cost) // self.each_further
        return count if self.most is None else min(count, self.most)


DAMAGE = Offer("damage", "Extra damage", 1)
INFORMATION = Offer("information", "Pieces of information", 1, further_cost=2)
BONUS_ACTION = Offer("action", "A bonus action", 4, most=1)
CANCEL = Offer("cancel", "Successes cancelled", 1)
REFUND = "refund"


def refund(power_paid: int) -> Offer:
    return Offer(REFUND, "Power regained", 3, most=power_paid)


def offers_for(
    *, harms: bool = False, informs: bool = False, power_paid: int = 0, added: Sequence[Offer] = ()
) -> list[Offer]:
    """An action's options, its main effect first. `added` come from the action or an item."""
    main = [offer for offer, has in [(DAMAGE, harms), (INFORMATION, informs)] if has]
    return [*main, *added, *([refund(power_paid)] if power_paid else []), BONUS_ACTION]


def check_division(offers: Sequence[Offer], division: Division, successes: int) -> int:
    """Returns the successes left over, which lapse."""
    by_key = {offer.key: offer for offer in offers}
    price = 0
    for key, count in division.items():
        if not count:
            continue
        if key not in by_key or count < 0:
            raise Refused("That is not a way to spend these successes.")
        offer = by_key[key]
        if offer.most is not None and count > offer.most:
            raise Refused(f"“{offer.name}” can be bought {offer.most} at most in this test.")
        price += offer.price(count)
    if price > successes:
        raise Refused(f"That costs {successes_in_words(price)}, with only {successes} to spend.")
    return successes - price


def fill(offers: Sequence[Offer], keys: Sequence[str], successes: int) -> dict[str, int]:
    """Buy as many as possible of each of `keys` in turn."""
    by_key = {offer.key: offer for offer in offers}
    division = {}
    for key in keys:
        if key in by_key and (count := by_key[key].affordable(successes)):
            division[key] = count
            successes -= by_key[key].price(count)
    return division


def in_words(offers: Sequence[Offer], division: Division) -> str:
    bought = [
        f"{offer.name}{'' if offer.most == 1 else f' × {division[offer.key]}'}"
        for offer in offers
        if division.get(offer.key)
    ]
    return ", ".join(bought)
