"""A guest writer's place, or a Character, passes to an account."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils.text import get_text_list

from acts.desk.models import Handling, SceneNotes
from acts.guests.models import Guest, PersonalInvitation
from acts.guests.reading import first_scene
from acts.guests.writes import links_to_users, require_unclaimed
from acts.notices.sending import notify_creators, settle
from characters.sheets.models import Character
from characters.sheets.writes import hand_over_character
from kh_site.accounts.models import User
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.lands.standing import settle_standing
from kh_site.lands.viewer import Role, Viewer
from kh_site.lands.writes import admit_player


@transaction.atomic
def claim_as_own(*, actor: User, guest: Guest) -> None:
    """A Creator says that the guest is themselves. They could read its secrets already."""
    require_creator(actor, guest.land)
    _lock_characters(Q(player=guest.user_id))
    require_unclaimed(guest)
    _take_place(guest, actor)


@transaction.atomic
def accept_place(*, actor: User, invitation: PersonalInvitation) -> list[Character]:
    """Join the Land with all that the invitation carries. Gives the Characters to play."""
    land, guest, character = invitation.land, invitation.guest, invitation.character
    if invitation.offered_to_id not in (None, actor.pk):
        raise PermissionDenied("That offer was made to someone else.")
    _lock_characters(Q(pk=invitation.character_id) | (Q(player=guest.user_id) if guest else Q()))
    lock_land(land)
    if not PersonalInvitation.objects.usable().filter(pk=invitation.pk).exists():
        raise ValidationError("This invitation no longer works. Ask a Creator for a new one.")
    characters, creator = invitation.characters(), invitation.created_by
    settle(invitation.notice_key)
    admit_player(actor=creator, land=land, user=actor, gives_back=[one.pk for one in characters])
    if invitation.role == Role.CREATOR:
        land.memberships.filter(user=actor).update(role=Role.CREATOR)
    invitation.delete()
    if guest:
        _take_place(guest, actor)
    if character:
        hand_over_character(actor=creator, character=character, player=actor)
        character.invitations.all().delete()
    _tell_creators(land, actor, guest, characters)
    return characters


def _tell_creators(land: Land, user: User, guest: Guest | None, played: list[Character]) -> None:
    names = get_text_list([one.name for one in played], "and")
    news = [f"They now play {names}."] if guest and played else []
    if played and first_scene(Viewer(user), land, played) is None:
        news.append("No scene is open to them yet.")
    notify_creators(
        land=land,
        title=f"{user} has claimed the place of {guest}" if guest else f"{user} plays {names}",
        text=" ".join(news),
        url=reverse("members", args=[land.slug]),
        but=user,
    )


def _lock_characters(which: Q) -> None:
    """Before the Land, which is the order that a hand-over takes."""
    rows = Character.objects.filter(which).select_for_update(no_key=True)
    list(rows.order_by("pk").values_list("pk"))


def _take_place(guest: Guest, user: User) -> None:
    placeholder = guest.user
    characters = list(placeholder.characters.all())
    for offer in guest.invitations.exclude(offered_to=None):
        settle(offer.notice_key)
    PersonalInvitation.objects.filter(character__in=characters).delete()
    _merge_desk_work(placeholder, user)
    for rows, field in links_to_users():
        rows.filter(**{field: placeholder}).update(**{field: user})
    User.objects.filter(pk=placeholder.pk).delete()
    settle_standing("guest_claimed", user=user, guest=guest, characters=characters)


def _merge_desk_work(placeholder: User, user: User) -> None:
    """A Creator has one page of notes for a scene, and one handling of an order."""
    own = SceneNotes.objects.filter(creator=user)
    for notes in SceneNotes.objects.filter(creator=placeholder, scene__in=own.values("scene")):
        kept = own.select_for_update().get(scene=notes.scene_id)
        text = "\n\n".join(filter(None, [kept.text, notes.text]))
        own.filter(pk=kept.pk).update(text=text, version=F("version") + 1)
        notes.delete()
    handled = Handling.objects.filter(creator=user).values("order")
    Handling.objects.filter(creator=placeholder, order__in=handled).delete()
