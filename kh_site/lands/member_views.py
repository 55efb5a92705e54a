"""Who belongs to a Land: inviting, joining, leaving and handing over."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.db.models import Case, When
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from kh_site.accounts.policy import hold_invitation
from kh_site.lands import writes
from kh_site.lands.access import land_to_play, land_to_read, land_to_run
from kh_site.lands.models import Invitation
from kh_site.lands.viewer import Role
from kh_site.web.http import Request, SignedInRequest, signed_in_action, signed_in_form
from kh_site.web.paging import paged

MEMBERS_SHOWN = 50


@require_safe
def members(request: Request, slug: str) -> HttpResponse:
    viewer = request.viewer
    land = land_to_read(viewer, slug)
    memberships = land.memberships.visible_to(viewer).select_related("user")
    # First among their role, so that "Leave" is not on some later page.
    own_first = Case(When(user=viewer.user.pk if viewer.user else 0, then=0), default=1)
    memberships = memberships.order_by("role", own_first, "joined_at", "pk")
    invitations = (
        land.invitations.visible_to(viewer).live().filter(is_personal=False).order_by("-pk")
    )
    context = {
        "land": land,
        "tab": "members",
        "runs": viewer.runs(land),
        "keeps": viewer.user is not None and viewer.user.pk == land.keeper_id,
        "memberships": paged(memberships, request.GET, MEMBERS_SHOWN),
        "invitations": [(i, request.build_absolute_uri(i.get_absolute_url())) for i in invitations],
    }
    return render(request, "kh_site/lands/members.html", context)


@signed_in_action
def invite(request: SignedInRequest, slug: str) -> HttpResponse:
    role = Role.CREATOR if request.POST.get("role") == Role.CREATOR else Role.PLAYER
    writes.invite(actor=request.user, land=land_to_run(request.viewer, slug), role=role)
    return redirect(f"/lands/{slug}/members/#invitations")


@signed_in_action
def revoke(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    invitation = get_object_or_404(land.invitations, public_id=public_id)
    writes.revoke_invitation(actor=request.user, invitation=invitation)
    return redirect("members", slug)


@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: Request, token: str) -> HttpResponse:
    viewer = request.viewer
    links = Invitation.objects.live().filter(is_personal=False)
    found = links.select_related("land").filter(token=token).first()
    if found and request.method == "POST":
        if viewer.user is None:
            return redirect_to_login(request.path)
        try:
            writes.accept_invitation(actor=viewer.user, invitation=found)
        except ValidationError:
            found = None
        else:
            messages.success(request, f"Welcome to {found.land}.")
            return redirect(found.land)
    if found is None:
        return render(request, "kh_site/lands/lapsed.html", status=404)
    if viewer.runs(found.land) or viewer.roles.get(found.land_id) == found.role:
        messages.info(request, f"You already belong to {found.land}. The link works for others.")
        return redirect(found.land)
    page = render(request, "kh_site/lands/invitation.html", {"invitation": found})
    return page if viewer.user else hold_invitation(page, token)


@signed_in_form
def remove(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    land = land_to_play(request.viewer, slug)
    membership = get_object_or_404(land.memberships, public_id=public_id)
    if not writes.may_remove(request.viewer, membership):
        raise Http404
    is_leaving = membership.user_id == request.user.pk
    if request.method != "POST":
        context = {"land": land, "tab": "members", "member": membership, "is_leaving": is_leaving}
        return render(request, "kh_site/lands/remove.html", context)
    writes.remove_member(actor=request.user, membership=membership)
    if is_leaving:
        messages.success(request, f"You have left {land}.")
        return redirect("home")
    messages.success(request, f"{membership.user} has been removed.")
    return redirect("members", slug)


@signed_in_form
def hand_over(request: SignedInRequest, slug: str, public_id: str) -> HttpResponse:
    land = land_to_run(request.viewer, slug)
    heirs = land.memberships.filter(
        role=Role.CREATOR, user__is_active=True, land__keeper=request.user
    )
    heir = get_object_or_404(heirs.exclude(user=request.user), public_id=public_id).user
    if request.method != "POST":
        context = {"land": land, "tab": "members", "heir": heir}
        return render(request, "kh_site/lands/hand_over.html", context)
    writes.hand_over_land(actor=request.user, land=land, heir=heir)
    messages.success(request, f"{heir} now keeps {land}.")
    return redirect("members", slug)
