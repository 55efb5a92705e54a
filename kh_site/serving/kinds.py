"""Demo or real site. Anyone may enter the demo's accounts, so the two never share data."""

from enum import StrEnum
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from kh_site.accounts.models import User
from kh_site.serving.models import DemoMark

MARK_FILE = "kind"


class Kind(StrEnum):
    DEMO = "demo"
    SITE = "site"

    @property
    def owner(self) -> str:
        return "the demo" if self is Kind.DEMO else "a real site"


def of_folder() -> Kind | None:
    mark = Path(settings.DATA_DIR, MARK_FILE)
    word = mark.read_text().strip() if mark.exists() else ""
    return Kind.DEMO if word == Kind.DEMO else Kind.SITE if word else None


def of_database() -> Kind | None:
    if has_rows(DemoMark._meta.db_table):
        return Kind.DEMO
    return Kind.SITE if has_rows(User._meta.db_table) else None


def has_rows(table: str) -> bool:
    """Asked in SQL, as the database may be at any migration or at none."""
    if table not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
        return cursor.fetchone() is not None


def refuse_other(kind: Kind) -> None:
    """Raise unless the folder and the database are each unclaimed, or of this kind."""
    if (found := of_folder()) not in (None, kind):
        place = f"The folder {settings.DATA_DIR}"
    elif (found := of_database()) not in (None, kind):
        place = f"The database {connection.settings_dict['NAME']}"
    else:
        return
    assert found is not None
    raise CommandError(
        f"{place} belongs to {found.owner}, and cannot be used for {kind.owner}. "
        "Set KH_DATA_DIR (and DATABASE_URL, if you use it) to another."
    )


def claim(kind: Kind) -> None:
    if kind is Kind.DEMO and not DemoMark.objects.exists():
        DemoMark.objects.create()
    if of_folder() is None:
        Path(settings.DATA_DIR, MARK_FILE).write_text(f"{kind}\n")
