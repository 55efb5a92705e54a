from typing import Any

from django.db import migrations
from django.db.models import F

from kh_site.sharing.migrations._lasting_ids import give_works_ids, is_named_after, remember_source

TEXTS = ("situation", "modifier", "unit", "category", "keywords", "notes")


def as_json(entry: Any) -> dict[str, Any]:
    sizes = {"per": entry.per, "beyond": entry.beyond}
    return {
        **{name: getattr(entry, name) for name in TEXTS},
        **{name: None if size is None else f"{size:.2f}" for name, size in sizes.items()},
        "is_retired": bool(entry.retired_at),
    }


def give_ids(apps: Any, schema_editor: Any) -> None:
    lists, entries = (apps.get_model("difficulty", name) for name in ("DifficultyList", "Entry"))
    give_works_ids(lists)
    entries.objects.update(lasting_id=F("public_id"))
    for own in entries.objects.exclude(origin=None).select_related("origin"):
        own.lasting_id, own.theirs = own.origin.lasting_id, as_json(own.origin)
        own.is_followed = True
        own.save(update_fields=["lasting_id", "theirs", "is_followed"])
    # Release 1.0 kept no trace of an ended following, but only following adds as nobody.
    for work in lists.objects.exclude(credit=""):
        mirrors = work.entries.filter(added_by=None, origin=None)
        if work.source_id is None and mirrors.exists():
            others = lists.objects.filter(land__name=work.credit).exclude(land=work.land_id)
            if source := next((each for each in others if is_named_after(work, each)), None):
                remember_source(work, source)
                work.save()
        for own in mirrors.exclude(changes__actor__isnull=False):
            own.theirs = as_json(own)
            own.save(update_fields=["theirs"])


class Migration(migrations.Migration):
    dependencies = [("difficulty", "0004_lasting_ids")]
    operations = [migrations.RunPython(give_ids, migrations.RunPython.noop)]
