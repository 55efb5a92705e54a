"""What a total means. Only the two ends are firm: the rest is advice."""

from enum import Enum

from characters.species.threshold import FIRST_SUCCESS

LAST_FAILURE = 9


class Band(Enum):
    UTTER_FAILURE = "utter failure"
    NEGATIVE = "negative"
    SETBACK = "setback"
    INCONCLUSIVE = "inconclusive"
    MODEST_SUCCESS = "modest success"
    POSITIVE = "positive"
    ABSOLUTE_SUCCESS = "absolute success"

    def __str__(self) -> str:
        return self.value


class Verdict(Enum):
    FAILURE = "failure"
    INCONCLUSIVE = "inconclusive"
    SUCCESS = "success"


#: The highest total of each band but the last.
CEILINGS = {
    Band.UTTER_FAILURE: 1,
    Band.NEGATIVE: 6,
    Band.SETBACK: LAST_FAILURE,
    Band.INCONCLUSIVE: FIRST_SUCCESS - 1,
    Band.MODEST_SUCCESS: 14,
    Band.POSITIVE: 19,
}


def band_of(total: int) -> Band:
    return next((band for band, top in CEILINGS.items() if total <= top), Band.ABSOLUTE_SUCCESS)


def verdict_of(band: Band) -> Verdict:
    if band is Band.INCONCLUSIVE:
        return Verdict.INCONCLUSIVE
    is_failure = CEILINGS.get(band, FIRST_SUCCESS) <= LAST_FAILURE
    return Verdict.FAILURE if is_failure else Verdict.SUCCESS
