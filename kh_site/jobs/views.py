from django.conf import settings
from django.contrib import messages
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from kh_site.jobs import health, writes
from kh_site.jobs.models import Job
from kh_site.moderation.access import (
    administrator_action,
    administrator_page,
)
from kh_site.web.forms import refusal_as_message
from kh_site.web.http import SignedInRequest

SHOWN = 50


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        report = {"database": "ok", "queue": "stalled" if health.is_stalled() else "ok"}
    except Error:
        connection.close()
        report = health.DOWN
    return JsonResponse(report, status=200 if set(report.values()) == {"ok"} else 503)


@administrator_page
def jobs(request: SignedInRequest) -> HttpResponse:
    # The arguments are never loaded: they may hold a reset link, or news from inside a Land.
    every = Job.objects.defer("arguments")
    context = {
        "tab": "jobs",
        "failed": every.failed().order_by("-failed_at", "-pk")[:SHOWN],
        "failed_count": every.failed().count(),
        "pending": every.pending().order_by("run_at", "pk")[:SHOWN],
        "pending_count": every.pending().count(),
        "has_trouble": every.troubled().exists(),
        "is_stalled": health.is_stalled(),
        "has_redis": bool(settings.REDIS_URL),
    }
    return render(request, "kh_site/jobs/jobs.html", context)


@administrator_action
def retry(request: SignedInRequest, public_id: str | None = None) -> HttpResponse:
    chosen = Job.objects.filter(public_id=public_id) if public_id else Job.objects.all()
    count = writes.retry_jobs(actor=request.user, jobs=chosen)
    done = f"Trying {count} job{pluralize(count)} again."
    messages.info(request, done if count else "That has already been dealt with.")
    return redirect("jobs")


@administrator_action
def discard(request: SignedInRequest, public_id: str) -> HttpResponse:
    count = writes.discard_jobs(actor=request.user, jobs=Job.objects.filter(public_id=public_id))
    messages.info(request, "Discarded." if count else "That has already been dealt with.")
    return redirect("jobs")


@administrator_action
def send_test_mail(request: SignedInRequest) -> HttpResponse:
    with refusal_as_message(request):
        writes.send_test_mail(actor=request.user)
        news = f"A test is on its way to {request.user.email}. If none comes, reload for why."
        messages.info(request, news)
        return redirect("jobs")
    return redirect("administration")
