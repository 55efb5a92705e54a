from typing import Any

from django import template
from django.conf import settings

from acts.difficulty.models import Entry
from acts.meaning import installed
from acts.meaning.backlog import entries_due, orders_due
from acts.meaning.models import LastRun

register = template.Library()


@register.simple_tag
def model_status() -> dict[str, Any]:
    """For the Administrator: counts, and no word of any Land."""
    status = {"name": installed.chosen_name(), "has_packages": installed.has_packages()}
    model = installed.model_in_use()
    if model is None:
        is_wrong_folder = settings.MEANING_MODEL and not installed.is_on_the_hub()
        return status | {"is_wrong_folder": is_wrong_folder}
    return status | {
        "is_on": True,
        "last_run": LastRun.objects.filter(model=model.fingerprint).first(),
        "entries": Entry.objects.in_use().count(),
        "entries_due": entries_due(model).count(),
        "orders_due": len(orders_due(model)),
    }
