"""A Land's languages, and who knows them. No change here alters who reads an earlier post."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from characters.sheets.models import Character, Language
from characters.sheets.models.language import MOST_LANGUAGES
from characters.sheets.writes.common import a_name, record_changes
from kh_site.accounts.models import User
from kh_site.lands.access import lock_land, require_creator
from kh_site.lands.models import Land
from kh_site.prose import LANGUAGE_LIMIT
from kh_site.prose.names import fold


@transaction.atomic
def add_language(
    *, actor: User, land: Land, name: str, speakers: Iterable[Character] = ()
) -> Language:
    language = Language(land=land)
    revise_language(actor=actor, language=language, name=name, speakers=speakers)
    if land.languages.count() > MOST_LANGUAGES:
        raise ValidationError({"name": f"A Land has {MOST_LANGUAGES} languages at most."})
    return language


@transaction.atomic
def revise_language(
    *, actor: User, language: Language, name: str, speakers: Iterable[Character]
) -> None:
    land, knowing = language.land, set(speakers)
    require_creator(actor, land)
    if any(one.land_id != land.pk for one in knowing):
        raise PermissionDenied("That Character belongs to another Land.")
    lock_land(land)
    language.name = _free_name(language, name)
    language.save()
    knew = set(language.speakers.all())
    language.speakers.set(knowing)
    changes = [(one, f"Knows {language}") for one in knowing - knew]
    record_changes(
        actor, changes + [(one, f"No longer knows {language}") for one in knew - knowing]
    )


@transaction.atomic
def remove_language(*, actor: User, language: Language) -> None:
    revise_language(actor=actor, language=language, name=language.name, speakers=())
    language.delete()


def _free_name(language: Language, typed: str) -> str:
    name = a_name(typed, LANGUAGE_LIMIT)
    if set(name) & set("[]"):
        raise ValidationError({"name": "A name with square brackets could not be typed in a tag."})
    for other in language.land.languages.exclude(pk=language.pk or 0):
        if fold(other.name) == fold(name):
            raise ValidationError({"name": f"This Land has {other} already."})
    return name
