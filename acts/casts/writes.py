"""Writes that import a table of Characters, paste Skills onto a sheet, and copy an NPC."""

from collections.abc import Collection, Mapping, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction

from acts.casts.merging import Merge, Ties
from acts.casts.preview import Preview
from acts.casts.questions import Questions
from acts.casts.rows import Row
from acts.casts.sheets import (
    CONDITIONS,
    DESCRIPTION,
    GROUP,
    GROUP_KNOWN,
    KIND,
    KNOWN,
    NAME,
    NOTES,
    PC,
    POSSESSIONS,
    RETIRED,
    SPECIES,
    TAGLINE,
    YES,
    Sheets,
)
from acts.games.sheet_access import lock_sheets
from acts.games.sheet_format import SKILLS, Rewrite, Scores
from characters.sheets import writes
from characters.sheets.models import Character, Condition, Description, Note, Possession
from characters.sheets.writes.casting import create_npcs
from characters.sheets.writes.common import open_as_creator, record_changes
from characters.sheets.writes.portraying import set_taglines, store_texts
from kh_site.accounts.models import User
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.sharing.files.grid import Source
from kh_site.unlocked import unlocked
from kh_site.web.versions import Stale


@transaction.atomic
def import_cast(
    *,
    actor: User,
    land: Land,
    source: Source,
    answers: Mapping[str, str],
    shown: Collection[str] | None = None,
) -> list[Row]:
    """All of a table or none of it. `shown` has the version of each row that was previewed."""
    require_creator(actor, land)
    # In the order that renaming a Character takes them.
    lock_sheets(*land.characters.on_roster().only("land"))
    lock_land(land)
    preview = unlocked(Preview, land, source, answers)
    if not preview.is_current():
        preview = Preview(land, source, answers)
    if not preview.is_settled:
        raise ValidationError(
            "Nothing is imported yet. Settle what is marked, or leave those rows out."
        )
    rows = preview.taken
    if shown is not None and not {row.version for row in rows} <= set(shown):
        raise Stale(
            "Nothing is imported yet: a sheet has changed since your preview, or your answers "
            "change what is replaced. This is how it stands now."
        )
    for row in rows:
        if row.character:
            _revise(actor, preview, row, row.character)
    new = iter(_create(actor, preview, [row for row in rows if row.character is None]))
    stored = [(row, row.character or next(new)) for row in rows]
    _store_texts(actor, land, stored)
    for row, character in stored:
        if (row.wanted.values.get(RETIRED) == YES) != bool(character.retired_at):
            change = writes.bring_back if character.retired_at else writes.retire_character
            change(actor=actor, character=character)
    rewrites = [Rewrite(character, row.held.scores, row.merge.wanted) for row, character in stored]
    preview.sheets.game.write(actor, rewrites)
    _store_belongings(actor, rewrites)
    return rows


@transaction.atomic
def paste_skills(
    *, actor: User, character: Character, text: str, questions: Questions
) -> list[str]:
    """Add or change all that the text names, and say what changed. `questions` gains any to ask."""
    open_as_creator(actor, character)
    sheets = Sheets(character.land)
    held = sheets.game.read([character])[character.pk]
    merge = Merge(sheets, Ties(sheets, questions), held)
    merge.take_list(SKILLS, SKILLS, text)
    merge.finish(character.species)
    if merge.faults:
        raise ValidationError({SKILLS: [one for some in merge.faults.values() for one in some]})
    if questions.open:
        raise ValidationError("Nothing is saved yet. Answer below, and it will not be asked again.")
    sheets.game.write(actor, [Rewrite(character, held, merge.wanted)])
    return [f"{one.old} → {one.new}" if one.old else one.new for one in merge.changes]


@transaction.atomic
def copy_npc(*, actor: User, character: Character, name: str, is_known: bool = False) -> Character:
    """A new NPC with the whole sheet, but none of the history, secrets or Players' own notes."""
    open_as_creator(actor, character)
    if not character.is_npc:
        raise ValidationError(f"{character} has a Player now. Only an NPC can be copied.")
    land = character.land
    copy = writes.create_character(
        actor=actor, land=land, name=name, species=character.species, is_known=is_known
    )
    for field in ("tagline", "group", "is_group_known", "portrait"):
        setattr(copy, field, getattr(character, field))
    copy.save()
    kept = ("source", "html", "renderer")
    for text in Description.objects.filter(character=character).values(*kept):
        Description.objects.create(character=copy, **text)
    for text in Note.objects.filter(character=character, owner=None).values(*kept):
        Note.objects.create(character=copy, **text)
    writes.record_change(actor=actor, character=copy, summary=f"Copied from {character}")
    sheets = Sheets(land)
    sheets.game.copy(actor, character, copy)
    _store_belongings(
        actor, [Rewrite(copy, Scores(), sheets.read([character])[character.pk].scores)]
    )
    return copy


def _create(actor: User, preview: Preview, rows: Sequence[Row]) -> list[Character]:
    npcs = []
    for row in rows:
        values = row.wanted.values
        species = preview.species_called(values.get(SPECIES, ""))
        npcs.append(Character(name=values[NAME], species=species, is_known=values[KNOWN] == YES))
        _place(npcs[-1], values)
    return create_npcs(actor=actor, land=preview.sheets.land, npcs=npcs)


def _revise(actor: User, preview: Preview, row: Row, character: Character) -> None:
    values, changed = row.wanted.values, {change.column for change in row.changes}
    if changed & {NAME, SPECIES, KNOWN}:
        writes.revise_character(
            actor=actor,
            character=character,
            name=values[NAME],
            species=preview.species_called(values.get(SPECIES, "")),
            is_known=values[KNOWN] == YES,
        )
    if changed & {KIND, GROUP, GROUP_KNOWN}:
        _place(character, values)
        character.save(update_fields=["awaits_player", "group", "is_group_known"])


def _place(character: Character, values: Mapping[str, str]) -> None:
    character.awaits_player = character.is_npc and values[KIND] == PC
    character.group = values.get(GROUP, "")
    character.is_group_known = values.get(GROUP_KNOWN) == YES


def _store_texts(actor: User, land: Land, stored: Sequence[tuple[Row, Character]]) -> None:
    descriptions, notes = (
        {one: row.texts[column] for row, one in stored if column in row.texts}
        for column in (DESCRIPTION, NOTES)
    )
    store_texts(actor=actor, land=land, descriptions=descriptions, notes=notes)
    taglines = {one: row.values[TAGLINE] for row, one in stored if TAGLINE in row.values}
    set_taglines(actor=actor, land=land, taglines=taglines)


def _store_belongings(actor: User, rewrites: Sequence[Rewrite]) -> None:
    gained = [(one.character, term) for one in rewrites for term in one.changed(POSSESSIONS)]
    Possession.objects.bulk_create(
        Possession(character=who, name=term.name) for who, term in gained
    )
    noted = []
    for one in rewrites:
        for term in one.changed(CONDITIONS):
            # The difficulty of a Player's condition has a line of history that they cannot read.
            if term.key in one.held.lists[CONDITIONS] or not one.character.is_npc:
                writes.note_condition(
                    actor=actor,
                    character=one.character,
                    name=term.name,
                    difficulty=term.number or 0,
                )
            else:
                noted.append((one.character, term))
    Condition.objects.bulk_create(
        Condition(character=who, name=term.name, difficulty=term.number or 0) for who, term in noted
    )
    record_changes(actor, [(who, f"Gained: {term.name}") for who, term in gained])
    record_changes(actor, [(who, f"Condition noted: {term.name}") for who, term in noted])
