"""Reading: the roster, a sheet and its history."""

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
from kh_site.web.grouping import Group, filtered, page_of_groups
from kh_site.web.http import Request
from kh_site.web.paging import paged

HISTORY_PAGE = 50
#: On a page of each of the roster's lists.
CARDS = 60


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
    known = Character.objects.visible_to(viewer).on_roster().filter(land=land)
    columns = ["name", "tagline", "player", "awaits_player", "group", "is_group_known"]
    by_name, runs = known.order_by(Lower("name"), "pk"), viewer.runs(land)
    active = by_name.active().values_list("pk", *columns, named=True)
    own = viewer.user.pk if viewer.user and viewer.belongs_to(land) else 0
    party = [row for row in active if row.player or row.awaits_player]
    party.sort(key=lambda row: row.player != own)
    npcs = filtered(
        [row for row in active if not (row.player or row.awaits_player)],
        request.GET,
        group_of=lambda npc: npc.group if npc.is_group_known or runs else "",
        text_of=lambda npc: f"{npc.name} {npc.tagline}",
    )
    load, retired = known.with_players().in_bulk, by_name.with_players().exclude(retired_at=None)
    context = {
        "land": land,
        "tab": "characters",
        "is_creator": viewer.runs(land),
        "is_member": viewer.belongs_to(land),
        "played": page_of_groups([Group("", party)], request.GET, CARDS, "played", load=load),
        "npcs": npcs,
        "retired": paged(retired, request.GET, CARDS, "retired"),
        "npc_page": page_of_groups(npcs.groups, request.GET, CARDS, "npcs", load=load),
    }
    return render(request, "characters/sheets/roster.html", context)


@require_safe
def sheet(request: Request, public_id: str) -> HttpResponse:
    return show_sheet(request, character_to_read(request.viewer, public_id))


@require_safe
def history(request: Request, public_id: str) -> HttpResponse:
    character = character_to_open(request.viewer, public_id)
    changes = SheetChange.objects.visible_to(request.viewer).filter(character=character)
    page = paged(changes.select_related("actor", "heir"), request.GET, HISTORY_PAGE)
    return show(request, character, "history", changes=page)
