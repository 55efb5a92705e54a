"""What each reader has read, kept as spans of time so that its size does not follow the scene's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from django.db import models, transaction
from django.db.models import Exists, OuterRef

from acts.scenes.models.post import Post
from acts.scenes.models.scene import Scene
from kh_site.accounts.models import User

START, END = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)
#: Past this, the oldest gaps are joined. So a read post may become unread, and never the reverse.
MOST_GAPS = 100


class Span(NamedTuple):
    """The posts of a scene later than `after`, up to and including `until`."""

    after: datetime
    until: datetime

    @classmethod
    def of(cls, first: datetime, last: datetime | None = None) -> Self:
        """With both ends included."""
        return cls(first - timedelta(microseconds=1), last or first)


@dataclass(frozen=True)
class Unread:
    """Where a reader's unread posts lie. The spans are in order, and the last runs to `END`."""

    spans: tuple[Span, ...] = (Span(START, END),)

    @classmethod
    def stored(cls, read_to: datetime, gaps: Iterable[tuple[datetime, datetime]]) -> Self:
        return cls((*sorted(Span(*gap) for gap in gaps), Span(read_to, END)))

    @property
    def read_to(self) -> datetime:
        return self.spans[-1].after

    @property
    def gaps(self) -> tuple[Span, ...]:
        return self.spans[:-1]

    def __contains__(self, moment: datetime) -> bool:
        return any(after < moment <= until for after, until in self.spans)

    def without(self, *read: Span) -> "Unread":
        spans = list(self.spans)
        for cut in read:
            before = [Span(after, min(until, cut.after)) for after, until in spans]
            beyond = [Span(max(after, cut.until), until) for after, until in spans]
            spans = [span for span in before + beyond if span.after < span.until]
        return Unread(tuple(spans))

    def plus(self, *more: Span) -> "Unread":
        spans: list[Span] = []
        for span in sorted([*self.spans, *more]):
            if spans and span.after <= spans[-1].until:
                spans[-1] = Span(spans[-1].after, max(spans[-1].until, span.until))
            else:
                spans.append(span)
        return Unread(tuple(spans))

    def within_limit(self) -> "Unread":
        extra = max(0, len(self.gaps) - MOST_GAPS)
        return self.plus(Span(self.spans[0].after, self.spans[extra].until))


class ReadMarkQuerySet(models.QuerySet["ReadMark"]):
    def covering(self, post: Post) -> Self:
        """The marks of those who have read it."""
        moment = post.posted_at
        gaps = ReadGap.objects.filter(mark=OuterRef("pk"), after__lt=moment, until__gte=moment)
        return self.filter(~Exists(gaps), scene=post.scene_id, read_to__gte=moment)

    def change(self, user_id: int, scene_id: int, how: Callable[[Unread], Unread]) -> Unread:
        """Apply `how` to what is stored, under a lock, since a reader may have several tabs."""
        with transaction.atomic():
            mark, is_new = self.select_for_update(no_key=True).get_or_create(
                user_id=user_id, scene_id=scene_id, defaults={"read_to": lambda: _first(scene_id)}
            )
            rows = [] if is_new else list(mark.gaps.all())
            stored = {Span(gap.after, gap.until): gap.pk for gap in rows}
            unread = how(Unread.stored(mark.read_to, stored)).within_limit()
            if gone := [pk for span, pk in stored.items() if span not in unread.gaps]:
                ReadGap.objects.filter(pk__in=gone).delete()
            ReadGap.objects.bulk_create(
                ReadGap(mark=mark, after=gap.after, until=gap.until)
                for gap in unread.gaps
                if gap not in stored
            )
            if unread.read_to != mark.read_to:
                self.filter(pk=mark.pk).update(read_to=unread.read_to)
            return unread

    def make_unread(self, *spans: Span) -> None:
        for user_id, scene_id in self.order_by("pk").values_list("user", "scene"):
            ReadMark.objects.change(user_id, scene_id, lambda unread: unread.plus(*spans))


def _first(scene_id: int) -> datetime:
    """Where a new mark starts."""
    return Scene.objects.values_list("read_by_all_to", flat=True).get(pk=scene_id) or START


class ReadMark(models.Model):
    """A reader has read a scene up to `read_to`, but for the mark's gaps."""

    user = models.ForeignKey(User, models.CASCADE, related_name="read_marks")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="read_marks")
    read_to = models.DateTimeField()

    objects = ReadMarkQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("user", "scene", name="one_read_mark")]


class ReadGap(models.Model):
    """A `Span` before a read mark that its reader passed over, or marked unread."""

    mark = models.ForeignKey(ReadMark, models.CASCADE, related_name="gaps")
    after = models.DateTimeField()
    until = models.DateTimeField()
