"""The HTTP response for a picture."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.utils.cache import get_conditional_response

from kh_site.pictures.models import Picture


def picture_response(
    picture: Picture, request: HttpRequest, *, is_secret: bool = True
) -> HttpResponseBase:
    """The picture, for a reader who has been checked. A repeat is a quick 304.

    The browser asks each time, so a picture goes out of reach when its post does. One that
    is a secret from some of its Land is not kept on the device at all.
    """
    tag = f'"{picture.public_id}"'
    response: HttpResponseBase | None = get_conditional_response(request, etag=tag)
    if response is None:
        try:
            file = picture.file.storage.open(picture.file.name or "")
        except FileNotFoundError as error:
            raise Http404 from error
        response = FileResponse(file, content_type="image/webp", filename="picture.webp")
    response["ETag"] = tag
    response["Cache-Control"] = "private, no-store" if is_secret else "private, no-cache"
    return response
