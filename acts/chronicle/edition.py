"""A Land or a scene as one reader may see it, read in batches for export."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import count, groupby

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils.text import slugify

from acts.chronicle.contents import Contents
from acts.desk.models import Act
from acts.notices.land_wide import LandWideViewer
from acts.scenes.models import Passage, Post, Scene
from acts.scenes.models.post import PostQuerySet
from acts.scenes.reading import VisiblePassage, cast_for, entries
from characters.sheets.models import Character, Description
from kh_site.accounts.models import shown_name
from kh_site.lands.models import Land, Membership
from kh_site.lands.viewer import Role, Viewer
from kh_site.pictures.models import Picture
from kh_site.prepared import prepared

BATCH = 200
KINDS = [Scene.Kind.STORY, Scene.Kind.LORE, Scene.Kind.TALK]


@dataclass(frozen=True)
class Chapter:
    scene: Scene
    #: Its place in the book, from 1.
    number: int
    #: "Chapter 3", "Lore" or "Table talk". Nothing in the chronicle of one scene.
    label: str
    posts: int
    began: datetime
    ended: datetime


@dataclass(frozen=True)
class Part:
    """An Adventure's chapters, or a run of those that are in none."""

    chapters: list[Chapter]
    #: From 1, and 0 for those in none.
    number: int = 0
    name: str = ""

    @property
    def label(self) -> str:
        return f"Part {self.number}"

    @property
    def began(self) -> datetime:
        return min(chapter.began for chapter in self.chapters)

    @property
    def ended(self) -> datetime:
        return max(chapter.ended for chapter in self.chapters)


@dataclass(frozen=True)
class Piece:
    """A post, with the Acts that follow it. An Act rolled with no order stands alone."""

    kind: str
    #: Empty for plain narration.
    byline: str = ""
    voice: int | None = None
    passages: Sequence[VisiblePassage] = ()
    acts: Sequence[str] = ()


