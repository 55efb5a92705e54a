"""The form, preview and download that imports of tables share, and a plain import page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from kh_site.numbers import size_in_words
from kh_site.sharing.files.grid import MAX_BYTES, MAX_ROWS, TOO_BIG, Grid, Refused, Source
from kh_site.sharing.files.reading import Columns, Table, read_source, table_in
from kh_site.sharing.files.writing import TYPES, Lines, write_table
from kh_site.unlocked import unlocked
from kh_site.web.forms import posted
from kh_site.web.http import Request
from kh_site.web.versions import shown_in, version_of

LISTED = 200
#: A form's fields may come to 8 MB.
MAX_SEALED = 7 * 1024 * 1024


@dataclass
class Outcome:
    """What an import does: each name, with the lines that describe it."""

    added: list[tuple[str, list[str]]] = field(default_factory=list)
    changed: list[tuple[str, list[str]]] = field(default_factory=list)
    unchanged: int = 0

    def __str__(self) -> str:
        added, changed = len(self.added), len(self.changed)
        return f"{added:,} added, {changed:,} changed, {self.unchanged:,} unchanged"

    @property
    def version(self) -> str:
        return version_of(self.added, self.changed)


class ImportForm(forms.Form):
    file = forms.FileField(
        label="A file",
        required=False,
        help_text=f"CSV, XLSX or JSON, of up to {MAX_ROWS:,} rows and {size_in_words(MAX_BYTES)}.",
    )
    rows = forms.CharField(
        label="Or rows pasted from a spreadsheet",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "class": "pasted", "wrap": "off", "spellcheck": "false"}),
        help_text="Include the header row.",
    )

    def clean(self) -> None:
        file, rows = self.cleaned_data.get("file"), self.cleaned_data.get("rows", "")
        if file and rows.strip():
            raise ValidationError("Give a file or pasted rows, not both.")
        if not (file or rows.strip() or self.errors):
            raise ValidationError("Choose a file, or paste some rows.")

    def source(self, columns: Columns) -> Source:
        file = self.cleaned_data["file"]
        if file and file.size > MAX_BYTES:
            raise Refused(TOO_BIG)
        sent = b"".join(file.chunks()) if file else self.cleaned_data["rows"].encode()
        return unlocked(read_source, sent, columns)


def import_page(
    request: Request,
    template: str,
    context: dict[str, Any],
    *,
    columns: Columns,
    run: Callable[[Table, bool], Outcome],
    done: str,
) -> HttpResponse:
    """Upload, preview, confirm. `run(table, for_real)` says what an import does, and may do it."""
    sealed = request.POST.get("table")
    form = ImportForm() if sealed else ImportForm(posted(request), request.FILES or None)
    shown: dict[str, Any] = {"form": form, "back": done, "listed": f":{LISTED}"}
    try:
        source = unseal(sealed) if sealed else form.source(columns) if form.is_valid() else None
        if source is not None:
            table = unlocked(table_in, source, columns)
            with transaction.atomic():
                outcome = run(table, bool(sealed))
                if sealed and outcome.version == shown_in(request.POST).get("outcome"):
                    messages.success(request, f"Imported: {outcome}.")
                    return redirect(done)
                transaction.set_rollback(True)
            shown |= {
                "outcome": outcome,
                "remarks": table.remarks,
                "is_stale": bool(sealed),
                "sealed": sealed or seal(source),
            }
    except Refused as refusal:
        shown["faults"] = refusal.faults
    except ValidationError as refusal:
        shown["faults"] = refusal.messages
    return render(request, template, context | shown)


def download(form: str, name: str, columns: Columns, rows: Lines, **about: Any) -> HttpResponse:
    if form not in TYPES:
        raise Http404
    response = HttpResponse(write_table(form, columns, rows, {"name": name, **about}), TYPES[form])
    filename = f"{slugify(name, allow_unicode=True) or columns.key}.{form}"
    response["Content-Disposition"] = content_disposition_header(True, filename) or "attachment"
    return response


def seal(source: Source) -> str:
    """For a preview to carry, since a browser does not send a file twice."""
    plain = vars(source) | {"grids": [vars(grid) for grid in source.grids]}
    sealed = signing.dumps(plain, salt=__name__, compress=True)
    if len(sealed) > MAX_SEALED:
        raise Refused("The file holds too much text to preview. Split it into smaller ones.")
    return sealed


def unseal(sealed: str) -> Source:
    try:
        plain = signing.loads(sealed, salt=__name__)
        return Source(**plain | {"grids": [Grid(**grid) for grid in plain["grids"]]})
    except (signing.BadSignature, KeyError) as error:
        raise Refused("That preview could not be read back. Give the file again.") from error
