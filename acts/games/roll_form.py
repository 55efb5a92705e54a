"""A base for a panel that rolls for one Character, with the Land's difficulty lists at hand."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self, cast

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.utils.safestring import SafeString

from acts.desk.belongings import conditions_at_desk
from acts.desk.models import Act
from acts.desk.models.act import QUESTION_LIMIT, REASON_LIMIT
from acts.desk.page import render_desk
from acts.desk.seat import NO_ORDER, Seat, back_to_desk, desk_url, seat_at
from acts.difficulty.picker import Picker
from acts.difficulty.whole_scene import after_whole_scene
from acts.games.skill_chips import Chip, SkillChips, arrange, lately_used
from characters.sheets.models import Character, CharacterQuerySet
from kh_site.web.forms import LineField, WholeNumberField, offer
from kh_site.web.http import Request, SignedInRequest
from kh_site.web.versions import (
    Stale,
    VersionedForm,
    shown_fields,
    shown_in,
    shown_number,
)

MOST_MODIFIER = 30


def modifier_field(label: str, **options: Any) -> WholeNumberField:
    return WholeNumberField(
        label=label, least=-MOST_MODIFIER, most=MOST_MODIFIER, required=False, **options
    )


def seat_playing(request: Request, scene_id: str, game: str) -> Seat:
    seat = seat_at(request, scene_id) if scene_id.isalnum() else None
    if seat is None or seat.scene.land.game != game:
        raise Http404
    return seat


def same_seat(seat: Seat, rolled: Act | None = None) -> HttpResponseRedirect:
    """After a write that leaves the same order, or none, in hand."""
    order = seat.queued.id if seat.queued else NO_ORDER
    return HttpResponseRedirect(
        desk_url(seat.scene, order=order, rolled=rolled.public_id if rolled else None)
    )


class RollForm(forms.Form):
    """It is sent with `roll` to roll, and without to see the odds."""

    character = forms.ChoiceField(label="Who acts")
    question = LineField(label="Question (optional)", limit=QUESTION_LIMIT, required=False)
    bonus = modifier_field("Other modifier")

    #: The fields that say who takes part.
    parties: tuple[str, ...] = ("character",)

    def __init__(self, seat: Seat, data: QueryDict | None = None) -> None:
        self.seat = seat
        self.is_rolling = data is not None and "roll" in data
        super().__init__(data, auto_id="roll-%s")
        self.characters = {one.public_id: one for one in self.at_hand()}
        first = seat.character.public_id if seat.character else next(iter(self.characters), "")
        self.initial["character"] = first
        offer(self, "character", self.names.items())
        self.is_redrawn = data is not None and data.get("drawn_for") != self.drawn_for

    @classmethod
    def sent(cls, request: SignedInRequest, seat: Seat) -> Self:
        """The panel as it was sent, once a scene modifier that it asks for has been set."""
        try:
            return cls(seat, after_whole_scene(request.user, seat.scene, request.POST))
        except ValidationError as refusal:
            panel = cls(seat, request.POST)
            panel.add_error(None, refusal)
            return panel

    def forget(self, field: str) -> None:
        """Drop a choice that was made for whoever took part before."""
        data = cast(QueryDict, self.data).copy()
        data.pop(field, None)
        self.data = data

    def at_hand(self) -> CharacterQuerySet:
        """The scene's cast, the order's Character and the Land's NPCs."""
        scene, ordering = self.seat.scene, self.seat.character
        here = Q(pk__in=scene.cast().values("pk")) | Q(pk=ordering.pk if ordering else None)
        npcs = Q(player=None, retired_at=None) & (Q(is_throwaway=False) | self.throwaways())
        return Character.objects.filter(here | npcs, land=scene.land_id)

    def throwaways(self) -> Q:
        return Q()

    @cached_property
    def names(self) -> dict[str, str]:
        """Each Character's name in the menus. Namesakes are numbered, oldest first."""
        sharing = Counter(one.name.casefold() for one in self.characters.values())
        names, met = dict.fromkeys(self.characters, ""), Counter[str]()
        for one in sorted(self.characters.values(), key=lambda one: one.pk):
            name = one.name.casefold()
            met[name] += 1
            names[one.public_id] = f"{one.name} ({met[name]})" if sharing[name] > 1 else one.name
        return names

    def numbers_shown(self) -> dict[str, int]:
        """The numbers from sheets that the panel shows, each by a name of the game's choosing."""
        return {}

    def shown(self) -> SafeString:
        return shown_fields(self.numbers_shown().items())

    def check_number(self, name: str, label: str) -> None:
        """Stop a roll that would use one of `numbers_shown`, if it has changed."""
        now, shown = self.numbers_shown().get(name), shown_in(self.data).get(name)
        if self.is_rolling and shown not in (None, str(now)):
            change = f"{label} is no longer on the sheet" if now is None else f"{label} {now}"
            stopped = "A sheet has changed, so no dice were thrown. Roll again to use it as it is:"
            self.add_error(None, Stale(stopped, now=change))

    def party(self, field: str) -> Character | None:
        return self.characters.get(self[field].value() or "")

    @property
    def drawn_for(self) -> str:
        return " ".join(str(self[name].value() or "") for name in self.parties)

    @cached_property
    def order_text(self) -> str:
        return self.seat.entry.text if self.seat.entry else ""

    def chips_for(
        self, field: str, party: str, skills: Iterable[tuple[str, str, int]]
    ) -> SkillChips:
        """A field that picks one of a party's skills, each given as its value, name and level."""
        bound, who = self[field], self.party(party)
        chips = [
            Chip(f"{bound.auto_id}-{place}", value, name, str(level), value == bound.value())
            for place, (value, name, level) in enumerate(skills, 1)
        ]
        text = self.order_text if who == self.seat.character else ""
        return arrange(chips, text, lambda: self._lately[who.pk] if who else [])

    @cached_property
    def _lately(self) -> dict[int, list[str]]:
        return lately_used(self.seat.scene.land)

    @cached_property
    def picker(self) -> Picker:
        character = self.party("character")
        ailing = conditions_at_desk(self.seat, [character])[character.pk] if character else []
        return Picker(
            self.seat.scene.land,
            cast(QueryDict, self.data) if self.is_bound else None,
            text=self.order_text,
            offers=[
                (one.name, one.difficulty) for one in ailing if one.difficulty and not one.is_down
            ],
            standing=self.seat.scene_modifiers,
        )

    def is_valid(self) -> bool:
        return super().is_valid() and self.picker.is_valid()

    @property
    def occasion(self) -> dict[str, Any]:
        """What a roll's write needs to know of the page that it was made from."""
        return {
            "scene": self.seat.scene,
            "order": self.seat.order,
            "order_version": shown_number(self.data, "order"),
            "order_text": self.order_text,
            "seen": shown_number(self.data, "rolls"),
        }

    def after(self, act: Act, *, stay: bool = False) -> HttpResponseRedirect:
        if stay or self.seat.order is None:
            return same_seat(self.seat, rolled=act)
        return back_to_desk(self.seat.scene, rolled=act)

    def show(self, request: Request, odds_template: str) -> HttpResponse:
        """Renew only the odds while the Creator is still filling the panel in."""
        if request.htmx and request.htmx.target == "roll-odds" and not self.is_redrawn:
            return render(request, odds_template, {"panel": self, "is_update": True})
        return render_desk(request, self.seat, panel=self)


class CorrectionForm(VersionedForm):
    """For a modifier that the panel was sent without."""

    modifier = modifier_field("A further modifier")
    reason = LineField(limit=REASON_LIMIT, help_text="Only the Creators read it.")

    unversioned: Iterable[str] = ("modifier", "reason")

    @property
    def version(self) -> int:
        """The Act's version on the page."""
        return shown_number(self.data, "act") or 0

    @property
    def order_version(self) -> int | None:
        return shown_number(self.data, "order")
