"""What follows when someone's standing changes: notices, unanswered orders and drafts.

Each runs in the transaction of the write that made the change, through `STANDING_CHANGES`.
"""

from collections.abc import Collection, Iterable

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.text import get_text_list

from acts.care.models import Report
from acts.guests.models import Guest
from acts.leaving.drafts import keep_only_own_words
from acts.leaving.unread import make_secrets_unread
from acts.notices import events
from acts.notices.models import Needs, Notice
from acts.notices.sending import notify, notify_creators, settle
from acts.scenes.models import Order, Presence
from acts.scenes.models.order import OrderQuerySet
from characters.sheets.models import Character
from characters.sheets.writes.common import lock, record_change
from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.lands.viewer import Role
from kh_site.moderation.log import record


def character_handed_over(*, actor: User, character: Character, last_player: User | None) -> None:
    land, player = character.land, character.player
    character.invitations.all().delete()
    if last_player:
        _settle_last_player(character, last_player)
        now = f"is now played by {player}" if player else "is now an NPC"
        url = character.get_absolute_url()
        notify(to=_but(actor, [last_player]), title=f"{character} {now}", url=url, land=land)
    if player is None:
        return
    make_secrets_unread(character, player)
    notify(
        to=_but(actor, [player]),
        title=f"You now play {character} in {land}",
        text="Any unanswered order of theirs is now yours to edit or withdraw.",
        url=character.get_absolute_url(),
        land=land,
    )
    for order in _orders_of(character).filter(status=Order.Status.RETURNED):
        events.order_returned(order)


def member_left(*, actor: User, land: Land, user: User) -> None:
    keep_only_own_words(user, land)
    user.notices.filter(land=land).settle()
    if actor != user:
        # With no Land, or it would be shown only to a member.
        notify(
            to=[user],
            title=f"You have been removed from {land}",
            text="Your posts and Characters stay in its story.",
            url=reverse("directory"),
        )
    news = f"{user} has left {land}" if actor == user else f"{actor} removed {user} from {land}"
    _tell_creators(land, user, news, but=actor)


def member_joined(*, actor: User, land: Land, user: User, gives_back: Collection[int] = ()) -> None:
    """A former member's Characters may have been told secrets since, so a Creator decides."""
    for character in land.characters.filter(player=user, pk__in=gives_back):
        make_secrets_unread(character, user)
    for character in land.characters.filter(player=user).exclude(pk__in=gives_back):
        lock(character)
        if character.player_id != user.pk:
            continue
        character.player = None
        character.save(update_fields=["player"])
        summary = "Became an NPC when their last Player came back"
        record_change(actor=actor, character=character, summary=summary)
        notify_creators(
            land=land,
            title=f"{user} is back in {land}, and used to play {character}",
            text=f"{character} is an NPC until you hand them over, with all their secrets.",
            url=reverse("character_manage", args=[character.public_id]),
            but=actor,
        )
        notify(
            to=[user],
            title=f"{character} is an NPC for now",
            text="A Creator decides whether you play them again.",
            url=character.get_absolute_url(),
            land=land,
        )


def guest_claimed(*, user: User, guest: Guest, characters: Iterable[Character]) -> None:
    """They read the guest's secrets where the story came from, so only later ones are unread."""
    land = guest.land
    for character in characters:
        make_secrets_unread(character, user, since=guest.user.date_joined)
        for order in _orders_of(character).filter(status=Order.Status.RETURNED):
            events.order_returned(order)
    record(actor=user, action=f"claimed the place of the guest writer {guest}", land=land)


def land_handed_over(*, actor: User, land: Land) -> None:
    heir, url = land.keeper, land.get_absolute_url()
    settle(_no_creator_key(land))
    notify(to=_but(actor, [heir]), title=f"{land} has been left to you", url=url, land=land)
    others = _but(actor, _members(land).exclude(pk=heir.pk))
    notify(to=others, title=f"{heir} now keeps {land}", url=url, land=land)


