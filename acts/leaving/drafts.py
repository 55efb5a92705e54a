"""The drafts of someone who leaves a Land keep their own words, and lose other writers'."""

import re
from collections.abc import Iterable
from itertools import groupby

from django.db.models import Q

from acts.preparing.models import PreparedScene
from acts.scenes.models import Post, Revision
from characters.sheets.models import Note, SheetChange
from kh_site.accounts.models import User
from kh_site.drafts.models import SENT, Draft
from kh_site.ids import new_public_id
from kh_site.lands.models import Land

#: This many words in a row, found in another's text, are that writer's.
RUN = 3
WORD = re.compile(r"\w+")


def keep_only_own_words(user: User, land: Land) -> None:
    for draft in Draft.objects.filter(user=user).exclude(stamp=SENT):
        if sources := _begun_from(draft.key, user, land):
            draft.delete()
            # The tab may still be open, and must not save the whole text again.
            Draft.objects.create(user=user, key=draft.key, tab=draft.tab, stamp=SENT)
            if text := own_words(draft.text, sources):
                Draft.objects.create(
                    user=user,
                    key=draft.key,
                    tab=new_public_id(),
                    text=text,
                    saved_at=draft.saved_at,
                )


def own_words(text: str, sources: Iterable[str]) -> str:
    """The parts of a text that are in none of the sources, a paragraph for each."""
    runs: set[tuple[str, ...]] = set()
    for source in sources:
        theirs = WORD.findall(source)
        runs.update(tuple(theirs[at : at + RUN]) for at in range(max(1, len(theirs) - RUN + 1)))
    found = list(WORD.finditer(text))
    words, copied = [word[0] for word in found], set[int]()
    for at in range(len(words)):
        for length in range(1, RUN + 1):
            if tuple(words[at : at + length]) in runs:
                copied.update(range(at, at + length))
    parts = []
    for is_copied, same in groupby(range(len(words)), copied.__contains__):
        if not is_copied:
            first, *_ = span = list(same)
            end = found[span[-1] + 1].start() if span[-1] + 1 < len(found) else len(text)
            parts.append(text[found[first].start() if first else 0 : end].rstrip("[/ \n"))
    return "\n\n".join(parts)


def _begun_from(key: str, user: User, land: Land) -> list[str]:
    """Every version, by other writers, of the text that this box rewrites."""
    box, _, public_id = key.rpartition(":")
    if box == "edit":
        summary = Q(post__scene__public_id=public_id, post__kind=Post.Kind.SUMMARY)
        revisions = Revision.objects.filter(
            Q(post__public_id=public_id) | summary, post__scene__land=land
        )
        return list(revisions.exclude(written_by=user).values_list("source", flat=True))
    if box == "notes:creators":
        about = Q(character__public_id=public_id, character__land=land)
        notes = Note.objects.filter(about, owner=None).values_list("source", flat=True)
        changes = SheetChange.objects.filter(about).exclude(earlier_text="")
        return [*notes, *changes.values_list("earlier_text", flat=True)]
    if box == "prepared":
        prepared = PreparedScene.objects.filter(public_id=public_id, land=land)
        return [text for texts in prepared.values_list("opening", "notes") for text in texts]
    return []
