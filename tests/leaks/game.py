"""Plays a Land at random through the real writes, and tells the model of each one that is taken."""

from contextlib import suppress
from itertools import count
from random import Random

from django.core.exceptions import PermissionDenied, ValidationError

from acts.care.hiding import hide_post, restore_post
from acts.notices.following import choose_level
from acts.scenes import writes
from acts.scenes.models import Order
from acts.stories.outline import speaker_key
from acts.stories.plan import Access, SceneChoice
from acts.stories.writes import choose_readers, play_on
from characters.sheets.writes import (
    add_language,
    create_character,
    hand_over_character,
    revise_language,
)
from kh_site.lands.models import Land
from kh_site.lands.writes import admit_player, remove_member
from tests.leaks.model import CREATOR, Speakers, Stay, Table, Thread, Writing
from tests.support import stories

#: In every passage, so that one search should find every post.
EVERYWHERE = "lantern"
PLAYERS = ["player1", "player2", "stranger"]
DRESS = [
    *["{}"] * 4,
    '"{}," she said.',
    "**{}** (( aside ))",
    "(({}))",
    "[spoiler]{}[/spoiler]",
    '[quote="Someone"]{}[/quote]',
    "[{}](https://example.com/)",
    "@Isolde @Bram @Maren {}",
]
TAGS = ["[private={}]{}[/private]", '[note="{}"]{}[/note]', "[Private=“{}”]{}[/PRIVATE]"]
DOUBTFUL = ["[private]{}[/private]", "[private=Zed, Bram]{}[/private]", "[psst]{}[/psst]"]


