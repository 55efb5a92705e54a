from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from characters.sheets.writes import set_portrait
from kh_site.pictures.writes import store_picture


def a_png(size=(40, 30)):
    file = BytesIO()
    Image.new("RGB", size, "teal").save(file, "PNG")
    return SimpleUploadedFile("face.png", file.getvalue())


def give_portrait(actor, character):
    picture = store_picture(actor=actor, land=character.land, file=a_png(), alt="A face in shadow")
    set_portrait(actor=actor, character=character, picture=picture)
