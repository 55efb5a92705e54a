"""The kinds of work that can be shared. Each registers itself as its app starts."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from django.http import Http404, QueryDict

from kh_site.accounts.models import User
from kh_site.lands.models import Land
from kh_site.sharing.documents import Document, Item
from kh_site.sharing.files.reading import Columns
from kh_site.sharing.files.writing import Lines
from kh_site.sharing.models import Shareable, ShareableQuerySet, Work

Contents = TypeVar("Contents")


class Exchange(ABC, Generic[Work, Contents]):
    """How one kind of work crosses between sites. `Contents` is plain data, tied to no Land."""

    columns: Columns

    @abstractmethod
    def contents_of(self, work: Work) -> Contents:
        """All of a work that may leave the site."""

    @abstractmethod
    def as_json(self, work: Work) -> Item:
        """The same as the body of its JSON export."""

    @abstractmethod
    def as_rows(self, work: Work) -> Lines: ...

    @abstractmethod
    def read(self, document: Document, choice: str) -> tuple[Document, Contents]:
        """Check a file whole, or raise Refused. `choice` names one of several works in it."""

    @abstractmethod
    def preview(self, contents: Contents, land: Land, query: QueryDict) -> dict[str, Any]:
        """For the kind's `preview_template`, with a `summary` line."""

    @abstractmethod
    def copy(self, contents: Contents, into: Work, actor: User) -> None: ...

    @abstractmethod
    def follow(self, contents: Contents, into: Work, *, keeps_missing: bool = False) -> None:
        """Bring a follower up to date, or raise Refused."""

    def mass_retirement(self, contents: Contents, follower: Work) -> list[str]:
        """What following would retire, if that is so much that a Creator must agree to it."""
        return []


class Kind(ABC, Generic[Work]):
    """What sharing needs to know of difficulty lists, or of species."""

    #: Its part of an address, and its key in the Land's menu.
    key: str
    noun: str
    plural: str
    model: type[Work]
    exchange: Exchange[Work, Any]
    #: Shows a work's contents in the library. It is given `work` and what `preview` returns.
    preview_template: str
    stylesheet: str
    #: Its own part of the sharing form. It is given `work` and what `sharing_context` returns.
    sharing_template = ""

    @abstractmethod
    def works(self) -> ShareableQuerySet[Work]: ...

    @abstractmethod
    def land_of(self, work: Work) -> Land: ...

    @abstractmethod
    def url_of(self, work: Work) -> str:
        """Its page in its own Land."""

    @abstractmethod
    def fill(self, source: Work, into: Work, actor: User) -> None:
        """Give a new follower or copy the contents of `source`."""

    @abstractmethod
    def search(self, works: ShareableQuerySet[Work], words: str) -> dict[int, list[str]]:
        """The works with contents that match, by id, each with a few lines that do."""

    @abstractmethod
    def summaries(self, works: list[Work]) -> dict[int, str]:
        """A line about each work's contents, by id."""

    @abstractmethod
    def preview(self, work: Work, query: QueryDict) -> dict[str, Any]: ...

    def names_in(self, land: Land) -> ShareableQuerySet[Work]:
        """The works whose names a new one may not take."""
        return self.works().filter(land=land)

    def fits(self, land: Land) -> bool:
        """Whether the Land's game has works of this kind."""
        return True

    def cut_loose(self, follower: Work) -> None:
        """Forget whatever ties its contents to the source's."""

    def sharing_context(self, work: Work, data: QueryDict) -> dict[str, Any]:
        return {}

    def sharing_saved(self, work: Work, actor: User, data: QueryDict) -> None:
        """Act on its own part of the sharing form."""

    def is_empty_to_others(self, work: Work) -> bool:
        return False


_kinds: dict[str, Kind[Any]] = {}


def register(kind: Kind[Any]) -> None:
    _kinds[kind.key] = kind


def every_kind() -> dict[str, Kind[Any]]:
    return dict(sorted(_kinds.items()))


def kind_of(work: Shareable) -> Kind[Any]:
    return next(kind for kind in _kinds.values() if isinstance(work, kind.model))


def kind_or_404(key: str) -> Kind[Any]:
    if key not in _kinds:
        raise Http404
    return _kinds[key]
