"""deploy/compose.yaml without Docker: its commands and environment, moved to loopback."""

import re

import yaml

from tests.support.site import ROOT

DEPLOY = ROOT / "deploy"


def services(**variables):
    """Each service, with variables filled in as Compose would from an .env file."""

    def fill(match):
        name, rule, rest = match.groups()
        assert variables.get(name) or rule != ":?", rest
        return str(variables.get(name) or rest)

    text = re.sub(r"\$\{(\w+)(:[-?])?([^}]*)}", fill, (DEPLOY / "compose.yaml").read_text())
    return yaml.safe_load(text)["services"]


def moved(service, places):
    """A service's command and environment, with each address in `places` replaced."""

    def move(value):
        return re.sub(
            "|".join(map(re.escape, places)), lambda old: places[old[0]], str(value or "")
        )

    environment = {name: move(value) for name, value in service.get("environment", {}).items()}
    return [move(word) for word in service["command"]], environment


def files_in_the_image():
    return " ".join(
        re.findall(r"^COPY (.+) \S+$", (DEPLOY / "Dockerfile").read_text(), re.M)
    ).split()


def caddyfile_for_loopback(http_port):
    """The real file, but listening on loopback and leaving this machine's trust store alone."""
    text = (DEPLOY / "Caddyfile").read_text()
    options = f"admin off\nskip_install_trust\ndefault_bind 127.0.0.1\nhttp_port {http_port}"
    assert text.count("admin off") == 1
    return text.replace("admin off", options).replace("lb_try_duration 30s", "lb_try_duration 1s")
