"""A Land's species and Traits, and their files."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from characters.species import writes
from characters.species.access import land_with_species
from characters.species.exchange import COLUMNS, rows_of
from characters.species.forms import TraitForm
from characters.species.importing import import_species
from characters.species.models import Species
from characters.species.odds import HUMAN, odds_of
from characters.species.tree import TRUNK, Tree
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.sharing.files.pages import download, import_page
from kh_site.sharing.link_views import json_download
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.versions import check_version, lock_if_sent, shown_in, version_of


@signed_in_form
def overview(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_with_species(request.viewer, slug)
    tree = Tree(land)
    form = TraitForm(posted(request), tree)
    if form.is_valid():
        with refusals_on(form):
            trait = writes.add_trait(actor=request.user, land=land, **form.cleaned_data)
            messages.success(request, f"{trait} is now a Trait under {trait.parent}.")
            return redirect("land_species", slug)
    here = Count("characters", filter=Q(characters__land=land, characters__retired_at=None))
    every = Species.objects.available_in(land).annotate(here=here).order_by("name")
    cards = [
        (
            species,
            [
                (branch, odds_of(branch.sides))
                for branch in tree.branches(species.own_sides())
                if branch.sides and (branch.is_own or branch.trait.name in TRUNK) and branch.depth
            ],
        )
        for species in every.prefetch_related("own_dice")
    ]
    cards.sort(key=lambda card: card[0].land_id is None)
    context = {
        "land": land,
        "tab": "species",
        "cards": cards,
        "human": odds_of(HUMAN),
        "branches": tree.branches({}),
        "form": form,
    }
    return render(request, "characters/species/overview.html", context)


@signed_in_action
def change_trait(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    trait = get_object_or_404(land_with_species(request.viewer, slug).traits, public_id=public_id)
    lock_if_sent(request, trait)
    with refusal_as_message(request):
        news = f"That Trait has been renamed “{trait.name}”, so nothing was changed."
        check_version(shown_in(request.POST).get("name"), version_of(trait.name), news)
        if request.POST.get("do") == "delete":
            writes.delete_trait(actor=request.user, trait=trait)
        else:
            name = " ".join(request.POST.get("name", "").split())
            writes.rename_trait(actor=request.user, trait=trait, name=name)
    return redirect("land_species", slug)


@signed_in_form
def bring_in(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_with_species(request.viewer, slug)
    return import_page(
        request,
        "characters/species/import.html",
        {"land": land, "tab": "species"},
        columns=COLUMNS,
        # A preview is the import itself, which the page undoes.
        run=lambda table, _: import_species(actor=request.user, land=land, table=table),
        done=reverse("land_species", args=[slug]),
    )


@signed_in_page
def export(request: SignedInRequest, slug: str, form: str) -> HttpResponse:
    land = land_with_species(request.viewer, slug)
    every, name = Species.objects.available_in(land).prefetch_related("own_dice"), f"{land} species"
    if only := request.GET.get("only", ""):
        every = every.filter(public_id=only)
        species = get_object_or_404(every)
        if form == "json" and species.land_id:
            return json_download(species)
        name = species.name
    return download(form, name, COLUMNS, rows_of(Tree(land), every))


def has_tab(viewer: Viewer, land: Land) -> bool:
    return viewer.runs(land) and land.rules.has_species
