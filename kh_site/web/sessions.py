"""Django's database sessions, with the lookup that every request makes prepared."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.db.models import QuerySet
from django.utils import timezone

from kh_site.prepared import prepared


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data in _live_session(self.session_key, timezone.now()):
            return self.decode(data)
        # Django's own way forgets a key that is unknown or has expired.
        return super().load()


@prepared
def _live_session(key: str | None, now: datetime) -> QuerySet[Any, str]:
    sessions = db.SessionStore.get_model_class().objects
    return sessions.filter(pk=key, expire_date__gt=now).values_list("session_data", flat=True)
