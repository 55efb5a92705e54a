from kh_site.banners.writes import set_banner
from kh_site.pictures.writes import store_picture
from tests.support.portraits import a_png


def give_banner(actor, land, alt="Roofs at dusk"):
    picture = store_picture(actor=actor, land=land, file=a_png(), alt=alt)
    set_banner(actor=actor, land=land, picture=picture)
    return picture
