"""`kh model`: the optional model for suggestions by meaning."""

from contextlib import closing
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from acts.meaning import installed
from acts.meaning.download import download
from acts.meaning.installed import ModelError
from acts.meaning.process import ModelProcess


class Command(BaseCommand):
    help = "Download and check the model that suggests by meaning."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("download", help="put it in the data folder, unless it is there")
        actions.add_parser("check", help="say whether it works")

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        fault = _fault()
        if fault and action == "download" and installed.has_packages():
            fault = self._download() if installed.is_on_the_hub() else fault
        if fault:
            raise CommandError(fault)
        self.stdout.write(f"The model in {installed.chosen_folder()} works.")

    def _download(self) -> str:
        self.stderr.write(f"Downloading {installed.chosen_name()}…", style_func=str)
        try:
            download()
        except ModelError as error:
            return str(error)
        return _fault()


def _fault() -> str:
    model = installed.model_in_use()
    if model is None:
        return installed.why_not_in_use()
    try:
        with closing(ModelProcess(model)) as process:
            process.embed(["Light rain"])
    except ModelError as error:
        return str(error)
    return ""
