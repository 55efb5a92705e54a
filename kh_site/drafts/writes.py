import json
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import QuerySet

from kh_site import clock
from kh_site.accounts.models import User
from kh_site.drafts.fields import Fields
from kh_site.drafts.models import SENT, Draft, drafts_in
from kh_site.drafts.slots import Slot, read_version, short_key
from kh_site.lands.viewer import Viewer

#: Well above a post's limit, as a text that is too long to send must be kept too.
TEXT_LIMIT = 250_000
DRAFTS_LIMIT = 500


def load(viewer: Viewer, key: str) -> str:
    """The newest draft for a box, or nothing."""
    drafts = drafts_in(viewer.owner, short_key(key)) if viewer.owner else []
    return drafts[0].text if drafts else ""


def save(*, actor: User, key: str, text: str) -> None:
    """Put text in a box from outside a composer. It is what the writer will find there next."""
    save_slot(actor=actor, slot=Slot(short_key(key), "site"), text=text)


def discard(*, actor: User, key: str, version: str) -> None:
    """Drop one of a box's drafts, unless it has been added to since."""
    if found := read_version(version):
        tab, stamp = found
        drafts = Draft.objects.filter(user=actor, key=short_key(key), tab=tab, stamp__lte=stamp)
        drafts.update(text="", fields=None, stamp=stamp)


@transaction.atomic
def save_slot(
    *, actor: User, slot: Slot, text: str, stamp: int | None = None, fields: Fields | None = None
) -> Draft:
    """Keep a tab's form, unless the tab has since saved newer words or sent them.

    Without a `stamp`, the text is the tab's last word: it came with the form itself.
    """
    text = _tidied(text)
    if max(len(text), len(json.dumps(fields, ensure_ascii=False))) > TEXT_LIMIT:
        raise ValidationError(f"A draft holds {TEXT_LIMIT:,} characters at most.")
    _lock(actor)
    draft, _ = Draft.objects.get_or_create(user=actor, key=slot.key, tab=slot.tab)
    if draft.stamp == SENT or (stamp is not None and stamp <= draft.stamp):
        return draft
    _take_over(actor, slot, text)
    if text and not draft.text and Draft.objects.unsent_by(actor).count() >= DRAFTS_LIMIT:
        raise ValidationError(f"You have {DRAFTS_LIMIT} drafts, which is the limit. Discard some.")
    if fields is not None and not text and (draft.text or draft.fields is None):
        _make_room_for_choices(actor)
    draft.text, draft.base, draft.saved_at = text, slot.base, clock.now()
    draft.fields = fields
    draft.stamp = draft.stamp + 1 if stamp is None else stamp
    draft.save()
    return draft


@transaction.atomic(savepoint=False)
def close_slot(*, actor: User, slot: Slot, text: str) -> None:
    """The tab's text has been sent. Another tab's different words stay."""
    _lock(actor)
    Draft.objects.bulk_create(
        [Draft(user=actor, key=slot.key, tab=slot.tab, stamp=SENT)],
        update_conflicts=True,
        unique_fields=["user", "key", "tab"],
        update_fields=["text", "fields", "stamp", "saved_at"],
    )
    _take_over(actor, slot, _tidied(text))


def close_drafts(*, writers: QuerySet[User], keys: Collection[str]) -> None:
    """Drop the choices of forms that have lost their purpose. A text stays in Your drafts."""
    drafts = Draft.objects.filter(user__in=writers, key__in=keys).without_text()
    drafts.update(fields=None, stamp=SENT)


def _make_room_for_choices(actor: User) -> None:
    """Drafts with no text are not listed, so the oldest go by themselves."""
    own = Draft.objects.filter(user=actor).without_text().order_by("-saved_at", "-pk")
    Draft.objects.filter(pk__in=own.values("pk")[DRAFTS_LIMIT - 1 :]).update(fields=None)


def _lock(actor: User) -> None:
    """One lock for all of a writer's tabs, since each may empty another's row."""
    # SQLite has locked the whole database already.
    if connection.features.has_select_for_update:
        User.objects.select_for_update(no_key=True).filter(pk=actor.pk).values_list("pk").get()


def _take_over(actor: User, slot: Slot, text: str) -> None:
    """Empty the draft that this tab started from, and any other whose every word it has."""
    origin, reached = read_version(slot.origin) or ("", 0)
    for other in drafts_in(actor, slot.key):
        if other.tab == origin and other.stamp <= reached:
            discard(actor=actor, key=slot.key, version=slot.origin)
        elif other.tab != slot.tab and other.is_within(text):
            discard(actor=actor, key=slot.key, version=other.version)


def _tidied(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\0", "")
    return text if text.strip() else ""
