from acts.push import pushing, signing
from acts.push.models import Device
from kh_site.celery import app


@app.task
def push_notice(device: int, notice: int) -> None:
    pushing.push_notice(device, notice)


@app.task
def greet_device(device: int) -> None:
    if found := Device.objects.filter(pk=device).first():
        pushing.push(found, "Notifications are on", "Kingdoms and Honor", "/inbox/settings/")


@app.task
def make_site_key() -> None:
    """As the site first starts, so that no page waits for the write lock to make it."""
    signing.public_key()
