"""The page on which a member follows or mutes a scene."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.notices.following import Level, choose_level, levels_in
from acts.scenes.access import scene_to_play
from kh_site.web.forms import posted
from kh_site.web.http import SignedInRequest, signed_in_form

DONE = {
    Level.FOLLOW: "You will be told of every post in “{}”.",
    Level.USUAL: "Your notices from “{}” are as usual.",
    Level.MUTE: "“{}” is muted.",
}


class LevelForm(forms.Form):
    level = forms.ChoiceField(label="Notices from here", choices=Level, widget=forms.RadioSelect)


@signed_in_form
def follow(request: SignedInRequest, public_id: str) -> HttpResponse:
    scene = scene_to_play(request.viewer, public_id)
    initial = {"level": levels_in(scene).get(request.user.pk, Level.USUAL)}
    form = LevelForm(posted(request), initial=initial)
    if form.is_valid():
        choose_level(actor=request.user, scene=scene, **form.cleaned_data)
        messages.success(request, DONE[form.cleaned_data["level"]].format(scene))
        return redirect(f"{scene.get_absolute_url()}?page=last")
    context = {"land": scene.land, "tab": scene.kind, "scene": scene, "form": form}
    return render(request, "acts/scenes/follow.html", context)
