import gc
from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class WebConfig(AppConfig):
    name = "kh_site.web"

    def ready(self) -> None:
        connection_created.connect(_turn_off_jit)
        # A page makes a few thousand objects, which Python would otherwise walk several times.
        gc.set_threshold(max(gc.get_threshold()[0], 10_000))


def _turn_off_jit(connection: BaseDatabaseWrapper, **details: Any) -> None:
    """Over a few thousand scenes, PostgreSQL takes seconds to compile a query that runs in 80 ms.

    This is not among the connection's options, because poolers refuse those.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off")
