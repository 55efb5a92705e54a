from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from acts.scenes.thread import write_place
from acts.search.finding import COUNTED, find_posts
from acts.search.forms import SearchForm
from acts.search.notes import find_notes
from acts.search.pages import find_pages
from kh_site.web.http import Request


@require_safe
def search(request: Request) -> HttpResponse:
    form = SearchForm(request.viewer, request.GET)
    context: dict[str, object] = {"form": form, "counted": COUNTED}
    if form.is_valid() and form.cleaned_data["q"]:
        asked, after = form.search(), form.cleaned_data["after"]
        hits = find_posts(request.viewer, asked, after)
        context |= {
            "hits": hits,
            "pages": [] if after else find_pages(request.viewer, asked),
            "notes": None if after else find_notes(request.viewer, asked),
            "following": hits.following and write_place(hits.following),
            "is_narrowed": any([asked.land, asked.scene, asked.character, asked.kind]),
        }
    return render(request, "acts/search/search.html", context)
