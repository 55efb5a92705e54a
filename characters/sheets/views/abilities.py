"""Setting the Skills and Trait values of a Kingdoms and Honor sheet."""

from typing import Any

from django.db import transaction
from django.forms import BaseFormSet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from characters.sheets import writes
from characters.sheets.access import character_to_run
from characters.sheets.forms import SkillForm, SkillRows, TraitValuesForm
from characters.sheets.models import Character
from characters.sheets.reading import needs_traits, stated_values, trait_tree
from characters.sheets.traits import Branch
from characters.sheets.views.pages import show
from characters.species.models import Trait
from kh_site.accounts.models import User
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent

#: These pages serve any game whose sheet has this part.
SHEET_PART = "characters/sheets/_skills_and_traits.html"


@signed_in_form
def skills(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = _find(request, public_id)
    traits = {trait.pk: trait for trait in Trait.objects.available_in(character.land)}
    held = [
        {"was": s.name, "name": s.name, "rank": s.rank, "trait": s.trait and s.trait.public_id}
        for s in character.skills.select_related("trait")
    ]
    is_needed = needs_traits(character.species, character.land)
    menu = []
    if is_needed or any(one["trait"] for one in held):
        blank = ("", "Choose" if is_needed else "As before, or none")
        menu = [blank, *_menu(trait_tree(character.land, {}), traits)]
    rows = SkillRows(posted(request), held, form_kwargs={"menu": menu})
    if rows.is_valid() and _save(request.user, character, rows, traits):
        return redirect(request.path if "more" in request.POST else character)
    return show(request, character, "skills", rows=rows, needs_traits=is_needed)


@signed_in_form
def trait_values(request: SignedInRequest, public_id: str) -> HttpResponse:
    character = _find(request, public_id)
    tree = trait_tree(character.land, stated_values(request.viewer, character))
    form = TraitValuesForm(posted(request), tree=tree)
    if form.is_bound:
        is_valid, values = form.is_valid(), form.values()
        tree = trait_tree(character.land, values)
        if is_valid:
            with refusals_on(form):
                writes.set_trait_values(actor=request.user, character=character, values=values)
                return redirect(character)
    return show(request, character, "traits", form=form, root=form.fields_of(tree))


def _find(request: SignedInRequest, public_id: str) -> Character:
    character = character_to_run(request.viewer, public_id)
    if character.land.rules.sheet_template != SHEET_PART:
        raise Http404
    lock_if_sent(request, character)
    return character


def _menu(branch: Branch, traits: dict[int, Trait], depth: int = 0) -> list[tuple[str, str]]:
    below = [row for child in branch.children for row in _menu(child, traits, depth + 1)]
    return [(traits[branch.id].public_id, "\N{EN SPACE}" * depth + branch.name), *below]


@transaction.atomic
def _save(
    actor: User, character: Character, rows: "BaseFormSet[SkillForm]", traits: dict[int, Trait]
) -> bool:
    """All of the rows, or none."""
    by_id = {trait.public_id: trait for trait in traits.values()}
    named: dict[str, tuple[SkillForm, dict[str, Any]]] = {}
    for row in rows:
        if key := row.cleaned_data.get("name", "").casefold():
            if key in named:
                row.add_error("name", "That Skill is already on a row above.")
            else:
                named[key] = row, row.cleaned_data
    # Only what this page showed can be removed: another Creator may have added a Skill since.
    dropped = {row.cleaned_data.get("was", "").casefold() for row in rows} - named.keys()
    for skill in character.skills.all():
        if skill.name.casefold() in dropped:
            writes.remove_skill(actor=actor, skill=skill)
    for row, typed in named.values():
        with refusals_on(row):
            name, rank, trait = typed["name"], typed["rank"], by_id.get(typed.get("trait", ""))
            writes.set_skill(actor=actor, character=character, name=name, rank=rank, trait=trait)
    is_refused = any(row.errors for row in rows)
    transaction.set_rollback(is_refused)
    return not is_refused
