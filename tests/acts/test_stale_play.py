"""Two Creators and three Players play by seeded chance, sending forms from pages of any age."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from html import unescape

import pytest

from acts.desk.models import Act
from acts.scenes.models import Order, Post
from acts.scenes.writes import move_in
from acts.turns.waiting import turn_in
from characters.sheets.models import Character
from characters.sheets.writes import create_character
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player
from tests.support.desk import at_desk, second_creator
from tests.support.tab import Tab

STEPS = 90
#: How often each kind of page is opened.
MOVES = {
    "order": 7,
    "edit": 3,
    "roll": 4,
    "give_back": 2,
    "publish": 7,
    "retract": 2,
    "withdraw": 1,
    "hand_over": 2,
    "remove": 1,
}


@dataclass
class Form:
    """A page that has been filled in, and may be sent at any later step."""

    move: str
    user: object
    tab: Tab
    sending: tuple
    word: str


class Play:
    def __init__(self, cast, seed):
        self.cast, self.chance = cast, random.Random(seed)
        self.creators = [cast.creator, second_creator(cast)]
        self.players = [cast.player1, cast.player2, cast.stranger]
        admit_player(actor=cast.creator, land=cast.land, user=cast.stranger)
        cora = create_character(
            actor=cast.creator, land=cast.land, name="Cora", player=cast.stranger
        )
        move_in(actor=cast.creator, scene=cast.scene, character=cora)
        self.characters = [cast.isolde, cast.bram, cora]
        self.clients = {user: Tab(user).client for user in self.creators + self.players}
        self.open_forms, self.words, self.outcomes = [], 0, Counter()
        #: For each secret word, its writer and the Character that it is for.
        self.secrets = {}
        self.stored, self.rolls, self.answered_by = set(), {}, {}

    def step(self):
        if self.chance.random() < len(self.open_forms) / 4:
            self.send(self.open_forms.pop(self.chance.randrange(len(self.open_forms))))
        else:
            (name,) = self.chance.choices(list(MOVES), list(MOVES.values()))
            getattr(self, name)()

    def order(self):
        if playing := list(self.played()):
            character = self.chance.choice(playing)
            tab = self.open(character.player, self.cast.scene.get_absolute_url() + "?page=last")
            typed = {"body": self.text(character.player, character)}
            if tab.page.select("[name=character]"):
                typed["character"] = character.public_id
            self.fill("order", character.player, tab, "Send order", **typed)

    def edit(self):
        if order := self.an_order("waiting", "returned", is_played=True):
            character = order.post.character
            tab = self.open(character.player, f"/posts/{order.post.public_id}/edit/")
            is_own = order.post.author == character.player
            body = self.text(character.player, character if is_own else None)
            self.fill("edit", character.player, tab, "Save", body=body)

    def withdraw(self):
        if order := self.an_order("waiting", is_played=True):
            player = order.post.character.player
            tab = self.open(player, f"/posts/{order.post.public_id}/take-back/")
            self.fill("withdraw", player, tab, "Withdraw it")

    def roll(self):
        if order := self.an_order("waiting"):
            self.fill("roll", *self.desk(order), "Roll", question=self.text())

    def give_back(self):
        if order := self.an_order("waiting"):
            self.fill("give_back", *self.desk(order), "Return the order", note=self.text())

    def publish(self):
        if order := self.an_order("waiting"):
            creator, tab = self.desk(order)
            typed = {"body": self.text(creator, self.chance.choice(self.characters))}
            boxes = [box["value"] for box in tab.page.select("input[name=answers]")]
            typed["answers"] = self.chance.sample(boxes, self.chance.randint(1, len(boxes)))
            self.fill("publish", creator, tab, "Publish", **typed)

    def retract(self):
        if order := self.an_order("answered"):
            creator = self.chance.choice(self.creators)
            tab = self.open(creator, f"/posts/{order.result.public_id}/take-back/")
            self.fill("retract", creator, tab, "Retract it")

    def hand_over(self):
        creator, character = self.chance.choice(self.creators), self.chance.choice(self.characters)
        tab = self.open(creator, f"{character.get_absolute_url()}manage/")
        heir = self.chance.choice(self.members())
        self.fill("hand_over", creator, tab, "Hand over", player=heir.username)

    def remove(self):
        if len(members := self.members()) == len(self.players):
            creator = self.chance.choice(self.creators)
            member = self.cast.land.memberships.get(user=self.chance.choice(members))
            tab = self.open(creator, f"/lands/saltmere/members/{member.public_id}/remove/")
            self.fill("remove", creator, tab, "Remove them")

    def members(self):
        return [p for p in self.players if self.cast.land.memberships.filter(user=p).exists()]

    def played(self):
        return Character.objects.filter(player__in=self.members()).order_by("pk")

    def an_order(self, *statuses, is_played=False):
        orders = Order.objects.filter(status__in=statuses).order_by("pk")
        if is_played:
            orders = orders.filter(post__character__in=self.played())
        return self.chance.choice(list(orders)) if orders else None

    def text(self, writer=None, secret_for=None):
        self.words += 1
        if secret_for is None:
            return f"Word{self.words}x."
        self.secrets[f"Secret{self.words}x"] = (writer, secret_for.pk)
        block = f"private={secret_for.name}" if writer in self.creators else "private"
        return f"Word{self.words}x. [{block}]Secret{self.words}x[/private]"

    def open(self, user, path):
        tab = Tab(client=self.clients[user], url=path)
        self.check_secrets(user, tab)
        return tab

    def desk(self, order):
        creator = self.chance.choice(self.creators)
        return creator, at_desk(self.cast, order, creator)

    def has_button(self, tab, label):
        return any(button.text.strip().startswith(label) for button in tab.page.select("button"))

    def fill(self, name, user, tab, label, **typed):
        if self.has_button(tab, label):
            is_typed = typed.keys() & {"body", "note", "question"}
            word = f"Word{self.words}x" if is_typed else ""
            self.open_forms.append(Form(name, user, tab, tab.fill(label, **typed), word))

    def send(self, form):
        before = self.state()
        tab = form.tab.send(*form.sending)
        assert tab.status < 500
        self.outcomes[form.move, "done" if self.state() != before else "stopped"] += 1
        self.check_secrets(form.user, tab)
        self.check_text(form)
        self.check_answers(form)
        self.check_rolls()
        self.check_turn()
        if form.word and tab.value("body") and form.word in tab.value("body"):
            self.press_again(form)

    def press_again(self, form):
        """From the page that stopped them, at some later step, having read what it said."""
        label = {"order": "Send order", "edit": "Save", "publish": "Publish"}[form.move]
        ticks = {"as_well": "on"} if form.tab.page.select("[name=as_well]") else {}
        if self.has_button(form.tab, label):
            self.open_forms.append(replace(form, sending=form.tab.fill(label, **ticks)))

    def state(self):
        return [
            list(Post.objects.order_by("pk").values_list("version", "withdrawn_at")),
            list(Order.objects.order_by("pk").values_list("status")),
            list(Character.objects.order_by("pk").values_list("player")),
            Act.objects.count(),
            self.members(),
        ]

    def check_secrets(self, user, tab):
        if user not in self.creators:
            own = set(self.played().filter(player=user).values_list("pk", flat=True))
            for word, (writer, character) in self.secrets.items():
                assert word not in tab.html or writer == user or character in own, (word, user)

    def check_text(self, form):
        """What was typed is stored or is on the page that came back, and what is stored stays."""
        kept = " ".join(
            [
                *Post.objects.exclude(passages=None).values_list("passages__html", flat=True),
                *Order.objects.values_list("return_note", flat=True),
                *Act.objects.values_list("question", flat=True),
            ]
        )
        if form.word in kept and form.move != "give_back":
            self.stored.add(form.word)
        assert form.word in kept or form.word in unescape(form.tab.html), form.move
        assert all(word in kept for word in self.stored)

    def check_answers(self, form):
        """A result answers all that it ticked, and holds them until it is retracted."""
        standing = Post.objects.filter(kind=Post.Kind.RESULT, withdrawn_at=None)
        if form.move == "publish" and form.word in self.stored:
            result = standing.filter(passages__html__contains=form.word).distinct().get()
            for key in form.sending[2].get("answers", []):
                assert not standing.filter(pk=self.answered_by.get(key)).exists(), "answered twice"
                self.answered_by[key] = result.pk
        for order in Order.objects.select_related("post"):
            answer = standing.filter(pk=self.answered_by.get(order.post.public_id)).first()
            assert (order.result, order.status == "answered") == (answer, answer is not None)

    def check_rolls(self):
        rolls = dict(Act.objects.values_list("pk", "details"))
        assert {pk: rolls.get(pk) for pk in self.rolls} == self.rolls
        self.rolls = rolls

    def check_untold_rolls_are_at_the_desk(self):
        shown = at_desk(self.cast).html
        for act in Act.objects.all():
            is_told = act.told_in and not act.told_in.withdrawn_at
            if not is_told and act.question not in shown:
                assert act.question in at_desk(self.cast, act.order).html

    def check_turn(self):
        """An order's standing is for its Player and the Creators. The rest go by the story."""
        posts = self.cast.scene.posts.filter(withdrawn_at=None)
        last_result = posts.filter(kind=Post.Kind.RESULT).latest("posted_at")
        since = posts.filter(kind=Post.Kind.ORDER, posted_at__gt=last_result.posted_at)
        have_posted = set(since.values_list("character", flat=True))
        queued = Order.objects.waiting().values_list("post__character", flat=True)
        whole = turn_in(Viewer(self.creators[0]), self.cast.scene).statuses
        assert all(one.is_in for one in whole if one.character.pk in queued)
        for user in self.creators + self.members():
            expected = {
                one.character.pk: one.is_in
                if user in self.creators or user.pk == one.character.player_id
                else one.character.pk in have_posted
                for one in whole
            }
            seen = turn_in(Viewer(user), self.cast.scene).statuses
            assert {one.character.pk: one.is_in for one in seen} == expected, user

    def check_every_reader(self):
        for user in self.players:
            for page in ("?page=1", "?page=last"):
                self.open(user, self.cast.scene.get_absolute_url() + page)
            self.open(user, "/inbox/")


@pytest.mark.parametrize("seed", range(2))
def test_play_from_stale_pages_breaks_no_promise(cast, seed):
    play = Play(cast, seed)
    for step in range(1, STEPS + 1):
        play.step()
        if step % 45 == 0:
            play.check_every_reader()
            play.check_untold_rolls_are_at_the_desk()
    for move in ("order", "roll", "publish"):
        assert play.outcomes[move, "done"], f"this seed never plays {move}"
        assert play.outcomes[move, "stopped"], f"this seed has no stale {move}"
