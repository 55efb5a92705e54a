"""What a guest's place or a Character brings with it, and where its new Player goes first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Max, Q

from acts.guests.models import Guest, PersonalInvitation
from acts.scenes.models import Passage, Post, Scene
from acts.scenes.models.post import OWN_WORDS
from acts.scenes.participation import participation_in
from characters.sheets.models import Character
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer


@dataclass(frozen=True)
class GuestLine:
    guest: Guest
    posts: int
    characters: list[Character]
    invitations: list[PersonalInvitation]


@dataclass(frozen=True)
class Secrets:
    """What a claim lets someone read that another Player may not."""

    passages: int
    scenes: list[Scene]


def invitations_in(viewer: Viewer, land: Land) -> list[PersonalInvitation]:
    found = PersonalInvitation.objects.visible_to(viewer).usable().filter(land=land)
    return list(found.select_related("character", "guest__user", "offered_to").order_by("-pk"))


def guest_lines(viewer: Viewer, land: Land, links: Sequence[PersonalInvitation]) -> list[GuestLine]:
    """Those who wrote most are first."""
    guests = Guest.objects.visible_to(viewer).filter(land=land)
    found = list(guests.select_related("user"))
    if not found:
        return []
    written = Post.objects.visible_to(viewer).filter(author__in=guests.values("user"))
    posts = dict(written.values_list("author").annotate(Count("pk")))
    played, invited = defaultdict(list), defaultdict(list)
    for one in Character.objects.visible_to(viewer).filter(player__in=guests.values("user")):
        played[one.player_id].append(one)
    for link in links:
        invited[link.guest_id].append(link)
    lines = [
        GuestLine(one, posts.get(one.user_id, 0), played[one.user_id], invited[one.pk])
        for one in found
    ]
    return sorted(lines, key=lambda line: (-line.posts, line.guest.name.casefold()))


def secrets_of(viewer: Viewer, characters: Sequence[Character], guest: Guest | None) -> Secrets:
    """The private passages and scenes that come with these Characters and this guest."""
    told = Passage.audience.through.objects.filter(character__in=characters).values("passage")
    rule = Q(pk__in=told)
    if guest:
        rule |= Q(
            pk__in=Passage.objects.filter(
                post__author=guest.user, post__kind__in=OWN_WORDS, is_private=True
            ).values("pk")
        )
    inside = Q(presences__character__in=characters) | (
        Q(members__user=guest.user) if guest else Q()
    )
    scenes = Scene.objects.visible_to(viewer).filter(inside, is_private=True)
    return Secrets(
        Passage.objects.visible_to(viewer).filter(rule).count(),
        list(scenes.distinct().order_by("opened_at", "pk")),
    )


def first_scene(viewer: Viewer, land: Land, characters: Sequence[Character]) -> Scene | None:
    """The latest scene in play that one of them is in, or failing that, may step into."""
    posts = Post.objects.visible_to(viewer).filter(scene__land=land, scene__closed_at=None)
    latest = dict(posts.values_list("scene").annotate(Max("posted_at")))
    scenes = Scene.objects.visible_to(viewer).filter(land=land).in_play()
    open_to_them = None
    for scene in sorted(scenes, key=lambda one: latest.get(one.pk, one.opened_at), reverse=True):
        found = participation_in(viewer, scene)
        if set(found.cast) & set(characters):
            return scene
        if set(found.characters) & set(characters):
            open_to_them = open_to_them or scene
    return open_to_them
