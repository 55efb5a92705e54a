"""Where a Creator keeps the Land's languages."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from characters.sheets import writes
from characters.sheets.models import Character, Language
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.prose import LANGUAGE_LIMIT
from kh_site.web.forms import LineField, offer, posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import VersionedForm, lock_if_sent


class LanguageForm(VersionedForm):
    name = LineField(limit=LANGUAGE_LIMIT)
    speakers = forms.MultipleChoiceField(
        label="Who knows it?",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="They read what is written in it from now on. Earlier posts keep their readers.",
    )

    def __init__(self, data: Any, land: Land, language: Language | None = None) -> None:
        knowing = list(language.speakers.all()) if language else []
        listed = Q(retired_at=None, is_throwaway=False) | Q(pk__in=[one.pk for one in knowing])
        everyone = sorted(land.characters.filter(listed).order_by(Lower("name")), key=_is_npc)
        self.characters = {one.public_id: one for one in everyone}
        speakers = [one.public_id for one in everyone if one in knowing]
        super().__init__(data, initial={"name": str(language or ""), "speakers": speakers})
        offer(
            self,
            "speakers",
            [(key, f"{one}{' (NPC)' * one.is_npc}") for key, one in self.characters.items()],
        )

    def clean_speakers(self) -> list[Character]:
        return [self.characters[key] for key in self.cleaned_data["speakers"]]


@signed_in_form
def languages(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    form = LanguageForm(posted(request), land)
    if form.is_valid():
        with refusals_on(form):
            writes.add_language(actor=request.user, land=land, **form.cleaned_data)
            return redirect("languages", slug)
    listed = land.languages.prefetch_related("speakers")
    context = {"land": land, "tab": "characters", "form": form, "languages": listed}
    return render(request, "characters/sheets/languages.html", context)


@signed_in_form
def language(request: SignedInRequest, public_id: str) -> HttpResponse:
    own = Language.objects.filter(land__in=request.viewer.creator_of).select_related("land")
    language = get_object_or_404(own, public_id=public_id)
    land = language.land
    if "remove" in request.POST:
        writes.remove_language(actor=request.user, language=language)
        messages.success(request, f"{language} is gone. What was written in it stays as it is.")
        return redirect("languages", land.slug)
    lock_if_sent(request, land)
    language.refresh_from_db(fields=["name"])
    form = LanguageForm(posted(request), land, language)
    context = {"land": land, "tab": "characters", "form": form, "name": language.name}
    if form.is_valid():
        with refusals_on(form):
            writes.revise_language(actor=request.user, language=language, **form.cleaned_data)
            return redirect("languages", land.slug)
    return render(request, "characters/sheets/language.html", context)


def _is_npc(character: Character) -> bool:
    return character.is_npc
