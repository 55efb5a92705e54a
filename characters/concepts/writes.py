"""Writes that submit, discuss, approve and decline a Concept."""

from collections.abc import Iterable
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from characters.concepts import notices
from characters.concepts.models import Concept, Remark
from characters.sheets import names
from characters.sheets.models import Character
from characters.sheets.writes import create_character
from characters.sheets.writes.common import a_name
from characters.species.models import Species
from kh_site import clock
from kh_site.accounts.models import User
from kh_site.lands.access import require_active_creator, require_creator
from kh_site.lands.models import Land
from kh_site.lands.viewer import Viewer
from kh_site.lands.writes import admit_player
from kh_site.web.versions import check_version

UNDECIDED_LIMIT = 5
CONCEPTS_PER_DAY = 30
REMARKS_LIMIT = 300

Status, Kind = Concept.Status, Remark.Kind


def may_apply(viewer: Viewer, land: Land) -> bool:
    """A member may always propose another Character."""
    return land.takes_players or viewer.belongs_to(land)


def may_talk(concept: Concept) -> bool:
    """Talk goes on after approval, to agree the sheet, for as long as they are a member."""
    if concept.status == Status.APPROVED:
        return concept.land.memberships.filter(user=concept.applicant_id).exists()
    return concept.is_undecided


@transaction.atomic
def submit_concept(*, actor: User, land: Land, name: str, body: str) -> Concept:
    User.objects.select_for_update(no_key=True).values("pk").get(pk=actor.pk)
    concept = Concept(land=land, applicant=actor)
    _write(concept, name, body)
    undecided = Concept.objects.undecided().filter(applicant=actor, land=land)
    if twin := undecided.filter(name=concept.name, source=body).first():
        return twin
    _require_a_hearing(actor, land)
    lately = actor.concepts.filter(sent_at__gt=clock.now() - timedelta(days=1))
    if lately.count() >= CONCEPTS_PER_DAY:
        raise ValidationError(f"You have sent {CONCEPTS_PER_DAY} Concepts within a day, the limit.")
    concept.save()
    notices.tell_other_side(actor, concept, f"A new Concept for {land}: {concept.name}")
    return concept


@transaction.atomic
def revise_concept(
    *, actor: User, concept: Concept, name: str, body: str, seen: int | None = None
) -> None:
    """It goes back to the Creators, even if it had been withdrawn."""
    _open_as_applicant(actor, concept)
    if concept.status == Status.WITHDRAWN:
        _require_a_hearing(actor, concept.land)
    else:
        _require_undecided(concept)
    earlier_name, earlier = concept.name, concept.source
    is_rewritten = _write(concept, name, body, seen)
    if is_rewritten or concept.name != earlier_name or concept.status != Status.WAITING:
        _require_room(concept)
        _add_remark(actor, concept, Kind.REVISED, earlier_text=earlier if is_rewritten else "")
        concept.save()
        _move(actor, concept, Status.WAITING, f"The Concept {concept.name} is revised")


@transaction.atomic
def add_remark(*, actor: User, concept: Concept, body: str) -> None:
    is_applicant = actor.pk == concept.applicant_id
    (_open_as_applicant if is_applicant else _open_as_creator)(actor, concept)
    if not may_talk(concept):
        raise ValidationError("This talk has ended, so nothing was sent.")
    _require_words(body, "Write something first.")
    last = concept.remarks.last()
    if last and (last.author_id, last.source) == (actor.pk, body):
        return
    _require_room(concept)
    _add_remark(actor, concept, Kind.TALK, body)
    # A Creator's request may have been a question, so an answer makes it their move again.
    is_answer = is_applicant and concept.status == Status.CHANGES
    status = Status.WAITING if is_answer else Status(concept.status)
    _move(actor, concept, status, f"A reply about the Concept {concept.name}")


@transaction.atomic
def ask_for_changes(
    *, actor: User, concept: Concept, body: str, version: str | None = None
) -> None:
    _open_as_creator(actor, concept)
    _require_undecided(concept)
    _require_read(concept, version)
    _require_words(body, "Say what you would like changed.")
    _add_remark(actor, concept, Kind.CHANGES, body)
    _move(actor, concept, Status.CHANGES, f"{concept.land} asks for changes to {concept.name}")


@transaction.atomic
def decline_concept(
    *, actor: User, concept: Concept, body: str = "", version: str | None = None
) -> None:
    _open_as_creator(actor, concept)
    _require_undecided(concept)
    _require_read(concept, version)
    _add_remark(actor, concept, Kind.DECLINED, body)
    _move(actor, concept, Status.DECLINED, f"{concept.land} has declined {concept.name}")


@transaction.atomic
def reconsider_concept(*, actor: User, concept: Concept) -> None:
    _open_as_creator(actor, concept)
    if concept.status == Status.DECLINED:
        _add_remark(actor, concept, Kind.REOPENED)
        _move(actor, concept, Status.WAITING, f"{concept.land} is looking again at {concept.name}")


