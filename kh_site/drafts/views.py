from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string

from kh_site.drafts import writes
from kh_site.drafts.fields import fields_in_json
from kh_site.drafts.models import SENT
from kh_site.drafts.opening import is_origin_gone, others_than
from kh_site.drafts.slots import owner_mark, read_version, slots_in
from kh_site.web.http import SignedInRequest, signed_in_action


@signed_in_action
def discard(request: SignedInRequest) -> HttpResponse:
    key, version = request.POST.get("key", ""), request.POST.get("version", "")
    writes.discard(actor=request.user, key=key, version=version)
    if request.htmx:
        return HttpResponse(status=204)
    messages.success(request, "That draft is gone.")
    return redirect("drafts")


@signed_in_action
def autosave(request: SignedInRequest) -> HttpResponse:
    """Keep a tab's form, and tell it of any other. With a stamp of 0 it only asks."""
    slot = next(slots_in(request.POST), None)
    version = slot and read_version(f"{slot.tab}.{request.POST.get('stamp')}")
    if not slot or not version:
        return JsonResponse({"state": "refused", "cause": "That is not a draft."}, status=400)
    # Someone else has signed in on this browser since the text was typed.
    if request.POST.get("owner") != owner_mark(request.user):
        return JsonResponse({"state": "foreign"})
    text, stamp, state = request.POST.get("text", ""), version[1], "saved"
    if stamp:
        fields = fields_in_json(request.POST.get("fields", ""), slot)
        try:
            draft = writes.save_slot(
                actor=request.user, slot=slot, text=text, stamp=stamp, fields=fields
            )
        except ValidationError as refusal:
            return JsonResponse({"state": "refused", "cause": refusal.messages[0]})
        if draft.stamp == SENT:
            state = "sent"
        elif (
            draft.stamp != stamp
            or (text.strip() and not draft.text)
            or (fields and not draft.fields)
        ):
            state = "overtaken"
    elif is_origin_gone(request.user, slot):
        state = "overtaken"
    others = {"others": others_than(request.user, slot, text)}
    html = render_to_string("kh_site/drafts/_others.html", others).strip()
    return JsonResponse({"state": state, "others": html})
