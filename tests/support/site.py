"""A site run as its host runs it: by the `kh` command, in processes of its own.

site = Site(tmp_path)
with site.serve("--demo"):
    player = site.enter("player1").get("/lands/saltmere/")
"""

import os
import subprocess
import sys
from pathlib import Path

from tests.support.processes import PATIENCE, Process, free_port
from tests.support.tab import Tab
from tests.support.wire import Wire

ROOT = Path(__file__).resolve().parents[2]
KH = (sys.executable, ROOT / "manage.py")
NOT_INHERITED = ("KH_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "PYTHONPATH")
# Without its cache, each command would compile the whole project again.
NOT_INHERITED += ("PYTHONDONTWRITEBYTECODE", "IMAP_URL")


def clean_environment(**given):
    kept = {name: v for name, v in os.environ.items() if not name.startswith(NOT_INHERITED)}
    return kept | {name: str(value) for name, value in given.items() if value is not None}


class Site:
    patience = PATIENCE

    def __init__(self, folder, command=KH, **environment):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self.command = folder, folder / "data", command
        self.environment = clean_environment(**{"KH_DATA_DIR": self.data} | environment)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *arguments):
        return subprocess.run(
            [*self.command, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=self.patience,
        )

    def kh(self, *arguments):
        """What the command printed. It must succeed."""
        done = self.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def refusal(self, *arguments):
        """Why the command refused. It must, and with no traceback."""
        done = self.run(*arguments)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        return done.stderr

    def python(self, code):
        return self.kh("shell", "--verbosity=0", "--command", code).strip()

    def serve(self, *arguments):
        return self.start(*self.command, "serve", *arguments)

    def start(self, *command):
        command = [*command, "--port", str(self.port)]
        server = Process(command, self.folder / "serve.log", cwd=self.folder, env=self.environment)
        try:
            server.wait_to_say("Ctrl+C")
        except BaseException:
            server.kill()
            raise
        return server

    def tab(self, path="/"):
        return Tab(client=Wire(self.url), url=path)

    def enter(self, account):
        """A tab signed in to one of the demo's accounts."""
        tab = self.tab()
        token = {"csrfmiddlewaretoken": tab.value("csrfmiddlewaretoken")}
        return tab.send("post", f"/demo/enter/{account}/", token)
