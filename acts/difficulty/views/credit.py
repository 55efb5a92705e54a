"""Crediting a list that was imported as a file to whoever made it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from acts.difficulty.access import list_to_run
from acts.difficulty.forms import CreditForm
from acts.difficulty.lists import credit_list
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_form
from kh_site.web.versions import lock_if_sent


@signed_in_form
def credit(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    work = list_to_run(request.viewer, slug, public_id)
    lock_if_sent(request, work)
    form = CreditForm(posted(request), initial={"credited_to": work.credited_to})
    if form.is_valid():
        with refusals_on(form):
            credit_list(actor=request.user, of=work, credit=form.cleaned_data["credited_to"])
            whose = f"credited to {work.credit}" if work.is_credited else "your own"
            messages.success(request, f"The rulings in “{work}” are {whose}.")
            return redirect(work)
    context = {"land": work.land, "tab": "difficulty", "work": work, "form": form}
    return render(request, "acts/difficulty/credit.html", context)
