"""The program that redraws a large picture, within a limit of memory.

Its arguments are the longest side and the output, and its standard input is the file. It writes a
line of JSON, then the picture. If it is short of memory, it fails and writes nothing.
"""

import json
import mmap
import resource
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from PIL import AvifImagePlugin, Image, PngImagePlugin

from kh_site.pictures import redrawing
from kh_site.pictures.limits import MEMORY_LIMIT, NOTES_LIMIT, WEBP_PIXELS_LIMIT
from kh_site.pictures.redrawing import Output, Refused

DAMAGED = "That file is damaged, or is not a JPEG, PNG, WebP, GIF, AVIF or BMP picture."
LONG_NOTES = (
    f"That picture holds over {NOTES_LIMIT // 2**20} MB of an editor’s notes. "
    "Save a copy without its metadata."
)


def main(longest_side: str, output: str) -> None:
    # Editors keep their history in a PNG's text, and often far more than Pillow's one megabyte.
    PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = NOTES_LIMIT
    AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    with suppress(OSError):  # if Linux must kill something, let it be this and not the site
        Path("/proc/self/oom_score_adj").write_text("1000")
    try:
        small = _read(sys.stdin.buffer, int(longest_side))
    except Refused as refusal:
        print(json.dumps({"refusal": str(refusal)}))
        return
    content, *facts = redrawing.save(small, cast(Output, output))
    sys.stdout.buffer.write(json.dumps({"facts": facts}).encode() + b"\n" + content)


def _read(file: IO[bytes], longest_side: int) -> Image.Image:
    # Opening a WebP reserves two canvases, unused as yet. The limit would hide their size.
    is_webp = file.read(12)[8:] == b"WEBP"
    file.seek(0)
    needed = 8 * WEBP_PIXELS_LIMIT if is_webp else 0
    if not is_webp:
        _limit_memory()
    image = None
    try:
        image = redrawing.open_picture(file)
        needed = _bytes_to_decode(image)
        _limit_memory()
        return redrawing.shrink(image, longest_side)
    except (Refused, MemoryError):
        raise
    except Exception as error:  # a bad file fails in many ways
        if "MAX_TEXT" in str(error):
            raise Refused(LONG_NOTES) from None
    # Decoders report a lack of memory as a bad file. It was bad only if there is room for it.
    del image
    mmap.mmap(-1, needed + 2**23, flags=mmap.MAP_PRIVATE).close()
    raise Refused(DAMAGED)


def _bytes_to_decode(image: Image.Image) -> int:
    each = 12 if image.format in ("WEBP", "AVIF") else 4
    if image.info.get("progressive"):
        each += 2 * len(image.getbands())
    return each * image.width * image.height


def _limit_memory() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or soft > MEMORY_LIMIT:
        with suppress(ValueError, OSError):  # macOS may refuse
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))


if __name__ == "__main__":
    main(*sys.argv[1:])