def account_suspended(*, actor: User, user: User) -> None:
    user.notices.filter(awaits_mail=True).update(awaits_mail=False)
    for land in Land.objects.filter(memberships__user=user):
        _tell_creators(land, user, f"{user} cannot sign in at present", but=actor)
    for land in Land.objects.filter(memberships__in=user.memberships.filter(role=Role.CREATOR)):
        tell_if_no_creator(actor, land, f"The Creator of {land} cannot sign in at present")


def account_restored(*, actor: User, user: User) -> None:
    for land in Land.objects.filter(memberships__user=user):
        settle(_gone_key(land, user))
        creators = land.memberships.active_creators().values_list("user", flat=True)
        told = _members(land).exclude(pk=user.pk)
        if list(creators) == [user.pk]:
            settle(_no_creator_key(land))
        else:
            told = told.filter(pk__in=creators)
        url = reverse("members", args=[land.slug])
        notify(to=_but(actor, told), title=f"{user} is back in {land}", url=url, land=land)


def tell_if_no_creator(actor: User, land: Land, news: str) -> None:
    """Tell all who wait on a Land's Creators, if none is left who can sign in."""
    if land.memberships.active_creators().exists():
        return
    key, members = _no_creator_key(land), _but(actor, _members(land))
    text = "You can still read it. The Administrator can hand it to one of you."
    notify(to=members, title=news, text=text, url=land.get_absolute_url(), land=land, key=key)
    if members:
        notify(
            to=User.objects.filter(is_active=True, is_administrator=True),
            title=f"{land} has no Creator",
            url=reverse("administration_rescue", args=[land.slug]),
            needs=Needs.ADMINISTRATOR,
            key=key,
        )
    for concept in land.concepts.undecided().select_related("applicant"):
        text = f"Your Concept, {concept.name}, waits until the Land has a Creator again."
        url = concept.get_absolute_url()
        notify(to=_but(actor, [concept.applicant]), title=news, text=text, url=url, key=key)
    unread = Report.objects.filter(post__scene__land=land, to=Report.To.CREATORS, closed_at=None)
    for report in unread.select_related("post", "reporter"):
        notify(
            to=_but(actor, [report.reporter]),
            title=f"Nobody in {land} can read your report",
            text="It has no Creator at the moment. You can report the post to the Administrator.",
            url=reverse("report_post", args=[report.post.public_id]),
            key=key,
        )


def _settle_last_player(character: Character, last_player: User) -> None:
    """They are no longer asked to rewrite its orders, nor to take its turns."""
    last_player.notices.filter(kind=Notice.Kind.RETURN, post__character=character).settle()
    here = Presence.objects.filter(left_at=None)
    reminders = last_player.notices.filter(
        kind=Notice.Kind.REMINDER,
        needs=Needs.MEMBER,
        scene__in=here.filter(character=character).values("scene"),
    )
    reminders.exclude(scene__in=here.filter(character__player=last_player).values("scene")).settle()


def _tell_creators(land: Land, gone: User, news: str, *, but: User) -> None:
    """That a member is gone, and what they leave behind."""
    played = list(land.characters.active().filter(player=gone))
    text = ""
    if played:
        names = get_text_list([one.name for one in played], "and")
        text = f"You can retire {names}, or hand them to another Player."
    if any(_orders_of(one).waiting().exists() for one in played):
        text += " What they sent still waits at the desk."
    notify(
        to=_but(but, _members(land).filter(memberships__in=land.memberships.active_creators())),
        title=news,
        text=text,
        url=f"/lands/{land.slug}/{'characters' if played else 'members'}/",
        land=land,
        needs=Needs.CREATOR,
        key=_gone_key(land, gone),
    )


def _orders_of(character: Character) -> OrderQuerySet:
    return Order.objects.filter(post__character=character).select_related(
        "scene", "post__character"
    )


def _members(land: Land) -> QuerySet[User]:
    return User.objects.filter(memberships__land=land, is_active=True).order_by("pk")


def _but(actor: User, people: Iterable[User]) -> list[User]:
    return [one for one in people if one != actor]


def _gone_key(land: Land, user: User) -> str:
    return f"gone:{land.pk}:{user.pk}"


def _no_creator_key(land: Land) -> str:
    return f"no-creator:{land.pk}"
