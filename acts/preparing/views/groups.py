"""The page that arranges scenes into Adventures, and lore and NPCs into groups."""

from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.preparing import writes
from acts.preparing.forms import GroupingForm, RenameForm
from acts.preparing.writes.groups import NPCS, names_in_use
from acts.scenes.models import Scene
from characters.sheets.models import Character
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.web.forms import posted, refusals_on
from kh_site.web.grouping import filtered
from kh_site.web.http import SignedInRequest, signed_in_form


class Words(NamedTuple):
    tab: str
    title: str
    group: str
    back: str


WORDS: dict[str, Words] = {
    Scene.Kind.STORY: Words("story", "Adventures", "Adventure", "land"),
    Scene.Kind.LORE: Words("lore", "Groups of lore", "Group", "lore"),
    NPCS: Words("characters", "Groups of NPCs", "Group", "roster"),
}


@signed_in_form
def arrange(request: SignedInRequest, slug: str, kind: str) -> HttpResponse:
    land, sent = land_to_run(request.viewer, slug), request.POST
    names, is_renaming = names_in_use(land, kind), "old" in sent
    renaming = RenameForm(sent if is_renaming else None, names)
    if renaming.is_valid():
        with refusals_on(renaming):
            writes.rename_group(actor=request.user, land=land, kind=kind, **renaming.cleaned_data)
            messages.success(request, "Renamed.")
            return redirect(request.path)
    items = _items(request.viewer, land, kind)
    # "All of these" is one box, whose value is the ids that the page listed.
    ticked = {public_id for value in sent.getlist("items") for public_id in value.split()}
    form = GroupingForm(None if is_renaming else posted(request), WORDS[kind].group, names)
    if form.is_valid():
        with refusals_on(form):
            _put(request, land, kind, form, [one for one in items if one.public_id in ticked])
            return redirect(request.get_full_path())
    context = {
        "land": land,
        "tab": WORDS[kind].tab,
        "kind": kind,
        "words": WORDS[kind],
        "form": form,
        "renaming": renaming,
        "ticked": ticked,
        "listed": filtered(items, request.GET, group_of=lambda one: one.group, text_of=str),
    }
    return render(request, "acts/preparing/groups.html", context)


def _items(viewer: Viewer, land: Land, kind: str) -> list[Any]:
    if kind == NPCS:
        npcs = Character.objects.run_by(viewer).active().on_roster().filter(player=None)
        return list(npcs.filter(land=land).order_by(Lower("name"), "pk"))
    scenes = Scene.objects.run_by(viewer).filter(land=land, kind=kind)
    return list(scenes.order_by("opened_at" if kind == Scene.Kind.STORY else Lower("title"), "pk"))


def _put(
    request: SignedInRequest, land: Land, kind: str, form: GroupingForm, items: list[Any]
) -> None:
    name = "" if "take_out" in request.POST else form.cleaned_data["name"]
    if not items:
        raise ValidationError("Tick at least one first.")
    if not name and "take_out" not in request.POST:
        raise ValidationError({"name": "Choose a name, or type a new one."})
    if kind == NPCS:
        is_known = form.cleaned_data["is_known"]
        writes.group_npcs(actor=request.user, land=land, npcs=items, name=name, is_known=is_known)
    else:
        writes.group_scenes(actor=request.user, land=land, scenes=items, name=name)
    messages.success(
        request, f"Put {len(items)} in “{name}”." if name else f"Took {len(items)} out."
    )