@transaction.atomic
def approve_concept(
    *,
    actor: User,
    concept: Concept,
    name: str = "",
    species: Species | None = None,
    body: str = "",
    version: str | None = None,
    gives_back: Iterable[Character] = (),
) -> Character:
    """The applicant becomes a Player, and the Concept a Character whose sheet can be set.

    One who played here before has only those of their old Characters that are in `gives_back`.
    """
    _open_as_creator(actor, concept)
    if concept.character:
        if body:
            add_remark(actor=actor, concept=concept, body=body)
        return concept.character
    _require_undecided(concept)
    _require_read(concept, version)
    land, player = concept.land, concept.applicant
    if not player.is_active:
        raise ValidationError(f"{player} can no longer sign in.")
    admit_player(actor=actor, land=land, user=player, gives_back=[one.pk for one in gives_back])
    character = create_character(
        actor=actor, land=land, name=name or concept.name, species=species, player=player
    )
    concept.character = character
    concept.save(update_fields=["character"])
    _add_remark(actor, concept, Kind.APPROVED, body)
    _move(actor, concept, Status.APPROVED, f"{character} is approved: welcome to {land}")
    return character


@transaction.atomic
def withdraw_concept(*, actor: User, concept: Concept, body: str = "") -> None:
    _open_as_applicant(actor, concept)
    _require_undecided(concept)
    _add_remark(actor, concept, Kind.WITHDRAWN, body)
    _move(actor, concept, Status.WITHDRAWN, f"The Concept {concept.name} is withdrawn")


@transaction.atomic
def forget_applicant(*, user: User) -> None:
    """For an account being deleted: only a Concept that became a Character is part of a story."""
    for concept in user.concepts.filter(status__in=Concept.UNDECIDED):
        notices.settle(concept)
    user.concepts.exclude(status=Status.APPROVED).delete()


def _open_as_applicant(actor: User, concept: Concept) -> None:
    if actor.pk != concept.applicant_id:
        raise PermissionDenied("Only its writer may do that to a Concept.")
    _lock(concept)


def _open_as_creator(actor: User, concept: Concept) -> None:
    require_creator(actor, concept.land)
    _lock(concept)


def _lock(concept: Concept) -> None:
    concept.refresh_from_db(from_queryset=Concept.objects.select_for_update(no_key=True))


def _require_a_hearing(actor: User, land: Land) -> None:
    require_active_creator(land, "Try again another day.")
    if not may_apply(Viewer(actor), land):
        raise ValidationError(f"{land} is not taking Players at the moment.")
    if actor.concepts.undecided().filter(land=land).count() >= UNDECIDED_LIMIT:
        cause = f"You have {UNDECIDED_LIMIT} Concepts waiting in {land}, which is the limit."
        raise ValidationError(f"{cause} Withdraw one, or wait for an answer.")


def _require_undecided(concept: Concept) -> None:
    if not concept.is_undecided:
        raise ValidationError(f"This Concept has already been {concept.status}.")


def _require_read(concept: Concept, version: str | None) -> None:
    """`version` is the `shown_version` that the Creator ruled on."""
    cause = f"{concept.applicant} revised this Concept while you had it open, so nothing was sent."
    advice = "The new version is at the top of this page. Read it, then answer again."
    check_version(version, concept.shown_version, f"{cause} {advice}")


def _require_words(body: str, advice: str) -> None:
    if not body.strip():
        raise ValidationError({"body": advice})


def _require_room(concept: Concept) -> None:
    if concept.remarks.count() >= REMARKS_LIMIT:
        raise ValidationError(f"The talk about a Concept holds {REMARKS_LIMIT} remarks at most.")


def _write(concept: Concept, name: str, body: str, version_opened: int | None = None) -> bool:
    # Whether the name is free waits for approval: a refusal now could betray an unknown NPC.
    concept.name = a_name(name, names.NAME_LIMIT)
    if fault := names.fault_in(concept.name):
        raise ValidationError({"name": fault})
    _require_words(body, "Tell the Creators about your Character.")
    return concept.rewrite(body, version_opened=version_opened)


def _add_remark(
    actor: User, concept: Concept, kind: Remark.Kind, body: str = "", earlier_text: str = ""
) -> None:
    remark = Remark(concept=concept, author=actor, kind=kind, earlier_text=earlier_text)
    remark.rewrite(body)
    remark.save()


def _move(actor: User, concept: Concept, status: Concept.Status, news: str) -> None:
    if status != concept.status:
        notices.settle(concept)
        concept.status, concept.waiting_since = status, clock.now()
        concept.save(update_fields=["status", "waiting_since"])
    notices.tell_other_side(actor, concept, news)
