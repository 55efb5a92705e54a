"""Pictures that are costly to decode, and the memory of a running site."""

import io
import os
from contextlib import suppress
from pathlib import Path

from PIL import Image


def picture(side, kind, mode="RGBA", **options):
    cells = side // 64
    noise = Image.frombytes(mode, (cells, cells), os.urandom(cells * cells * len(mode)))
    file = io.BytesIO()
    noise.resize((side, side), Image.Resampling.NEAREST).save(file, kind, **options)
    return file.getvalue()


def lossless_webp(side):
    return picture(side, "WEBP", lossless=True, method=0, quality=0)


def megabytes_of(group):
    """The memory of a process group, with what its processes share counted once."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if os.getpgid(int(process.name)) == group:
                total += int((process / "smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return total / 1024
