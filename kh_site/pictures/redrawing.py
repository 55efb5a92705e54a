"""Decoding, shrinking and encoding a picture with Pillow. It imports no Django."""

import io
import warnings
from contextlib import suppress
from math import ceil, floor
from typing import IO, Literal, NamedTuple

from PIL import ExifTags, Image, ImageCms, ImageFile, ImageOps

from kh_site.pictures.limits import JPEG_PIXELS_LIMIT, PIXELS_LIMIT, SIDE_LIMIT, WEBP_PIXELS_LIMIT

FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP"]
STRIP_PIXELS = 1_000_000
LANCZOS_REACH = 3  # pixels of the result, on each side
TOO_MANY_PIXELS = (
    f"A picture may have {PIXELS_LIMIT // 10**6} million pixels: "
    f"{JPEG_PIXELS_LIMIT // 10**6} million if it is a JPEG, "
    f"and {WEBP_PIXELS_LIMIT // 10**6} million if it is a WebP or an AVIF. Make that one smaller."
)

#: "plain" is a JPEG, or a PNG if the picture has clear parts.
Output = Literal["webp", "plain"]


class Redrawn(NamedTuple):
    content: bytes
    kind: str
    width: int
    height: int


class Refused(Exception):
    """Its message is for the uploader."""


def open_picture(file: IO[bytes], formats: list[str] = FORMATS) -> Image.Image:
    """The picture, not yet decoded, if its size is allowed."""
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(file, formats=formats)
    except Image.DecompressionBombError as error:
        raise Refused(TOO_MANY_PIXELS) from error
    limits = dict.fromkeys(("JPEG", "MPO"), JPEG_PIXELS_LIMIT)
    limits |= dict.fromkeys(("WEBP", "AVIF"), WEBP_PIXELS_LIMIT)
    if image.width * image.height > limits.get(image.format or "", PIXELS_LIMIT):
        raise Refused(TOO_MANY_PIXELS)
    if max(image.size) > SIDE_LIMIT:
        raise Refused(f"A picture may have {SIDE_LIMIT:,} pixels on a side. Make that one smaller.")
    return image


def shrink(image: Image.Image, longest_side: int) -> Image.Image:
    """A copy that is upright, in sRGB, no larger than it need be, and without metadata."""
    scale = min(1, longest_side / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    image.draft(None, size)
    _decode(image)
    orientation, profile = _orientation(image), image.info.get("icc_profile")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = _resized(image, size, "CMYK" if image.mode == "CMYK" else mode)
    image.close()
    small.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(small, in_place=True)
    small = _in_srgb(small, profile, mode)
    small.info.clear()
    return small


def save(image: Image.Image, output: Output) -> Redrawn:
    kind = "webp" if output == "webp" else "png" if image.mode == "RGBA" else "jpeg"
    out = io.BytesIO()
    image.save(out, kind, quality=86, method=2)
    return Redrawn(out.getvalue(), kind, *image.size)


def _decode(image: Image.Image) -> None:
    """Pillow would keep a WebP's or an AVIF's decoder, with two more copies of the picture."""
    if isinstance(image, ImageFile.ImageFile):
        allocate = image.load_prepare

        def allocate_in_its_place() -> None:
            vars(image).pop("_decoder", None)
            allocate()

        vars(image)["load_prepare"] = allocate_in_its_place
    image.load()
    vars(image).pop("load_prepare", None)


def _orientation(image: Image.Image) -> int:
    # Unreadable tags fail in many ways, and cost the turn but not the picture.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        return int(image.getexif()[ExifTags.Base.Orientation])
    return 1


def _resized(image: Image.Image, size: tuple[int, int], mode: str) -> Image.Image:
    """A strip at a time, since converting and resizing would each copy the whole picture."""
    small = Image.new(mode, size)
    ratio = image.height / small.height
    rows, margin = ceil(STRIP_PIXELS / image.width / ratio), LANCZOS_REACH * ratio + 1
    for top in range(0, small.height, rows):
        bottom = min(top + rows, small.height)
        start, end = top * ratio, min(bottom * ratio, image.height)
        first, last = max(0, floor(start - margin)), min(image.height, ceil(end + margin))
        strip = _in_mode(image.crop((0, first, image.width, last)), mode)
        box = (0, start - first, image.width, end - first)
        strip = strip.resize((small.width, bottom - top), Image.Resampling.LANCZOS, box)
        small.paste(strip, (0, top))
    return small


def _in_mode(image: Image.Image, mode: str) -> Image.Image:
    if image.mode.startswith("I"):
        # Sixteen-bit grey would otherwise be clipped to white.
        image = image.convert("I").point(lambda level: level / 257).convert("L")
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: Image.Image, profile: bytes | None, mode: str) -> Image.Image:
    if profile:
        try:
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, own, srgb, outputMode=mode) or image
        except (ImageCms.PyCMSError, OSError):
            pass  # A broken profile costs a little colour, and not the picture.
    return _in_mode(image, mode)
