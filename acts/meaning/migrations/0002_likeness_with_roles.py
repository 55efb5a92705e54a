from typing import Any

from django.db import migrations

from acts.difficulty.matching.words import likeness_of


def recompute_likenesses(apps: Any, schema_editor: Any) -> None:
    """A likeness now tells who does what to whom. Stored ones must agree with new ones."""
    entries = apps.get_model("difficulty", "Entry").objects
    changed = [
        entries.model(pk=pk, likeness=new)
        for pk, situation, old in entries.values_list("pk", "situation", "likeness").iterator()
        if (new := likeness_of(situation)) != old
    ]
    entries.bulk_update(changed, ["likeness"], batch_size=300)


class Migration(migrations.Migration):
    dependencies = [("meaning", "0001_initial")]
    operations = [migrations.RunPython(recompute_likenesses, migrations.RunPython.noop)]
