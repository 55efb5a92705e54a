"""Reading settings from the environment. A malformed value stops start-up with its name.

No message repeats a value that may hold a password.
"""

import ipaddress
import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

HOST_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:.]+\]")
DEFAULT_PORTS = {"http": 80, "https": 443}
MIN_KEY_LENGTH = 50
APPLICATION_NAME = "kingdoms-and-honor"
SQLITE_OPTIONS = {
    # A writer that starts as a reader cannot wait its turn, and fails at once.
    "transaction_mode": "IMMEDIATE",
    # Waiting writers form no queue, so on a swamped machine one may be passed over many times.
    "timeout": 120,
    # The site has a few hundred statements, and parsing one takes longer than running it.
    "cached_statements": 400,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def flag(name: str) -> bool:
    value = text(name).lower()
    if value not in ("", "0", "false", "no", "off", "1", "true", "yes", "on"):
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not “{value}”.")
    return value in ("1", "true", "yes", "on")


def whole(name: str, default: int, *, least: int = 0, most: int = 10**9) -> int:
    value = text(name) or str(default)
    if not (re.fullmatch("[0-9]{1,10}", value) and least <= int(value) <= most):
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {least:,} to {most:,}, not “{value}”."
        )
    return int(value)


def site_url(name: str) -> str:
    """The address that readers type, as a browser writes it in an Origin header."""
    if not text(name):
        return ""
    refusal = ImproperlyConfigured(
        f"{name} must be an address with no path, such as https://play.example.org."
    )
    try:
        url = urlsplit(text(name))
        host, port = bracketed((url.hostname or "").encode("idna").decode()), url.port
    except ValueError:
        raise refusal from None
    extras = url.path.strip("/") or url.query or url.fragment or url.username
    if url.scheme not in DEFAULT_PORTS or not HOST_NAME.fullmatch(host) or extras:
        raise refusal
    return f"{url.scheme}://{host}" + (f":{port}" * (port not in (None, DEFAULT_PORTS[url.scheme])))


def host_names(name: str) -> list[str]:
    names = text(name).lower().replace(",", " ").split()
    if not all(map(HOST_NAME.fullmatch, names)):
        raise ImproperlyConfigured(
            f"{name} must be host names with commas between, and no scheme, port or “*”."
        )
    return names


def secret_key(name: str) -> str:
    key = text(name)
    if key and (len(key) < MIN_KEY_LENGTH or len(set(key)) < 5):
        raise ImproperlyConfigured(
            f"{name} must be {MIN_KEY_LENGTH} random characters or more. "
            "Leave it out, and a key is made and kept in the data folder."
        )
    return key


def database(name: str, *, default_file: Path) -> dict[str, Any]:
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(default_file)}
    if text(name):
        config = _parse_database(name)
    if config["ENGINE"].endswith("sqlite3"):
        config["NAME"] = str(Path(config["NAME"]).resolve())
        config["OPTIONS"] = dict(SQLITE_OPTIONS)
    else:
        usual = {"connect_timeout": 10, "application_name": APPLICATION_NAME}
        config["OPTIONS"] = usual | config.get("OPTIONS", {})
    return config | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _parse_database(name: str) -> dict[str, Any]:
    refusal = ImproperlyConfigured(
        f"{name} must look like postgres://user:password@host:5432/name or "
        "sqlite:////path/to/file. Percent-encode any / ? # or @ in the password."
    )
    try:
        config = dict(dj_database_url.parse(text(name)))
    except ValueError:
        raise refusal from None
    engine = str(config.get("ENGINE")).removeprefix("django.db.backends.")
    if engine not in ("sqlite3", "postgresql") or config.get("NAME") in (None, "", ":memory:"):
        raise refusal
    if engine == "postgresql":
        try:
            import psycopg  # noqa: F401
        except ImportError:
            raise ImproperlyConfigured(
                f"{name} names PostgreSQL, whose driver is missing. "
                "Install the site with its “postgres” extra."
            ) from None
    return config


def storage(name: str) -> dict[str, Any]:
    """An entry of Django's STORAGES, written as JSON."""
    if not text(name):
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    try:
        config = json.loads(text(name))
    except ValueError:
        config = None
    if not (
        isinstance(config, dict)
        and isinstance(config.get("BACKEND"), str)
        and isinstance(config.get("OPTIONS", {}), dict)
        and config.keys() <= {"BACKEND", "OPTIONS"}
    ):
        raise ImproperlyConfigured(
            f'{name} must be JSON such as {{"BACKEND": "a.dotted.Name", "OPTIONS": {{}}}}.'
        )
    return config


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def bracketed(host: str) -> str:
    """A host as it is written in an address."""
    return f"[{host}]" if ":" in host else host
