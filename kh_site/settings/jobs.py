"""Mail, the cache and the job queue."""

import os
from urllib.parse import urlsplit

from kh_site.jobs.addresses import read_email_url, read_imap_url, read_redis_url, read_reply_address
from kh_site.settings import hosting

REDIS_URL, REDIS_OPTIONS = read_redis_url(os.environ.get("REDIS_URL", ""))
# Sign-in's rate limits are here, so every process must share it and no outage may lift them.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "django_cache",
        "OPTIONS": {"MAX_ENTRIES": 5_000},
    }
}

_server = read_email_url(os.environ.get("EMAIL_URL", ""))
MAIL_IS_SET_UP = bool(_server.host)
EMAIL_BACKEND = "kh_site.jobs.mail.OutboxBackend"
#: What a job hands a message to.
MAIL_TRANSPORT = "kh_site.jobs.smtp.SmtpBackend"
EMAIL_HOST, EMAIL_PORT = _server.host, _server.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _server.user, _server.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _server.starttls, _server.ssl
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = SERVER_EMAIL = (
    _server.sender or f"Kingdoms and Honor <noreply@{urlsplit(hosting.SITE_URL).hostname}>"
)
#: Where replies are fetched from, if they are not piped in.
MAILBOX = read_imap_url(os.environ.get("IMAP_URL", ""))
#: Blank unless replies are read. Each reader's key goes before its "@", after a plus sign.
REPLY_ADDRESS = read_reply_address(
    os.environ.get("KH_REPLY_ADDRESS", ""), MAILBOX, DEFAULT_FROM_EMAIL
)

#: How often due jobs and schedules are looked for, besides being woken at commit.
JOB_TICK_SECONDS = 5.0
#: How long a job stays with a worker that has stopped renewing its claim.
JOB_LEASE_SECONDS = 30.0
#: The wait after a first failure. It doubles with each further one.
JOB_BACK_OFF_SECONDS = 5.0
#: How long mail "at once" and Discord wait, so that a mistake can still be caught.
NOTICE_GRACE_SECONDS = 300.0
