"""Every way that a row points at a person: what their download gets, and what deletion does.

A test fails when a model gains a link to User that is not listed here.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from kh_site.accounts.models import User


class OnDelete(Enum):
    #: The rows go.
    ERASED = auto()
    #: They belong to a story or to a Land's records, and stay under the anonymous name.
    KEPT = auto()
    #: `deleting.py` has a step for them.
    SETTLED = auto()


@dataclass(frozen=True)
class Link:
    #: "app.Model.field"
    path: str
    on_delete: OnDelete
    #: The file of the download that lists these rows, and its columns. With no columns, it comes
    #: from the PersonalData's method of that name. With no file, the rows are not theirs to take.
    file: str = ""
    columns: str = ""
    #: Others write in these rows too, so only those that the person may still see are given.
    is_shared: bool = False

    def rows(self, user: User) -> QuerySet[Any]:
        app, model, field = self.path.split(".")
        rows: QuerySet[Any] = apps.get_model(app, model)._default_manager.all()
        return rows.filter(**{field: user})


def shared(path: str, file: str, columns: str, on_delete: OnDelete = OnDelete.KEPT) -> Link:
    return Link(path, on_delete, file, columns, is_shared=True)


ERASED, KEPT, SETTLED = OnDelete
LINKS = [
    # The account. Secrets that would let a thief in are left out of the download.
    Link("account.EmailAddress.user", ERASED, "mail-addresses", "email verified primary"),
    Link("mfa.Authenticator.user", ERASED, "second-factors", "type created_at last_used_at"),
    Link("accounts.User_groups.user", ERASED),
    Link("accounts.User_user_permissions.user", ERASED),
    Link("notices.MailChoice.user", ERASED, "mail-settings", "mode digest_hour"),
    shared("notices.Notice.user", "notices", "kind title text scene sent_at read_at", ERASED),
    Link("notices.ReplyKey.user", ERASED),
    Link("replies.Receipt.user", ERASED),
    Link("push.Device.user", ERASED, "devices", "name wants added_at"),
    Link("turns.Absence.user", ERASED, "absences"),
    Link("turns.Nudge.user", ERASED),
    Link("chronicle.Export.user", SETTLED),
    Link("land_files.Transfer.user", KEPT),  # until its file is cleared away, within a day
    # Lands.
    Link("lands.Land.keeper", SETTLED, "lands-kept", "name premise description content_notes"),
    Link("lands.Membership.user", SETTLED, "memberships", "land role joined_at"),
    Link("lands.Invitation.created_by", ERASED, "invitations", "land role created_at"),
    Link("guests.Guest.user", ERASED),
    Link("guests.PersonalInvitation.offered_to", ERASED),
    # Writing.
    Link("scenes.Post.author", KEPT, "posts"),
    Link("scenes.Revision.written_by", KEPT, "posts"),
    shared("scenes.Scene.opened_by", "threads-opened", "land kind title opened_at"),
    Link("scenes.ThreadMember.user", KEPT, "private-threads", "scene"),
    Link("notices.Following.user", ERASED, "followed-and-muted", "scene is_muted"),
    Link("scenes.ReadMark.user", ERASED, "read-marks", "scene read_to"),
    Link("pictures.Picture.uploaded_by", KEPT, "pictures", "public_id land alt uploaded_at"),
    Link("drafts.Draft.user", ERASED, "drafts", "key text fields saved_at"),
    # Characters.
    Link("sheets.Character.player", KEPT, "characters"),
    Link("sheets.Note.owner", ERASED, "character-notes", "character source"),
    shared("sheets.SheetChange.actor", "sheet-changes", "character summary changed_at"),
    Link("sheets.SheetChange.heir", KEPT),
    Link("concepts.Concept.applicant", SETTLED, "concepts", "land name status source sent_at"),
    Link("concepts.Remark.author", KEPT, "concept-remarks", "kind source earlier_text made_at"),
    # A Creator's work.
    Link("desk.SceneNotes.creator", ERASED, "scene-notes", "scene text"),
    Link("desk.Handling.creator", ERASED),
    shared("desk.Change.creator", "unpublished-changes", "scene character kind name", ERASED),
    Link("desk.Act.rolled_by", KEPT, "acts"),
    Link("desk.Act.player", KEPT, "acts"),
    Link("desk.ActChange.actor", KEPT),
    shared("desk.PlainRoll.rolled_by", "plain-rolls", "scene dice faces total purpose rolled_at"),
    shared("difficulty.Entry.added_by", "difficulty-entries", "land situation modifier notes"),
    shared("stories.StoryImport.run_by", "story-imports", "land title state uploaded_at"),
    Link("difficulty.EntryChange.actor", KEPT),
    Link("difficulty.Use.actor", KEPT),
    # Care.
    Link("care.Report.reporter", KEPT, "reports", "place to reason sent_at closed_at"),
    Link("care.Report.closed_by", KEPT),
    shared("moderation.LogEntry.actor", "moderation", "land action subject reason at"),
    Link("moderation.LogEntry.subject", KEPT),
]
