"""Reading: the roster, a sheet and its history."""

from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from characters.sheets.access import character_to_open, character_to_read
from characters.sheets.forms import ConditionForm, PossessionForm
from characters.sheets.models import Character, SheetChange
from characters.sheets.reading import sheet_for
from kh_site.lands.access import land_to_read
from kh_site.web.grouping import filtered
from kh_site.web.http import Request

HISTORY_PAGE = 50


def show(request: Request, character: Character, page: str, **context: object) -> HttpResponse:
    """Render one of a Character's pages."""
    viewer = request.viewer
    context |= {
        "land": character.land,
        "tab": "characters",
        "character": character,
        "is_member": viewer.belongs_to(character.land),
        "is_creator": viewer.runs(character.land),
        "is_open": character.is_open_to(viewer),
    }
    return render(request, f"characters/sheets/{page}.html", context)


def show_sheet(request: Request, character: Character, **refused: Form) -> HttpResponse:
    blank = {"condition_form": ConditionForm(), "possession_form": PossessionForm()}
    parts = sheet_for(request.viewer, character)
    return show(request, character, "sheet", **parts, **(blank | refused))


@require_safe
def roster(request: Request, slug: str) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    known = Character.objects.visible_to(viewer).filter(land=land, is_throwaway=False)
    everyone = list(known.with_players().order_by(Lower("name")))
    active = [character for character in everyone if not character.retired_at]
    played = [character for character in active if not character.is_npc or character.awaits_player]
    npcs = filtered(
        [character for character in active if character.is_npc and not character.awaits_player],
        request.GET,
        group_of=lambda npc: npc.group if npc.is_group_known or viewer.runs(land) else "",
        text_of=lambda npc: f"{npc.name} {npc.tagline}",
    )
    context = {
        "land": land,
        "tab": "characters",
        "is_creator": viewer.runs(land),
        "is_member": viewer.belongs_to(land),
        "played": sorted(played, key=lambda character: not character.is_played_by(viewer)),
        "npcs": npcs,
        "retired": [character for character in everyone if character.retired_at],
    }
    return render(request, "characters/sheets/roster.html", context)


@require_safe
def sheet(request: Request, public_id: str) -> HttpResponse:
    return show_sheet(request, character_to_read(request.viewer, public_id))


@require_safe
def history(request: Request, public_id: str) -> HttpResponse:
    character = character_to_open(request.viewer, public_id)
    changes = SheetChange.objects.visible_to(request.viewer).filter(character=character)
    pages = Paginator(changes.select_related("actor", "heir"), HISTORY_PAGE)
    return show(request, character, "history", changes=pages.get_page(request.GET.get("page")))
