from django.core.files.uploadedfile import SimpleUploadedFile

from acts.land_files.writes import carry_out, request_export
from kh_site import clock
from tests.access.table import CREATOR, CREATOR2, SIGNED_IN, Route
from tests.support.land_files import KEPT

WITHOUT = {"It adds something new, and overwrites nothing.": "export_land import_land"}


def plant(world):
    world.land_export = request_export(actor=world.creator, land=world.land)
    carry_out(world.land_export)
    world.land_import = world.creator2.transfers.create(
        is_import=True, land=world.other_land, ended_at=clock.now()
    )


def upload(world):
    return {"file": SimpleUploadedFile("land.zip", KEPT["krendel"])}


ROUTES = [
    Route("export_land", lambda world: [world.land.slug], get=CREATOR, post=CREATOR),
    Route("import_land", get=SIGNED_IN, post=SIGNED_IN, data=upload),
    Route("land_transfer", lambda w: [w.land_export.public_id], get=CREATOR, case="export"),
    Route("land_transfer", lambda w: [w.land_import.public_id], get=CREATOR2, case="import"),
    Route("land_file", lambda world: [world.land_export.public_id], get=CREATOR, is_page=False),
]
