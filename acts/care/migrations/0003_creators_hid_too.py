from datetime import timedelta
from typing import Any

from django.db import migrations, models

SAME_WRITE = timedelta(seconds=2)


def find_earlier_hides(apps: Any, schema_editor: Any) -> None:
    """The Land's log has the hide that took effect. The Administrator's is in the site's log too."""
    log = apps.get_model("moderation", "LogEntry").objects
    for report in apps.get_model("care", "Report").objects.filter(keeps_post_hidden=True):
        hides = log.filter(action="hid a post by", link=f"/posts/{report.post.public_id}/")
        if hide := hides.order_by("pk").last():
            report.creators_hid_too = not log.filter(
                action="hid a reported post by",
                actor=hide.actor_id,
                at__range=(hide.at, hide.at + SAME_WRITE),
            ).exists()
            report.save(update_fields=["creators_hid_too"])


class Migration(migrations.Migration):
    dependencies = [("care", "0002_snapshot"), ("moderation", "0001_initial")]

    operations = [
        migrations.AddField("report", "creators_hid_too", models.BooleanField(default=False)),
        migrations.RunPython(find_earlier_hides, migrations.RunPython.noop),
    ]
