import io

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from PIL import Image, ImageCms

from kh_site.pictures import encoding, writes
from kh_site.pictures.models import Picture
from tests.support.pictures import picture_file


@pytest.fixture
def store(cast):
    def store(file, alt="A map", actor=cast.player1):
        return writes.store_picture(actor=actor, land=cast.land, file=file, alt=alt)

    return store


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "seen"),
    [
        ("JPEG", "RGB", "red", (255, 0, 0, 255)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0, 255)),
        ("PNG", "RGBA", (255, 0, 0, 128), (255, 0, 0, 128)),
        ("PNG", "I;16", 32_896, (128, 128, 128, 255)),
        ("PNG", "1", 1, (255, 255, 255, 255)),
        ("GIF", "P", "red", (255, 0, 0, 255)),
        ("WEBP", "RGB", "red", (255, 0, 0, 255)),
    ],
)
def test_a_picture_is_redrawn_and_looks_the_same(store, kind, mode, colour, seen):
    stored = Image.open(store(picture_file(kind=kind, mode=mode, colour=colour)).file)
    assert (stored.format, stored.size) == ("WEBP", (40, 20))
    assert stored.convert("RGBA").getpixel((5, 5)) == pytest.approx(seen, abs=6)


def test_a_photograph_is_turned_upright_and_loses_everything_but_its_pixels(store):
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Taken at my home"
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = picture_file(kind="JPEG", exif=exif, icc_profile=profile).read()
    picture = store(io.BytesIO(photo + b"<script>my home</script>"))
    assert (picture.width, picture.height) == (20, 40)
    assert b"my home" not in picture.file.read()
    assert not Image.open(picture.file).info.keys() & {"exif", "icc_profile", "xmp"}


def test_a_large_picture_is_scaled_down(store):
    picture = store(picture_file(size=(60_000, 500), kind="JPEG", mode="L"))
    assert (picture.width, picture.height) == Image.open(picture.file).size == (3_000, 25)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (lambda: io.BytesIO(b'<svg xmlns="http://www.w3.org/2000/svg"/>'), "is not a JPEG"),
        (lambda: picture_file(kind="TIFF"), "is not a JPEG"),
        (lambda: io.BytesIO(picture_file(size=(400, 400)).read()[:200]), "is damaged"),
        (lambda: io.BytesIO(bytes(encoding.BYTES_LIMIT + 1)), "may be 20 MB"),
        (lambda: picture_file(size=(5_001, 5_000), mode="1", colour=0), "25 million pixels"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(store, file, cause):
    with pytest.raises(ValidationError) as refusal:
        store(file())
    assert cause in refusal.value.message_dict["picture"][0]
    assert not Picture.objects.exists()


def test_a_picture_needs_a_description_of_a_sensible_length(store):
    assert store(picture_file(), alt=" A\nmap ").alt == "A map"
    for alt, cause in [(" ", "Describe the picture"), ("a" * 301, "301 characters")]:
        with pytest.raises(ValidationError, match=cause):
            store(picture_file(), alt=alt)


def test_only_members_upload_and_only_so_many_a_day(cast, store, monkeypatch):
    monkeypatch.setattr(writes, "PICTURES_PER_DAY", 1)
    store(picture_file())
    with pytest.raises(ValidationError, match="within a day"):
        store(picture_file())
    with pytest.raises(PermissionDenied):
        store(picture_file(), actor=cast.stranger)
