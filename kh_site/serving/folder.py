"""The data folder: where it is, and the secret key that it keeps."""

import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

from kh_site import environment

KEY_FILE = "secret-key"
_ROOT = Path(__file__).resolve().parents[2]


def locate(*, demo: bool) -> Path:
    if given := environment.text("KH_DATA_DIR"):
        folder = Path(given).expanduser().resolve()
        if folder.exists() and not folder.is_dir():
            raise ImproperlyConfigured(f"KH_DATA_DIR must be a folder, and {folder} is a file.")
        return folder
    in_checkout = (_ROOT / "manage.py").is_file() and (_ROOT / "templates").is_dir()
    home = _ROOT / ".data" if in_checkout else user_data_path("kingdoms-and-honor", appauthor=False)
    return home / ("demo" if demo else "site")


def create(folder: Path) -> None:
    """Make the folder, for its owner's eyes only."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot make the data folder {folder}: {error.strerror}. Choose one with KH_DATA_DIR."
        ) from None
    if not os.access(folder, os.W_OK):
        raise ImproperlyConfigured(
            f"Cannot write in the data folder {folder}. Choose another with KH_DATA_DIR."
        )


def secret_key(folder: Path) -> str:
    """The folder's key, made when first needed. Processes that race agree on one."""
    path = folder / KEY_FILE
    if not path.exists():
        create(folder)
        with tempfile.NamedTemporaryFile("w", dir=folder) as new:
            new.write(secrets.token_urlsafe(48) + "\n")
            new.flush()
            os.fsync(new.fileno())
            try:
                os.link(new.name, path)
            except FileExistsError:
                pass
            except OSError:  # a file system without links
                path.write_text(Path(new.name).read_text())
    key = path.read_text().strip()
    if len(key) < environment.MIN_KEY_LENGTH:
        raise ImproperlyConfigured(
            f"The key in {path} is damaged. Delete the file for a new one; all are signed out."
        )
    return key
