from io import BytesIO
from zipfile import ZipFile

from PIL import Image

from acts.chronicle.edition import Edition
from acts.chronicle.export import write_export
from kh_site.lands.viewer import Viewer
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


def chronicle_of(land, user, format="md"):
    """All that `user` may read of a Land. The same story always gives the same bytes."""
    with write_export(Edition(Viewer(user), land, with_ooc=True, with_acts=True), format) as file:
        return file.read()
