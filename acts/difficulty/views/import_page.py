"""The import page of a list, or of a Land: upload, settle, confirm."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from acts.difficulty.exchange import COLUMNS
from acts.difficulty.import_preview import Preview
from acts.difficulty.importing import ListOutcome, check_file, import_lines
from acts.difficulty.models import DifficultyList
from acts.difficulty.writes import home_list
from kh_site.lands.models import Land
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.pages import LISTED, ImportForm, seal, unseal
from kh_site.web.forms import posted
from kh_site.web.http import SignedInRequest
from kh_site.web.versions import shown_in


def import_page(request: SignedInRequest, land: Land, work: DifficultyList | None) -> HttpResponse:
    sealed = request.POST.get("table")
    data = request.POST if sealed else QueryDict()
    form = ImportForm() if sealed else ImportForm(posted(request), request.FILES or None)
    file, rows = form.fields["file"], form.fields["rows"]
    file.help_text = "CSV, XLSX, JSON, Markdown or a web page, of up to 10,000 rows and 5 MB."
    rows.label = "Or a table, pasted"
    rows.help_text = "From a spreadsheet, a web page, a document or a chat."
    back = work.get_absolute_url() if work else reverse("difficulty", args=[land.slug])
    shown: dict[str, Any] = {"land": land, "tab": "difficulty", "work": work, "form": form}
    try:
        source = unseal(sealed) if sealed else form.source(COLUMNS) if form.is_valid() else None
        if source is not None:
            preview = Preview(source, data, by_list=not work)
            check_file(preview.table, land)
            shown |= {"preview": preview, "sealed": sealed or seal(source)}
            saw = shown_in(data)
            is_sent = bool(sealed) and not ("turn" in data or "again" in data)
            is_ready = is_sent and preview.is_settled and saw.get("read") == preview.version
            with transaction.atomic():
                outcome = _run(request, work or home_list(land), preview, data, is_ready, work)
                if is_ready and outcome.version == saw.get("outcome"):
                    messages.success(request, f"Imported: {outcome}.")
                    return redirect(back)
                transaction.set_rollback(True)
            shown |= _shown(outcome, preview, data)
            shown |= {"is_stale": is_ready, "is_altered": is_sent and not is_ready}
    except Refused as refusal:
        shown["faults"] = refusal.faults
    except ValidationError as refusal:
        shown["faults"] = refusal.messages
    return render(request, "acts/difficulty/import.html", shown | {"back": back})


def _run(
    request: SignedInRequest,
    into: DifficultyList,
    preview: Preview,
    data: QueryDict,
    for_real: bool,
    work: DifficultyList | None,
) -> ListOutcome:
    return import_lines(
        actor=request.user,
        into=into,
        lines=preview.lines,
        for_real=for_real,
        across_lists=not work,
        replacing=None if "take-all" in data else set(data.getlist("take")),
    )


def _shown(outcome: ListOutcome, preview: Preview, data: QueryDict) -> dict[str, Any]:
    rulings = {(line.ruling.situation, line.ruling.rule): line.ruling for line in preview.lines}
    added = outcome.added[:LISTED]
    return {
        "outcome": outcome,
        "added": [(rulings[name, details[0]], details[1:]) for name, details in added],
        "restored": [line for line in outcome.changed if "Restored" in line[1]],
        "differences": outcome.differences[:LISTED],
        "taken": data.getlist("take"),
        "takes_all": "take-all" in data,
        "listed": f":{LISTED}",
    }