class Game:
    def __init__(self, cast, random):
        self.random, self.land, self.creator = random, cast.land, cast.creator
        self.linking = Random(0)
        self.users = {name: getattr(cast, name) for name in [CREATOR, *PLAYERS]}
        admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
        maren = create_character(
            actor=cast.creator, land=cast.land, name="Maren", player=cast.stranger
        )
        self.characters = {one.name: one for one in (cast.isolde, cast.bram, maren)}
        self.table = Table(True, set(PLAYERS), dict(zip(self.characters, PLAYERS, strict=True)))
        self.markers = (f"marker{number}x" for number in count())
        self.unmet = create_character(
            actor=cast.creator, land=cast.land, name=next(self.markers), is_known=False
        )
        self.speakers = Speakers(["Isolde"])
        self.wemic = add_language(
            actor=cast.creator, land=cast.land, name="Wemic", speakers=[cast.isolde]
        )
        self.open_thread("story", is_private=False)
        self.greet()
        self.open_thread("story", is_private=True)
        self.import_threads(cast)
        self.announce()
        self.write_in_private()

    def greet(self):
        """However the dice fall later, each Player and the channel have this to be told of."""
        thread, word = self.table.threads[0], next(self.markers)
        foreign = next(self.markers)
        body = f"@Isolde @Bram @Maren [[{self.unmet.name}|{EVERYWHERE}]] {word}"
        body += f" [language=Wemic]{EVERYWHERE} {foreign}[/language]"
        row = writes.publish_result(actor=self.creator, scene=thread.row, body=body)
        self._wrote(thread, CREATOR, {word: None, foreign: self.speakers}, row)

    def import_threads(self, cast):
        """An open thread that is reopened to play on, and a private one that stays closed."""
        inside = self.random.choice(list(self.characters))
        opened = Thread(next(self.markers), "story", False)
        private = Thread(next(self.markers), "story", True, [Stay(inside, 0)])
        rows, written = [], []
        for thread in (opened, private):
            for name in [None, *self.characters, None]:
                words, author = (
                    self._words(opened, foreign=False),
                    f"{name}-of-old" if name else CREATOR,
                )
                rows.append(stories.row(self._old_body(words), author, name or "", thread.title))
                written.append((thread, author, words, name))
                if name and thread is opened and None in words.values():
                    opened.stays.append(Stay(name, 0))
        upload = stories.previewed(cast, stories.table(*rows))
        choice = SceneChoice(Access.PRIVATE, [speaker_key(inside)])
        key = upload.cast.outline.scenes[1].key
        choose_readers(actor=self.creator, story_import=upload, scenes={key: choice})
        stories.bring(upload, me=CREATOR)
        for row, (thread, author, words, name) in zip(stories.old_posts(), written, strict=True):
            thread.row = row.scene
            self._wrote(thread, author, words, row, name)
        self.table.threads += [opened, private]
        play_on(actor=self.creator, scene=opened.row)

    def step(self):
        moves = {self.order: 7, self.result: 7, self.talk: 2, self.summary: 1, self.edit: 5}
        moves |= {self.open_thread: 2, self.take_back: 2, self.hide: 2, self.move: 6}
        moves |= {self.hand_over: 2, self.come_or_go: 1.5, self.turn_the_key: 1.5}
        moves |= {self.say: 3, self.turn: 2, self.teach: 1.5, self.follow: 2}
        moves |= {self.announce: 0.5, self.write_in_private: 1}
        with suppress(ValidationError, PermissionDenied):
            self.random.choices(list(moves), list(moves.values()))[0]()

    def open_thread(self, kind=None, is_private=None):
        kind = kind or self.random.choice(["story", "story", "talk", "lore"])
        is_private = self.random.random() < 0.6 if is_private is None else is_private
        names = self.random.sample(list(self.characters), self.random.randint(1, 2))
        thread = Thread(next(self.markers), kind, is_private, [Stay(name, 0) for name in names])
        words = self._words(thread)
        thread.row = writes.open_scene(
            actor=self.creator,
            land=self.land,
            title=thread.title,
            body=self._body(words),
            cast=[self.characters[name] for name in names],
            is_private=is_private,
            kind=kind,
        )
        self.table.threads.append(thread)
        self._wrote(thread, CREATOR, words, thread.row.posts.get())

    def order(self):
        thread, name = self._thread("story"), self.random.choice(list(self.characters))
        author, words = self.table.player_of[name], self._words(thread)
        author = CREATOR if self.random.random() < 0.1 else author
        order = writes.submit_order(
            actor=self.users[author],
            scene=thread.row,
            character=self.characters[name],
            body=self._body(words, author),
        )
        self._step_in(thread, name)
        self._wrote(thread, author, words, order.post, name)

    def result(self):
        thread = self._thread("story")
        words, waiting = self._words(thread), thread.row.orders.waiting()
        answered = [order for order in waiting if self.random.random() < 0.6]
        row = writes.publish_result(
            actor=self.creator, scene=thread.row, body=self._body(words), orders=answered
        )
        self._wrote(thread, CREATOR, words, row)

    def talk(self):
        thread, author = self._thread(), self.random.choice(list(self.users))
        words = self._words(thread)
        row = writes.post_talk(
            actor=self.users[author], scene=thread.row, body=self._body(words, author)
        )
        self._wrote(thread, author, words, row)

    def say(self):
        thread, name = self._thread("story"), self.random.choice(list(self.characters))
        author, words = self.table.player_of[name], self._words(thread)
        row = writes.say(
            actor=self.users[author],
            scene=thread.row,
            character=self.characters[name],
            body=self._body(words, author),
        )
        self._step_in(thread, name)
        self._wrote(thread, author, words, row, name)

    def turn(self):
        post = self.random.choice([one for one in self.table.posts if one.character])
        write = writes.turn_into_order if post.kind == "say" else writes.turn_into_say
        write(actor=self.random.choice([self.creator, post.row.author]), post=post.row)
        post.row.refresh_from_db()
        post.kind = str(post.row.kind)
        if post.kind == "order":
            self._step_in(post.thread, post.character)

    def teach(self):
        self.speakers = Speakers(self.speakers ^ {self.random.choice(list(self.characters))})
        knowing = [self.characters[name] for name in self.speakers]
        revise_language(actor=self.creator, language=self.wemic, name="Wemic", speakers=knowing)

    def follow(self):
        actor, thread = self.users[self.random.choice(PLAYERS)], self._thread()
        choose_level(actor=actor, scene=thread.row, level="follow")

    def announce(self):
        self._start(Thread(next(self.markers), "talk", False), CREATOR, writes.make_announcement)

    def write_in_private(self):
        author, other = (self.random.choice(sorted(self.table.players) or PLAYERS) for _ in "ab")
        thread = Thread(next(self.markers), "talk", True, members={author, other})
        self._start(thread, author, writes.open_private_thread, members=[self.users[other]])

    def _start(self, thread, author, write, **more):
        words = self._words(thread, foreign=author == CREATOR)
        body = self._body(words, author)
        thread.row = write(
            actor=self.users[author], land=self.land, title=thread.title, body=body, **more
        )
        self.table.threads.append(thread)
        self._wrote(thread, author, words, thread.row.posts.get())

    def _step_in(self, thread, name):
        if not thread.stay_of(name):
            assert not thread.is_private, "a post let a Character into a private scene"
            thread.stays.append(Stay(name, 0))

    def summary(self):
        thread = self._thread("story")
        if not any(post.kind == "summary" for post in thread.posts):
            words = self._words(thread)
            row = writes.pin_summary(actor=self.creator, scene=thread.row, body=self._body(words))
            self._wrote(thread, CREATOR, words, row)

    def edit(self):
        """Words are kept, dropped, added, or given to another audience."""
        post = self.random.choice(self.table.posts)
        words = {
            word: named if self.random.random() < 0.5 else self._audience(post.thread)
            for word, named in post.words.items()
            if self.random.random() < 0.7
        } | self._words(post.thread, most=1)
        if _speakers_in(words) is not None:
            words[next(self.markers)] = None
        knew = self.speakers if post.speakers is None else post.speakers
        words = {w: knew if isinstance(named, Speakers) else named for w, named in words.items()}
        writes.edit_post(actor=post.row.author, post=post.row, body=self._body(words, post.author))
        post.speakers = knew if _speakers_in(words) is not None else post.speakers
        post.former_words |= {w: named for w, named in post.words.items() if w not in words}
        post.words = words

    def take_back(self):
        post = self.random.choice(self.table.posts)
        if post.kind == "order":
            order = Order.objects.get(post=post.row)
            writes.withdraw_order(actor=post.row.author, order=order)
        else:
            writes.retract_result(actor=self.creator, result=post.row)
        post.is_withdrawn = True

    def hide(self):
        hidden = [post for post in self.table.posts if post.is_hidden]
        post = self.random.choice(self.table.posts + hidden * 5)
        (restore_post if post.is_hidden else hide_post)(actor=self.creator, post=post.row)
        post.is_hidden = not post.is_hidden

    def move(self):
        thread, name = self._thread(), self.random.choice(list(self.characters))
        who = {"actor": self.creator, "scene": thread.row, "character": self.characters[name]}
        wholly, is_lore = self.random.random() < 0.3, thread.kind == "lore"
        if stay := thread.stay_of(name):
            writes.move_out(**who, forgets=wholly)
            stay.end = len(thread.posts)
            if is_lore or (wholly and thread.is_private):
                thread.stays = [stay for stay in thread.stays if stay.character != name]
        else:
            writes.move_in(**who, reads_back=wholly)
            reads_back = wholly or is_lore or not thread.is_private
            thread.stays.append(Stay(name, 0 if reads_back else len(thread.posts)))

    def hand_over(self):
        name, heir = self.random.choice(list(self.characters)), self.random.choice(PLAYERS)
        character = self.characters[name]
        hand_over_character(actor=self.creator, character=character, player=self.users[heir])
        self.table.player_of[name] = heir

    def come_or_go(self):
        name = self.random.choice(PLAYERS + sorted(set(PLAYERS) - self.table.players) * 3)
        user = self.users[name]
        if name in self.table.players:
            remove_member(actor=self.creator, membership=user.memberships.get())
        else:
            theirs = [one.pk for one in self.characters.values()]
            admit_player(actor=self.creator, land=self.land, user=user, gives_back=theirs)
        self.table.players ^= {name}

    def turn_the_key(self):
        if self.random.random() < 0.4:
            self.table.is_public = not self.table.is_public
            Land.objects.filter(pk=self.land.pk).update(is_public=self.table.is_public)
            return
        thread = self._thread()
        writes.revise_scene(
            actor=self.creator,
            scene=thread.row,
            title=thread.title,
            is_private=not thread.is_private,
        )
        thread.is_private = not thread.is_private

    def _thread(self, kind=None):
        return self.random.choice([one for one in self.table.threads if kind in (None, one.kind)])

    def _wrote(self, thread, author, words, row, character=None):
        thread.posts.append(Writing(thread, str(row.kind), author, words, character, row=row))
        thread.posts[-1].speakers = _speakers_in(words)

    def _words(self, thread, most=3, foreign=True):
        size = self.random.randint(1, most)
        words = {next(self.markers): self._audience(thread) for _ in range(size)}
        if foreign and self.random.random() < 0.2:
            # The mark that others get tells them that the post is there, as any open word does.
            words |= {next(self.markers): None, next(self.markers): self.speakers}
        return words

    def _audience(self, thread):
        if self.random.random() < 0.5:
            return None
        here = [name for name in self.characters if not thread.is_private or thread.stay_of(name)]
        return frozenset(name for name in here if self.random.random() < 0.45)

    def _link(self, author):
        """The word that is everywhere, at times as a link whose target is a secret of its own."""
        lore = [thread.title for thread in self.table.threads if thread.kind == "lore"]
        secrets = [self.unmet.name, *lore] if author == CREATOR else []
        named = self.linking.choice([None, None, "Bram", *secrets])
        return f"[[{named}|{EVERYWHERE}]]" if named else EVERYWHERE

    def _old_body(self, words):
        """What is for the Creators may be so only because its readers are in doubt."""
        parts = []
        for word, named in words.items():
            shape = "{}" if named is None else self.random.choice(DOUBTFUL)
            shape = f"[private={', '.join(sorted(named))}]{{}}[/private]" if named else shape
            parts.append(shape.format(f"{EVERYWHERE} {word}"))
        return "\n\n".join(parts)

    def _body(self, words, author=CREATOR):
        parts = []
        for word, named in words.items():
            text = self.random.choice(DRESS).format(f"{self._link(author)} {word}")
            if isinstance(named, Speakers):
                text = f"[language=wemic]{text}[/language]"
            elif named:
                text = self.random.choice(TAGS).format(", ".join(sorted(named)), text)
            elif named is not None:
                text = f"[private]{text}[/private]"
            parts += [text, self.random.choice([" ", "\n", "\n\n"])]
        return "".join(parts)


def _speakers_in(words):
    return next((named for named in words.values() if isinstance(named, Speakers)), None)
