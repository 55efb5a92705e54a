from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.notices.discord import hosts, writes
from acts.notices.discord.forms import HostsForm, WebhookForm
from acts.notices.models import Announcement, Webhook, WebhookPolicy
from kh_site.jobs.outbox import is_pending
from kh_site.lands.access import land_to_run
from kh_site.moderation.access import administrator_form
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent, shown_in


@signed_in_form
def webhook(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    lock_if_sent(request, land)
    shown = shown_in(request.POST).get("connection")
    if "disconnect" in request.POST:
        with refusal_as_message(request):
            writes.disconnect(actor=request.user, land=land, shown=shown)
            messages.success(request, "No more results will be sent to Discord.")
        return redirect("discord", slug)
    if "test" in request.POST:
        writes.send_test(actor=request.user, land=land)
        return redirect("discord", slug)
    outdated = Announcement.objects.outdated_in(land)
    if "retry" in request.POST:
        writes.retry_old_messages(actor=request.user, land=land)
        messages.success(request, "Trying again. Reload this page in a moment.")
        return redirect("discord", slug)
    if "deleted" in request.POST:
        for told in outdated.filter(post__public_id=request.POST["deleted"]):
            writes.forget_old_message(actor=request.user, told=told)
        return redirect("discord", slug)
    current = Webhook.objects.filter(land=land).first()
    form = WebhookForm(posted(request), initial={"sends_prose": not current or current.sends_prose})
    if current:
        form.fields["url"].help_text = "Leave it empty to keep the one you have."
    if form.is_valid():
        with refusals_on(form):
            writes.connect(actor=request.user, land=land, shown=shown, **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("discord", slug)
    context = {
        "land": land,
        "tab": "settings",
        "form": form,
        "webhook": current,
        "version": writes.connection_version(current),
        "outdated": outdated,
        "host": current and urlsplit(current.url).netloc,
        "is_testing": current and is_pending(current.greeting_key),
        "is_allowed": bool(hosts.allowed_origins()),
    }
    return render(request, "acts/notices/discord.html", context)


@administrator_form
def allowed_hosts(request: SignedInRequest) -> HttpResponse:
    if policy := WebhookPolicy.objects.first():
        lock_if_sent(request, policy)
    lines = "\n".join(origin.removeprefix("https://") for origin in hosts.allowed_origins())
    form = HostsForm(posted(request), initial={"hosts": lines})
    if form.is_valid():
        with refusals_on(form):
            names = form.cleaned_data["hosts"].replace(",", " ").split()
            writes.allow_hosts(actor=request.user, names=names)
            messages.success(request, "Saved.")
            return redirect("webhook_hosts")
    return render(request, "acts/notices/hosts.html", {"form": form, "tab": "webhooks"})
