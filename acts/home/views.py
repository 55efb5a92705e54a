from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from kh_site.lands.models import Land
from kh_site.web.http import Request


@require_safe
def home(request: Request) -> HttpResponse:
    return render(request, "acts/home/home.html", {"lands": Land.objects.joined_by(request.viewer)})
