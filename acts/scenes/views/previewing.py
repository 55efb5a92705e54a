"""Previews, which run the real write and roll it back."""

from collections.abc import Callable

from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import render

from acts.scenes.models import Post
from acts.scenes.reading import Entry, entries
from acts.scenes.writes import rolled_back
from kh_site.web.forms import refusals_on
from kh_site.web.http import Request


def write_or_preview(
    request: Request, form: BaseForm, write: Callable[[], Post]
) -> tuple[Post | None, list[Entry]]:
    """Carry out a valid form's write and return the post, or preview it and return its look."""
    if form.is_valid():
        with refusals_on(form):
            if "preview" not in request.POST:
                return write(), []
            with rolled_back():
                return None, entries(request.viewer, [write()])
    return None, []


def wants_preview_alone(request: Request) -> bool:
    return bool(request.htmx) and "preview" in request.POST


def preview_fragment(request: Request, form: BaseForm, preview: list[Entry]) -> HttpResponse:
    """The preview without the form, so that the writer keeps their caret and their undo."""
    problems = [message for messages in form.errors.values() for message in messages]
    return render(request, "acts/scenes/_preview.html", {"preview": preview, "problems": problems})
