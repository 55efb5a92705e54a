"""A post's markup.

It is built here and not in a template because it is the hot path: twenty-five rounds of template
tags cost more than everything else on a scene's page.
"""

from collections.abc import Iterator, Sequence
from html import escape

from django import template
from django.template import Context
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe

from acts.scenes.models import Order, Post
from acts.scenes.reading import Entry, Stretch
from acts.scenes.writes import may_edit
from characters.sheets.templatetags.faces import face
from kh_site.lands.viewer import Viewer
from kh_site.web.templatetags.web import moment

register = template.Library()

STANDING = {
    Order.Status.WAITING: '<span class="badge warn" data-standing>Waiting</span>',
    Order.Status.ANSWERED: '<span class="badge good" data-standing>Answered</span>',
    Order.Status.RETURNED: '<span class="badge bad" data-standing>Returned</span>',
}


@register.simple_tag(takes_context=True)
def posts(context: Context, entries: Sequence[Entry]) -> SafeString:
    """Reads `viewer`, and may be given `bare` (no menus or anchors) and `first_new`."""
    viewer, is_bare, first_new = context["viewer"], context.get("bare"), context.get("first_new")
    zone, parts = timezone.get_current_timezone(), []
    bylines: dict[object, str] = {}
    for entry in entries:
        post = entry.post
        if post is first_new:
            parts.append('<p class="new-mark" id="new"><span>New</span></p>')
        voice = (post.author_id, post.character_id, post.kind, post.is_by_proxy, post.scene_id)
        if voice not in bylines:
            bylines[voice] = _byline(viewer, post)
        when = moment(post.posted_at, zone)
        if is_bare:
            anchor, tools = "", f'<span class="post-time">{when}</span>'
        else:
            anchor = f' id="post-{post.public_id}"'
            tools = f'<a class="post-time" href="/posts/{post.public_id}/">{when}</a>'
            tools += _menu(viewer, entry)
        parts.append(
            f'<article class="{_classes(post)}"{anchor}><header>{bylines[voice]}'
            f"{''.join(_marks(entry, is_linked=not is_bare))}{tools}</header>"
            f"{stretches(entry.stretches)}{_return_note(viewer, entry)}</article>"
        )
    return mark_safe("".join(parts))


@register.simple_tag(takes_context=True)
def post(context: Context, entry: Entry) -> SafeString:
    return posts(context, [entry])


@register.filter
def stretches(parts: Sequence[Stretch]) -> SafeString:
    inner = "".join(
        part.html
        if part.private_to is None
        else f'<div class="private prose"><p class="private-to">{escape(part.label)}</p>'
        f"{part.html}</div>"
        for part in parts
    )
    return mark_safe(f'<div class="prose">{inner}</div>')


def _classes(post: Post) -> str:
    voice = f" voiced voice-{post.character.voice}" if post.character else ""
    return f"post {post.kind}{voice}{' struck' if post.withdrawn_at or post.hidden_at else ''}"


def _byline(viewer: Viewer, post: Post) -> str:
    author, character = escape(post.author.username), post.character
    if character is None:
        label = "Out of character" if post.kind == Post.Kind.TALK else "narrates"
        if not post.scene.is_story:
            return f'<b class="post-name">{author}</b>'
        return f'<b class="post-name">{author}</b><span class="post-kind">{label}</span>'
    name = escape(character.name)
    if character.is_known or character.land_id in viewer.creator_of:
        name = f'<a href="/characters/{character.public_id}/">{name}</a>'
    if post.kind != Post.Kind.ORDER:
        label = f"Voiced by {author}"
    elif post.is_by_proxy:
        label = f"Order, written by {author} in the Player’s absence"
    else:
        label = f"Order · {author}"
    return f'{face(character)}<b class="post-name">{name}</b><span class="post-kind">{label}</span>'


def _marks(entry: Entry, *, is_linked: bool) -> Iterator[str]:
    post = entry.post
    if post.hidden_at:
        yield '<span class="badge bad">Hidden</span>'
    if post.withdrawn_at:
        word = "Withdrawn" if post.kind == Post.Kind.ORDER else "Retracted"
        yield f'<span class="badge">{word}</span>'
    elif entry.order and is_linked:
        yield STANDING[Order.Status(entry.order.status)]
    if entry.is_edited and is_linked:
        yield f'<a class="post-kind" href="/posts/{post.public_id}/history/">edited</a>'


def _menu(viewer: Viewer, entry: Entry) -> str:
    items = "".join(
        f'<a href="/posts/{entry.post.public_id}/{path}/">{label}</a>'
        for path, label in _actions(viewer, entry)
    )
    if not items:
        return ""
    return (
        '<details class="menu"><summary aria-label="More for this post">⋯</summary>'
        f"<div>{items}</div></details>"
    )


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
    if is_own and entry.order and entry.order.status in ("waiting", "returned"):
        yield "take-back", "Withdraw"
    if runs and post.kind == Post.Kind.RESULT and not post.withdrawn_at:
        yield "take-back", "Retract"
    if runs:
        yield "hide", "Restore" if post.hidden_at else "Hide"
    if not is_own:
        yield "report", "Report"


def _return_note(viewer: Viewer, entry: Entry) -> str:
    if not entry.order or entry.order.status != Order.Status.RETURNED:
        return ""
    mend = ""
    if may_edit(viewer, entry.post):
        mend = f' <a href="/posts/{entry.post.public_id}/edit/">Rewrite it</a>'
    return (
        '<p class="callout warning returned"><b>Returned with a private note:</b> '
        f"{escape(entry.order.return_note)}{mend}</p>"
    )
