import io
import os
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command

from kh_site import address, environment
from kh_site.accounts.first_administrator import first_administrator_path
from kh_site.environment import bracketed, is_loopback
from kh_site.machine import usual_workers
from kh_site.serving import folder, kinds, locks
from kh_site.serving.prepare import has_migrations_to_run, prepare
from kh_site.serving.processes import call_apart
from kh_site.serving.server import Server, free_address


class Command(BaseCommand):
    help = "Bring the database up to date, then serve the site."
    requires_system_checks = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # `kh` looks for the whole word --demo, before the settings are read.
        return super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="serve the demo, in its own folder")
        parser.add_argument(
            "--with-model", action="store_true", help="first download the model for suggestions"
        )
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 for any")
        parser.add_argument(
            "--workers",
            type=int,
            default=usual_workers(),
            help="processes (default: by the cores and memory, here %(default)s)",
        )
        parser.add_argument("--threads", type=int, default=4, help="for pages (default: 4)")

    def handle(self, *, host: str, port: int, workers: int, threads: int, **options: Any) -> None:
        _require_within("--port", port, 0, 65535)
        _require_within("--workers", workers, 1, 64)
        _require_within("--threads", threads, 1, 64)
        host = host.strip("[]").lower()
        _refuse_exposure(host)
        ip, port = free_address(host, port)
        _settle_site_url(host, ip, port)
        folder.create(settings.DATA_DIR)
        with locks.serving():
            address.note()
            # Done here, a first start or an upgrade would leave this process 140 MB the larger.
            if kinds.of_folder() is None or has_migrations_to_run():
                call_apart(_get_ready_apart)
            else:
                self.get_ready()
            if options["with_model"]:
                call_command("model", "download", stdout=self.stdout)
            lines = _welcome(f"http://{bracketed(host)}:{port}")
            Server(
                ip, port, workers=workers, threads=threads, on_ready=lambda: self.say(lines)
            ).run()
        with suppress(OSError):  # its terminal may have closed
            self.say("Stopped.")

    def get_ready(self) -> None:
        prepare(self.say)
        if settings.DEMO:
            with locks.preparing():
                call_command("demo", stdout=io.StringIO(), skip_checks=True)

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def _get_ready_apart() -> None:
    Command().get_ready()


def _require_within(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise CommandError(f"{option} must be from {least} to {most}.")


def _refuse_exposure(host: str) -> None:
    if settings.DEBUG:
        raise CommandError("KH_DEBUG shows secrets to readers. Unset it, or use `kh runserver`.")
    named = urlsplit(settings.SITE_URL).hostname or ""
    if settings.DEMO and not (is_loopback(host) and is_loopback(named)):
        raise CommandError(
            "Anyone may enter the demo's accounts, so it serves on loopback only. "
            "Leave out --host and KH_SITE_URL, or start a real site without --demo."
        )


def _settle_site_url(host: str, ip: str, port: int) -> None:
    if environment.text("KH_SITE_URL"):
        return
    if ip in ("0.0.0.0", "::"):
        raise CommandError(
            f"To serve on {host}, set KH_SITE_URL to the address that readers will type, "
            "such as https://play.example.org."
        )
    # The workers read it from the environment.
    settings.SITE_URL = os.environ["KH_SITE_URL"] = f"http://{bracketed(host)}:{port}"


def _welcome(listening: str) -> str:
    name = "The demo" if settings.DEMO else "Kingdoms and Honor"
    lines = [f"{name} is at {settings.SITE_URL}/"]
    if listening != settings.SITE_URL:
        lines.append(f"It is listening on {listening}/")
    url = urlsplit(settings.SITE_URL)
    if url.scheme == "http" and not is_loopback(url.hostname or ""):
        lines.append("Passwords cross the network in the clear. Put an HTTPS proxy in front.")
    if not settings.DEMO and (path := first_administrator_path()):
        lines.append(
            f"Make the first Administrator with this one-time link: {settings.SITE_URL}{path}"
        )
    lines.append(f"Its data is in {settings.DATA_DIR}. Press Ctrl+C to stop.")
    return "\n".join(lines)
