"""The import page of a list, or of a Land: upload, settle, confirm."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from acts.difficulty.exchange import COLUMNS
from acts.difficulty.import_preview import Preview
from acts.difficulty.importing import ListOutcome, check_file, import_lines
from acts.difficulty.models import DifficultyList
from acts.difficulty.writes import home_list_or_unsaved
from kh_site.lands.models import Land
from kh_site.sharing.files.grid import Refused
from kh_site.sharing.files.pages import LISTED, ImportForm, seal, unseal
from kh_site.unlocked import unlocked
from kh_site.web.forms import posted
from kh_site.web.http import SignedInRequest
from kh_site.web.versions import shown_in


def import_page(request: SignedInRequest, land: Land, work: DifficultyList | None) -> HttpResponse:
    page = unlocked(_ImportPage, request, land, work)
    if page.preview and page.is_ready:
        # The preview then meets the same refusal, and shows it.
        with suppress(Refused, ValidationError):
            outcome = page.run(page.preview, for_real=True)
            messages.success(request, f"Imported: {outcome}.")
            return redirect(page.back)
    return unlocked(page.draw)


class _ImportPage:
    """What was sent, read as a table."""

    def __init__(self, request: SignedInRequest, land: Land, work: DifficultyList | None) -> None:
        self.request, self.land, self.work = request, land, work
        sealed = request.POST.get("table")
        self.data = data = request.POST if sealed else QueryDict()
        form = ImportForm() if sealed else ImportForm(posted(request), request.FILES or None)
        file, rows = form.fields["file"], form.fields["rows"]
        file.help_text = "CSV, XLSX, JSON, Markdown or a web page, of up to 10,000 rows and 5 MB."
        rows.label = "Or a table, pasted"
        rows.help_text = "From a spreadsheet, a web page, a document or a chat."
        self.back = work.get_absolute_url() if work else reverse("difficulty", args=[land.slug])
        self.context: dict[str, Any] = {"land": land, "tab": "difficulty", "work": work}
        self.context |= {"form": form, "back": self.back}
        self.preview: Preview | None = None
        self.is_sent = bool(sealed) and not ("turn" in data or "again" in data)
        self.is_ready = False
        with self._faults_shown():
            source = unseal(sealed) if sealed else form.source(COLUMNS) if form.is_valid() else None
            if source is not None:
                preview = Preview(source, data, by_list=not work)
                check_file(preview.table, land)
                self.context |= {"preview": preview, "sealed": sealed or seal(source)}
                self.preview = preview
                is_as_shown = shown_in(data).get("read") == preview.version
                self.is_ready = self.is_sent and preview.is_settled and is_as_shown

    def run(self, preview: Preview, *, for_real: bool) -> ListOutcome:
        return import_lines(
            actor=self.request.user,
            into=self.work or home_list_or_unsaved(self.land),
            lines=preview.lines,
            for_real=for_real,
            across_lists=not self.work,
            replacing=None if "take-all" in self.data else set(self.data.getlist("take")),
            shown=shown_in(self.data).get("outcome", "") if for_real else None,
        )

    def draw(self) -> HttpResponse:
        if self.preview:
            with self._faults_shown():
                outcome = self.run(self.preview, for_real=False)
                self.context |= _shown(outcome, self.preview, self.data)
                is_altered = self.is_sent and not self.is_ready
                self.context |= {"is_stale": self.is_ready, "is_altered": is_altered}
        return render(self.request, "acts/difficulty/import.html", self.context)

    @contextmanager
    def _faults_shown(self) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            self.context["faults"] = refusal.faults
        except ValidationError as refusal:
            self.context["faults"] = refusal.messages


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
