"""A person's devices, and the two files that an installed site must have at its root."""

import json

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from acts.push import writes
from acts.push.models import Device
from kh_site.web.forms import LineField, refusal_as_message
from kh_site.web.http import Request, SignedInRequest, signed_in_action
from kh_site.web.refusals import form_is_at

SETTINGS = "/inbox/settings/#devices"
PAPER = "#f9f5ec"


class SubscriptionForm(forms.Form):
    """Filled in by the page's script, from what the browser gives it."""

    name = LineField(limit=60)
    endpoint = LineField(limit=2_000)
    p256dh = LineField(limit=100)
    auth = LineField(limit=30)


@form_is_at(SETTINGS)
@signed_in_action
def add_device(request: SignedInRequest) -> HttpResponse:
    form = SubscriptionForm(request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise forms.ValidationError("This browser gave no subscription that the site can use.")
        writes.subscribe(actor=request.user, **form.cleaned_data)
        messages.success(request, "Notifications are on for this device. A first is on its way.")
    return redirect("mail_settings")


@form_is_at(SETTINGS)
@signed_in_action
def change_device(request: SignedInRequest, public_id: str) -> HttpResponse:
    device = get_object_or_404(Device, user=request.user, public_id=public_id)
    if "remove" in request.POST:
        writes.unsubscribe(actor=request.user, device=device)
        messages.success(request, f"{device.name} gets no more notifications.")
    else:
        writes.choose_topics(actor=request.user, device=device, wants=request.POST.getlist("wants"))
        messages.success(request, "Saved.")
    return redirect("mail_settings")


@require_safe
def manifest(request: Request) -> HttpResponse:
    icons = [
        {
            "src": static(f"icon-{side}.png"),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": purpose,
        }
        for side in (192, 512)
        for purpose in ("any", "maskable")
    ]
    described = {
        "name": "Kingdoms and Honor",
        "short_name": "Kingdoms",
        "id": "/",
        "start_url": "/",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": icons,
    }
    return HttpResponse(json.dumps(described), "application/manifest+json")


@require_safe
def service_worker(request: Request) -> HttpResponse:
    """Not a static file's address, which changes with its content and would limit its scope."""
    script = (settings.ASSETS_DIR / "static/js/service-worker.js").read_bytes()
    return HttpResponse(script, "text/javascript; charset=utf-8")
