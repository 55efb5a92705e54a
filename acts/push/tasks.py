from acts.push import pushing
from acts.push.models import Device
from kh_site.celery import app


@app.task
def push_notice(device: int, notice: int) -> None:
    pushing.push_notice(device, notice)


@app.task
def greet_device(device: int) -> None:
    if found := Device.objects.filter(pk=device).first():
        pushing.push(found, "Notifications are on", "Kingdoms and Honor", "/inbox/settings/")
