"""A prepared scene's modifiers as they are typed: one to a line, such as "Light rain −1"."""

from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError

from acts.difficulty.new_ruling import LABEL_LIMIT
from acts.difficulty.ruling import MAX_VALUE, key_of
from acts.difficulty.scene_modifiers import MAX_STANDING
from acts.difficulty.uses import entries_called
from kh_site.lands.models import Land
from kh_site.numbers import signed, split_signed

TEXT_LIMIT = MAX_STANDING * (LABEL_LIMIT + 10)


def as_text(modifiers: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"{label} {signed(int(str(value)))}" for label, value in modifiers)


def read_modifiers(land: Land, text: str) -> list[tuple[str, int]]:
    """A line with no number takes it from the Land's difficulty lists."""
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_STANDING:
        raise ValidationError(f"That is {len(lines)} modifiers. A scene takes {MAX_STANDING}.")
    listed = entries_called(land, lines)
    found: dict[str, tuple[str, int]] = {}
    for line in lines:
        label, value = split_signed(line)
        if value is None and (entry := listed.get(key_of(line))) and not entry.per:
            label, value = entry.situation, entry.modifier
        if value is None:
            raise ValidationError(f"End “{line}” with a signed number, as in “Light rain −1”.")
        if not label or len(label) > LABEL_LIMIT:
            raise ValidationError(f"Name each situation, in {LABEL_LIMIT} characters at most.")
        if abs(value) > MAX_VALUE:
            raise ValidationError(f"Give “{label}” a number from −{MAX_VALUE:,} to +{MAX_VALUE:,}.")
        if key_of(label) in found:
            raise ValidationError(f"“{label}” is there twice.")
        found[key_of(label)] = label, value
    return list(found.values())
