"""The page of an invitation that carries a Character or a guest's place."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import get_text_list
from django.views.decorators.http import require_http_methods

from acts.guests.claiming import accept_place
from acts.guests.inviting import decline_offer
from acts.guests.models import PersonalInvitation
from acts.guests.reading import first_scene
from kh_site.accounts.models import User
from kh_site.accounts.policy import hold_invitation
from kh_site.lands.viewer import Viewer
from kh_site.web.http import Request

#: In the session: the token of the invitation that a visitor accepted before signing in.
ACCEPTED = "accepted_invitation"


@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: Request, token: str) -> HttpResponse:
    user = request.viewer.user
    usable = PersonalInvitation.objects.usable().select_related("land", "character", "guest__user")
    found = usable.filter(token=token).first()
    if found and found.offered_to_id and user is None:
        return redirect_to_login(request.path)
    if found is None or (user and found.offered_to_id not in (None, user.pk)):
        return _lapsed(request)
    if user is None:
        if request.method == "POST":
            request.session[ACCEPTED] = token
            route = "account_signup" if "sign_up" in request.POST else "account_login"
            return hold_invitation(redirect_to_login(request.path, route), token)
    elif "decline" in request.POST:
        decline_offer(actor=user, offer=found)
        messages.info(request, "Nothing has changed, and the Creators have been told.")
        return redirect(found.land)
    # A Creator who tries their own link must not use it up.
    is_trying = request.viewer.runs(found.land) and found.offered_to_id is None
    if user and not is_trying and (request.method == "POST" or _has_accepted(request, token)):
        return _accept(request, user, found)
    context = {"invitation": found, "characters": found.characters(), "is_trying": is_trying}
    page = render(request, "acts/guests/invitation.html", context)
    return page if user else hold_invitation(page, token)


def _has_accepted(request: Request, token: str) -> bool:
    return request.method == "GET" and request.session.pop(ACCEPTED, None) == token


def _accept(request: Request, user: User, invitation: PersonalInvitation) -> HttpResponse:
    land, guest = invitation.land, invitation.guest
    try:
        characters = accept_place(actor=user, invitation=invitation)
    except ValidationError:
        return _lapsed(request)
    news = [f"Welcome to {land}."]
    if characters:
        news.append(f"You play {get_text_list([one.name for one in characters], 'and')}.")
    if guest:
        news.append(f"What {guest} wrote is now yours.")
    scene = first_scene(Viewer(user), land, characters)
    if characters and scene is None:
        news.append("No scene is open to you yet, so there is nothing to send.")
    messages.success(request, " ".join(news))
    return redirect(f"{scene.get_absolute_url()}?page=last#reply" if scene else land)


def _lapsed(request: Request) -> HttpResponse:
    return render(request, "kh_site/lands/lapsed.html", {"is_personal": True}, status=404)
