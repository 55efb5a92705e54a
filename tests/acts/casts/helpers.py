from django.core.files.uploadedfile import SimpleUploadedFile

from acts.casts.exporting import cast_rows
from acts.casts.sheets import Sheets
from tests.support.tab import Tab


def preview(creator, land, table):
    """The preview of pasted text, or of a file's bytes."""
    tab = Tab(creator, f"/lands/{land.slug}/characters/import/")
    if isinstance(table, bytes):
        return tab.submit("Preview", file=SimpleUploadedFile("cast", table))
    return tab.submit("Preview", rows=table)


def field(tab, label):
    """The name of the question or the cell that has this label."""
    for found in tab.page.select("label"):
        if (found.span or found).get_text().strip() == label:
            return found.get("for") or found.textarea["name"]
    raise AssertionError(f"nothing is labelled {label!r} in {tab.text}")


def stored(land):
    return {row["name"]: row for row in cast_rows(Sheets(land))}


def exported(creator, land, form):
    return Tab(creator).client.get(f"/lands/{land.slug}/characters/export.{form}").content
