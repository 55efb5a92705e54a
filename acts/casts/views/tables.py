"""Views for importing and exporting a table of Characters."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from acts.casts.exporting import XLSX_CELL_LIMIT, cast_rows, sample_rows, too_long_for_xlsx
from acts.casts.preview import MOST_CHANGED, Preview
from acts.casts.sheets import Sheets
from acts.casts.writes import import_cast
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.numbers import size_in_words
from kh_site.sharing.files.grid import MAX_BYTES, Refused
from kh_site.sharing.files.pages import ImportForm, download, seal, unseal
from kh_site.unlocked import unlocked
from kh_site.web.forms import posted
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page
from kh_site.web.versions import shown_in

#: A form may have 5,000 fields. Boxes past these wait until others are mended.
MOST_BOXES = 3_000


@signed_in_form
def import_table(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    sealed, held_back = request.POST.get("table"), []
    if sealed and "again" not in request.POST:
        shown = shown_in(request.POST).get("rows", "").split()
        try:
            source, answers = unlocked(unseal, sealed), request.POST.dict()
            rows = import_cast(
                actor=request.user, land=land, source=source, answers=answers, shown=shown
            )
        except Refused:
            pass  # The page meets the same refusal, and shows it.
        except ValidationError as refusal:
            held_back = refusal.messages
        else:
            added = sum(row.character is None for row in rows)
            messages.success(request, f"Imported: {added} added, {len(rows) - added} changed.")
            return redirect("roster", land.slug)
    return unlocked(_import_page, request, land, held_back)


def _import_page(request: SignedInRequest, land: Land, held_back: list[str]) -> HttpResponse:
    sheets, sealed = Sheets(land), request.POST.get("table")
    answers = request.POST.dict() if sealed else {}
    form = ImportForm() if sealed else ImportForm(posted(request), request.FILES or None)
    size = size_in_words(MAX_BYTES)
    limits = f"of up to {size}, with up to {MOST_CHANGED} Characters that are new or changed"
    form.fields["file"].help_text = f"CSV, XLSX or JSON, {limits}."
    context: dict[str, Any] = {"land": land, "tab": "characters", "form": form}
    context |= {"back": reverse("roster", args=[land.slug]), "held_back": held_back}
    try:
        source = (
            unseal(sealed) if sealed else form.source(sheets.columns) if form.is_valid() else None
        )
        if source is not None:
            context |= _shown(Preview(land, source, answers)) | {"sealed": sealed or seal(source)}
    except Refused as refusal:
        context["faults"] = refusal.faults
    context |= {"sample": _filled(sample_rows(sheets))}
    return render(request, "acts/casts/import.html", context)


@signed_in_page
def export(request: SignedInRequest, slug: str, form: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    sheets = Sheets(land)
    rows = cast_rows(sheets)
    if form == "xlsx" and (too_long := too_long_for_xlsx(rows)):
        messages.error(
            request,
            f"A workbook’s cell holds {XLSX_CELL_LIMIT:,} characters, too few for "
            f"{', '.join(too_long[:5])}. Export CSV or JSON, which keep it all.",
        )
        return redirect("roster", slug)
    lines = [list(row.values()) for row in rows]
    return download(form, f"{land.name} Characters", sheets.columns, lines)


@signed_in_page
def sample(request: SignedInRequest, slug: str, form: str) -> HttpResponse:
    sheets = Sheets(land_to_run(request.viewer, slug))
    lines = [list(row.values()) for row in sample_rows(sheets)]
    return download(form, "Sample Characters", sheets.columns, lines)


def _shown(preview: Preview) -> dict[str, Any]:
    to_settle, boxes = [], 0
    for row in sorted(preview.rows, key=lambda row: not row.mended):
        if row.boxes and (boxes := boxes + len(row.boxes)) <= MOST_BOXES and row.is_odd:
            to_settle.append(row)
    same = [row for row in preview.rows if not (row.changes or row.is_odd or row.is_left_out)]
    sound = [row for row in preview.taken if not row.is_odd]
    # An odd row's changes are not listed, so one that replaces anything is previewed once mended.
    unlisted = [row for row in preview.odd if not any(change.old for change in row.changes)]
    return {
        "preview": preview,
        # So that the frame offers its own form as a second try.
        "outcome": True,
        "versions": " ".join(row.version for row in [*sound, *unlisted]),
        "to_settle": sorted(to_settle, key=lambda row: row.number),
        "added": [row for row in sound if not row.character],
        "changed": [row for row in sound if row.character],
        "left_out": [row for row in preview.rows if row.is_left_out],
        "same": same,
        "mended_to_same": [row for row in same if row.mended],
    }


def _filled(rows: list[dict[str, str | int]]) -> list[dict[str, str | int]]:
    """Without the columns that are empty in every row."""
    return [{name: row[name] for name in row if any(one[name] for one in rows)} for row in rows]
