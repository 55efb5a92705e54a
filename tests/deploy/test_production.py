"""The commands of deploy/compose.yaml, on real PostgreSQL and Redis behind real Caddy."""

import re
import shutil
import ssl
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.deploy import compose
from tests.deploy.installing import copy_source, install
from tests.support.bucket import CREDENTIALS
from tests.support.cast import PASSWORD
from tests.support.postgres import new_database
from tests.support.processes import Process, free_port, is_listening, wait_until
from tests.support.servers import SmtpServer, words_of
from tests.support.site import Site, clean_environment
from tests.support.tab import Tab
from tests.support.turn import MARKER, assert_styled, become_administrator, play_a_turn
from tests.support.wire import Wire

RESET_LINK = re.compile(r"https://[\w:]+/accounts/password/reset/key/[\w-]+/")


@pytest.fixture
def production(postgres, tmp_path):
    for program in ("caddy", "redis-server"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
    commands = install(copy_source(tmp_path / "image", compose.files_in_the_image()), tmp_path)
    smtp, (web, redis, https, http) = SmtpServer(), (free_port() for _ in range(4))
    services = compose.services(
        DOMAIN=f"localhost:{https}", POSTGRES_PASSWORD="x", EMAIL_URL=smtp.url
    )
    (tmp_path / "Caddyfile").write_text(compose.caddyfile_for_loopback(http))
    with ExitStack() as stack:
        places = {
            "postgres://kh:x@postgres:5432/kh": stack.enter_context(new_database(postgres)),
            "redis:6379": f"127.0.0.1:{redis}",
            "web:8000": f"127.0.0.1:{web}",
            "0.0.0.0": "127.0.0.1",
            "8000": str(web),
            "/etc/caddy": str(tmp_path),
        }
        home = {f"XDG_{kind}_HOME": tmp_path for kind in ("DATA", "CONFIG")}
        image = clean_environment(KH_DATA_DIR=tmp_path / "site/data", **home)
        image["PATH"] = f"{commands}:{image['PATH']}"
        running = {}

        def start(name, *more):
            command, environment = compose.moved(services[name], places)
            log, environment = tmp_path / f"{name}.log", image | environment
            running[name] = Process([*command, *more], log, cwd=tmp_path, env=environment)
            return stack.enter_context(running[name])

        stack.enter_context(smtp)
        start("redis", "--bind", "127.0.0.1", "--port", str(redis)).wait_to_say("Ready")
        start("proxy").wait_to_say("certificate obtained successfully")
        start("web").wait_to_say("Ctrl+C")
        health_check = services["web"]["healthcheck"]["test"][1:]
        probe, _ = compose.moved({"command": health_check}, places)
        with Process(probe, tmp_path / "health.log", env=image) as health:
            assert health.popen.wait() == 0, health.output
        start("worker")
        start("beat")
        assert running.keys() | {"postgres"} == services.keys()

        trust = ssl.create_default_context(cafile=tmp_path / "caddy/pki/authorities/local/root.crt")
        yield SimpleNamespace(
            running=running,
            smtp=smtp,
            web_port=web,
            site=Site(tmp_path / "site", **compose.moved(services["web"], places)[1]),
            tab=lambda path: Tab(client=Wire(f"https://localhost:{https}", trust), url=path),
        )


def test_production_plays_a_turn_over_https_and_logs_no_secret(production):
    running, site, tab = production.running, production.site, production.tab
    assert "no issues (0 silenced)" in site.kh("check", "--deploy", "--fail-level=WARNING")

    administrator = become_administrator(tab("/"), running["web"].output)
    assert administrator.get("/administration/").status == 200
    assert "max-age" in administrator.response.headers["Strict-Transport-Security"]
    assert all(administrator.client.cookies[name]["secure"] for name in ("sessionid", "csrftoken"))
    assert_styled(administrator)

    site.python("from tests.support.cast import make_cast; make_cast()")
    player, creator = (
        tab("/accounts/login/").submit("Sign in", login=name, password=PASSWORD)
        for name in ("player1", "creator")
    )
    play_a_turn(player, creator)

    # Only the worker sends mail, and only beat queues what is scheduled.
    tab("/accounts/password/reset/").submit("Send the link", email="player2@example.com")
    mails = production.smtp.messages
    link = wait_until(lambda: RESET_LINK.search("".join(map(words_of, mails))), "the mail")[0]
    assert tab(link).page.select("[name=password1]")
    wait_until(lambda: site.python("print(Schedule.objects.count())") != "0", "beat")
    assert tab("/healthz").status == 200

    # The site itself would hang up on a sender who is still sending, and Caddy would say 502.
    for _ in range(3):
        refused = tab("/").client.request("POST", "/", None, {"Content-Length": 2**25 + 1})
        assert (refused.status_code, b"more than 32 MB" in refused.content) == (413, True)
        assert "Granian" not in refused.headers.get_all("Server")[-1].title()

    site.kh("backup", "site.zip")
    elsewhere = Site(site.folder / "elsewhere", DATABASE_URL=site.environment["DATABASE_URL"])
    assert "is using the database" in elsewhere.refusal("restore", "--replace", "../site.zip")

    assert tab("/").send("post", link, {"body": MARKER}).status == 403
    assert running["web"].stop() == 0
    assert not is_listening(production.web_port)
    assert tab(link).status == 502
    running["proxy"].wait_to_say("502")

    logs = "".join(process.output for process in running.values())
    assert "403 POST" in logs
    for secret in (MARKER, PASSWORD, link.split("/")[-2], player.client.cookies["sessionid"].value):
        assert secret not in logs


def test_compose_hands_on_every_variable_of_the_example():
    names = re.findall(r"^#?([A-Z_]+)=", (compose.DEPLOY / "env.example").read_text(), re.M)
    services = compose.services(**{name: f"zz{name}zz" for name in names})
    assert {*CREDENTIALS} <= {*names} & services["worker"]["environment"].keys()
    assert [name for name in names if f"zz{name}zz" not in str(services)] == []
