"""One species over the Trait tree: its own dice, what it inherits, and the odds."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from characters.species import writes
from characters.species.access import land_with_species
from characters.species.forms import SpeciesForm
from characters.species.models import Species
from characters.species.odds import HUMAN, odds_of
from characters.species.tree import Tree
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.sharing.writes import describe
from kh_site.web.forms import posted, refusal_as_message, refusals_on, refused_under
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def editor(request: SignedInRequest, slug: str, public_id: str | None = None) -> HttpResponse:
    """For a new species, one of the Land's, or one that came with the site and is only read."""
    land = land_with_species(request.viewer, slug)
    available, tree = Species.objects.available_in(land), Tree(land)
    species = get_object_or_404(available, public_id=public_id) if public_id else None
    if species and species.land_id:
        lock_if_sent(request, species)
    like = available.filter(public_id=request.GET.get("like", "")).first()
    sides = (species or like or Species.objects.built_in("Human")).own_sides()
    context: dict[str, Any] = {"land": land, "tab": "species", "work": species}
    if species and species.land_id is None:
        if request.method == "POST":
            raise Http404
        return render(request, "characters/species/editor.html", context | _rows(tree, sides))
    form = SpeciesForm(posted(request), tree, sides, initial=vars(species) if species else None)
    is_valid, is_trial = form.is_valid(), bool(request.htmx) or "trial" in request.POST
    if is_valid and not is_trial:
        with refusals_on(form), transaction.atomic():
            saved = _save(request.user, land, species, form)
            messages.success(request, f"{saved} is saved. Past Acts keep the dice that they had.")
            return redirect(saved.url_in(land))
    context |= _rows(tree, form.sides if form.is_bound else sides, form, species)
    template = "_tree.html#updates" if request.htmx else "editor.html"
    return render(request, f"characters/species/{template}", context)


@signed_in_action
def act_on(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    land = land_with_species(request.viewer, slug)
    species = get_object_or_404(land.species, public_id=public_id)
    if request.POST.get("do") != "delete":
        writes.drop_overrides(actor=request.user, species=species)
        return redirect(species.url_in(land))
    with refusal_as_message(request):
        writes.delete_species(actor=request.user, species=species)
        messages.success(request, f"{species} is deleted.")
        return redirect("land_species", slug)
    return redirect(species.url_in(land))


def _save(actor: User, land: Land, species: Species | None, form: SpeciesForm) -> Species:
    name, description = form.cleaned_data["name"], form.cleaned_data["description"]
    if trait := form.cleaned_data["new_trait"]:
        parent = form.cleaned_data["new_parent"] or form.tree.branches({})[0].trait
        with refused_under("new_trait"):
            writes.add_trait(actor=actor, land=land, name=trait, parent=parent)
    if species is None:
        return writes.create_species(
            actor=actor, land=land, name=name, description=description, sides=form.sides
        )
    writes.set_dice(actor=actor, species=species, sides=form.sides)
    describe(actor=actor, work=species, name=name, description=description)
    return species


def _rows(
    tree: Tree, sides: dict[int, int], form: SpeciesForm | None = None, of: Species | None = None
) -> dict[str, Any]:
    rows = [
        {
            "branch": branch,
            "odds": odds_of(branch.sides) if branch.sides else None,
            "field": form[f"dice-{branch.trait.public_id}"] if form else None,
            "is_override": of is not None and of.is_followed and branch.trait.pk in of.overrides,
        }
        for branch in tree.branches(sides)
    ]
    return {"rows": rows, "form": form, "human": odds_of(HUMAN)}
