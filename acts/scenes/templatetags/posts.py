"""A post's markup.

It is built here and not in a template because it is the hot path: twenty-five rounds of template
tags cost more than everything else on a scene's page.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.html import conditional_escape, escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from acts.scenes.models import Order, Post
from acts.scenes.reading import Entry, VisiblePassage
from acts.scenes.writes import may_edit, may_turn, may_withdraw
from characters.sheets.templatetags.faces import face
from kh_site.lands.viewer import Viewer
from kh_site.web.templatetags.web import moment

register = template.Library()

STANDING: dict[str, SafeString] = {
    status: format_html('<span class="badge {}" data-standing>{}</span>', mood, status.label)
    for status, mood in [
        (Order.Status.WAITING, "warn"),
        (Order.Status.ANSWERED, "good"),
        (Order.Status.RETURNED, "bad"),
    ]
}
LINKED = (
    '{new}<article class="{classes}" id="post-{id}"><header>{byline}{marks}'
    '<a class="post-time" href="/posts/{id}/">{when}</a>{menu}</header>'
    '<div class="prose">{words}</div>{note}</article>'
)
BARE = (
    '{new}<article class="{classes}"><header>{byline}{marks}'
    '<span class="post-time">{when}</span></header><div class="prose">{words}</div>{note}</article>'
)
EMPTY, STRUCK = SafeString(), SafeString(" struck")
NEW_MARK = mark_safe('<p class="new-mark" id="new"><span>New</span></p>')


@register.simple_tag(takes_context=True)
def posts(context: Context, entries: Sequence[Entry]) -> SafeString:
    """Reads `viewer`, and may be given `bare` (no menus or anchors) and `first_new`."""
    viewer, is_bare, first_new = context["viewer"], context.get("bare"), context.get("first_new")
    zone, articles = timezone.get_current_timezone(), []
    voices: dict[object, tuple[SafeString, SafeString]] = {}
    for entry in entries:
        post = entry.post
        speaker = post.character_id or post.narrator
        voice = (post.author_id, speaker, post.kind, post.is_by_proxy, post.scene_id)
        if voice not in voices:
            voices[voice] = _classes(post), _byline(viewer, post)
        classes, byline = voices[voice]
        articles.append(
            format_html(
                BARE if is_bare else _linked(tuple(_actions(viewer, entry))),
                new=NEW_MARK if post is first_new else EMPTY,
                classes=classes + STRUCK if post.withdrawn_at or post.hidden_at else classes,
                id=post.public_id,
                byline=byline,
                marks=_joined(_marks(entry, is_linked=not is_bare)),
                when=moment(post.posted_at, zone),
                words=_passages(entry.passages),
                note=_return_note(viewer, entry),
            )
        )
    return _joined(articles)


@register.simple_tag(takes_context=True)
def post(context: Context, entry: Entry) -> SafeString:
    return posts(context, [entry])


@register.filter
def as_prose(parts: Sequence[VisiblePassage]) -> SafeString:
    return format_html('<div class="prose">{}</div>', _passages(parts))


def _passages(parts: Sequence[VisiblePassage]) -> SafeString:
    private = '<div class="private prose"><p class="private-to">{}</p>{}</div>'
    return _joined(
        part.shown if part.private_to is None else format_html(private, part.label, part.shown)
        for part in parts
    )


def _joined(parts: Iterable[SafeString]) -> SafeString:
    return SafeString("".join(map(conditional_escape, parts)))


def _classes(post: Post) -> SafeString:
    voice = f" voiced voice-{post.character.voice}" if post.character else ""
    return escape(f"post {post.kind}{voice}")


def _byline(viewer: Viewer, post: Post) -> SafeString:
    author, character = str(post.author), post.character
    named = '{}<b class="post-name">{}</b><span class="post-kind">{}</span>'
    if character is None:
        if post.kind == Post.Kind.ANNOUNCEMENT:
            return format_html(named, "", author, post.get_kind_display())
        if not post.scene.is_story:
            return format_html('<b class="post-name">{}</b>', author)
        if post.narrator:
            return format_html(named, "", post.narrator, f"Narrated by {author}")
        label = "Out of character" if post.kind == Post.Kind.TALK else "narrates"
        return format_html(named, "", author, label)
    name = character.name
    if character.is_known or character.land_id in viewer.creator_of:
        name = format_html('<a href="/characters/{}/">{}</a>', character.public_id, name)
    what = "Order" if post.kind == Post.Kind.ORDER else "Says"
    if post.kind == Post.Kind.RESULT:
        label = f"Voiced by {author}"
    elif post.is_by_proxy:
        label = f"{what}, written by {author} in the Player’s absence"
    else:
        label = f"{what} · {author}"
    return format_html(named, face(character), name, label)


def _marks(entry: Entry, *, is_linked: bool) -> Iterator[SafeString]:
    post = entry.post
    if post.hidden_at:
        yield format_html('<span class="badge bad">{}</span>', "Hidden")
    if post.withdrawn_at:
        word = "Withdrawn" if post.kind == Post.Kind.ORDER else "Retracted"
        yield format_html('<span class="badge">{}</span>', word)
    elif entry.order and is_linked:
        yield STANDING[entry.order.status]
    if entry.is_edited and is_linked:
        link = '<a class="post-kind" href="/posts/{}/history/">edited</a>'
        yield format_html(link, post.public_id)
    elif post.was_edited_elsewhere and is_linked:
        yield format_html('<span class="post-kind">{}</span>', "edited")


@cache
def _linked(actions: tuple[tuple[str, str], ...]) -> str:
    """`LINKED` with a menu of these actions. There are few such menus, and many posts."""
    links = format_html_join("", '<a href="/posts/{{id}}/{}/">{}</a>', actions)
    menu = '<details class="menu"><summary aria-label="More for this post">⋯</summary>'
    return LINKED.replace("{menu}", f"{menu}<div>{links}</div></details>" if actions else "")


def _actions(viewer: Viewer, entry: Entry) -> Iterator[tuple[str, str]]:
    post, reader = entry.post, viewer.owner
    if reader is None:
        return
    land_id = post.scene.land_id
    runs, is_own = land_id in viewer.creator_of, post.author_id == reader.pk
    is_standing = not (post.withdrawn_at or post.hidden_at)
    if land_id in viewer.roles and is_standing and post.is_open and not post.scene.closed_at:
        yield "quote", "Quote"
    if may_edit(viewer, post):
        yield "edit", "Edit"
    if entry.order and entry.order.status in ("waiting", "returned") and may_withdraw(viewer, post):
        yield "take-back", "Withdraw"
    if post.kind == Post.Kind.SAY and may_turn(viewer, post):
        yield "kind", "Make it an order"
    elif entry.order and entry.order.status in ("waiting", "returned") and may_turn(viewer, post):
        yield "kind", "Make it a Say"
    if runs and post.kind == Post.Kind.RESULT and not post.withdrawn_at:
        yield "take-back", "Retract"
    if runs:
        yield "hide", "Restore" if post.hidden_at else "Hide"
    if is_standing and not is_own:
        yield "unread", "Mark unread"
    if not is_own:
        yield "report", "Report"


def _return_note(viewer: Viewer, entry: Entry) -> SafeString:
    if not entry.order or entry.order.status != Order.Status.RETURNED:
        return EMPTY
    link = format_html(' <a href="/posts/{}/edit/">Rewrite it</a>', entry.post.public_id)
    return format_html(
        '<p class="callout warning returned"><b>Returned with a private note:</b> {}{}</p>',
        entry.order.return_note,
        link if may_edit(viewer, entry.post) else "",
    )
