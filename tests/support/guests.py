"""Guest writers for tests."""

from acts.guests.claiming import accept_place
from acts.guests.inviting import invite_guest
from acts.guests.writes import add_guest, give_to_guest
from acts.scenes.models import Post, Revision
from acts.scenes.writes import publish_result
from characters.sheets.writes import create_character
from kh_site.lands.viewer import Role


def claim_guest(guest, user):
    """The Land's keeper invites them in their former role, and `user` accepts."""
    link = invite_guest(actor=guest.land.keeper, guest=guest, role=guest.role or Role.PLAYER)
    return accept_place(actor=user, invitation=link)


def guest_playing(land, name, character):
    guest = add_guest(actor=land.keeper, land=land, name=name, role=Role.PLAYER)
    played = create_character(actor=land.keeper, land=land, name=character)
    give_to_guest(actor=land.keeper, character=played, guest=guest)
    return guest, played


def guest_post(guest, scene, body):
    """Their words out of character, as an import would leave them."""
    post = publish_result(actor=guest.land.keeper, scene=scene, body=body, orders=())
    Post.objects.filter(pk=post.pk).update(author=guest.user, kind=Post.Kind.TALK)
    Revision.objects.filter(post=post).update(written_by=guest.user)
    return Post.objects.get(pk=post.pk)
