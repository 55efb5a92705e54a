"""Reads a Land file into a new Land.

The file is read twice: once to check each line, and once to store it in short transactions. Until
the last of them the Land is private and has no members, so nobody can see a part of it.
"""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, transaction

from acts.guests.writes import forget_placeholders, store_guest
from acts.land_files.archive import Archive, damaged, table_member
from acts.land_files.consistency import faults_in
from acts.land_files.models import Transfer
from acts.land_files.tables import LAND, PEOPLE_TABLE, PICTURES, TABLES
from acts.land_files.texts import draw_text
from acts.land_format import limits
from acts.land_format.ids import Import
from acts.land_format.shapes import Invalid
from acts.land_format.table import Table, Values
from acts.meaning.stored import catch_up_soon
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.ids import new_public_id
from kh_site.lands.models import Land, Membership
from kh_site.lands.viewer import Role
from kh_site.lands.writes import free_slug
from kh_site.pictures.encoding import encode
from kh_site.pictures.models import Picture
from kh_site.write_lock import with_pauses

#: Starts the slug of a Land that is not yet whole. No name gives a slug that starts so.
HIDDEN = "_importing-"
BATCH_BYTES = 2**18
#: What a version and a picture cost beside any other row, for the progress bar.
WEIGHTS = {"versions": 8, PICTURES.name: 500}


class Importer:
    def __init__(self, archive: Archive, keeper: User, tell: Callable[[int], object]) -> None:
        """`tell` is given the percentage that is done, after every step."""
        self.archive, self.tell = archive, tell
        self.run = Import(keeper, archive.game)
        self._done = 0
        self._total = sum(n * (1 + WEIGHTS.get(name, 1)) for name, n in archive.counts.items())

    def check(self) -> None:
        for table in [PEOPLE_TABLE, LAND, *TABLES]:
            for number, _, line in self.archive.lines(table):
                with _naming_the_place(table, f"line {number:,}"):
                    table.check(line, self.run)
                if table is PICTURES:
                    self.archive.picture(line["id"])
                if table is LAND and line["game"] != self.archive.game:
                    raise damaged("it names two games")
                self._advance(1)

    def store(self, transfer: Transfer) -> Values:
        """Into a hidden Land, which `transfer` holds from the first. Gives the Land's own line."""
        run = self.run
        run.pks.clear()
        with transaction.atomic():
            run.land = transfer.land = Land.objects.create(
                slug=HIDDEN + new_public_id(), game=run.game, keeper=run.keeper
            )
            # Nobody's list of the Lands that they keep may show it yet.
            run.land.keeper = store_guest(run.land, "Nobody", "").user
            run.land.save(update_fields=["keeper"])
            transfer.save(update_fields=["land"])
        for table in [PEOPLE_TABLE, *TABLES]:
            for place, lines in with_pauses(self._batches(table)):
                with _naming_the_place(table, place):
                    table.store(lines, run)
                for line in lines:
                    if table is PICTURES:
                        self._store_picture(line["id"])
                    self._advance(WEIGHTS.get(table.name, 1))
        for fault in faults_in(run.land):
            raise damaged(fault)
        [(_, _, line)] = self.archive.lines(LAND)
        own: Values = LAND.record.read(line, run)
        return own

    def reveal(self, transfer: Transfer, own: Values) -> Land:
        """Call it in a transaction. The Land gets its name and its keeper, and can be seen."""
        land, keeper = self.run.land, self.run.keeper
        nobody = land.keeper
        if not Transfer.objects.select_for_update().filter(pk=transfer.pk, land=land).exists():
            raise limits.Refused("The import stood still for too long, and was cleared away.")
        for column, field in LAND.fields.items():
            setattr(land, field.attname, own[column])
        land.keeper, land.slug = keeper, free_slug(land.name)
        land.description_html = draw_text(land.description, self.run) or ""
        land.shows_difficulty = land.difficulty_lists.filter(is_shown=True).exists()
        land.save()
        nobody.delete()
        Membership.objects.create(land=land, user=keeper, role=Role.CREATOR)
        land.scenes.update(read_by_all_to=clock.now())
        catch_up_soon()
        return land

    def _batches(self, table: Table) -> Iterator[tuple[str, list[Values]]]:
        lines, size, count = [], 0, self.archive.counts.get(table.name)
        for number, length, line in self.archive.lines(table):
            lines.append(line)
            if (
                len(lines) == table.batch
                or (size := size + length) > BATCH_BYTES
                or number == count
            ):
                first = number - len(lines) + 1
                yield f"lines {first:,} to {number:,}" if lines[1:] else f"line {number:,}", lines
                lines, size = [], 0

    def _store_picture(self, id: str) -> None:
        try:
            encoded = encode(io.BytesIO(self.archive.picture(id)))
        except ValidationError as error:
            raise limits.Refused(f"The picture {id} was refused. {error.messages[0]}") from error
        picture = Picture.objects.get(pk=self.run.pks[PICTURES.name][id])
        picture.file = default_storage.save(picture.file.name, ContentFile(encoded.webp))
        picture.width, picture.height = encoded.width, encoded.height
        picture.save(update_fields=["file", "width", "height"])

    def _advance(self, by: int) -> None:
        self._done += by
        self.tell(min(99, 100 * self._done // self._total))


def discard(land: Land) -> None:
    """Remove the hidden Land of an import that did not finish, in short transactions."""
    if not Land.objects.filter(pk=land.pk, slug__startswith=HIDDEN).exists():
        return
    for table in reversed(TABLES):
        table.discard(land)
    with transaction.atomic():
        Land.objects.filter(pk=land.pk).delete()
        forget_placeholders()


@contextmanager
def _naming_the_place(table: Table, lines: str) -> Iterator[None]:
    where = f"in {table_member(table.name)}, {lines}"
    try:
        yield
    except Invalid as invalid:
        at = f", at “{'.'.join(invalid.place)}”" if invalid.place else ""
        raise damaged(f"{where}{at}: {invalid}") from None
    except IntegrityError:
        raise damaged(f"{where}: something is there twice") from None
