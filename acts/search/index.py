"""Keeps the words of each post's current version where a search can find them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction

from acts.scenes.models import Passage, Post
from acts.search.models import Wording
from acts.search.text import plain_text
from acts.search.words import stem, words_of
from kh_site.unlocked import LONG_TEXT, unlocked

BATCH = 500


def index_post(post: Post, passages: Sequence[Passage]) -> None:
    """Called with the passages of each new version, in the transaction that stores them."""
    if post.version > 1:
        Wording.objects.filter(post=post).delete()
    index_passages(passages)


def index_passages(passages: Iterable[Passage]) -> None:
    """Index posts that are not yet indexed, given all their current passages in order."""
    Wording.objects.bulk_create(_wordings(passages), batch_size=BATCH)


def rebuild() -> int:
    """Index every post afresh, and say how many. People may post and search meanwhile."""
    done, last = 0, 0
    posts = Post.objects.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True)
    while True:
        with transaction.atomic():
            batch = list(posts.filter(pk__gt=last)[:BATCH])
            if not batch:
                return done
            Wording.objects.filter(post__in=batch).delete()
            current = Passage.objects.filter(post__in=batch, is_current=True)
            index_passages(current.only("post", "is_private", "html"))
        done, last = done + len(batch), batch[-1]


def _wordings(passages: Iterable[Passage]) -> list[Wording]:
    documents: dict[tuple[int, int | None], list[Passage]] = defaultdict(list)
    for passage in passages:
        documents[passage.post_id, passage.pk if passage.is_private else None].append(passage)
    texts = ["".join(passage.html for passage in document) for document in documents.values()]
    is_long = sum(map(len, texts)) >= LONG_TEXT
    read = unlocked(_words_and_stems, texts) if is_long else _words_and_stems(texts)
    return [
        Wording(
            passage_id=first.pk,
            post_id=first.post_id,
            is_private=first.is_private,
            stems=stems,
            words=words,
        )
        for (first, *_), (words, stems) in zip(documents.values(), read, strict=True)
    ]


def _words_and_stems(texts: Sequence[str]) -> list[tuple[str, str]]:
    each = (words_of(plain_text(html)) for html in texts)
    return [
        (f" {' '.join(words)} ", " ".join(sorted(set(map(stem, set(words)))))) for words in each
    ]
