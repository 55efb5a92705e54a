"""Every output that carries a post's words, with what the model says that it may and must hold."""

import re
from datetime import timedelta
from html import unescape
from typing import NamedTuple

from django.test import Client

from acts.chronicle.export import FORMATS
from kh_site import clock
from tests.leaks.game import EVERYWHERE
from tests.leaks.model import CREATOR
from tests.support.downloads import text_of

MARKER = re.compile(r"marker\d+x")
HIT = re.compile(r'class="title-link" href="/posts/(\w+)/"')
LINK = re.compile(r'class="linked" href="/\w+/(\w+)/"')
COUNT = re.compile(r'id="count"[^>]*>\s*(\d+)\s+post')
#: How many posts each reader opens one by one, and how many words they look for.
SAMPLE = 6
LAND_PAGES = ["", "talk/", "lore/"]


class Output(NamedTuple):
    name: str
    text: str
    may: set
    must: set = frozenset()
    looked_for: re.Pattern = MARKER

    def faults(self):
        found = set(self.looked_for.findall(self.text))
        wrong = {"leaks": found - self.may, "lacks": self.must - found}
        return [f"{self.name} {what} {sorted(words)}" for what, words in wrong.items() if words]


class Reader:
    def __init__(self, game, name, user):
        self.game, self.table, self.name, self.user = game, game.table, name, user
        self.client = Client()
        if user:
            self.client.force_login(user)
        self.titles = self.table.titles(name)
        self.known = self.titles | ({game.unmet.name} if name == CREATOR else set())
        self.may = self.words(self.table.posts) | self.known

    def words(self, posts):
        return {word for post in posts for word in self.table.reads(self.name, post)}

    def get(self, path, **options):
        response = self.client.get(path, follow=True, **options)
        assert response.status_code in (200, 204, 404), f"{path} gave {response.status_code}"
        return f"{response.headers} {LINK.sub(self._name_of, text_of(response.getvalue()))}"

    def _name_of(self, link):
        """A link gives its target away as surely as the name would."""
        pages = [self.game.unmet, *(thread.row for thread in self.table.threads)]
        return " ".join(str(page) for page in pages if page.public_id == link[1])

    def output(self, path, must=frozenset(), may=None, **options):
        text = self.get(path, **options)
        return Output(f"{path} for {self.name}", text, self.may if may is None else may, must)

    def pages(self, path, must):
        """The page and all that follow it."""
        text, queue, seen = "", [path], {path}
        while queue:
            page = self.get(queue.pop())
            text += page
            for query in re.findall(r'href="[^"?]*(\?[^"#]*(?:after|before)=[^"#]*)', page):
                if (link := path.split("?")[0] + unescape(query)) not in seen:
                    seen.add(link)
                    queue.append(link)
        return Output(f"{path} for {self.name}", text, self.may, must)

    def outputs(self):
        for kind in (
            self.overviews,
            self.searches,
            self.threads,
            self.posts,
            self.links,
            self.downloads,
        ):
            yield from kind()

    def overviews(self):
        for path in ("/", "/inbox/", "/desk/", "/desk/lands/saltmere/care/"):
            yield self.output(path)
        with clock.set_to(clock.now() + timedelta(hours=1)):
            yield self.output("/lands/saltmere/feed/", may=self.table.open_story())
        listed = "".join(self.get(f"/lands/saltmere/{page}") for page in LAND_PAGES)
        yield Output(f"the Land's pages for {self.name}", listed, self.may, self.titles)
        for name, character in self.game.characters.items():
            theirs = [post for post in self.table.posts if post.character == name and post.stands]
            yield self.pages(f"{character.get_absolute_url()}posts/", self.words(theirs))

    def searches(self):
        """A hit tells of a word even where no snippet shows it, so the hits are judged too."""
        readable = [post for post in self.table.posts if self.table.reads(self.name, post)]
        every = self.pages(f"/search/?q={EVERYWHERE}", set())
        yield from (every, _hits(every, readable))
        counted = {str(len(readable))} if readable else set()
        yield Output(f"{every.name}, counted,", every.text, counted, counted, COUNT)
        owners = {w: post for post in self.table.posts for w in post.words | post.former_words}
        for word in self.game.random.sample(sorted(owners), SAMPLE):
            one = self.output(f"/search/?q={word}+{EVERYWHERE}", may=self.may | {word})
            yield from (one, _hits(one, [owners[word]] if word in self.may else []))

    def threads(self):
        for thread in self.table.threads:
            path = thread.row.get_absolute_url()
            in_thread = [post for post in thread.posts if post.kind != "summary"]
            yield self.output(f"{path}new/?after=0", self.words(in_thread[:20]))
            yield self.pages(path, self.words(thread.posts))
            others = ["?story", "unread/", "chronicle/?format=md&ooc=on", "pause/"]
            yield self.output(path + self.game.random.choice(others))

    def posts(self):
        """Those with a past first, as they have most to give away."""
        posts = self.game.random.sample(self.table.posts, len(self.table.posts))
        for post in sorted(posts, key=lambda post: post.row.version == 1 and post.stands)[:SAMPLE]:
            path, reads = post.row.get_absolute_url(), self.words([post])
            recalled = self.table.may_recall(self.name, post)
            yield self.output(f"{path}history/", reads, recalled | self.known)
            quotable = {word for word in reads if post.words[word] is None and post.stands}
            yield self.output(f"{path}quote/", quotable, quotable, headers={"HX-Request": "true"})
            yield self.output(path + self.game.random.choice(["", "edit/", "report/", "hide/"]))

    def links(self):
        yield self.output("/lands/saltmere/links/")
        lore = [thread.row for thread in self.table.threads if thread.kind == "lore"]
        for page in [self.game.unmet, self.game.characters["Bram"], *lore]:
            yield from (
                self.output(page.get_absolute_url() + end) for end in ("card/", "mentions/")
            )
        unmet = {self.game.unmet.name} & self.known
        yield self.output(self.table.threads[0].row.get_absolute_url(), unmet)

    def downloads(self):
        standing = self.words(post for post in self.table.posts if post.stands)
        for format in FORMATS:
            path = f"/lands/saltmere/chronicle/?format={format}&ooc=on&acts=on"
            yield self.output(path, standing, standing | self.known)
        if self.name in {CREATOR, *self.table.players}:
            shared = self.table.known_to_the_whole_land()
            path = "/lands/saltmere/chronicle/?format=md&ooc=on&share=on"
            yield self.output(path, shared - self.titles, shared)
        typed = self.table.typed(self.name)
        yield self.output("/accounts/data/file/", typed, typed | self.known)


def _hits(search, posts):
    expected = {post.row.public_id for post in posts}
    return Output(f"{search.name}, by its hits,", search.text, expected, expected, HIT)
