"""Posts a reply, or keeps it as a draft and tells its writer why."""

import re
from collections.abc import Iterator
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse

from acts.notices.emails import AUTOMATIC
from acts.notices.models import Notice, ReplyKey
from acts.notices.sending import notify
from acts.replies.cutting import Cut, cut_reply
from acts.replies.message import Mail
from acts.replies.models import Receipt
from acts.scenes.models import Passage, Post, Scene
from acts.scenes.participation import participation_in
from acts.scenes.writes import lock, post_talk, submit_order
from kh_site import clock
from kh_site.accounts.addresses import address_to_write_to
from kh_site.accounts.models import User
from kh_site.drafts.slots import Slot
from kh_site.drafts.writes import TEXT_LIMIT, save_slot
from kh_site.lands.viewer import Viewer

#: Anyone can put a member's address on a mail, so only so many of those are answered in a day.
UNPROVEN_A_DAY = 10
#: So many words in a row from a secret make a quotation of it.
COPIED_WORDS = 6
SECRETS_COMPARED = 200
#: The guard against mistyped secrets refuses this line, so the draft cannot be sent unread.
CHECK_FIRST = "[private? This may quote secrets. Take out what is not yours, and then this line.]"


@transaction.atomic
def receive(mail: Mail) -> str:
    """Says what became of it, in words that hold nothing of the mail."""
    if mail.is_automatic:
        return "Ignored: it was sent automatically."
    key = ReplyKey.objects.select_related("user", "scene__land").filter(key__in=mail.keys).first()
    user = key.user if key else _owner_of(mail)
    if user is None or not user.is_active:
        return "Ignored: it has no key of this site's, and is from no member."
    doubt = _doubt_of_sender(mail, key)
    defaults = {"user": user, "is_unproven": bool(doubt)}
    if not Receipt.objects.get_or_create(digest=mail.digest, defaults=defaults)[1]:
        return "Ignored: it has been received before."
    lately = Receipt.objects.filter(user=user, received_at__gt=clock.now() - timedelta(days=1))
    if doubt and lately.filter(is_unproven=True).count() > UNPROVEN_A_DAY:
        return "Ignored: too many mails in this member's name have lacked proof today."
    cut = cut_reply(mail.text)
    if key and not cut.may_quote and _copies_a_secret(Viewer(user), key.scene, cut.words):
        doubt = doubt or "It repeats words of a private passage, which may be a quotation."
        cut = cut._replace(may_quote=True)
    doubt = doubt or mail.doubt or cut.doubt
    if key and not doubt:
        try:
            _post(key, mail, cut.words)
            return "Posted."
        except ValidationError as refusal:
            doubt = refusal.messages[0]
        except PermissionDenied:
            doubt = "You can no longer write there."
    _keep_and_tell(user, key.scene if key else None, mail, cut, doubt)
    return "Not posted: its writer has been told why."


def _owner_of(mail: Mail) -> User | None:
    found = User.objects.filter(email__iexact=mail.sender).exclude(email="").first()
    return found if found and not mail.is_forged and address_to_write_to(found) else None


def _doubt_of_sender(mail: Mail, key: ReplyKey | None) -> str:
    if key is None:
        return "It does not answer a mail that takes replies, so we cannot tell where it belongs."
    own = EmailAddress.objects.filter(user=key.user, verified=True).values_list("email", flat=True)
    if mail.sender not in {one.lower() for one in [*own, address_to_write_to(key.user)] if one}:
        return "It came from an address that is not your account’s."
    return "Your mail server’s checks say that it may not be from you." * mail.is_forged


@transaction.atomic
def _post(key: ReplyKey, mail: Mail, words: str) -> None:
    user, scene, viewer = key.user, key.scene, Viewer(key.user)
    lock(scene)
    if not Scene.objects.visible_to(viewer).filter(pk=scene.pk).exists():
        raise PermissionDenied
    if key.was_private and not scene.is_private:
        raise ValidationError("The scene was private when we wrote, and is now open to the Land.")
    if not scene.is_story:
        post_talk(actor=user, scene=scene, body=words)
        return
    if _has_moved_on(viewer, scene, mail):
        raise ValidationError("A newer result has come since the mail that you answered.")
    characters = participation_in(viewer, scene).characters
    if len(characters) != 1:
        count = "More than one" if characters else "None"
        raise ValidationError(f"{count} of your Characters can act in that scene now.")
    submit_order(actor=user, scene=scene, character=characters[0], body=words)


def _has_moved_on(viewer: Viewer, scene: Scene, mail: Mail) -> bool:
    answered = Notice.objects.filter(public_id=mail.answers, user=viewer.user, scene=scene).first()
    if answered is None:
        return False
    results = (
        scene.posts.visible_to(viewer).standing().filter(kind=Post.Kind.RESULT, character=None)
    )
    return results.filter(posted_at__gt=answered.sent_at).exists()


def _copies_a_secret(viewer: Viewer, scene: Scene, words: str) -> bool:
    """For a quotation that has lost our marker, our labels and its ">"."""
    secrets = Passage.objects.visible_to(viewer).filter(post__scene=scene, is_private=True)
    others = secrets.exclude(post__author=viewer.user).order_by("-pk")
    typed = set(_phrases(words))
    texts = others.values_list("text", flat=True)[:SECRETS_COMPARED]
    return any(not typed.isdisjoint(_phrases(text)) for text in texts)


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", re.sub(r"\[/?[bius]\]", "", text).casefold())
    return zip(*(words[at:] for at in range(COPIED_WORDS)), strict=False)


def _keep_and_tell(user: User, scene: Scene | None, mail: Mail, cut: Cut, cause: str) -> None:
    text = f"{CHECK_FIRST}\n\n{cut.words}" if cut.may_quote else cut.words
    viewer, where, loss = Viewer(user), reverse("drafts"), ""
    if scene and not Scene.objects.visible_to(viewer).filter(pk=scene.pk).exists():
        scene = None
    if scene and participation_in(viewer, scene).may_talk:
        where = f"{scene.get_absolute_url()}?page=last#reply"
    slot = Slot(f"reply:{scene.public_id}" if scene else "mail", f"m{mail.digest[:16]}")
    if len(text) > TEXT_LIMIT:
        loss = f"The draft has only its first {TEXT_LIMIT:,} characters."
    try:
        if cut.words:
            save_slot(actor=user, slot=slot, text=text[:TEXT_LIMIT])
    except ValidationError as refusal:
        text, loss = "", refusal.messages[0]
    title = f"Your reply{f' to {scene}' if scene else ''} was not posted"
    context = {"title": title, "cause": cause, "loss": loss, "is_kept": bool(text and cut.words)}
    # It is mailed here, at once, whatever they have chosen for their other notices.
    notify(to=[user], title=title, text=cause, url=where, key=f"reply:{mail.digest}")
    Notice.objects.filter(key=f"reply:{mail.digest}").update(awaits_mail=False)
    if address := address_to_write_to(user):
        body = render_to_string(
            "acts/replies/not_posted.txt", context | {"url": settings.SITE_URL + where}
        )
        EmailMessage(title, body, to=[address], headers=AUTOMATIC).send()
