"""The desk's panel: an order becomes a check."""

from collections.abc import Sequence
from functools import cached_property

from django import forms
from django.http import QueryDict
from django.utils.safestring import SafeString

from acts.desk.seat import Seat
from acts.games.roll_form import CorrectionForm, RollForm, modifier_field
from acts.games.viviiix.check import Check, Side, ways_to_act
from acts.games.viviiix.forms.sheets import stat_field
from acts.games.viviiix.models import NAME_LIMIT, PROMPT_LIMIT, Growth, HouseRules, Sheet
from acts.rules.viviiix.stats import MOST_SKILL
from characters.sheets.models import Character, CharacterQuerySet
from kh_site.web.forms import LineField, WholeNumberField, offer
from kh_site.web.versions import Stale, shown_fields, shown_in, version_of

MADE_UP = "made-up"
MOST_THRESHOLD = 99
ODDS_CHANGED = (
    "A stat or the table has changed since the odds were shown, so no dice were thrown. "
    "Roll again to use it as it is:"
)


def threshold_field() -> WholeNumberField:
    return WholeNumberField(least=0, most=MOST_THRESHOLD, required=False)


def sheet_if_any(character: Character | None) -> Sheet | None:
    return getattr(character, "viviiix_sheet", None)


def _version(side: Side) -> tuple[str, str]:
    return f"odds {side.character} {side.skill}", version_of(side.known, side.unknown, side.row)


class PanelForm(RollForm):
    skill = forms.ChoiceField(required=False)
    opponent = forms.ChoiceField(label="Against", required=False)
    threshold = threshold_field()
    opponent_skill = forms.ChoiceField(label="Their skill", required=False)
    opponent_name = LineField(label="Name", limit=NAME_LIMIT, required=False)
    opponent_known = stat_field("Known", required=False)
    opponent_unknown = stat_field("Unknown", required=False)
    opponent_level = WholeNumberField(label="Skill", least=0, most=MOST_SKILL, required=False)
    opponent_bonus = modifier_field("Their modifier")
    opponent_starts = forms.BooleanField(label="They start it, and lose a tie", required=False)
    tosser = forms.ChoiceField(
        label="Who tosses",
        choices=[
            ("player", "The Player"),
            ("creator", "I do, for them"),
            ("secret", "I do, in secret"),
        ],
        initial="player",
    )
    prompt = LineField(
        label="What the Player is told (optional)", limit=PROMPT_LIMIT, required=False
    )

    parties = ("character", "opponent")

    def __init__(self, seat: Seat, data: QueryDict | None = None) -> None:
        super().__init__(seat, data)
        self.rules = HouseRules.of(seat.scene.land)
        self.sheet = sheet_if_any(self.party("character"))
        self.opposing = sheet_if_any(self.party("opponent"))
        self.is_made_up = self["opponent"].value() == MADE_UP
        others = self.names.items()
        offer(self, "opponent", [("", "A threshold"), (MADE_UP, "Someone made up now"), *others])
        self.sheets = {"skill": self.sheet, "opponent_skill": self.opposing}
        for field, sheet in self.sheets.items():
            ways = ways_to_act(sheet, self.rules) if sheet else {}
            labels = {
                key: f"{name} {level}" if ":" in key else name
                for key, (name, level, _) in ways.items()
            }
            offer(self, field, labels.items())
            if self.is_redrawn and self.data.get(field) not in ways:
                self.forget(field)

    def at_hand(self) -> CharacterQuerySet:
        return super().at_hand().select_related("viviiix_sheet__unknown")

    def numbers_shown(self) -> dict[str, int]:
        return {
            f"{sheet.character.public_id} skill:{skill['name']}": skill["level"]
            for sheet in filter(None, self.sheets.values())
            for skill in sheet.skills
        }

    @property
    def without_stats(self) -> list[Character]:
        chosen = dict.fromkeys(self.party(field) for field in self.parties)
        return [one for one in chosen if one and not sheet_if_any(one)]

    def clean(self) -> None:
        data = self.cleaned_data
        for field, sheet in self.sheets.items():
            if sheet and (way := data.get(field)):
                label = f"{sheet.character}’s {way.removeprefix('skill:')}"
                self.check_number(f"{sheet.character.public_id} {way}", label)
        needed = ["opponent_known", "opponent_unknown", "opponent_level"] if self.is_made_up else []
        needed += ["skill", "opponent_skill"] if self.opposing else ["skill"]
        needed += [] if self["opponent"].value() else ["threshold"]
        self.missing = [name for name in needed if data.get(name) in (None, "")]
        for name in self.missing if self.is_rolling else []:
            if name not in self.errors:
                self.add_error(name, "The check needs this.")
        if self.party("opponent") in self.without_stats:
            self.missing.append("opponent")
            if self.is_rolling:
                self.add_error("opponent", "They need stats first.")
        if self.opposing and self.opposing == self.sheet:
            self.add_error("opponent", "Choose someone else.")
        if (
            self.is_made_up
            and not self.missing
            and data["opponent_unknown"] > data["opponent_known"]
        ):
            self.add_error("opponent_unknown", "It cannot be above the Known Stat.")
        if self.is_rolling and not (self.errors or self.missing) and self.sheet:
            self._check_odds()

    def odds_shown(self) -> SafeString:
        """Drawn with the odds, and so renewed with them."""
        of_sheets = [side for side in self.check.sides if side.character] if self.check else []
        return shown_fields(map(_version, of_sheets))

    def _check_odds(self) -> None:
        for side in self._sides():
            name, version = _version(side)
            if shown_in(self.data).get(name, version) != version:
                stats = f"{side.known_name} {side.known} + {side.unknown_name} {side.unknown}"
                now = f"{side.name}: {stats}, and a d{side.row.sides}"
                self.add_error(None, Stale(ODDS_CHANGED, now=now))

    @cached_property
    def check(self) -> Check | None:
        if not (self.sheet and self.is_bound and self.is_valid()) or self.missing:
            return None
        data = self.cleaned_data
        sides = self._sides([(pick.label, pick.value) for pick in self.picker.picks])
        return Check(
            sides,
            threshold=None if sides[1:] else data["threshold"],
            opponent_starts=bool(sides[1:]) and data["opponent_starts"],
            is_secret=data["tosser"] == "secret",
        )

    @property
    def due_to_grow(self) -> list[Growth]:
        sheets = filter(None, map(sheet_if_any, self.characters.values()))
        return [growth for sheet in sheets for growth in sheet.unknown.growth(self.rules)]

    def _sides(self, picks: Sequence[tuple[str, int]] = ()) -> list[Side]:
        assert self.sheet
        data = self.cleaned_data
        modifiers = [*picks, *self._other("bonus")]
        sides = [Side.of(self.sheet, self.rules, data["skill"], modifiers)]
        theirs = self._other("opponent_bonus")
        if self.opposing:
            sides.append(Side.of(self.opposing, self.rules, data["opponent_skill"], theirs))
        elif self.is_made_up:
            stats = data["opponent_known"], data["opponent_unknown"]
            row = self.rules.table[data["opponent_level"]]
            sides.append(
                Side(data["opponent_name"] or "The opponent", "Skill", *stats, row, theirs)
            )
        return sides

    def _other(self, field: str) -> list[tuple[str, int]]:
        return [("Other", self.cleaned_data[field])] if self.cleaned_data[field] else []


class CheckCorrectionForm(CorrectionForm):
    threshold = threshold_field()
