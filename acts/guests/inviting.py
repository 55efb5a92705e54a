"""Making and declining the invitations that carry a Character or a guest's place."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.urls import reverse

from acts.guests.models import Guest, PersonalInvitation
from acts.guests.writes import require_unclaimed
from acts.notices.sending import notify, notify_creators, settle
from characters.sheets.models import Character
from characters.sheets.writes.common import open_as_creator
from kh_site.accounts.models import User
from kh_site.lands.access import require_creator
from kh_site.lands.models import Land
from kh_site.lands.viewer import Role


@transaction.atomic
def invite_guest(*, actor: User, guest: Guest, role: Role = Role.PLAYER) -> PersonalInvitation:
    require_creator(actor, guest.land)
    require_unclaimed(guest)
    return _invitation(actor, guest.land, role=role, guest=guest)[0]


@transaction.atomic
def offer_guest(
    *, actor: User, guest: Guest, member: User, role: Role = Role.PLAYER
) -> PersonalInvitation:
    """Ask a member whether they are the guest. The posts pass only once they accept."""
    land = guest.land
    require_creator(actor, land)
    require_unclaimed(guest)
    if not land.memberships.filter(user=member, user__is_active=True).exists():
        raise ValidationError({"member": f"{member} is not a member of {land}. Send them a link."})
    offer, is_new = _invitation(actor, land, role=role, guest=guest, offered_to=member)
    if is_new:
        notify(
            to=[member],
            title=f"{actor} asks whether you are the guest writer {guest}",
            text="If you are, accept, and those posts become yours.",
            url=offer.get_absolute_url(),
            land=land,
            key=offer.notice_key,
        )
    return offer


@transaction.atomic
def invite_to_play(
    *, actor: User, character: Character, guest: Guest | None = None
) -> PersonalInvitation:
    """With a `guest`, their posts and any other Characters of theirs come too."""
    open_as_creator(actor, character)
    if cause := why_not_free(Character.objects.with_players().get(pk=character.pk)):
        raise ValidationError(cause)
    if guest:
        if guest.land_id != character.land_id:
            raise PermissionDenied("That guest belongs to another Land.")
        require_unclaimed(guest)
    return _invitation(actor, character.land, role=Role.PLAYER, character=character, guest=guest)[0]


def why_not_free(character: Character) -> str:
    """Why no invitation can carry them, if there is a reason."""
    if character.retired_at:
        return f"{character} has retired. Bring them back into play first."
    if character.is_throwaway:
        return f"{character} was made for one Act. Put them on the roster first."
    if character.is_player_here:
        return f"{character} is played by {character.player}. Hand them over to nobody first."
    return ""


@transaction.atomic
def decline_offer(*, actor: User, offer: PersonalInvitation) -> None:
    if offer.offered_to_id != actor.pk:
        raise PermissionDenied("That offer was not made to you.")
    settle(offer.notice_key)
    if PersonalInvitation.objects.filter(pk=offer.pk).delete()[0]:
        title = f"{actor} is not the guest writer {offer.guest}"
        url = reverse("members", args=[offer.land.slug])
        notify_creators(land=offer.land, title=title, url=f"{url}#guests", but=actor)


def _invitation(actor: User, land: Land, **terms: object) -> tuple[PersonalInvitation, bool]:
    """Asking twice gives the link that may have been sent already. Also, whether it is new."""
    terms = {"land": land, "character": None, "guest": None, "offered_to": None} | terms
    if made := PersonalInvitation.objects.usable().filter(**terms).first():
        return made, False
    return PersonalInvitation.objects.create(created_by=actor, is_personal=True, **terms), True
