"""Writes a Land to a file, as it stood at one moment, while its people play."""

import io
import json
from contextlib import nullcontext
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.files.storage import default_storage
from django.db import connection
from PIL import Image

from acts.land_files.archive import MANIFEST, check_counts, check_size, picture_member, table_member
from acts.land_files.tables import GAMES, LAND, PEOPLE_TABLE, PICTURES, tables_of
from acts.land_format import limits
from acts.land_format.ids import Export
from acts.land_format.table import Table
from kh_site import clock
from kh_site.backups.writing import snapshot
from kh_site.lands.models import Land


@dataclass(frozen=True)
class Exported:
    #: Lines, by table.
    counts: dict[str, int]
    #: Those that the site's storage has lost. Each is a grey square in the file.
    missing_pictures: int


def write_land(land: Land, file: IO[bytes]) -> Exported:
    """For a caller that has checked who asks. A Land that no site could import is refused."""
    if land.game not in GAMES:
        raise limits.Refused(f"A Land file cannot hold a Land that plays {land.rules.title}.")
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        # A transaction that has begun cannot become a snapshot, and is the caller's to isolate.
        with nullcontext() if connection.in_atomic_block else snapshot():
            export = Export(Land.objects.get(pk=land.pk))
            tables = [LAND, *tables_of(land.game), PEOPLE_TABLE]
            counts = {one.name: count for one in tables if (count := _add(archive, one, export))}
            pictures = list(PICTURES.rows_to_export(export).values_list("public_id", "file"))
        check_counts(counts)
        missing = sum(not _add_picture(archive, *picture) for picture in pictures)
        manifest = {
            "format": limits.FORMAT,
            "version": limits.VERSION,
            "exported_at": clock.now().isoformat(),
            "game": land.game,
            "rows": counts,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=2))
        unpacked = sum(one.file_size for one in archive.infolist())
    check_size("The file would unpack to", unpacked, limits.UNPACKED_BYTES)
    check_size("The file would be", file.tell(), limits.FILE_BYTES)
    return Exported(counts, missing)


def _add(archive: ZipFile, table: Table, export: Export) -> int:
    lines = (json.dumps(line, ensure_ascii=False).encode() + b"\n" for line in table.lines(export))
    if (first := next(lines, None)) is None:
        return 0
    with archive.open(table_member(table.name), "w", force_zip64=True) as member:
        member.write(first)
        return 1 + sum(bool(member.write(line)) for line in lines)


def _add_picture(archive: ZipFile, id: str, name: str) -> bool:
    """Says whether the site still had it."""
    try:
        with default_storage.open(name) as stored:
            archive.writestr(picture_member(id), stored.read(), ZIP_STORED)
    except FileNotFoundError:
        blank = io.BytesIO()
        Image.new("RGB", (64, 64), "grey").save(blank, "WEBP")
        archive.writestr(picture_member(id), blank.getvalue(), ZIP_STORED)
        return False
    return True
