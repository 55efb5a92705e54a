"""A base for a panel that rolls for one Character, with the Land's difficulty lists at hand."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

from django import forms
from django.db.models import Q
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render

from acts.desk.models import Act
from acts.desk.models.act import QUESTION_LIMIT, REASON_LIMIT
from acts.desk.page import render_desk
from acts.desk.seat import NO_ORDER, Seat, back_to_desk, desk_url, seat_at
from acts.difficulty.picker import Picker
from characters.sheets.models import Character, CharacterQuerySet
from kh_site.web.forms import LineField, WholeNumberField
from kh_site.web.http import Request

MOST_MODIFIER = 30
MOST_COUNT = 10**8


def modifier_field(label: str, **options: Any) -> WholeNumberField:
    return WholeNumberField(
        label=label, least=-MOST_MODIFIER, most=MOST_MODIFIER, required=False, **options
    )


def drawn_with_field() -> WholeNumberField:
    """A number that the page was drawn with, by which a stale page is known."""
    return WholeNumberField(least=0, most=MOST_COUNT, required=False)


def offer(form: forms.BaseForm, field: str, choices: Iterable[tuple[str, str]]) -> None:
    cast(forms.ChoiceField, form.fields[field]).choices = list(choices)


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

    rolls_seen = drawn_with_field()
    version = drawn_with_field()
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
        offer(self, "character", ((key, one.name) for key, one in self.characters.items()))
        self.is_redrawn = data is not None and data.get("drawn_for") != self.drawn_for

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

    def party(self, field: str) -> Character | None:
        return self.characters.get(self[field].value() or "")

    @property
    def drawn_for(self) -> str:
        return " ".join(str(self[name].value() or "") for name in self.parties)

    @cached_property
    def order_text(self) -> str:
        return self.seat.entry.text if self.seat.entry else ""

    @cached_property
    def picker(self) -> Picker:
        character = self.party("character")
        ailing = character.conditions.filter(lifted_at=None) if character else []
        return Picker(
            self.seat.scene.land,
            cast(QueryDict, self.data) if self.is_bound else None,
            text=self.order_text,
            offers=[(one.name, one.difficulty) for one in ailing if one.difficulty],
        )

    def is_valid(self) -> bool:
        return super().is_valid() and self.picker.is_valid()

    @property
    def occasion(self) -> dict[str, Any]:
        """What a roll's write needs to know of the page that it was made from."""
        return {
            "scene": self.seat.scene,
            "order": self.seat.order,
            "order_version": self.cleaned_data["version"],
            "order_text": self.order_text,
            "seen": self.cleaned_data["rolls_seen"],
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


class CorrectionForm(forms.Form):
    """For a modifier that the panel was sent without."""

    version = drawn_with_field()
    modifier = modifier_field("A further modifier")
    reason = LineField(limit=REASON_LIMIT, help_text="Only the Creators read it.")
