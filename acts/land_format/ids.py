"""How the ids in a file and the rows of a site stand for one another."""

import hashlib
import re
import secrets
from collections import defaultdict

from acts.land_format.id_map import IdMap
from kh_site.accounts.models import User
from kh_site.ids import ALPHABET, LENGTH
from kh_site.lands.models import Land

ID = r"[a-z0-9]{1,40}"
_ADDRESS = re.compile(
    rf"(?<![\w.:/-])(/((?i:pictures)|scenes|posts|characters|desk/acts)/)({ID})",
)


class Export:
    """One export of a Land, with the ids that it has given out so far."""

    def __init__(self, land: Land) -> None:
        self.land, self.game = land, land.game
        #: By table and primary key.
        self.ids: dict[str, IdMap[int, str]] = defaultdict(IdMap)

    def number(self, table: str, pk: int) -> str:
        """An id for a row that has no public one."""
        known = self.ids[table]
        return known.setdefault(pk, str(len(known) + 1))


class Import:
    """One import. A reference is looked up only among the rows that it has read."""

    land: Land

    def __init__(self, keeper: User, game: str) -> None:
        self.keeper, self.game = keeper, game
        #: Primary keys, by table and id. While the file is only being checked, they are all 0.
        self.pks: dict[str, IdMap[str, int]] = defaultdict(IdMap)
        #: The ids of the rows that have a public id, as keys.
        self.public = IdMap[str, int]()
        #: This site's public ids for the built-in Traits and species.
        self.built_in: dict[str, str] = {}
        #: How many texts came in for Creators only, since their readers were in doubt.
        self.doubts = 0
        self._key = secrets.token_bytes(32)

    def public_id(self, old: str) -> str:
        """A new random one, the same each time. So no file can name a row that the site had."""
        if old in self.built_in:
            return self.built_in[old]
        digest = hashlib.blake2b(old.encode(), key=self._key, digest_size=LENGTH).digest()
        return "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest)

    def readdress(self, text: str) -> str:
        """The text, with its pictures and its links within the Land leading to the new rows."""

        def renamed(found: re.Match[str]) -> str:
            start, kind, old = found.groups()
            is_ours = old in self.public or kind.lower() == "pictures"
            return start + self.public_id(old) if is_ours else found[0]

        return _ADDRESS.sub(renamed, text)
