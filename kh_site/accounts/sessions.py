"""Signing someone out everywhere."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session

from kh_site.accounts.models import User


def end_sessions(user: User) -> None:
    theirs = [
        session.pk
        for session in Session.objects.iterator()
        if session.get_decoded().get(SESSION_KEY) == str(user.pk)
    ]
    Session.objects.filter(pk__in=theirs).delete()
