import io
import struct

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from PIL import Image, ImageChops, ImageCms
from PIL.PngImagePlugin import PngInfo

from kh_site.pictures import encoding, limits, redrawing, writes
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
        (lambda: io.BytesIO(bytes(limits.BYTES_LIMIT + 1)), "may be 20 MB"),
        (lambda: picture_file(size=(5_001, 5_000), mode="1", colour=0), "25 million pixels"),
        (lambda: picture_file(size=(1, 65_536), mode="1", colour=0), "65,535 pixels on a side"),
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


def exif(*entries):
    """Each entry is a tag, a type, a count and four bytes, however badly they agree."""
    fields = b"".join(struct.pack(">HHI4s", *entry) for entry in entries)
    return b"Exif\0\0MM\0*\0\0\0\x08" + struct.pack(">H", len(entries)) + fields + bytes(4)


SIDEWAYS = (0x0112, 3, 1, b"\0\x06\0\0")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "mistyped",
    [(0x011A, 2, 3, b"72\0\0"), (0x0128, 2, 4, b"inch"), (0x8769, 2, 2, b"x\0\0\0")],
    ids=["resolution", "unit", "pointer"],
)
def test_a_mistyped_exif_tag_neither_fails_nor_leaves_a_photo_sideways(kind, mistyped):
    encoded = encoding.encode(picture_file((40, 20), kind, exif=exif(SIDEWAYS, mistyped)))
    assert (encoded.width, encoded.height) == (20, 40)


def test_exif_that_is_nonsense_costs_only_the_turn():
    assert encoding.encode(picture_file((40, 20), exif=b"Exif\0\0nonsense")).width == 40


def test_an_editors_long_notes_are_dropped_and_endless_ones_are_named():
    def with_notes(size):
        notes = PngInfo()
        notes.add_itxt("XML:com.adobe.xmp", "x" * size, zip=True)
        return picture_file(pnginfo=notes)

    assert encoding.encode(with_notes(3 * 2**20)).width == 40
    with pytest.raises(ValidationError, match="over 64 MB of an editor’s notes"):
        encoding.encode(with_notes(limits.NOTES_LIMIT + 2**20))


def test_a_damaged_avif_is_named_as_damaged():
    damaged = picture_file(kind="AVIF").read()[:-25] + b"\xff" * 25
    with pytest.raises(ValidationError, match="damaged"):
        encoding.encode(io.BytesIO(damaged))


@pytest.mark.parametrize("mode", ["RGB", "P", "L"])
def test_shrinking_in_strips_leaves_no_seams(monkeypatch, mode):
    monkeypatch.setattr(redrawing, "STRIP_PIXELS", 5_000)
    image = Image.effect_noise((301, 457), 80).convert(mode)
    whole = image.convert("RGB").resize((132, 200), Image.Resampling.LANCZOS)
    difference = ImageChops.difference(redrawing.shrink(image, 200), whole)
    assert max(most for _, most in difference.getextrema()) <= 1
