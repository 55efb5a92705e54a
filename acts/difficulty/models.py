import secrets
from decimal import Decimal
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from acts.difficulty.matching.words import likeness_of
from acts.difficulty.ruling import FIELDS, LIMITS, Ruling, key_of
from acts.scenes.models import Order, Scene
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel, new_public_id
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.numbers import signed
from kh_site.sharing.models import ID_LIMIT, Shareable, ShareableQuerySet
from kh_site.web.versions import version_of

#: How many of an entry's latest values it keeps.
RECENT_KEPT = 12


def new_stamp() -> str:
    return secrets.token_hex(8)


class DifficultyListQuerySet(ShareableQuerySet["DifficultyList"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """In its own Land. The library reads through `offered_to`."""
        shown = Q(land__in=viewer.player_in, is_shown=True)
        return self.filter(Q(land__in=viewer.creator_of) | shown)


class DifficultyList(Shareable):
    land = models.ForeignKey(Land, models.CASCADE, related_name="difficulty_lists")
    #: Where rulings made in play are recorded.
    is_home = models.BooleanField(default=False)
    #: Whether the Land's Players may read it.
    is_shown = models.BooleanField(default=False)
    #: New whenever its entries change, so that an index of them can be kept until then.
    stamp = models.CharField(max_length=16, default=new_stamp)
    #: It holds the rulings of whoever `credit` names, brought in as a file.
    is_credited = models.BooleanField(default=False)
    #: The ids of entries that were held back or moved out while it had a link. Followers keep them.
    withdrawn = models.JSONField(default=list)

    objects = DifficultyListQuerySet.as_manager()

    class Meta:
        ordering = ["-is_home", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["land"], condition=Q(is_home=True), name="one_home_list"
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("difficulty_list", args=[self.land.slug, self.public_id])

    @property
    def credited_to(self) -> str:
        return self.credit if self.is_credited else ""


class EntryQuerySet(models.QuerySet["Entry"]):
    def visible_to(self, viewer: Viewer) -> Self:
        shown = Q(land__in=viewer.player_in, list__is_shown=True, is_held=False, retired_at=None)
        return self.filter(Q(land__in=viewer.creator_of) | shown)

    def run_by(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)

    def in_use(self) -> Self:
        return self.filter(retired_at=None)

    def released(self) -> Self:
        """Those that leave the Land when their list does."""
        return self.filter(is_held=False, retired_at=None)

    def borrowed(self) -> Self:
        """Those that are another's ruling, not this Land's."""
        return self.filter(Q(is_followed=True, is_overridden=False) | Q(list__is_credited=True))


class Entry(PublicModel):
    #: The latest uses, newest first, each as [value, quantity].
    recent = models.JSONField(default=list)
    use_count = models.PositiveIntegerField(default=0)

    land = models.ForeignKey(Land, models.CASCADE, related_name="+", db_index=False)
    list = models.ForeignKey(DifficultyList, models.CASCADE, related_name="entries", db_index=False)
    situation = models.CharField(max_length=LIMITS["situation"])
    key = models.TextField()
    #: The same for situations that differ only in word order, form or spelling.
    likeness = models.TextField(default="")
    modifier = models.SmallIntegerField()
    per = models.DecimalField(max_digits=9, decimal_places=2, null=True)
    unit = models.CharField(max_length=LIMITS["unit"], blank=True)
    beyond = models.DecimalField(max_digits=9, decimal_places=2, null=True)
    category = models.CharField(max_length=LIMITS["category"], blank=True)
    keywords = models.TextField(blank=True)
    notes = models.TextField(blank=True)

    #: Recorded in play and not yet released: its label may be a spoiler.
    is_held = models.BooleanField(default=False)
    retired_at = models.DateTimeField(null=True)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    #: The same in every list that follows it, here or on another site, and wherever it is moved.
    lasting_id = models.CharField(max_length=ID_LIMIT, default=new_public_id)
    #: It mirrors an entry of the list that its own list follows.
    is_followed = models.BooleanField(default=False)
    #: That entry's ruling and `is_retired`, as last heard. It stays when the following ends.
    theirs = models.JSONField(null=True)
    #: That entry, if it is on this site.
    origin = models.ForeignKey("self", models.SET_NULL, null=True, related_name="mirrors")
    #: This Land has changed or retired it, so changes to its origin pass it by.
    is_overridden = models.BooleanField(default=False)
    added_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    added_at = models.DateTimeField(default=clock.now)

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["land", "-use_count"], name="most_used_entries"),
            models.Index(fields=["land", "key"], name="entries_by_situation"),
            models.Index(fields=["likeness"], name="entries_alike"),
            models.Index(fields=["list", "category", "key"], name="entries_in_order"),
            models.Index(fields=["lasting_id"], name="entries_by_lasting_id"),
        ]

    def __str__(self) -> str:
        return self.situation

    def get_absolute_url(self) -> str:
        return reverse("difficulty_entry", args=[self.land.slug, self.public_id])

    @property
    def ruling(self) -> Ruling:
        return Ruling(*(getattr(self, name) for name in FIELDS))

    @property
    def their_ruling(self) -> Ruling:
        sizes = {name: Decimal(size) for name in ("per", "beyond") if (size := self.theirs[name])}
        return Ruling(*((self.theirs | sizes)[name] for name in FIELDS))

    @property
    def credit(self) -> str:
        """Whose ruling it is, if it is not this Land's."""
        is_borrowed = (self.is_followed and not self.is_overridden) or self.list.is_credited
        return self.list.credit if is_borrowed else ""

    @property
    def is_shared(self) -> bool:
        return not (self.is_held or self.retired_at) and self.list.is_shared

    def take(self, ruling: Ruling) -> Self:
        for name in FIELDS:
            setattr(self, name, getattr(ruling, name))
        self.key, self.likeness = ruling.key, likeness_of(ruling.situation)
        return self


class EntryChange(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="changes")
    #: Nobody, for a change that came from a followed list.
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    summary = models.TextField()
    changed_at = models.DateTimeField(default=clock.now)

    class Meta:
        ordering = ["-pk"]


class UseQuerySet(models.QuerySet["Use"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(land__in=viewer.creator_of)


class Use(models.Model):
    """One difficulty modifier of one Act. Nothing in it leaves its Land."""

    land = models.ForeignKey(Land, models.CASCADE, related_name="+")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="uses")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    value = models.IntegerField()
    #: What the entry gave at the time.
    listed_value = models.IntegerField()
    quantity = models.DecimalField(max_digits=9, decimal_places=2, null=True)
    label = models.TextField()
    #: The Act's public id and page. Each game keeps its Acts in its own way.
    act = models.CharField(max_length=40, db_index=True)
    url = models.TextField(blank=True)
    question = models.TextField(blank=True)
    order = models.ForeignKey(Order, models.SET_NULL, null=True, related_name="+")
    #: The order's words, stemmed, for suggestions. Only an entry's latest uses keep them.
    terms = models.TextField(blank=True)
    #: Shared by Acts that were rolled at once, as a party's are. Together they are one precedent.
    occasion = models.CharField(max_length=40, blank=True, default="")
    #: Whether the entry began as this Act's new ruling, and so follows a correction of it.
    made_entry = models.BooleanField(default=False)
    used_at = models.DateTimeField(default=clock.now)

    objects = UseQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        indexes = [
            models.Index(fields=["land", "-id"], condition=~Q(terms=""), name="uses_to_learn_from")
        ]


class SceneModifierQuerySet(models.QuerySet["SceneModifier"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(scene__land__in=viewer.creator_of)


class SceneModifier(PublicModel):
    """A difficulty that stands for a whole scene, such as light rain. Lifting it deletes it."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="modifiers")
    label = models.TextField()
    #: As it was ruled. A later change to the entry leaves it alone.
    value = models.IntegerField()
    entry = models.ForeignKey(Entry, models.SET_NULL, null=True, related_name="+")

    objects = SceneModifierQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.label} {signed(self.value)}"

    @property
    def version(self) -> str:
        return version_of(self.public_id, self.value)

    def is_for(self, label: str, entry: Entry | None) -> bool:
        """Whether a modifier with this label, or from this entry, is the same situation."""
        return key_of(label) == key_of(self.label) or bool(entry and entry.pk == self.entry_id)
