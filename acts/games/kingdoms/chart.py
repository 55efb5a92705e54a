"""The odds of an Act, as a small chart and in words."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from acts.rules.kingdoms.bands import CEILINGS, Band, Verdict, band_of
from acts.rules.kingdoms.odds import Odds
from kh_site.dice import Dice
from kh_site.numbers import percent

#: The axis always spans these totals, so that the bars are seen to move along it.
AXIS = (-2, 25)
#: On a longer axis the figures under it would run together.
LABELLED_UP_TO = 40


@dataclass(frozen=True)
class Chances:
    success: str
    failure: str
    positive_or_better: str
    chart: SafeString


@lru_cache(maxsize=256)
def chances_of(dice: Dice, net: int) -> Chances:
    odds = Odds.of(dice, net)
    bands, verdicts = odds.by_band, odds.by_verdict
    words = {band: f"{band} {percent(chance)}" for band, chance in bands.items()}
    return Chances(
        success=percent(verdicts[Verdict.SUCCESS]),
        failure=percent(verdicts[Verdict.FAILURE]),
        positive_or_better=percent(bands[Band.POSITIVE] + bands[Band.ABSOLUTE_SUCCESS]),
        chart=_chart(odds, words),
    )


def _chart(odds: Odds, words: dict[Band, str]) -> SafeString:
    low, high = min(AXIS[0], *odds.ways), max(AXIS[1], *odds.ways)
    span, tallest = high - low + 1, max(odds.ways.values())
    starts = [low, *(top + 1 for top in CEILINGS.values()), high + 1]
    bars = {
        band: "".join(f"M{t + 0.12:.2f} 0h.76v-{odds.ways[t]}h-.76z" for t in totals)
        for band, totals in groupby(odds.ways, band_of)
    }
    height = tallest * 1.1
    bands = format_html_join(
        "",
        '<g class="band-{}"><title>{}</title><rect x="{}" y="{}" width="{}" height="{}"/>'
        '<path d="{}"/></g>',
        (
            (at, words[band], start, -height, starts[at + 1] - start, height, bars.get(band, ""))
            for at, (band, start) in enumerate(zip(Band, starts, strict=False))
        ),
    )
    figures = format_html_join(
        "",
        '<text x="{}%" y="43">{}</text>',
        (
            (f"{100 * (start + 0.5 - low) / span:.1f}", start)
            for start in (starts[1:-1] if span <= LABELLED_UP_TO else [])
        ),
    )
    return format_html(
        '<svg class="odds-chart" height="44" role="img" aria-label="Odds: {}">'
        '<svg height="32" viewBox="{} {} {} {}" preserveAspectRatio="none">{}</svg>{}</svg>',
        ", ".join(words.values()),
        *(low, -height, span, height),
        bands,
        figures,
    )
