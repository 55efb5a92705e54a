"""The menu of time zones."""

from functools import cache
from zoneinfo import available_timezones

REGIONS = "Africa America Antarctica Arctic Asia Atlantic Australia Europe Indian Pacific"


@cache
def zones_by_region() -> dict[str, list[tuple[str, str]]]:
    """Choices for a menu, named by city so that typing one finds it."""
    regions: dict[str, list[tuple[str, str]]] = {region: [] for region in REGIONS.split()}
    for zone in available_timezones():
        region, *place = zone.replace("_", " ").split("/")
        if region in regions:
            regions[region].append((zone, ", ".join(reversed(place))))
    by_city = {name: sorted(zones, key=lambda zone: zone[1]) for name, zones in regions.items()}
    return {"Universal": [("UTC", "UTC")], **by_city}


def known_or_utc(guess: str) -> str:
    offered = zones_by_region().get(guess.partition("/")[0], [])
    return guess if guess in dict(offered) else "UTC"
