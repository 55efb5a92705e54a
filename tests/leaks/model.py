"""Who may read what, said again in plain Python. It shares no code and no query with the site."""

import math
from dataclasses import dataclass, field

CREATOR = "creator"


class Speakers(frozenset):
    """The audience of foreign words."""


@dataclass
class Stay:
    character: str
    #: The first post that it lets them read, and the first that it does not.
    start: int
    end: float = math.inf


@dataclass(eq=False)
class Thread:
    title: str
    kind: str
    is_private: bool
    stays: list = field(default_factory=list)
    posts: list = field(default_factory=list)
    row: object = None
    #: The people of a private thread of table talk.
    members: set = field(default_factory=set)

    def stay_of(self, character):
        return next((s for s in self.stays if s.character == character and s.end == math.inf), None)


@dataclass(eq=False)
class Writing:
    thread: Thread
    kind: str
    author: str
    #: The audience of each marker word: None if it is open, or else the Characters named.
    words: dict
    character: str | None = None
    #: Words that an edit took out, with the audience that they last had.
    former_words: dict = field(default_factory=dict)
    #: Who knew the Land's language when it was first used in this post.
    speakers: frozenset | None = None
    is_withdrawn: bool = False
    is_hidden: bool = False
    row: object = None

    @property
    def stands(self):
        return not (self.is_withdrawn or self.is_hidden)


@dataclass
class Table:
    is_public: bool
    players: set
    player_of: dict
    threads: list = field(default_factory=list)

    @property
    def posts(self):
        return [post for thread in self.threads for post in thread.posts]

    def characters_of(self, reader):
        played = {name for name, player in self.player_of.items() if player == reader}
        return played if reader in self.players else set()

    def sees(self, reader, thread):
        if reader == CREATOR:
            return True
        if not thread.is_private:
            return self.is_public or reader in self.players
        if thread.members:
            return reader in thread.members & self.players
        return any(stay.character in self.characters_of(reader) for stay in thread.stays)

    def reads(self, reader, post):
        """The words of the post as it stands."""
        return self._readable(reader, post, post.words)

    def may_recall(self, reader, post):
        """The most that its history may show them."""
        if not self.reads(reader, post):
            return set()
        return self._readable(reader, post, post.words | post.former_words)

    def titles(self, reader):
        return {thread.title for thread in self.threads if self.sees(reader, thread)}

    def open_story(self):
        threads = [one for one in self.threads if one.kind == "story" and not one.is_private]
        posts = [post for one in threads for post in one.posts if post.kind != "talk"]
        told = {word for post in posts for word in self.reads("visitor", post)}
        return told | {thread.title for thread in threads if self.is_public}

    def typed(self, reader):
        own = (post for post in self.posts if post.author == reader)
        return {word for post in own for word in post.words | post.former_words}

    def known_to_the_whole_land(self):
        threads = [thread for thread in self.threads if not thread.is_private]
        posts = [post for thread in threads for post in thread.posts if post.stands]
        words = {word for post in posts for word, named in post.words.items() if named is None}
        return words | {thread.title for thread in threads}

    def _readable(self, reader, post, words):
        if reader == CREATOR:
            return set(words)
        if not self._was_there(reader, post):
            return set()
        if post.author == reader and reader in self.players:
            return set(words)
        mine = self.characters_of(reader)
        return {w for w, named in words.items() if post.stands and (named is None or named & mine)}

    def _was_there(self, reader, post):
        thread = post.thread
        if not thread.is_private or thread.members:
            return self.sees(reader, thread)
        stays = [stay for stay in thread.stays if stay.character in self.characters_of(reader)]
        if post.kind == "summary":
            return any(stay.end == math.inf for stay in stays)
        return any(stay.start <= thread.posts.index(post) < stay.end for stay in stays)
