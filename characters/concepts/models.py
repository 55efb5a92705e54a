from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse

from characters.sheets.models import Character, CharacterQuerySet, Written
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import PublicModel
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.web.versions import version_of


class ConceptQuerySet(models.QuerySet["Concept"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """The applicant's and the Creators', for good: a Concept often holds a secret past."""
        if viewer.user is None:
            return self.none()
        return self.filter(Q(applicant=viewer.user) | Q(land__in=viewer.creator_of))

    def undecided(self) -> Self:
        return self.filter(status__in=Concept.UNDECIDED, applicant__is_active=True)

    def awaiting(self, viewer: Viewer) -> Self:
        """Those that wait for the viewer's ruling or for their changes, oldest first."""
        to_rule_on = Q(status=Concept.Status.WAITING, land__in=viewer.creator_of)
        to_change = Q(status=Concept.Status.CHANGES, applicant=viewer.user)
        found = self.visible_to(viewer).undecided().filter(to_rule_on | to_change)
        return found.for_lists().order_by("waiting_since", "pk")

    def for_lists(self) -> Self:
        return self.select_related("land", "applicant").defer("source", "html")


class Concept(PublicModel, Written):
    """A Character as an applicant proposes them. It is the audition."""

    class Status(models.TextChoices):
        WAITING = "waiting", "With the Creators"
        CHANGES = "changes", "Changes asked for"
        APPROVED = "approved", "Approved"
        DECLINED = "declined", "Declined"
        WITHDRAWN = "withdrawn", "Withdrawn"

    UNDECIDED = (Status.WAITING, Status.CHANGES)

    land = models.ForeignKey(Land, models.CASCADE, related_name="concepts")
    applicant = models.ForeignKey(User, models.PROTECT, related_name="concepts")
    name = models.CharField(max_length=60)
    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING)
    sent_at = models.DateTimeField(default=clock.now)
    #: When its status last changed.
    waiting_since = models.DateTimeField(default=clock.now)
    character = models.OneToOneField(Character, models.SET_NULL, null=True, related_name="concept")

    objects = ConceptQuerySet.as_manager()

    def get_absolute_url(self) -> str:
        return reverse("concept", args=[self.public_id])

    @property
    def shown_version(self) -> str:
        """Of all that a Creator rules on."""
        return version_of(self.name, self.version)

    def former_characters(self) -> CharacterQuerySet:
        """Those that the applicant played here, if they have since left the Land."""
        played = Character.objects.filter(land=self.land_id, player=self.applicant_id)
        return played.exclude(land__memberships__user=self.applicant_id)

    @property
    def is_undecided(self) -> bool:
        return self.status in self.UNDECIDED


class RemarkQuerySet(models.QuerySet["Remark"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.filter(concept__in=Concept.objects.visible_to(viewer))


class Remark(PublicModel, Written):
    """One turn of the talk about a Concept: words, a decision, or both."""

    class Kind(models.TextChoices):
        TALK = "talk", "wrote"
        REVISED = "revised", "sent a new version"
        CHANGES = "changes", "asked for changes"
        APPROVED = "approved", "approved the Concept"
        DECLINED = "declined", "declined the Concept"
        REOPENED = "reopened", "took the Concept up again"
        WITHDRAWN = "withdrawn", "withdrew the Concept"

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="remarks")
    author = models.ForeignKey(User, models.PROTECT, related_name="concept_remarks")
    kind = models.CharField(max_length=9, choices=Kind, default=Kind.TALK)
    #: The version of the Concept that a new one replaced.
    earlier_text = models.TextField(blank=True)
    made_at = models.DateTimeField(default=clock.now)

    objects = RemarkQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
