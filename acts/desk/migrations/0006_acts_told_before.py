"""Release 1.0 dropped an Act from the desk at the next result. Those Acts stay off it."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce


def mark_told(apps: Any, schema_editor: Any) -> None:
    results = apps.get_model("scenes", "Post").objects.filter(
        scene=OuterRef("scene"),
        kind="result",
        withdrawn_at=None,
        hidden_at=None,
        posted_at__gte=Coalesce(OuterRef("settled_at"), OuterRef("rolled_at")),
    )
    passed = apps.get_model("desk", "Act").objects.filter(Exists(results), waiting_on="")
    first = Subquery(results.order_by("posted_at").values("pk")[:1])
    passed.filter(order=None).update(told_in=first)
    is_hidden = Q(order__status="waiting", order__post__hidden_at__isnull=False)
    passed.filter(Q(order__status__in=["returned", "withdrawn"]) | is_hidden).update(
        is_set_aside=True
    )


class Migration(migrations.Migration):
    dependencies = [("desk", "0005_told_acts")]

    operations = [migrations.RunPython(mark_told, migrations.RunPython.noop)]
