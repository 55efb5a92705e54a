"""The `kh` command."""

import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kh_site.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(["kh", *sys.argv[1:]])
