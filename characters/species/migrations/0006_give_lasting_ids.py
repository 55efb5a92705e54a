from typing import Any

from django.db import migrations

from kh_site.sharing.migrations._lasting_ids import give_works_ids


def give_ids(apps: Any, schema_editor: Any) -> None:
    species = apps.get_model("species", "Species")
    give_works_ids(species)
    for follower in species.objects.exclude(source=None):
        followed = follower.own_dice.exclude(trait__in=follower.overrides)
        follower.theirs = sorted(followed.values_list("trait", "sides"))
        follower.save(update_fields=["theirs"])


class Migration(migrations.Migration):
    dependencies = [("species", "0005_lasting_ids")]
    operations = [migrations.RunPython(give_ids, migrations.RunPython.noop)]
