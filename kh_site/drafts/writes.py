from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.drafts.models import SENT, Draft
from kh_site.drafts.slots import Slot, read_version, short_key
from kh_site.lands.viewer import Viewer

#: Well above a post's limit, as a text that is too long to send must be kept too.
TEXT_LIMIT = 250_000
DRAFTS_LIMIT = 500
EMPTIED_KEPT_FOR = timedelta(days=60)


def load(viewer: Viewer, key: str) -> str:
    """The newest draft for a box, or nothing."""
    drafts = Draft.objects.visible_to(viewer).filter(key=short_key(key))
    return drafts.values_list("text", flat=True).first() or ""


def save(*, actor: User, key: str, text: str) -> None:
    """Put text in a box from outside a composer. It is what the writer will find there next."""
    save_slot(actor=actor, slot=Slot(short_key(key), "site"), text=text)


def discard(*, actor: User, key: str, version: str | None = None) -> None:
    """Drop a box's drafts, or one of them unless it has been added to since."""
    drafts = Draft.objects.filter(user=actor, key=short_key(key))
    if version is None:
        drafts.update(text="")
    elif found := read_version(version):
        drafts.filter(tab=found[0], stamp__lte=found[1]).update(text="", stamp=found[1])


@transaction.atomic
def save_slot(*, actor: User, slot: Slot, text: str, stamp: int | None = None) -> Draft:
    """Keep a tab's text, unless the tab has since saved newer words or sent them.

    Without a `stamp`, the text is the tab's last word: it came with the form itself.
    """
    text = _tidied(text)
    if len(text) > TEXT_LIMIT:
        raise ValidationError(f"A draft holds {TEXT_LIMIT:,} characters at most.")
    draft = _locked(actor, slot)
    if draft.stamp == SENT or (stamp is not None and stamp <= draft.stamp):
        return draft
    _take_over(actor, slot, text)
    if text and not draft.text and actor.drafts.exclude(text="").count() >= DRAFTS_LIMIT:
        raise ValidationError(f"You have {DRAFTS_LIMIT} drafts, which is the limit. Discard some.")
    draft.text, draft.base, draft.saved_at = text, slot.base, clock.now()
    draft.stamp = draft.stamp + 1 if stamp is None else stamp
    draft.save()
    return draft


@transaction.atomic
def close_slot(*, actor: User, slot: Slot, text: str) -> None:
    """The tab's text has been sent. Another tab's different words stay."""
    draft = _locked(actor, slot)
    draft.text, draft.stamp, draft.saved_at = "", SENT, clock.now()
    draft.save()
    _take_over(actor, slot, _tidied(text))


def forget_emptied() -> None:
    Draft.objects.filter(text="", saved_at__lt=clock.now() - EMPTIED_KEPT_FOR).delete()


def _locked(actor: User, slot: Slot) -> Draft:
    # One lock for all of a writer's tabs, since each may empty another's row.
    User.objects.select_for_update(no_key=True).filter(pk=actor.pk).values_list("pk").get()
    return Draft.objects.get_or_create(user=actor, key=slot.key, tab=slot.tab)[0]


def _take_over(actor: User, slot: Slot, text: str) -> None:
    """Empty the draft that this tab started from, and any other whose every word it has."""
    if slot.origin:
        discard(actor=actor, key=slot.key, version=slot.origin)
    others = actor.drafts.filter(key=slot.key).exclude(tab=slot.tab).exclude(text="")
    if within := [other.pk for other in others if other.text.strip() in text]:
        actor.drafts.filter(pk__in=within).update(text="")


def _tidied(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\0", "")
    return text if text.strip() else ""
