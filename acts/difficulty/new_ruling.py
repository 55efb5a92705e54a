"""What is typed as a new ruling at the desk, and what the Land keeps of it."""

import re
from dataclasses import replace

from acts.difficulty.ruling import LIMITS, Ruling
from acts.difficulty.tables.modifiers import read_modifier
from kh_site.numbers import amount, signed

SCALE = ("per", "unit", "beyond")
#: A situation, with room for its quantity.
LABEL_LIMIT = 170
_SCALING = " (scaling)"
_RULE_IN_LABEL = re.compile(r"(.+?)[:,]? ([-+−–] ?\d+ (?:per|for every|for each) .+)", re.I)


def with_scale_in_fields(typed: dict[str, str]) -> dict[str, str]:
    """A row's fields, with words such as "−1 per 2 ft over 12" moved to those of the scale."""
    label, words = typed["label"], typed["value"]
    if not words and (both := _RULE_IN_LABEL.fullmatch(label[:300])):
        label, words = both[1], both[2]
    try:
        modifier = read_modifier(words)
    except ValueError:
        return typed
    if modifier.per is None or not re.match(r"of |$", modifier.note):
        return typed
    beyond = "" if modifier.beyond is None else amount(modifier.beyond)
    scale = {"per": amount(modifier.per), "unit": modifier.unit, "beyond": beyond}
    if any(typed[name] not in ("", scale[name]) for name in SCALE):
        return typed
    return typed | scale | {"label": label, "value": signed(modifier.value)}


def has_quantity(label: str) -> bool:
    """Whether it is as an Act keeps a scaling entry's: "Running jump, 16 feet"."""
    situation, _, measure = label.rpartition(", ")
    fits = len(label) <= LABEL_LIMIT and 0 < len(situation) <= LIMITS["situation"]
    return fits and measure[:1].isdigit()


def beside_flat(ruling: Ruling) -> Ruling:
    """A scaling ruling, under a name of its own, since a flat entry has the one that was typed."""
    name = ruling.situation[: LIMITS["situation"] - len(_SCALING)].rstrip()
    return replace(ruling, situation=name + _SCALING)


def what_is_kept(ruling: Ruling | None, listed: Ruling) -> str:
    """For a scale that is typed under the name of an entry."""
    if not (ruling and ruling.per) or ruling.scale == listed.scale:
        return ""
    if listed.per:
        return f"Your scale is for this once: the entry stays {listed.rule}. "
    return f"Your scale is kept as “{beside_flat(ruling).situation}”, beside the flat entry. "
