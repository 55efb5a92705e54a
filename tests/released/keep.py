"""Keeps what a release stores, for later releases to open: python -m tests.released.keep CLONE

CLONE is a clone of the release. All that is kept is written by its code, and is never made again.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.released.stored import KEPT, READINGS, SESSION_KEY, export_paths
from tests.support.postgres import find_postgres, new_database, running_postgres
from tests.support.site import Site

#: What the demo lacks: work left in the outbox, edits, drafts, Discord and two-factor sign-in.
LEFT_UNFINISHED = """
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core.mail import send_mail
from acts.notices.discord.writes import allow_hosts, connect
from acts.scenes.writes import edit_post, publish_result, retract_result
from characters.concepts.writes import submit_concept
from kh_site.drafts.writes import save
from kh_site.jobs.schedules import queue_scheduled

names = ("creator", "player1", "player2")
creator, player1, player2 = (User.objects.get(username=name) for name in names)
land = Land.objects.get(slug="saltmere")
scene = Scene.objects.in_play().filter(land=land, is_private=False).first()
hers = land.characters.filter(player=player1).first()
allow_hosts(actor=User.objects.filter(is_administrator=True)[0], names=["http://127.0.0.1:9"])
connect(actor=creator, land=land, url="http://127.0.0.1:9/api/webhooks/1/kept")
Announcement.objects.create(
    post=scene.posts.first(), webhook=land.webhook, message_id="1001", digest="0" * 64
)
told = publish_result(actor=creator, scene=scene, body="A gull cries. The key is in the well.")
body = f"A *gull* cries. [private={hers.name}]The key is in the well.[/private] ((Back at six.))"
edit_post(actor=creator, post=told, body=body)
retract_result(actor=creator, result=publish_result(actor=creator, scene=scene, body="Too soon."))
save(actor=player1, key=f"reply:{scene.public_id}", text="She was about to say “wait”")
submit_concept(actor=player2, land=Land.objects.get(slug="highfell"), name="Æthel", body="A cook.")
TOTP.activate(player2, generate_totp_secret())
send_mail("A kept mail", "It waited in the outbox.", None, ["kept@example.com"])
queue_scheduled()
"""
SIGNED_IN = f"""
from django.test import Client
client, player = Client(), User.objects.filter(username="player1")
last_login = player.get().last_login
client.force_login(player.get())
player.update(last_login=last_login)  # as in the backup
Session.objects.filter(pk=client.session.session_key).update(
    session_key={SESSION_KEY!r}, expire_date="2200-01-01 00:00Z"
)
"""
DOWNLOADS = """
from pathlib import Path
from django.test import Client
client = Client(headers={{"host": "localhost"}})
client.force_login(User.objects.get(username="creator"))
for name, path in {paths!r}.items():
    response = client.get(path)
    assert response.status_code == 200, path
    Path({into!r}, name).write_bytes(response.content)
Session.objects.all().delete()
"""


def keep(clone, scratch):
    project = tomllib.loads((clone / "pyproject.toml").read_text("utf-8"))["project"]
    into = KEPT / project["version"].removesuffix(".0")
    into.mkdir(exist_ok=True)
    kh = (clone / ".venv/bin/python", clone / "manage.py")
    site = Site(scratch / "sqlite", kh, EMAIL_URL="smtp://127.0.0.1:9")
    site.kh("demo")
    site.python(LEFT_UNFINISHED)
    site.python(DOWNLOADS.format(paths=export_paths(site), into=str(into)))
    (into / "readings.json").write_text(json.dumps(json.loads(site.python(READINGS)), indent=1))
    site.kh("land", "export", "saltmere", into / "land.zip")
    site.kh("backup", into / "backup.zip")
    site.python(SIGNED_IN)
    shutil.rmtree(site.data / "static")  # made again at every start
    shutil.make_archive(into / "data-folder", "zip", site.data)

    key = (site.data / "secret-key").read_text().strip()
    with running_postgres() as server, new_database(server) as url:
        other = Site(scratch / "postgresql", kh, DATABASE_URL=url, KH_SECRET_KEY=key)
        other.kh("restore", into / "backup.zip")
        other.python(SIGNED_IN)
        dump = subprocess.check_output([find_postgres() / "pg_dump", "--no-owner", url])
    (into / "postgresql.sql.gz").write_bytes(gzip.compress(dump))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        keep(Path(sys.argv[1]).resolve(), Path(folder))
