"""Reading and closing reports, for Creators and for the Administrator."""

from django.contrib import messages
from django.db.models import F
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from acts.care import hiding
from acts.care.forms import AnswerForm, HideForm
from acts.care.models import Report
from acts.care.reports import close_report
from kh_site.moderation.access import administrator_page
from kh_site.pictures.models import Picture
from kh_site.pictures.responses import picture_response
from kh_site.web.forms import refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page
from kh_site.web.paging import paged

PAGE = 50


@administrator_page
def reports(request: SignedInRequest) -> HttpResponse:
    sent = Report.objects.visible_to(request.viewer).filter(to=Report.To.ADMINISTRATOR)
    ordered = sent.to_show().defer("snapshot").order_by(F("closed_at").desc(nulls_first=True), "pk")
    page = paged(ordered, request.GET, PAGE)
    return render(request, "acts/care/reports.html", {"reports": page, "tab": "reports"})


@signed_in_form
def report(request: SignedInRequest, public_id: str) -> HttpResponse:
    found = _report(request, public_id)
    is_for_site = found.to == Report.To.ADMINISTRATOR
    land = found.post.scene.land
    back = reverse("reports") if is_for_site else reverse("care", args=[land.slug])
    is_hiding = is_for_site and "hidden" in request.POST
    is_held = hiding.is_hidden_by_administrator(found.post)
    hide = HideForm(request.POST if is_hiding else None, initial={"hidden": not is_held})
    answer = AnswerForm(request.POST if request.method == "POST" and not is_hiding else None)
    if hide.is_valid():
        is_hidden = hide.cleaned_data["hidden"]
        write = hiding.hide_reported_post if is_hidden else hiding.restore_reported_post
        write(actor=request.user, report=found, reason=hide.cleaned_data["reason"])
        news = f"The post is {'hidden' if is_hidden else 'restored'}."
        if found.post.hidden_at and not is_hidden:
            news = "Your hide is lifted. The Creators’ own still stands."
        messages.success(request, news)
        return redirect(request.path)
    if answer.is_valid():
        with refusals_on(answer):
            close_report(actor=request.user, report=found, **answer.cleaned_data)
            messages.success(request, "The report is closed.")
            return redirect(back)
    context: dict[str, object] = {"report": found, "form": answer, "back": back}
    if is_for_site:
        context |= {"base": "kh_site/moderation/base.html", "tab": "reports"}
        context |= {"hide": hide, "is_held": is_held}
    else:
        context |= {"base": "kh_site/lands/base.html", "tab": "care", "land": land}
    return render(request, "acts/care/read_report.html", context)


@signed_in_page
def picture(request: SignedInRequest, public_id: str, picture_id: str) -> HttpResponseBase:
    if not _report(request, public_id).shows_picture(picture_id):
        raise Http404
    return picture_response(get_object_or_404(Picture, public_id=picture_id), request)


def _report(request: SignedInRequest, public_id: str) -> Report:
    return get_object_or_404(
        Report.objects.visible_to(request.viewer).to_show(), public_id=public_id
    )
