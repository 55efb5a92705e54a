"""Asking for an export or an import, carrying it out, and clearing up after it."""

import secrets
import time
from collections.abc import Callable
from datetime import timedelta
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.db import transaction
from django.template.defaultfilters import pluralize

from acts.guests.claiming import claim_as_own
from acts.land_files.archive import Archive
from acts.land_files.exporting import Exported, write_land
from acts.land_files.importing import HIDDEN, Importer, discard
from acts.land_files.models import KEPT_FOR, Transfer
from acts.land_format.limits import Refused
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.accounts.policy import may_found_land
from kh_site.jobs.outbox import Lane, enqueue, is_pending
from kh_site.lands.models import Land

#: For each account in the browser, exports and imports together.
TRANSFERS_PER_DAY = 20
PROGRESS_SECONDS = 0.5
#: An import that has made no progress for so long, and has no job, was killed.
ABANDONED = timedelta(minutes=30)
NOT_A_FOUNDER = "On this site, the Administrator chooses who may found a Land."


def export_land(*, actor: User, land: Land, file: IO[bytes]) -> Exported:
    _require_keeper(actor, land)
    return write_land(land, file)


def import_land(*, actor: User, file: IO[bytes], claims_keeper: bool = False) -> Transfer:
    """At once, for the command. Raises `Refused`, and then nothing is left of it."""
    _require_founder(actor)
    archive = Archive(file)
    clear_up()
    transfer = Transfer.objects.create(is_import=True, user=actor, claims_keeper=claims_keeper)
    try:
        _import(transfer, archive)
    except Exception:
        transfer.delete()
        raise
    return transfer


@transaction.atomic
def request_export(*, actor: User, land: Land) -> Transfer:
    """Queue one, unless one is on its way already."""
    _require_keeper(actor, land)
    twin = actor.transfers.unfinished().filter(is_import=False, land=land).last()
    if twin and is_pending(twin.job_key):
        return twin
    _check_rate(actor)
    return _queue(Transfer(is_import=False, user=actor, land=land))


def request_import(*, actor: User, file: IO[bytes], claims_keeper: bool = False) -> Transfer:
    """Check the manifest, store the upload with no lock held, and queue the import."""
    _require_founder(actor)
    _check_rate(actor)
    try:
        Archive(file)
    except Refused as refusal:
        raise ValidationError({"file": str(refusal)}) from refusal
    transfer = Transfer(is_import=True, user=actor, claims_keeper=claims_keeper)
    transfer.file.save(_new_name(), File(file), save=False)
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).values("pk").get(pk=actor.pk)
        if not import_under_way(actor):
            return _queue(transfer)
    transfer.file.delete(save=False)
    raise ValidationError("You are importing a Land already. Wait for that one to finish.")


def import_under_way(user: User) -> Transfer | None:
    imports = user.transfers.unfinished().filter(is_import=True)
    return next((one for one in imports if is_pending(one.job_key)), None)


def carry_out(transfer: Transfer) -> None:
    """The job. If it is run again after a kill, it starts afresh."""
    try:
        if transfer.user is None or not transfer.user.is_active:
            raise Refused("The account that asked for it can no longer sign in.")
        if transfer.is_import:
            with transfer.file.open("rb") as file:
                _import(transfer, Archive(file))
        elif transfer.land:
            _export(transfer, transfer.user, transfer.land)
    except (Refused, PermissionDenied) as refusal:
        _update(transfer, refusal=str(refusal), ended_at=clock.now())
    if transfer.is_import:
        transfer.file.delete(save=False)
        _update(transfer, file="")


def clear_up() -> None:
    """Remove what killed imports left, and the files of transfers that are a day old."""
    now = clock.now()
    for land in Land.objects.filter(slug__startswith=HIDDEN):
        filling = land.transfers.all()
        if not any(one.touched_at > now - ABANDONED or is_pending(one.job_key) for one in filling):
            filling.update(land=None)
            discard(land)
    for transfer in Transfer.objects.filter(touched_at__lte=now - KEPT_FOR):
        if not is_pending(transfer.job_key):
            transfer.file.delete(save=False)
            transfer.delete()


def remark_on(exported: Exported) -> str:
    if not (count := exported.missing_pictures):
        return ""
    return (
        f"{count:,} picture{pluralize(count, ' was,s were')} missing from this site’s storage. "
        "The file has a grey square in the place of each."
    )


def _export(transfer: Transfer, actor: User, land: Land) -> None:
    # Beside the site's data, since the system's own temporary folder may be held in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        exported = export_land(actor=actor, land=land, file=file)
        transfer.file.save(_new_name(), File(file), save=False)
    _update(transfer, file=transfer.file.name, remark=remark_on(exported), ended_at=clock.now())


def _import(transfer: Transfer, archive: Archive) -> None:
    keeper = transfer.user
    assert keeper is not None
    if earlier := transfer.land:
        _update(transfer, land=None)
        discard(earlier)
    importer = Importer(archive, keeper, _progress_of(transfer))
    importer.check()
    try:
        own = importer.store(transfer)
        with transaction.atomic():
            _require_founder(User.objects.get(pk=keeper.pk))
            land = importer.reveal(transfer, own)
            if transfer.claims_keeper:
                claim_as_own(actor=keeper, guest=land.guests.get(user=own["keeper"]))
            _update(transfer, remark=_doubts_in_words(importer.run.doubts), ended_at=clock.now())
    except Exception:
        if transfer.land:
            discard(transfer.land)
            transfer.land = None
        raise


def _doubts_in_words(count: int) -> str:
    if not count:
        return ""
    return (
        f"It was unclear who may read {count:,} text{pluralize(count)}, so only Creators can until "
        f"{pluralize(count, 'it is,they are')} edited. No word was dropped."
    )


def _progress_of(transfer: Transfer) -> Callable[[int], None]:
    last_told = time.monotonic()

    def tell(percent: int) -> None:
        nonlocal last_told
        if time.monotonic() - last_told >= PROGRESS_SECONDS:
            _update(transfer, percent=percent)
            last_told = time.monotonic()

    return tell


def _update(transfer: Transfer, **values: object) -> None:
    values["touched_at"] = clock.now()
    Transfer.objects.filter(pk=transfer.pk).update(**values)
    for name, value in values.items():
        setattr(transfer, name, value)


def _queue(transfer: Transfer) -> Transfer:
    transfer.save()
    task = "acts.land_files.tasks.carry_out_transfer"
    enqueue(task, {"transfer_id": transfer.pk}, lane=Lane.LONG, key=transfer.job_key)
    return transfer


def _new_name() -> str:
    return f"{secrets.token_hex(16)}.zip"


def _require_keeper(actor: User, land: Land) -> None:
    if not Land.objects.filter(pk=land.pk, keeper=actor).exists():
        raise PermissionDenied("Only the Land’s keeper may export it.")


def _require_founder(actor: User) -> None:
    if not may_found_land(actor):
        raise PermissionDenied(NOT_A_FOUNDER)


def _check_rate(actor: User) -> None:
    lately = actor.transfers.filter(asked_at__gt=clock.now() - timedelta(days=1))
    if lately.count() >= TRANSFERS_PER_DAY:
        raise ValidationError(
            f"You have exported or imported {TRANSFERS_PER_DAY} Lands within a day, which is this "
            "site’s limit. Try again tomorrow."
        )
