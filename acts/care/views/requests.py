"""Views for reporting a post and for asking for a pause."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from acts.care.forms import PauseForm, ReportForm
from acts.care.models import Report
from acts.care.pauses import ask_for_pause
from acts.care.reports import report_post
from acts.scenes.access import post_to_read, scene_to_read
from acts.scenes.reading import cast_for, entries
from kh_site.lands.viewer import Role
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form


@signed_in_form
def report(request: SignedInRequest, public_id: str) -> HttpResponse:
    post = post_to_read(request.viewer, public_id)
    land = post.scene.land
    is_by_creator = land.memberships.filter(user=post.author, role=Role.CREATOR).exists()
    to = Report.To.ADMINISTRATOR if is_by_creator or not land.has_creator else Report.To.CREATORS
    form = ReportForm(posted(request), initial={"to": to})
    if form.is_valid():
        with refusals_on(form):
            report_post(actor=request.user, post=post, **form.cleaned_data)
            messages.success(request, "Your report has been sent. Thank you.")
            return redirect("scene", post.scene.public_id)
    context = {
        "form": form,
        "land": land,
        "post": post,
        "entries": entries(request.viewer, [post]),
        "is_by_creator": is_by_creator,
    }
    return render(request, "acts/care/report.html", context)


@signed_in_form
def pause(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_read(request.viewer, public_id)
    if not request.viewer.belongs_to(scene.land):
        raise Http404
    form = PauseForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            ask_for_pause(actor=request.user, scene=scene, **form.cleaned_data)
            # Not back to the scene: a fresh read mark there would date the asker's visit.
            return redirect(f"{request.path}?sent")
    players = {one.player_id for one in cast_for(request.viewer, scene) if one.player_id}
    context = {
        "form": form,
        "land": scene.land,
        "scene": scene,
        "is_sent": "sent" in request.GET,
        "is_alone": players == {request.user.pk},
    }
    return render(request, "acts/care/pause.html", context)
