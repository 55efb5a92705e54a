"""The real settings on a throwaway data folder. DATABASE_URL picks the database, as on a site."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="kh-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["KH_DATA_DIR"] = _folder
for _name in ("REDIS_URL", "EMAIL_URL", "IMAP_URL", "KH_REPLY_ADDRESS", "KH_MODEL"):
    os.environ.pop(_name, None)
# Playwright keeps an event loop running in the test's thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from kh_site.settings import *  # noqa: E402, F403
from kh_site.settings import DATABASES, STORAGES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # On disk, so that the live server's threads lock as a real site's do.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
WHITENOISE_AUTOREFRESH = True
WHITENOISE_USE_FINDERS = True
