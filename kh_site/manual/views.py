from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kh_site.manual.pages import NAMES, SHELVES, manual_page
from kh_site.web.http import Request


@require_safe
def page(request: Request, name: str = "players") -> HttpResponse:
    if name not in NAMES:
        raise Http404
    shelves = {shelf: [manual_page(one) for one in names] for shelf, names in SHELVES.items()}
    context = {"page": manual_page(name), "shelves": shelves}
    return render(request, "kh_site/manual/page.html", context)
