"""Installing the project outside the checkout, with no network."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from tests.support.site import ROOT, clean_environment

PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")


def run(*command, **options):
    done = subprocess.run(
        command, env=clean_environment(), capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr


def copy_source(target, names=None):
    """Those entries of the checkout, or all that are not hidden."""
    target.mkdir()
    for name in names or [".gitignore", *(path.name for path in ROOT.glob("[!.]*"))]:
        if (ROOT / name).is_dir():
            shutil.copytree(
                ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__")
            )
        else:
            shutil.copy(ROOT / name, target / name)
    return target


def locked_environment(folder, lock="requirements.lock"):
    """A virtual environment with the packages of a lock file, borrowed, and no others."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for name in re.findall(r"^([\w.-]+)==", (ROOT / lock).read_text(), re.M):
        with suppress(metadata.PackageNotFoundError):  # it is for another platform
            package = metadata.distribution(name)
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                if not (packages / top).exists():
                    (packages / top).symlink_to(package.locate_file(top))
    celery = Path(sysconfig.get_path("scripts"), "celery").read_text()
    (folder / "bin/celery").write_text(f"#!{folder}/bin/python\n{celery}")
    (folder / "bin/celery").chmod(0o755)
    return folder


def install(source, folder, extra="postgres"):
    """Build a wheel from a path or URL, and install it. Returns the folder of its commands."""
    wheels = folder / "wheels"
    run(*PIP, "wheel", "--no-build-isolation", "--no-deps", "--no-index", "-w", wheels, source)
    (wheel,) = wheels.iterdir()
    lock = f"requirements-{extra}.lock" if extra else "requirements.lock"
    commands = locked_environment(folder / "venv", lock) / "bin"
    wanted = f"{wheel}[{extra}]" if extra else wheel
    run(*PIP, "--python", commands / "python", "install", "--no-index", wanted)
    return commands
