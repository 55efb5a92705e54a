from django.contrib import messages
from django.contrib.auth import logout
from django.core.cache import cache
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from acts.leaving.archive import archive_of
from acts.leaving.deleting import delete_account, is_last_administrator
from acts.leaving.forms import DeleteForm
from kh_site import clock
from kh_site.lands.models import Land
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form, signed_in_page
from kh_site.write_lock import without_waiting

DOWNLOADS_PER_HOUR = 20


@signed_in_page
def data(request: SignedInRequest) -> HttpResponse:
    lands = Land.objects.joined_by(request.viewer)
    return render(request, "acts/leaving/data.html", {"lands": lands})


@signed_in_page
def data_file(request: SignedInRequest) -> HttpResponseBase:
    key = f"data-downloads:{request.user.pk}:{clock.now():%j-%H}"
    so_far = cache.get(key, 0)
    if so_far >= DOWNLOADS_PER_HOUR:
        limit = f"{DOWNLOADS_PER_HOUR} downloads within an hour is this site’s limit."
        messages.error(request, f"{limit} Try again later.")
        return redirect("account_data")
    without_waiting(lambda: cache.set(key, so_far + 1, 3600))
    name = f"{request.user.username}-{clock.now():%Y-%m-%d}.zip"
    return FileResponse(archive_of(request.user), as_attachment=True, filename=name)


@signed_in_form
def delete(request: SignedInRequest) -> HttpResponse:
    form = DeleteForm(posted(request), request.user)
    if form.is_valid():
        with refusals_on(form):
            delete_account(actor=request.user, heirs=form.heirs())
            logout(request)
            messages.success(request, "Your account is deleted. Thank you for the stories.")
            return redirect("home")
    context = {"form": form, "is_last_administrator": is_last_administrator(request.user)}
    return render(request, "acts/leaving/delete.html", context)
