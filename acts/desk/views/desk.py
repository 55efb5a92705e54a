"""Views for the queue, the desk and its poll."""

from django.http import HttpResponse
from django.shortcuts import render

from acts.desk.other_results import OtherResults, results_since
from acts.desk.page import place_to_write, render_desk, side_columns
from acts.desk.queue import count_waiting, queue_page, scenes_in_play
from acts.desk.seat import Seat, seat_at
from acts.scenes.thread import from_cursor
from kh_site.web.http import SignedInRequest, signed_in_page
from kh_site.web.versions import shown_in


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
    """Renews all but the panel, which gets a word if what it shows is old."""
    seat = seat_at(request, public_id)
    results = _unseen_results(seat)
    if results is None and request.GET.get("stamp") == seat.stamp:
        return HttpResponse(status=204)
    queued, order_stamp = seat.queued, request.GET.get("order_stamp")
    has_changed = queued is not None and order_stamp != queued.stamp
    awaited = dict(each.partition(".")[::2] for each in request.GET.getlist("awaited"))
    moved = [a for a in seat.open_acts if awaited.get(a.public_id) not in (None, str(a.version))]
    context = side_columns(seat) | {
        "queued": queued,
        "has_changed": has_changed,
        "order_stamp": order_stamp,
        "results": results,
        "moved": moved,
    }
    if request.GET.get("write") and not seat.scene.closed_at:
        context |= place_to_write(seat)
    return render(request, "acts/desk/_poll.html", context)


def _unseen_results(seat: Seat) -> OtherResults | None:
    """What the result box should say of other results, if that is not what it says."""
    shown = shown_in(seat.params)
    if version := from_cursor(shown.get("results")):
        results = results_since(seat.viewer, seat.scene, version)
        return results if results.last_cursor != shown.get("other-results", "") else None
    return None
