from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

from django.db import connection, models, transaction
from django.db.models import Exists, F, OuterRef, Q, TextField, Value
from django.db.models.functions import Concat

from acts.scenes.models import Passage, Post
from acts.search.query import Term
from kh_site.lands.viewer import Viewer


class _Indexed(models.Lookup):  # type: ignore[type-arg]
    """Whether the full-text index, which this app's migration makes, has a row under a query."""

    prepare_rhs = False
    ROWS: ClassVar = {
        "sqlite": "SELECT rowid FROM search_stems WHERE search_stems MATCH {}",
        # ARRAY makes it ask the index once. Otherwise it builds a tsvector for each post in turn.
        "postgresql": "SELECT unnest(ARRAY(SELECT passage_id FROM search_wording"
        " WHERE array_to_tsvector(string_to_array(stems, ' ')) @@ {}::tsquery))",
    }

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        row, _ = self.process_lhs(compiler, connection)
        query, params = self.process_rhs(compiler, connection)
        return f"{row} IN ({self.ROWS[connection.vendor].format(query)})", params


class WordingQuerySet(models.QuerySet["Wording"]):
    def addressed_to(self, viewer: Viewer) -> Self:
        """The audience check alone: only for posts that come through `Post.visible_to`."""
        secret = Passage.objects.filter(pk=OuterRef("passage")).addressed_to(viewer)
        return self.filter(Q(is_private=False) | Q(Exists(secret)))

    def indexed_under(self, term: Term) -> Self:
        """Those with all of the term's stems, by the full-text index. A prefix finds too many."""
        return self.filter(_Indexed(F("pk"), term.in_index))

    def holding(self, term: Term) -> Self:
        """By reading each row, so narrow the rows first.

        Word order is settled here and not by the index: PostgreSQL forgets it in a long post.
        """
        if term.is_exact:
            return self.filter(words__contains=term.in_words)
        spaced = self.alias(
            spaced=Concat(Value(" "), "stems", Value(" "), output_field=TextField())
        )
        found = Q(spaced__contains=term.in_stems)
        if term.is_prefix:
            found |= Q(words__contains=term.in_words)
        return spaced.filter(found)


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


@contextmanager
def keeping_to_the_index() -> Iterator[None]:
    """For a common word PostgreSQL would rather read every row, which is several times slower."""
    if connection.vendor == "sqlite":
        yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute("SET LOCAL jit = off")
        yield
