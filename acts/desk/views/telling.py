"""Views for ticking an untold Act, and for setting it aside."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse

from acts.desk.access import act_to_run, back_from_act
from acts.desk.page import refuse_for_act
from acts.desk.seat import back_to_desk
from acts.desk.writes import set_act_aside, tick_act
from kh_site.web.http import SignedInRequest, signed_in_action
from kh_site.web.versions import shown_number


@signed_in_action
def tick(request: SignedInRequest, public_id: str) -> HttpResponse:
    act = act_to_run(request.viewer, public_id)
    tick_act(actor=request.user, act=act, ticked=public_id in request.POST.getlist("tells"))
    return HttpResponse(status=204) if request.htmx else back_to_desk(act.scene)


@signed_in_action
def set_aside(request: SignedInRequest, public_id: str) -> HttpResponse:
    act, version = act_to_run(request.viewer, public_id), shown_number(request.POST, "act")
    try:
        set_act_aside(
            actor=request.user, act=act, aside="back" not in request.POST, version=version
        )
    except ValidationError as error:
        return refuse_for_act(request, act, error)
    return back_from_act(request, act)
