"""Ids that appear in pages. They are random, so a gap never betrays a hidden row."""

import secrets
from typing import TypeVar

from django.db import models

ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"
LENGTH = 12


def new_public_id() -> str:
    number = secrets.randbelow(len(ALPHABET) ** LENGTH)
    return "".join(ALPHABET[number // len(ALPHABET) ** n % len(ALPHABET)] for n in range(LENGTH))


class PublicModel(models.Model):
    public_id = models.CharField(
        max_length=LENGTH, unique=True, default=new_public_id, editable=False
    )

    class Meta:
        abstract = True


Public = TypeVar("Public", bound=PublicModel)


def create_all(model: type[Public], rows: list[Public]) -> list[Public]:
    """`bulk_create` that gives the rows their ids, which SQLite before 3.35 does not return."""
    model._default_manager.bulk_create(rows, batch_size=500)
    if rows and rows[0].pk is None:
        public_ids = [row.public_id for row in rows]
        stored = model._default_manager.only("public_id").in_bulk(
            public_ids, field_name="public_id"
        )
        for row in rows:
            row.pk = stored[row.public_id].pk
    return rows
