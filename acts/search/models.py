from collections.abc import Sequence
from typing import Self

from django.db import connection, models
from django.db.models import Exists, OuterRef, Q
from django.db.models.expressions import RawSQL

from acts.scenes.models import Passage, Post
from acts.search.query import Term
from kh_site.lands.viewer import Viewer


class WordingQuerySet(models.QuerySet["Wording"]):
    def addressed_to(self, viewer: Viewer) -> Self:
        """The audience check alone: only for posts that come through `Post.visible_to`."""
        secret = Passage.objects.filter(pk=OuterRef("passage")).addressed_to(viewer)
        return self.filter(Q(is_private=False) | Q(Exists(secret)))

    def holding(self, term: Term) -> Self:
        # Word order is left to `words`: PostgreSQL forgets positions in a long post.
        found = self.filter(_indexed_under(term.stems))
        if term.is_exact:
            found = found.filter(words__contains=f" {' '.join(term.words)} ")
        return found


class Wording(models.Model):
    """The words of one private passage, or of all the open passages of a post run together.

    Run together, a phrase is found across the place of a secret just as if none were there.
    """

    passage = models.OneToOneField(Passage, models.CASCADE, primary_key=True, related_name="+")
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    is_private = models.BooleanField()
    #: Each stem once. This is what the database's full-text index holds.
    stems = models.TextField()
    #: Every word, folded and in order, with a space on each side.
    words = models.TextField()

    objects = WordingQuerySet.as_manager()


def _indexed_under(stems: Sequence[str]) -> Q:
    """Both forms match the index that this app's migration makes. A stem holds no punctuation."""
    if connection.vendor == "sqlite":
        sql = "SELECT rowid FROM search_stems WHERE search_stems MATCH %s"
        return Q(pk__in=RawSQL(sql, [" AND ".join(f'"{stem}"' for stem in stems)]))
    sql = "array_to_tsvector(string_to_array(stems, ' ')) @@ %s::tsquery"
    wanted = " & ".join(f"'{stem}'" for stem in stems)
    return Q(RawSQL(sql, [wanted], output_field=models.BooleanField()))
