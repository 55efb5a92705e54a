"""Redraws an upload, so that nothing of the file reaches a reader but its pixels.

A large picture is redrawn in a process of its own, one at a time on the machine. That limits its
memory, and gives all of it back.
"""

import io
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from PIL import PngImagePlugin

from kh_site.memory import give_back, one_at_a_time
from kh_site.numbers import size_in_words
from kh_site.pictures import redrawing
from kh_site.pictures.limits import BYTES_LIMIT, SECONDS_LIMIT
from kh_site.pictures.redrawing import Output, Redrawn

logger = logging.getLogger(__name__)

#: Enough to read the place names on a map.
LONGEST_SIDE = 3_000
#: A picture within both is not worth a process.
SMALL_BYTES, SMALL_PIXELS = 2**19, 300_000
#: An AVIF's frame may be larger than its header says.
SMALL_FORMATS = [each for each in redrawing.FORMATS if each != "AVIF"]
SHORT_OF_MEMORY = "The site has too little memory for that picture. Make it smaller, or try later."
TOO_SLOW = "That picture took too long to redraw. Make it smaller, or try later."
PngImagePlugin.MAX_TEXT_MEMORY = 2**20  # the child allows more


class Encoded(NamedTuple):
    webp: bytes
    width: int
    height: int


def encode(file: IO[bytes], longest_side: int = LONGEST_SIDE) -> Encoded:
    """Upright, in sRGB, no larger than it need be, and without its metadata."""
    size = file.seek(0, io.SEEK_END)
    if size > BYTES_LIMIT:
        raise ValidationError(
            f"That file is {size / 2**20:.1f} MB. A picture may be {size_in_words(BYTES_LIMIT)}."
        )
    redrawn = redraw(file, longest_side, "webp")
    return Encoded(redrawn.content, redrawn.width, redrawn.height)


def redraw(file: IO[bytes], longest_side: int, output: Output) -> Redrawn:
    small = _redraw_if_small(file, longest_side, output)
    return small or _redraw_in_child(file, longest_side, output)


def _redraw_if_small(file: IO[bytes], longest_side: int, output: Output) -> Redrawn | None:
    if file.seek(0, io.SEEK_END) > SMALL_BYTES:
        return None
    file.seek(0)
    try:
        image = redrawing.open_picture(io.BytesIO(file.read()), SMALL_FORMATS)
        if image.width * image.height > SMALL_PIXELS:
            return None
        return redrawing.save(redrawing.shrink(image, longest_side), output)
    except redrawing.Refused as refusal:
        raise ValidationError(str(refusal)) from None
    except Exception:  # the child can tell a bad file from a lack of memory
        return None


def _redraw_in_child(file: IO[bytes], longest_side: int, output: Output) -> Redrawn:
    command = [sys.executable, "-P", "-m", "kh_site.pictures.child", str(longest_side), output]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with one_at_a_time("pictures"), tempfile.TemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        give_back()  # the room that the child needs
        try:
            done = subprocess.run(
                command, stdin=copy, capture_output=True, env=environment, timeout=SECONDS_LIMIT
            )
        except subprocess.TimeoutExpired:
            raise ValidationError(TOO_SLOW) from None
    if done.returncode:
        # Its last line names the error.
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].partition(":")[0]
        logger.warning("A picture was not redrawn: exit status %s. %s", done.returncode, cause)
        raise ValidationError(SHORT_OF_MEMORY)
    line, _, content = done.stdout.partition(b"\n")
    answer = json.loads(line)
    if "refusal" in answer:
        raise ValidationError(answer["refusal"])
    return Redrawn(content, *answer["facts"])