@dataclass
class Edition:
    viewer: Viewer
    land: Land
    scene: Scene | None = None
    with_ooc: bool = False
    with_pictures: bool = True
    with_acts: bool = False
    #: With only what the whole Land may read.
    is_to_share: bool = False
    #: Told how many posts have been read so far.
    on_progress: Callable[[int], object] = lambda done: None

    contents: Contents = field(default_factory=Contents, init=False)
    #: The pictures of the posts read so far, by their address on the site.
    pictures: dict[str, Picture] = field(default_factory=dict, init=False)
    _done: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        if self.is_to_share:
            self.viewer = LandWideViewer(self.viewer.member_of, self.viewer.owner)
        self.with_acts = self.with_acts and self.viewer.runs(self.land)
        self.with_ooc = self.with_ooc or bool(self.scene and self.scene.kind == Scene.Kind.TALK)
        self.contents.has_acts = self.with_acts

    @property
    def title(self) -> str:
        return self.scene.title if self.scene else self.land.name

    @property
    def file_stem(self) -> str:
        return slugify(self.title, allow_unicode=True)[:60] or "chronicle"

    @cached_property
    def posts(self) -> PostQuerySet:
        posts = _told(self.viewer, self.with_ooc).filter(scene__land=self.land)
        return posts.filter(scene=self.scene) if self.scene else posts

    @cached_property
    def chapters(self) -> list[Chapter]:
        measured = self.posts.values("scene").annotate(
            size=Count("pk"), began=Min("posted_at"), ended=Max("posted_at")
        )
        spans = {row["scene"]: (row["size"], row["began"], row["ended"]) for row in measured}
        threads = Scene.objects.visible_to(self.viewer).filter(land=self.land)
        scenes = [scene for scene in threads.order_by("opened_at", "pk") if scene.pk in spans]
        # An Adventure is told whole, from where its first scene stands.
        first = {self._adventure(scene): at for at, scene in reversed(list(enumerate(scenes)))}
        first.pop("", None)
        place = {scene: first.get(self._adventure(scene), at) for at, scene in enumerate(scenes)}
        scenes.sort(key=lambda scene: (KINDS.index(Scene.Kind(scene.kind)), place[scene]))
        return [
            Chapter(scene, number, self._label(scene, number), *spans[scene.pk])
            for number, scene in enumerate(scenes, 1)
        ]

    @cached_property
    def parts(self) -> list[Part]:
        numbers = count(1)
        runs = groupby(self.chapters, lambda chapter: self._adventure(chapter.scene))
        return [Part(list(run), next(numbers) if name else 0, name) for name, run in runs]

    @property
    def size(self) -> int:
        return sum(chapter.posts for chapter in self.chapters)

    @property
    def began(self) -> datetime:
        return min((chapter.began for chapter in self.chapters), default=self.land.founded_at)

    @property
    def ended(self) -> datetime:
        return max((chapter.ended for chapter in self.chapters), default=self.land.founded_at)

    @cached_property
    def cast(self) -> list[Character]:
        """The Players' Characters, then the NPCs."""
        known = Character.objects.visible_to(self.viewer).on_roster().filter(land=self.land)
        if self.scene:
            here = [one.pk for one in cast_for(self.viewer, self.scene)]
            known = known.filter(Q(pk__in=here) | Q(pk__in=self.posts.values("character")))
        cast = list(known.with_players().select_related("portrait"))
        self.contents.characters = [one.pk for one in cast]
        return sorted(cast, key=lambda one: (one.is_npc, one.name.casefold(), one.pk))

    @cached_property
    def descriptions(self) -> dict[int, str]:
        """As HTML, by Character."""
        described = Description.objects.visible_to(self.viewer).filter(character__land=self.land)
        return dict(described.values_list("character", "html"))

    @cached_property
    def writers(self) -> list[str]:
        """Whoever wrote a post in it, Creators first."""
        rows = self.posts.values_list("author", "author__username", "author__guest_name")
        authors = [(pk, shown_name(*names)) for pk, *names in rows.distinct()]
        members = Membership.objects.visible_to(self.viewer).filter(land=self.land)
        creators = set(members.filter(role=Role.CREATOR).values_list("user", flat=True))
        ranked = sorted((pk not in creators, name.casefold(), name) for pk, name in authors)
        return [name for _, _, name in ranked]

    def batches(self, chapter: Chapter) -> Iterator[list[Piece]]:
        """The chapter's posts in order, and last its "story so far"."""
        scene, after = chapter.scene, None
        unordered = self._acts_with_no_order(scene)
        while batch := _batch(self.viewer, scene, self.with_ooc, after):
            yield self._pieces(batch, unordered)
            after = batch[-1].posted_at
        last = [Piece("acts", acts=[line for _, line in reversed(unordered)])] if unordered else []
        yield last + self._pieces(_summary(self.viewer, scene), [])

    def _pieces(self, posts: list[Post], unordered: list[tuple[datetime, str]]) -> list[Piece]:
        if not posts:
            return []
        self._note_passages(posts)
        acts: dict[int | None, list[str]] = defaultdict(list)
        for act in self._acts(Q(order__in=[post.pk for post in posts])):
            acts[act.order_id].append(act.line_for(self.viewer))
        read = entries(self.viewer, posts, story_only=not self.with_ooc)
        pieces = []
        for entry in read:
            post = entry.post
            while unordered and unordered[-1][0] < post.posted_at:
                pieces.append(Piece("acts", acts=[unordered.pop()[1]]))
            voice = post.character.voice if post.character else None
            pieces.append(Piece(post.kind, _byline(post), voice, entry.passages, acts[post.pk]))
        self._done += len(posts)
        self.on_progress(self._done)
        return pieces

    def _note_passages(self, posts: list[Post]) -> None:
        versions = {post.pk: post.version for post in posts}
        rows = _passages(self.viewer, list(versions))
        passages = [pk for pk, post, version in rows if version == versions[post]]
        self.contents.passages += passages
        if self.with_pictures:
            shown = _pictures(passages)
            self.pictures |= {picture.get_absolute_url(): picture for picture in shown}

    def _acts_with_no_order(self, scene: Scene) -> list[tuple[datetime, str]]:
        """Newest first."""
        acts = self._acts(Q(scene=scene, order=None))
        return [(act.rolled_at, act.line_for(self.viewer)) for act in reversed(acts)]

    def _acts(self, which: Q) -> list[Act]:
        if not self.with_acts:
            return []
        acts = Act.objects.visible_to(self.viewer).filter(which).select_related("character")
        return list(acts.defer("order_text", "details"))

    def _adventure(self, scene: Scene) -> str:
        return scene.group if scene.is_story and not self.scene else ""

    def _label(self, scene: Scene, number: int) -> str:
        if self.scene:
            return ""
        return f"Chapter {number}" if scene.is_story else scene.get_kind_display()


def _told(viewer: Viewer, with_ooc: bool) -> PostQuerySet:
    posts = Post.objects.visible_to(viewer).standing()
    return posts if with_ooc else posts.exclude(kind=Post.Kind.TALK)


@prepared
def _batch(viewer: Viewer, scene: Scene, with_ooc: bool, after: datetime | None) -> PostQuerySet:
    thread = _told(viewer, with_ooc).filter(scene=scene).in_thread()
    later = thread.filter(posted_at__gt=after) if after else thread
    return later.for_entries().order_by("posted_at")[:BATCH]


@prepared
def _summary(viewer: Viewer, scene: Scene) -> PostQuerySet:
    return _told(viewer, True).filter(scene=scene, kind=Post.Kind.SUMMARY).for_entries()


@prepared
def _passages(viewer: Viewer, posts: list[int]) -> QuerySet[Passage, tuple[int, int, int]]:
    readable = Passage.objects.filter(post__in=posts).addressed_to(viewer)
    return readable.values_list("pk", "post", "version")


@prepared
def _pictures(passages: list[int]) -> QuerySet[Picture]:
    return Picture.objects.filter(passages__in=passages)


def _byline(post: Post) -> str:
    if post.kind == Post.Kind.TALK:
        return f"{post.byline}, out of character"
    if post.kind == Post.Kind.SUMMARY:
        return post.get_kind_display()
    if post.kind == Post.Kind.ANNOUNCEMENT:
        return f"{post.byline} announces"
    if post.is_by_proxy:
        return f"{post.byline}, written by {post.author}"
    return post.byline if post.character else ""
