"""Serving and changing a Land's banner."""

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from kh_site.banners.forms import BannerForm
from kh_site.banners.models import Banner
from kh_site.banners.writes import describe_banner, set_banner
from kh_site.lands.access import land_to_run
from kh_site.pictures.forms import PictureForm
from kh_site.pictures.responses import picture_response
from kh_site.pictures.writes import store_picture
from kh_site.web.forms import posted, refusal_as_message, refusals_on
from kh_site.web.http import Request, SignedInRequest, signed_in_form
from kh_site.web.versions import shown_in

BANNER_SIDE = 1_600


@require_safe
def banner(request: Request, slug: str) -> HttpResponseBase:
    banners = Banner.objects.visible_to(request.viewer).select_related("picture")
    found = get_object_or_404(banners, land__slug=slug)
    return picture_response(found.picture, request, is_secret=False)


@signed_in_form
def change_banner(request: SignedInRequest, slug: str) -> HttpResponse:
    actor, land = request.user, land_to_run(request.viewer, slug)
    shown = shown_in(request.POST).get("banner")
    if "remove" in request.POST:
        with refusal_as_message(request):
            set_banner(actor=actor, land=land, picture=None, shown=shown)
        return redirect("change_banner", slug)
    current = Banner.objects.visible_to(request.viewer).filter(land=land).first()
    kind = BannerForm if current else PictureForm
    form = kind(posted(request), request.FILES or None, initial={"alt": str(current or "")})
    if form.is_valid():
        with refusals_on(form):
            file, alt = form.cleaned_data["picture"], form.cleaned_data["alt"]
            if file:
                picture = store_picture(
                    actor=actor, land=land, file=file, alt=alt, longest_side=BANNER_SIDE
                )
                set_banner(actor=actor, land=land, picture=picture, shown=shown)
            else:
                describe_banner(actor=actor, land=land, alt=alt, shown=shown)
            return redirect(land)
    context = {"land": land, "tab": "settings", "form": form, "banner": current}
    return render(request, "kh_site/banners/change.html", context)
