"""Dates and times, as pages and spreadsheets write them."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from kh_site.prose.names import fold

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

#: English, French, German, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = [
    "january janvier januar enero gennaio janeiro januari",
    "february fevrier februar febrero febbraio fevereiro februari",
    "march mars marz marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
]
_MONTH_OF = {
    name[:length]: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_HOURS_OF = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "CDT": -5}
_HOURS_OF |= {"MST": -7, "MDT": -6, "PST": -8, "PDT": -7}

_TIME = re.compile(
    r"(?<![\d:+])(?P<hour>\d\d?)"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.? ?m\b\.?)?",
    re.I,
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?(?P<sign>[+−-]) ?(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?\b")
_NUMBERS = re.compile(r"(?<!\d)(\d{1,4}) ?([-/.]) ?(\d\d?) ?\2 ?(\d{1,4})(?!\d)")
_SPREADSHEET_DAY_0 = datetime.combine(date(1899, 12, 30), time())


def zone_named(name: str) -> tzinfo | None:
    """For "Europe/Paris" or "UTC-05:00"."""
    if offset := _OFFSET.fullmatch(name.strip()):
        return _zone_of(offset)
    try:
        return ZoneInfo(name.strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def offset_in(text: str) -> tzinfo | None:
    """The zone in a line such as "All times are UTC - 5 hours"."""
    found = re.search(r"\b(?:UTC|GMT)\b", text)
    offset = _OFFSET.match(text, found.start()) if found else None
    return _zone_of(offset) if offset else UTC if found else None


def _zone_of(offset: re.Match[str]) -> tzinfo | None:
    size = timedelta(hours=int(offset["hours"]), minutes=int(offset["minutes"] or 0))
    return (
        timezone(size if offset["sign"] == "+" else -size) if size.total_seconds() < 54e3 else None
    )


def order_shown_by(text: str) -> str | None:
    """Which comes first in a date like 25/03/2025. Empty if it could be either, and None if the
    order does not matter."""
    found = _NUMBERS.search(text[:100])
    if not found or len(found[1]) > 2 or int(found[1]) == int(found[3]):
        return None
    return DAY_FIRST if int(found[1]) > 12 else MONTH_FIRST if int(found[3]) > 12 else ""


def read_time(text: str, order: str = DAY_FIRST) -> datetime | None:
    """It has a zone only if the text gives one. None if it cannot be read."""
    text = " ".join(text.split())
    try:
        found = _read(text, order) if len(text) <= 100 else None
    except (ValueError, OverflowError, OSError):
        return None
    return found if found and 1970 < found.year < 2200 else None


def time_in_key(moment: datetime, written: str, stated: tzinfo | None = None) -> str:
    """For a post with no id. It is the same in whatever zone and order `written` was read."""
    if (zone := moment.tzinfo or stated) and order_shown_by(written) != "":
        moment = moment.replace(tzinfo=zone).astimezone(UTC)
    return f"{moment.year} {sorted([moment.month, moment.day])} {moment.time()}"


def _read(text: str, order: str) -> datetime | None:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _SPREADSHEET_DAY_0 + timedelta(seconds=seconds)
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}|\d\.\d{9,}e\+12", text):
        number = float(text)
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _spelt_out(text, order)


def _spelt_out(text: str, order: str) -> datetime | None:
    clock, zone = _TIME.search(text), None
    if clock:
        after = text[clock.end() :].lstrip(" (")
        if offset := _OFFSET.match(after):
            # A dash may also stand between the time and the date.
            if not re.match(r"[-/.]| [^\W\d]{3}", after[offset.end() :]):
                zone, after = _zone_of(offset), after[offset.end() :]
        elif (word := after.partition(" ")[0].rstrip(")").upper()) in _HOURS_OF:
            zone = timezone(timedelta(hours=_HOURS_OF[word]))
        text = f"{text[: clock.start()]} {after}"
    day = _day(text, order)
    return datetime.combine(day, _time_of_day(clock) if clock else time(), zone) if day else None


def _time_of_day(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    fraction = (clock["fraction"] or "")[:6].ljust(6, "0")
    return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), int(fraction))


def _day(text: str, order: str) -> date | None:
    if found := _NUMBERS.search(text):
        if re.search(r"\d", text[: found.start()] + text[found.end() :]):
            return None
        first, second, last = int(found[1]), int(found[3]), int(found[4])
        if len(found[1]) == 4:
            return date(first, second, last)
        month, day = (first, second) if order == MONTH_FIRST else (second, first)
        return date(_year(last), month, day)
    # The last, since "mar" is also Tuesday in French, Spanish and Italian.
    months = [_MONTH_OF[word] for word in re.findall("[a-z]+", fold(text)) if word in _MONTH_OF]
    numbers = [int(number) for number in re.findall("[0-9]+", text)]
    if not months or len(numbers) != 2:
        return None
    day, year = sorted(numbers) if max(numbers) > 31 else numbers
    return date(_year(year), months[-1], day)


def _year(number: int) -> int:
    return number if number > 99 else number + (1900 if number > 70 else 2000)
