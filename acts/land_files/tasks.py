from acts.land_files import writes
from acts.land_files.models import Transfer
from kh_site.celery import app
from kh_site.memory import large_work


@app.task
def carry_out_transfer(transfer_id: int) -> None:
    if transfer := Transfer.objects.unfinished().filter(pk=transfer_id).first():
        with large_work("files", is_streamed=True):
            writes.carry_out(transfer)


@app.task
def clear_up_transfers() -> None:
    writes.clear_up()
