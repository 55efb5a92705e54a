import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


def picture_file(size=(40, 20), kind="PNG", mode="RGB", colour="red", **options):
    """An upload of one flat colour."""
    out = io.BytesIO()
    Image.new(mode, size, colour).save(out, kind, **options)
    return SimpleUploadedFile(f"map.{kind.lower()}", out.getvalue())
