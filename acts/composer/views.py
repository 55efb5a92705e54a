"""Views behind the composer: a writer's drafts, names to address, and pictures."""

from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from acts.composer.access import is_secret, picture_to_see
from acts.composer.places import places_of
from acts.scenes.access import scene_to_read
from acts.scenes.reading import cast_for
from characters.sheets.models import Character
from kh_site import prose
from kh_site.drafts.models import Draft
from kh_site.lands.access import land_to_play
from kh_site.pictures.forms import PictureForm
from kh_site.pictures.models import Picture
from kh_site.pictures.responses import picture_response
from kh_site.pictures.writes import store_picture
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import Request, SignedInRequest, signed_in_form, signed_in_page
from kh_site.web.paging import paged

RECENT_PICTURES = 12
DRAFTS_ON_A_PAGE = 20


@signed_in_page
def drafts(request: SignedInRequest) -> HttpResponse:
    """Every unsent text, even one whose scene has closed and has no box left to show it."""
    unsent = paged(Draft.objects.visible_to(request.viewer), request.GET, DRAFTS_ON_A_PAGE)
    places = places_of(request.viewer, [draft.key for draft in unsent]) if unsent else {}
    context = {"drafts": [(draft, places.get(draft.key)) for draft in unsent], "page": unsent}
    return render(request, "acts/composer/drafts.html", context)


@signed_in_page
def names(request: SignedInRequest, slug: str) -> HttpResponse:
    """The Characters that the writer may address, those of the scene first, and their languages."""
    viewer, land = request.viewer, land_to_play(request.viewer, slug)
    scene = scene_to_read(viewer, request.GET["scene"]) if "scene" in request.GET else None
    if scene and scene.land_id != land.pk:
        raise Http404
    here = set(cast_for(viewer, scene)) if scene else set()
    inside = set(scene.members.values_list("user", flat=True)) if scene else set()
    known = Character.objects.visible_to(viewer).active().on_roster().filter(land=land)
    found = [
        {
            "name": one.name,
            "mayRead": one.player_id not in (None, request.user.pk)
            and (one in here or one.player_id in inside or not (scene and scene.is_private)),
            "isHere": one in here,
        }
        for one in sorted(known, key=lambda one: (one not in here, one.is_npc, one.name))
    ]
    languages = land.languages.visible_to(viewer).values_list("name", flat=True)
    return JsonResponse({"characters": found, "languages": list(languages)})


@require_safe
def picture(request: Request, public_id: str) -> HttpResponseBase:
    found = picture_to_see(request.viewer, public_id)
    return picture_response(found, request, is_secret=is_secret(found))


@signed_in_form
def add_picture(request: SignedInRequest, slug: str) -> HttpResponse:
    """A page of its own without JavaScript. The composer is answered in JSON."""
    land = land_to_play(request.viewer, slug)
    form = PictureForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            file, alt = form.cleaned_data["picture"], form.cleaned_data["alt"]
            stored = store_picture(actor=request.user, land=land, file=file, alt=alt)
            if request.htmx:
                return JsonResponse({"markup": _markup(stored)})
            return redirect(f"{request.path}#added")
    if request.htmx and form.is_bound:
        return JsonResponse({"errors": [text for texts in form.errors.values() for text in texts]})
    own = land.pictures.filter(uploaded_by=request.user, portrait_of=None, banners=None)
    added = [(one, _markup(one)) for one in own.order_by("-pk")[:RECENT_PICTURES]]
    context = {"land": land, "form": form, "added": added}
    return render(request, "acts/composer/add_picture.html", context)


def _markup(picture: Picture) -> str:
    return prose.picture_markup(picture.public_id, picture.alt, (picture.width, picture.height))
