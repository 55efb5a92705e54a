"""A Creator's pages for inviting a guest writer, or a Player for a Character."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from acts.guests import inviting, reading
from acts.guests.claiming import claim_as_own
from acts.guests.forms import CharacterInvitationForm, OfferForm, RoleForm
from acts.guests.models import Guest
from acts.scenes.models import Post
from characters.sheets.access import character_to_run
from kh_site.lands.access import land_to_run
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page


@signed_in_page
def guest(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    found = _guest(request, slug, public_id)
    return _guest_page(request, found) if found else _gone(request, slug)


@signed_in_action
def invite(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    if (found := _guest(request, slug, public_id)) is None:
        return _gone(request, slug)
    form = RoleForm(request.POST, guest=found)
    if form.is_valid():
        with refusals_on(form):
            inviting.invite_guest(actor=request.user, guest=found, **form.cleaned_data)
            return _to_members(slug, f"guest-{public_id}")
    return _guest_page(request, found, role_form=form)


@signed_in_action
def offer(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    if (found := _guest(request, slug, public_id)) is None:
        return _gone(request, slug)
    form = OfferForm(request.POST, guest=found, actor=request.user)
    if form.is_valid():
        with refusals_on(form):
            inviting.offer_guest(actor=request.user, guest=found, **form.cleaned_data)
            return _to_members(slug, f"guest-{public_id}")
    return _guest_page(request, found, offer_form=form)


@signed_in_action
def claim(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    if (found := _guest(request, slug, public_id)) is None:
        return _gone(request, slug)
    with refusal_as_message(request):
        claim_as_own(actor=request.user, guest=found)
        messages.success(request, f"What {found} wrote is now yours.")
    return redirect("members", slug)


@signed_in_form
def invite_to_play(request: SignedInRequest, public_id: str) -> HttpResponse:
    viewer = request.viewer
    character = character_to_run(viewer, public_id)
    form = CharacterInvitationForm(posted(request), character=character)
    if form.is_valid():
        with refusals_on(form):
            inviting.invite_to_play(actor=request.user, character=character, **form.cleaned_data)
            return redirect(request.path)
    links = reading.invitations_in(viewer, character.land)
    context = {
        "land": character.land,
        "tab": "characters",
        "character": character,
        "form": form,
        "obstacle": inviting.why_not_free(character),
        "secrets": reading.secrets_of(viewer, [character], None),
        "invitations": [link for link in links if link.carries(character)],
    }
    return render(request, "acts/guests/invite_to_play.html", context)


def _guest(request: SignedInRequest, slug: str, public_id: str) -> Guest | None:
    guests = land_to_run(request.viewer, slug).guests.visible_to(request.viewer)
    return guests.select_related("user").filter(public_id=public_id).first()


def _gone(request: SignedInRequest, slug: str) -> HttpResponse:
    messages.info(request, "That guest has been claimed or removed meanwhile.")
    return redirect("members", slug)


def _to_members(slug: str, anchor: str) -> HttpResponse:
    return redirect(reverse("members", args=[slug], fragment=anchor))


def _guest_page(request: SignedInRequest, guest: Guest, **refused: forms.Form) -> HttpResponse:
    viewer = request.viewer
    characters = list(guest.user.characters.all())
    posts = Post.objects.visible_to(viewer).filter(author=guest.user)
    context = {
        "land": guest.land,
        "tab": "members",
        "guest": guest,
        "posts": posts.count(),
        "latest": posts.order_by("-posted_at").first(),
        "characters": characters,
        "secrets": reading.secrets_of(viewer, characters, guest),
        "role_form": RoleForm(guest=guest),
        "offer_form": OfferForm(guest=guest, actor=request.user),
    }
    return render(request, "acts/guests/guest.html", context | refused)
