"""What differs from host to host, read from the environment."""

import os
from pathlib import Path

import dj_database_url

DATA_DIR = Path(os.environ.get("KH_DATA_DIR", ".data/site")).resolve()
DATA_DIR.mkdir(parents=True, exist_ok=True)
DEMO = os.environ.get("KH_DEMO") == "1"
DEBUG = os.environ.get("KH_DEBUG") == "1"
SECRET_KEY = "replaced-by-a-generated-key"
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]
SITE_URL = "http://127.0.0.1:8000"
POSTS_PER_HOUR = 600

DATABASES = {
    "default": dj_database_url.config(
        default=f"sqlite:///{DATA_DIR / 'site.sqlite3'}", conn_max_age=None
    )
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }

MEDIA_ROOT = DATA_DIR / "uploads"
STATIC_ROOT = DATA_DIR / "static"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
WHITENOISE_USE_FINDERS = True
