"""Mail, the cache and the job queue."""

EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
