"""The plan that a preview starts from. Where a guess could widen a secret, it is the narrow one."""

import re
import unicodedata
from collections import Counter, defaultdict

from acts.stories.models import State, StoryImport
from acts.stories.outline import Name, Outline, SceneOutline
from acts.stories.plan import Access, Cast, Casting, Kind, Plan, SceneChoice
from acts.stories.reading.records import Privacy
from characters.sheets.models import Character
from characters.sheets.names import MARKS, NAME_LIMIT, fault_in
from kh_site.lands.models import Land
from kh_site.prose.names import fold, means_the_creators

_NARRATOR = re.compile(r"(?:the )?(?:narrator|narration|story ?teller|referee)|.*\b[gd]m\b.*")
_DICE_BOT = re.compile(r"avrae|rollem|dice.*|.*\b(?:dice|bot)\b.*")
_SURELY_A_BOT = re.compile(r"avrae|rollem|dice ?(?:bot|maiden|parser|roller)")
_ARTICLE = re.compile(r"(?:the|an?) ")
#: Where no account says who plays, this many of the busiest speakers are taken for the party,
PARTY = 8
#: if they have at least this share of the busiest one's posts.
SHARE = 0.2
#: "Teo" may be short for Teodeus, but "Al" begins too many names.
SHORTEST = 3


def roster_of(land: Land) -> dict[str, Character]:
    """By folded name."""
    named = land.characters.on_roster().select_related("player")
    return {fold(character.name): character for character in named}


def guess_plan(story_import: StoryImport, outline: Outline, *, is_previewed: bool) -> Plan:
    """With nobody to check it, only a whole name finds a Character that the Land has."""
    roster = roster_of(story_import.land)
    guesser = _Guesser(outline, roster, is_previewed)
    said = _said_before(story_import, roster)
    plan = Plan({name.key: said.get(name.key) or guesser.casting(name) for name in outline.names})
    cast = Cast(outline, plan)
    for character in cast.characters.values():
        for name in character.names:
            kind = Kind.PLAYED if character.is_played else Kind.NPC
            plan.castings[name.key] = Casting(kind, character.name, character.player)
    writers = defaultdict(list)
    for name in cast.names_that_are(Kind.PLAYED) + cast.names_that_are(Kind.TALK):
        # A game master may speak as a Character where its Player never was.
        if not (name.by_game_master or name.authors.keys() & set(cast.narrators)):
            for number in name.scenes:
                writers[number].append(name.key)
    for number, scene in enumerate(outline.scenes):
        plan.scenes[scene.key] = _choice(scene, writers[number])
    plan.me = cast.narrator if is_previewed else ""
    return plan


def as_character_name(label: str) -> str:
    """Without the marks that a Character's name cannot hold."""
    plain = "".join(" " if c in MARKS else c for c in unicodedata.normalize("NFKC", label))
    name = " ".join(plain.split())[:NAME_LIMIT].strip()
    return "Unnamed" if fault_in(name) else name


def _choice(scene: SceneOutline, writers: list[str]) -> SceneChoice:
    if scene.privacy == Privacy.OPEN:
        return SceneChoice(Access.OPEN, [])
    return SceneChoice(Access.PRIVATE, writers if scene.privacy == Privacy.PRIVATE else [])


def _said_before(story_import: StoryImport, roster: dict[str, Character]) -> dict[str, Casting]:
    """The castings of the Land's earlier imports, under the names that the Characters have now."""
    by_id = {character.pk: character for character in roster.values()}
    earlier = story_import.land.story_imports.filter(state=State.DONE).order_by("pk")
    said = {}
    for plan in map(Plan.stored, earlier.values_list("plan", flat=True)):
        for key, casting in plan.castings.items():
            if not casting.is_character:
                said[key] = casting
            elif character := by_id.get(plan.character_ids.get(fold(casting.character), 0)):
                kind = Kind.NPC if character.is_npc else Kind.PLAYED
                player = casting.player or f"{casting.character}’s Player"
                said[key] = Casting(kind, character.name, "" if character.is_npc else player)
    return said


