from kh_site.pictures.forms import PictureField, PictureForm


class BannerForm(PictureForm):
    """Without a picture, it changes only the description."""

    picture = PictureField(label="Picture", required=False)
