"""Krendel: one d10 under a target number, and choices after the die is seen."""


class Refused(ValueError):
    """The rules do not allow it. The message is for whoever tried."""


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def successes_in_words(number: int) -> str:
    return counted(number, "success", "successes")