class _Guesser:
    def __init__(self, outline: Outline, roster: dict[str, Character], is_previewed: bool) -> None:
        names = self.names = outline.names
        self.roster, self.is_previewed = roster, is_previewed
        numbers = range(len(outline.scenes))
        # Some games keep every thread to a group.
        self.public = {n for n in numbers if outline.scenes[n].privacy == Privacy.OPEN} or {
            *numbers
        }
        self.sites = {name.key: {outline.scenes[n].site for n in name.scenes} for name in names}
        self.narrating = {name.key for name in self._narrating()}
        masters = (one for one in names if one.key in self.narrating or one.is_game_masters)
        self.narrators = {author for name in masters for author in name.authors}
        rest = [name for name in names if name.posts and name.key not in self.narrating]
        self.speakers = [name for name in rest if not name.is_account]
        spoken = sum(name.posts for name in self.speakers)
        self.is_spoken_by_name = spoken * 2 > sum(name.posts for name in rest)
        self.busiest = Counter[str]()
        self.latest: dict[str, Name] = {}
        self.by_first_word = defaultdict(list)
        self.by_player = defaultdict(list)
        self.by_label = {fold(name.label): name for name in self.speakers}
        for name in sorted(self.speakers, key=lambda name: name.last):
            if player := self._only_player(name):
                self.by_player[player, fold(name.label)[:SHORTEST]].append(name)
            self.busiest |= Counter(name.authors)
            self.latest |= dict.fromkeys(name.speaker_ids[:1], name)
            self.by_first_word[_first_word(name.label)].append(name)
        self.on_roster = defaultdict(list)
        for character in roster.values():
            self.on_roster[_first_word(character.name)].append(character)

    def casting(self, name: Name) -> Casting:
        label = as_character_name(name.label)
        if name.key in self.narrating:
            return Casting(Kind.NARRATION, label)
        if not name.posts:
            here = self.roster.get(fold(label))
            return self._as(here, "") if here else Casting(Kind.TALK, label)
        if _is_bot(name):
            return Casting(Kind.BOT, label)
        # On a site that has no speakers, a Character posts from an account of its own name.
        twin = self.by_label.get(fold(name.label)) if name.is_account else None
        if twin and self.sites[twin.key].isdisjoint(self.sites[name.key]):
            return self.casting(twin)
        if name.is_account and self._is_only_talk(name):
            return Casting(Kind.TALK, label)
        main = self._same_as(name)
        label, player = as_character_name(main.label), self._player(main)
        is_played = self._is_played(main, player) or self._is_played(name, self._player(name))
        here = self.roster.get(fold(label)) or self._nearly(label)
        if here and not (here.is_npc and here.is_known and is_played and self.is_previewed):
            return self._as(here, player)
        label = here.name if here else label
        return Casting(Kind.PLAYED, label, player) if is_played else Casting(Kind.NPC, label)

    def _narrating(self) -> list[Name]:
        posting = [name for name in self.names if name.posts]
        found = [name for name in posting if _sounds_like_a_narrator(name.label)]
        posting = [name for name in posting if not _is_bot(name)]
        found += [name for name in posting if name.is_account and name.is_game_masters]
        # Sites differ in what they mark, so one's narrator says nothing of another's.
        for site in sorted({site for name in posting for site in self.sites[name.key]}):
            if not any(site in self.sites[name.key] for name in found):
                found += self._likeliest([one for one in posting if site in self.sites[one.key]])
        return found

    def _likeliest(self, posting: list[Name]) -> list[Name]:
        """Whoever opens the most scenes, unless that is plainly a Character."""
        free = [one for one in posting if not one.is_reader and fold(one.label) not in self.roster]
        likely = [name for name in posting if name.is_game_masters]
        likely = likely or [name for name in free if name.is_account or not name.authors]
        return sorted(likely, key=lambda name: (-name.scenes_begun, not name.is_account))[:1]

    def _is_only_talk(self, name: Name) -> bool:
        has_character = any(self.busiest[author] for author in name.authors)
        return (
            self.is_spoken_by_name or has_character or bool(_DICE_BOT.fullmatch(fold(name.label)))
        )

    def _same_as(self, name: Name) -> Name:
        """The name under which its Character is best known, which may be itself."""
        if name.speaker_ids:
            return self.latest.get(name.speaker_ids[0], name)
        if self.is_previewed and (whole := self._in_full(name)):
            return whole
        longer = [one for one in self.by_first_word[fold(name.label)] if one is not name]
        if len(longer) == 1 and self.is_previewed and not name.is_reader:
            is_one_writers = name.authors.keys() <= longer[0].authors.keys()
            return longer[0] if is_one_writers and not longer[0].speaker_ids else name
        return name

    def _in_full(self, name: Name) -> Name | None:
        """Teodeus for Teo, if one Player wrote both. So joining them shows nobody a secret."""
        short = fold(name.label)
        own = self.by_player.get((self._only_player(name), short[:SHORTEST]), [])
        longer = {fold(one.label): one for one in own if fold(one.label).startswith(short)}
        longest = max(longer, key=len, default=short)
        if name.is_account or longest == short or short in self.roster:
            return None
        # "Teo's raven" is someone else, and "Teo" could be either of Teodeus and Teodora.
        is_owned = re.match(rf"{re.escape(name.label)}['’]s?\s", longer[longest].label, re.I)
        is_one = all(map(longest.startswith, longer)) and not longer[longest].speaker_ids
        return longer[longest] if is_one and not is_owned else None

    def _only_player(self, name: Name) -> str:
        players = name.authors.keys() - self.narrators
        return players.pop() if len(players) == 1 else ""

    def _player(self, name: Name) -> str:
        others = [author for author in name.authors if author not in self.narrators]
        return max(others, key=name.authors.__getitem__, default="")

    def _is_played(self, name: Name, player: str) -> bool:
        # A Player's Character is on the roster for all to see, so it must have spoken openly.
        if self.public.isdisjoint(name.open_in) or (name.authors and not player):
            return False
        if player and not name.is_account:
            return name.authors[player] >= self.busiest[player] * SHARE
        if name.is_game_masters or _ARTICLE.match(fold(name.label)):
            return False
        if name.is_account or name.is_reader:
            return True
        return name in self.speakers[:PARTY] and name.posts >= self.speakers[0].posts * SHARE

    def _nearly(self, label: str) -> Character | None:
        """The Land's "Isolde" for the story's "Isolde Varn", or the other way about."""
        first = _first_word(label)
        found = self.on_roster[first]
        is_alone = len({fold(self._same_as(one).label) for one in self.by_first_word[first]}) < 2
        if self.is_previewed and is_alone and len(found) == 1 and not _ARTICLE.match(fold(label)):
            return found[0] if first in (fold(label), fold(found[0].name)) else None
        return None

    def _as(self, character: Character, player: str) -> Casting:
        if character.is_npc:
            return Casting(Kind.NPC, character.name)
        return Casting(Kind.PLAYED, character.name, player)


def _is_bot(name: Name) -> bool:
    return name.is_bot or bool(_SURELY_A_BOT.fullmatch(fold(name.label)))


def _sounds_like_a_narrator(label: str) -> bool:
    return means_the_creators(label) or bool(_NARRATOR.fullmatch(fold(label)))


def _first_word(label: str) -> str:
    return fold(label).partition(" ")[0]
