"""A chronicle's pictures, read from storage and converted for each format."""

import base64
from io import BytesIO

from kh_site.pictures.encoding import redraw
from kh_site.pictures.models import Picture

#: Every upload is re-encoded as this.
MEDIA_TYPE = "image/webp"
LONGEST_SIDE = 2000


def content(picture: Picture) -> bytes | None:
    """None if the file is lost: that must not cost a reader the story."""
    try:
        with picture.file.storage.open(str(picture.file.name)) as file:
            return bytes(file.read())
    except FileNotFoundError:
        return None


def data_address(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def embedded(picture: Picture) -> str | None:
    data = content(picture)
    return None if data is None else data_address(data, MEDIA_TYPE)


def for_e_readers(data: bytes) -> tuple[bytes, str]:
    """The picture as a JPEG, or as a PNG if it has clear parts. Few e-readers show WebP."""
    redrawn = redraw(BytesIO(data), LONGEST_SIDE, "plain")
    return redrawn.content, redrawn.kind
