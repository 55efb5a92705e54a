"""Redraws an upload, so that nothing of the file reaches a reader but its pixels."""

import io
import threading
import warnings
from contextlib import suppress
from math import ceil
from typing import IO, NamedTuple

from django.core.exceptions import ValidationError
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

BYTES_LIMIT = 20 * 2**20
PIXELS_LIMIT = 25_000_000
#: Above a phone's largest photograph. A JPEG can be decoded small, in a fraction of the memory.
JPEG_PIXELS_LIMIT = 52_000_000
#: The text inside a PNG, once unpacked.
NOTES_LIMIT = 64 * 2**20
#: Enough to read the place names on a map.
LONGEST_SIDE = 3_000
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP"]
_KINDS = "a JPEG, PNG, WebP, GIF, AVIF or BMP"
# The largest picture takes a few hundred megabytes to redraw, and a small host has room for one.
_ONE_AT_A_TIME = threading.Lock()
# Editors keep their history in a PNG's text, and often far more than Pillow's one megabyte.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = NOTES_LIMIT


class Encoded(NamedTuple):
    webp: bytes
    width: int
    height: int


def encode(file: IO[bytes], longest_side: int = LONGEST_SIDE) -> Encoded:
    """Upright, in sRGB, no larger than it need be, and without its metadata."""
    size = file.seek(0, io.SEEK_END)
    if size > BYTES_LIMIT:
        raise ValidationError(
            f"That file is {size / 2**20:.1f} MB. A picture may be {BYTES_LIMIT // 2**20} MB."
        )
    file.seek(0)
    try:
        with _ONE_AT_A_TIME:
            image = _redraw(_open(file), longest_side)
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if "MAX_TEXT" in str(error):
            raise ValidationError(
                f"That picture holds over {NOTES_LIMIT // 2**20} MB of an editor’s notes. "
                "Save a copy without its metadata."
            ) from error
        raise ValidationError(f"That file is damaged, or is not {_KINDS} picture.") from error
    out = io.BytesIO()
    image.save(out, "WEBP", quality=86, method=2)
    return Encoded(out.getvalue(), *image.size)


def _open(file: IO[bytes]) -> Image.Image:
    too_large = (
        f"A picture may have {PIXELS_LIMIT // 10**6} million pixels, "
        f"or {JPEG_PIXELS_LIMIT // 10**6} million if it is a JPEG. Make that one smaller."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(file, formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise ValidationError(too_large) from error
    limit = JPEG_PIXELS_LIMIT if image.format in ("JPEG", "MPO") else PIXELS_LIMIT
    if image.width * image.height > limit:
        raise ValidationError(too_large)
    return image


def _redraw(image: Image.Image, longest_side: int) -> Image.Image:
    scale = longest_side / max(image.size)
    image.draft(None, (ceil(image.width * scale), ceil(image.height * scale)))
    _turn_upright(image)
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        # Sixteen-bit grey would otherwise be clipped to white.
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    if image.mode not in (mode, "CMYK"):
        image = image.convert(mode)
    image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    image = _in_srgb(image, profile, mode)
    image.info.clear()
    return image


def _turn_upright(image: Image.Image) -> None:
    image.load()
    # Pillow would write the other tags back, and fails on one of the wrong type. Unreadable tags
    # fail in many ways, and cost the turn but not the picture.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        tags = image.getexif()
        for tag in set(tags) - {ExifTags.Base.Orientation}:
            del tags[tag]
        ImageOps.exif_transpose(image, in_place=True)


def _in_srgb(image: Image.Image, profile: bytes | None, mode: str) -> Image.Image:
    if profile:
        try:
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, own, srgb, outputMode=mode) or image
        except (ImageCms.PyCMSError, OSError):
            pass  # A broken profile costs a little colour, and not the picture.
    return image.convert(mode)
