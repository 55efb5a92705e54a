"""The picker's type-ahead."""

import re

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from acts.difficulty.finding import Finder
from acts.difficulty.picker import FOUND
from acts.difficulty.picker_rows import EntryRow
from kh_site.lands.access import land_to_run
from kh_site.web.http import SignedInRequest, signed_in_page


@signed_in_page
def find(request: SignedInRequest, slug: str) -> HttpResponse:
    """The picker's type-ahead."""
    land = land_to_run(request.viewer, slug)
    prefix = re.sub(r"[^\w-]", "", request.GET.get("prefix", "difficulty"))
    query = request.GET.get(f"{prefix}-find", "").strip()
    rows = [EntryRow(QueryDict(), prefix, entry) for entry in Finder(land).look_up(query, FOUND)]
    return render(request, "acts/difficulty/_picker.html#found", {"rows": rows, "query": query})
