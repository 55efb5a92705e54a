from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from acts.notices.forms import MailForm
from acts.notices.mailing import choose_mail
from acts.notices.models import MailChoice, Notice
from acts.notices.wording import link_of, notices_of, worded
from kh_site.accounts.addresses import address_to_write_to
from kh_site.web.forms import posted
from kh_site.web.http import (
    Request,
    SignedInRequest,
    signed_in_action,
    signed_in_form,
    signed_in_page,
)
from kh_site.web.versions import lock_if_sent
from kh_site.write_lock import without_waiting

PAGE = 30


@signed_in_page
def inbox(request: SignedInRequest) -> HttpResponse:
    notices = notices_of(request.viewer).order_by("-sent_at", "-pk")
    if only_unread := request.GET.get("show") == "unread":
        notices = notices.unread()
    if last := _own_notice(request, request.GET.get("after", "")):
        earlier = Q(sent_at__lt=last.sent_at) | Q(sent_at=last.sent_at, pk__lt=last.pk)
        notices = notices.filter(earlier)
    found = list(notices[: PAGE + 1])
    context = {
        "items": worded(request.viewer, found[:PAGE]),
        "only_unread": only_unread,
        "is_first_page": last is None,
        "after": found[PAGE - 1].public_id if len(found) > PAGE else None,
        "newest": Notice.objects.addressed_to(request.viewer).unread().order_by("pk").last(),
    }
    return render(request, "acts/notices/inbox.html", context)


@signed_in_page
def open_notice(request: SignedInRequest, public_id: str) -> HttpResponse:
    notice = get_object_or_404(notices_of(request.viewer), public_id=public_id)
    without_waiting(Notice.objects.filter(pk=notice.pk).mark_read)
    return redirect(link_of(notice))


@signed_in_action
def read_all(request: SignedInRequest) -> HttpResponse:
    """Any that came after the page was drawn stay unread."""
    if newest := _own_notice(request, request.POST.get("newest", "")):
        request.user.notices.filter(pk__lte=newest.pk).mark_read()
    return redirect("inbox")


@signed_in_form
def mail_settings(request: SignedInRequest) -> HttpResponse:
    choice = MailChoice.objects.filter(user=request.user).first() or MailChoice()
    if choice.pk:
        lock_if_sent(request, choice)
    initial = {"mode": choice.mode, "digest_hour": choice.digest_hour}
    form = MailForm(posted(request), initial=initial)
    if form.is_valid():
        choose_mail(actor=request.user, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("mail_settings")
    context = {
        "form": form,
        "has_mail": settings.MAIL_IS_SET_UP,
        "takes_replies": bool(settings.REPLY_ADDRESS),
        "address": address_to_write_to(request.user),
    }
    return render(request, "acts/notices/settings.html", context)


@csrf_exempt  # Mail programs post here with no cookie, and the token is the proof.
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: Request, token: str) -> HttpResponse:
    """GET only asks, because link scanners follow every link in a mail."""
    choice = get_object_or_404(MailChoice, token=token)
    if request.method == "POST":
        # RFC 8058 forbids a redirect in answer.
        choose_mail(actor=choice.user, mode=MailChoice.Mode.NONE)
    is_done = request.method == "POST" or choice.mode == MailChoice.Mode.NONE
    return render(request, "acts/notices/unsubscribe.html", {"is_done": is_done})


def _own_notice(request: SignedInRequest, public_id: str) -> Notice | None:
    return request.user.notices.filter(public_id=public_id).first() if public_id.isalnum() else None
