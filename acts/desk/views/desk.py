"""Views for the queue, the desk and its poll."""

from django.http import HttpResponse
from django.shortcuts import render

from acts.desk.page import render_desk, side_columns
from acts.desk.queue import count_waiting, queue_page, scenes_in_play
from acts.desk.seat import seat_at
from kh_site.web.http import SignedInRequest, signed_in_page


@signed_in_page
def queue(request: SignedInRequest) -> HttpResponse:
    viewer, after = request.viewer, request.GET.get("after", "")
    rows, has_more = queue_page(viewer, after)
    context = {
        "rows": rows,
        "has_more": has_more,
        "is_first_page": not after,
        "count": count_waiting(viewer) if has_more or after else len(rows),
        "scenes": scenes_in_play(viewer),
    }
    return render(request, "acts/desk/queue.html", context)


@signed_in_page
def scene_desk(request: SignedInRequest, public_id: str) -> HttpResponse:
    return render_desk(request, seat_at(request, public_id))


@signed_in_page
def poll(request: SignedInRequest, public_id: str) -> HttpResponse:
    """Renews the side columns. The panel is left alone, with a word if what it shows is old."""
    seat = seat_at(request, public_id)
    if request.GET.get("stamp") == seat.stamp:
        return HttpResponse(status=204)
    queued, shown = seat.queued, request.GET.get("shown")
    has_changed = queued is not None and shown != queued.stamp
    awaited = dict(each.partition(".")[::2] for each in request.GET.getlist("awaited"))
    moved = [a for a in seat.open_acts if awaited.get(a.public_id) not in (None, str(a.version))]
    context = side_columns(seat) | {
        "queued": queued,
        "has_changed": has_changed,
        "shown": shown,
        "moved": moved,
    }
    return render(request, "acts/desk/_poll.html", context)
