"""Someone's data as one zip file, written a row at a time."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.template.loader import render_to_string

from acts.chronicle.formats.pictures import content
from acts.leaving.personal_data import PersonalData, Row
from kh_site import clock
from kh_site.accounts.models import User


def archive_of(user: User) -> IO[bytes]:
    """A temporary file, open at its start. Closing it removes it."""
    file = TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115
    personal = PersonalData(user)
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", render_to_string("acts/leaving/README.txt", {"user": user}))
        _write(archive, "posts.txt", map(_to_read, personal.posts()))
        for name, rows in personal.files():
            _write(archive, f"{name}.json", _as_json(rows))
        for picture in user.pictures.iterator():
            if data := content(picture):
                archive.writestr(f"pictures/{picture.public_id}.webp", data, ZIP_STORED)
    file.seek(0)
    return file


def _write(archive: ZipFile, name: str, parts: Iterator[str]) -> None:
    """A file with nothing to say is left out."""
    if (first := next(parts, None)) is not None:
        member = ZipInfo(name, clock.now().timetuple()[:6])  # a bare name is dated 1980
        member.compress_type = ZIP_DEFLATED
        with archive.open(member, "w", force_zip64=True) as file:
            for part in chain([first], parts):
                file.write(part.encode())


def _as_json(rows: Iterable[Row]) -> Iterator[str]:
    before = "[\n"
    for row in rows:
        yield before + json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
        before = ",\n"
    if before == ",\n":
        yield "\n]\n"


def _to_read(post: Row) -> str:
    version = f"version {post['version']}" if post["version"] > 1 else ""
    when = f"{post['written_at']:%Y-%m-%d %H:%M} UTC"
    heading = " · ".join(
        filter(None, [post["land"], post["scene"], post["character"], when, version])
    )
    return f"{heading}\n{'-' * len(heading)}\n\n{post['text']}\n\n\n"
