"""What differs from host to host, read from the environment. docs/production.md lists it all.

Importing this touches neither the database nor the data folder.
"""

from urllib.parse import urlsplit

from django.utils.functional import SimpleLazyObject

from kh_site import environment
from kh_site.serving import folder

DEMO = environment.flag("KH_DEMO")
DEBUG = environment.flag("KH_DEBUG")
DATA_DIR = folder.locate(demo=DEMO)
SECRET_KEY = environment.secret_key("KH_SECRET_KEY") or SimpleLazyObject(
    lambda: folder.secret_key(DATA_DIR)
)
DATABASES = {
    "default": environment.database("DATABASE_URL", default_file=DATA_DIR / "site.sqlite3")
}

# Left unset, it becomes the address that `kh serve` listens on.
SITE_URL = environment.site_url("KH_SITE_URL") or "http://127.0.0.1:8000"
ALLOWED_HOSTS = [
    environment.bracketed(urlsplit(SITE_URL).hostname or ""),
    *environment.host_names("KH_OTHER_HOSTS"),
    *("localhost", "127.0.0.1", "[::1]"),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]

# The site speaks plain HTTP, so an https address means that a proxy stands in front.
_https = SITE_URL.startswith("https:")
PROXIES = environment.whole("KH_PROXIES", int(_https), least=int(_https), most=9)
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if _https else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = _https
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = environment.whole("KH_HSTS_DAYS", 30, most=730) * 86_400
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

#: Hosts that may be called although they are private or not https.
ALLOW_FETCH = environment.host_names("KH_ALLOW_FETCH")

POSTS_PER_HOUR = environment.whole("KH_POSTS_PER_HOUR", 600, least=1)
MAX_REQUEST_BYTES = 32 * 2**20
#: In its place, for someone signed in, at an address that ends in /upload/. Caddy has both too.
MAX_UPLOAD_BYTES = 200 * 2**20
#: How long a client may take to send, or to accept, the next 64 kB.
STALL_SECONDS = environment.whole("KH_STALL_SECONDS", 120, least=1, most=3600)
DATA_UPLOAD_MAX_NUMBER_FILES = 200  # each may be an open file while the request lasts
DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20  # the fields of a form, without its files
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

#: A name on the Hugging Face hub, or a folder. Blank is the usual model.
MEANING_MODEL = environment.text("KH_MODEL")

MEDIA_ROOT = DATA_DIR / "uploads"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": environment.storage("KH_STORAGE"),
    "staticfiles": {"BACKEND": "kh_site.serving.static.StaticStorage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": "kh_site.serving.logs.DiscreetFormatter",
            "detail": environment.flag("KH_LOG_DETAIL"),
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
    },
}
