from acts.chronicle import writes
from acts.chronicle.models import KEPT_FOR, Export
from kh_site import clock
from kh_site.celery import app
from kh_site.memory import large_work


@app.task
def build_export(export_id: int) -> None:
    if export := Export.objects.filter(pk=export_id, file="").exclude(land=None).first():
        with large_work("files", is_streamed=True):
            writes.build(export)


@app.task
def clear_old_exports() -> None:
    writes.clear_away(Export.objects.filter(asked_at__lte=clock.now() - KEPT_FOR))
