from io import BytesIO
from zipfile import ZipFile

from PIL import Image

from kh_site.pictures.writes import store_picture


def text_of(file):
    """All the text in a download, whether or not it is zipped."""
    if not file.startswith(b"PK"):
        return file.decode()
    with ZipFile(BytesIO(file)) as archive:
        return "\n".join(archive.read(name).decode(errors="replace") for name in archive.namelist())


def picture_markup(user, land, alt, mode="RGB"):
    """Uploads a picture, and gives the markup that shows it."""
    file = BytesIO()
    Image.new(mode, (40, 30)).save(file, "PNG")
    file.seek(0)
    stored = store_picture(actor=user, land=land, file=file, alt=alt)
    return f"![{alt}]({stored.get_absolute_url()})"
