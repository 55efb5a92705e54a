from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from characters.concepts import writes
from characters.concepts.forms import ApprovalForm, ConceptForm, RemarkForm
from characters.concepts.models import Concept, Remark
from kh_site.lands.access import land_to_run
from kh_site.lands.models import Land
from kh_site.web.forms import posted, refusals_on
from kh_site.web.http import SignedInRequest, signed_in_action, signed_in_form, signed_in_page
from kh_site.web.paging import paged
from kh_site.web.versions import Stale, is_repeated, lock_if_sent, shown_in, shown_number

PAGE = 50
#: What a Creator's buttons under the reply do with its words.
RULINGS: dict[str, Callable[..., None]] = {
    "changes": writes.ask_for_changes,
    "decline": writes.decline_concept,
}


@signed_in_form
def apply(request: SignedInRequest, slug: str) -> HttpResponse:
    land = get_object_or_404(Land.objects.listed_for(request.viewer), slug=slug)
    if not writes.may_apply(request.viewer, land):
        raise PermissionDenied(f"{land} is not taking Players at the moment.")
    form = ConceptForm(posted(request), text=None)
    if form.is_ready():
        name, body = form.cleaned_data["name"], form.cleaned_data["body"]
        with refusals_on(form):
            return redirect(
                writes.submit_concept(actor=request.user, land=land, name=name, body=body)
            )
    earlier = Concept.objects.visible_to(request.viewer).filter(applicant=request.user, land=land)
    return _show(request, land, "apply", form=form, concepts=earlier.undecided().for_lists())


@signed_in_form
def concept(request: SignedInRequest, public_id: str) -> HttpResponse:
    concept, form = _find(request, public_id), RemarkForm(posted(request))
    if form.is_ready():
        pressed, body = request.POST.get("do", ""), form.cleaned_data["body"]
        with refusals_on(form):
            _check_not_sent_before(request, concept, body)
            if rule := RULINGS.get(pressed):
                rule(actor=request.user, concept=concept, body=body, version=_read(request))
            else:
                write = writes.withdraw_concept if pressed == "withdraw" else writes.add_remark
                write(actor=request.user, concept=concept, body=body)
            return redirect(f"{concept.get_absolute_url()}#latest")
    return _concept_page(request, concept, form=form)


@signed_in_form
def revise(request: SignedInRequest, public_id: str) -> HttpResponse:
    concept = _find(request, public_id, applicant=request.user)
    lock_if_sent(request, concept)
    form = ConceptForm(posted(request), text=concept, name=concept.name)
    if form.is_ready():
        with refusals_on(form):
            writes.revise_concept(actor=request.user, concept=concept, **form.cleaned_data)
            return redirect(concept)
    remarks = Remark.objects.visible_to(request.viewer).filter(concept=concept)
    last = remarks.filter(kind__in=[Remark.Kind.CHANGES, Remark.Kind.REVISED]).last()
    asked = last if last and last.kind == Remark.Kind.CHANGES else None
    return _show(request, concept.land, "revise", concept=concept, form=form, asked=asked)


@signed_in_action
def approve(request: SignedInRequest, public_id: str) -> HttpResponse:
    concept = _find(request, public_id, land__in=request.viewer.creator_of)
    reply, form = RemarkForm(request.POST), ApprovalForm(request.POST, concept=concept)
    if reply.is_valid() and form.is_valid():
        with refusals_on(form):
            character = writes.approve_concept(
                actor=request.user,
                concept=concept,
                version=_read(request),
                **form.cleaned_data,
                **reply.cleaned_data,
            )
            messages.success(request, f"{concept.applicant} plays {character}. Now set the sheet.")
            return redirect(character)
    return _concept_page(request, concept, form=reply, approval_form=form)


@signed_in_action
def reconsider(request: SignedInRequest, public_id: str) -> HttpResponse:
    concept = _find(request, public_id, land__in=request.viewer.creator_of)
    writes.reconsider_concept(actor=request.user, concept=concept)
    return redirect(concept)


@signed_in_page
def of_land(request: SignedInRequest, slug: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    found = Concept.objects.visible_to(request.viewer).filter(land=land).for_lists()
    page = paged(found.order_by("-waiting_since", "-pk"), request.GET, PAGE)
    return _show(request, land, "of_land", concepts=page)


def _check_not_sent_before(request: SignedInRequest, concept: Concept, body: str) -> None:
    """A remark may have arrived although the site's answer was lost."""
    if (shown := shown_number(request.POST, "remarks")) is None:
        return
    unseen = concept.remarks.all()[max(shown, 0) :]
    if any(one.author_id == request.user.pk and is_repeated(one.source, body) for one in unseen):
        raise Stale(
            "Not sent again: what you sent before has arrived, and is above. "
            "Send again to add this as well."
        )


def _read(request: SignedInRequest) -> str | None:
    """The version of the Concept that the sender's page showed."""
    return shown_in(request.POST).get("concept")


def _find(request: SignedInRequest, public_id: str, **also: object) -> Concept:
    concepts = Concept.objects.visible_to(request.viewer).select_related("land", "applicant")
    return get_object_or_404(concepts, public_id=public_id, **also)


def _concept_page(request: SignedInRequest, concept: Concept, **bound: forms.Form) -> HttpResponse:
    remarks = Remark.objects.visible_to(request.viewer).filter(concept=concept)
    context = {
        "concept": concept,
        "remarks": remarks.select_related("author"),
        "is_applicant": concept.applicant == request.user,
        "is_creator": request.viewer.runs(concept.land),
        "may_talk": writes.may_talk(concept),
        "form": RemarkForm(),
        "approval_form": ApprovalForm(concept=concept),
    }
    if "approval_form" not in bound and "name" in request.POST:
        context["approval_form"] = ApprovalForm(request.POST, concept=concept)
    return _show(request, concept.land, "concept", **(context | bound))


def _show(request: SignedInRequest, land: Land, page: str, **context: object) -> HttpResponse:
    # An applicant to a members-only Land gets no tabs, as each would be a 404.
    is_reader = land.is_public or request.viewer.belongs_to(land)
    frame = "kh_site/lands/base.html" if is_reader else "base.html"
    context |= {"land": land, "tab": "characters", "frame": frame}
    return render(request, f"characters/concepts/{page}.html", context)
