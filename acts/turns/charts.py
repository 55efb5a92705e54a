"""Small bar charts, as numbers for an SVG template to draw."""

from collections.abc import Sequence
from dataclasses import dataclass

STEP, BASE, TALLEST = 32, 66, 50


@dataclass(frozen=True)
class Bar:
    x: int
    y: int
    height: int
    label: str


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    #: Where the line of the Land's pace runs.
    mark: int


def bar_chart(values: Sequence[float | None], *, mark: float, top: float) -> Chart:
    """None is a week with nothing to measure. Charts that share `top` can be compared by eye."""

    def height(value: float | None) -> int:
        return max(1, round(TALLEST * (value or 0) / top))

    bars = [
        Bar(at * STEP, BASE - height(value), height(value), _label(value))
        for at, value in enumerate(values)
    ]
    return Chart(bars, BASE - height(mark))


def _label(value: float | None) -> str:
    if value is None:
        return "–"
    return "<1" if 0 < value < 1 else f"{value:.0f}"
