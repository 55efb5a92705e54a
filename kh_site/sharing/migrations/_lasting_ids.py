"""The part of the data migrations that lists and species share."""

from typing import Any

from django.db.models import F


def give_works_ids(model: Any) -> None:
    model.objects.update(lasting_id=F("public_id"))
    for follower in model.objects.exclude(source=None).select_related("source__land"):
        remember_source(follower, follower.source)
        follower.credit = follower.source.land.name
        follower.save()


def remember_source(follower: Any, source: Any) -> None:
    follower.source_key = source.lasting_id
    follower.given = {"description": source.description}
    if is_named_after(follower, source):
        follower.given["name"] = follower.name


def is_named_after(follower: Any, source: Any) -> bool:
    return follower.name in (source.name, f"{source.name} ({follower.credit})"[:60])
